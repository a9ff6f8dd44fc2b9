import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { run } from '@/e2e/lab/program';
import { scratchFolder } from '@/e2e/lab/tether';
import { tool } from '@/e2e/lab/tools';

export const SCRAPE_SECONDS = 30;
const EVALUATION = '15s';

/** An alert that began or stopped firing. */
export type Page = { second: number; ended: boolean; name: string; kind?: string };

/** What Prometheus would hold after scraping /metrics every 30 s. */
export class Scrapes {
  private readonly series = new Map<string, string[]>();
  private count = 0;

  /** Without a text, the scrape failed. */
  add(text = '') {
    for (const [, name = '', value = ''] of text.matchAll(/^(portlight_.*) (\S+)$/gm)) {
      const values = this.series.get(name) ?? Array<string>(this.count).fill('_');
      this.series.set(name, values);
      values.push(value);
    }
    this.count++;
    for (const values of this.series.values())
      if (values.length < this.count) values.push(/^(_|stale)$/.test(values.at(-1)!) ? '_' : 'stale');
  }

  /** Has promtool evaluate a rule file over them, with Prometheus's own engine. */
  async pages(ruleFile: string): Promise<Page[]> {
    const end = `${(this.count - 1) * SCRAPE_SECONDS}s`;
    const firing = 'ALERTS{alertstate="firing"}';
    const before = `${firing} offset ${EVALUATION}`;
    // Each moment at which an alert begins or ends becomes a series, with its time as a label.
    const moments = Object.entries({ began: `${firing} unless ${before}`, ended: `${before} unless ${firing}` }).map(
      ([label, which]) => ({ record: 'moment', expr: `count_values without () ("${label}", (${which}) * 0 + time())` }),
    );
    const expr = `count_over_time(moment[${end}])`;
    const test = {
      interval: `${SCRAPE_SECONDS}s`,
      input_series: Array.from(this.series, ([series, values]) => ({ series, values: values.join(' ') })),
      // promtool prints a query's result only where it is not the expected one.
      promql_expr_test: [{ expr, eval_time: end, exp_samples: [] }],
    };
    const folder = scratchFolder('paging');
    const file = join(folder.path, 'day.yaml');
    const { groups } = parse(readFileSync(ruleFile, 'utf8')) as { groups: { name: string; rules: unknown[] }[] };
    groups.push({ name: 'moments', rules: moments });
    writeFileSync(join(folder.path, 'rules.yaml'), stringify({ groups }));
    const order = { evaluation_interval: EVALUATION, group_eval_order: groups.map(({ name }) => name) };
    writeFileSync(file, stringify({ rule_files: ['rules.yaml'], ...order, tests: [test] }));
    const output = await run(tool('promtool'), ['test', 'rules', file])
      .catch((error: { stderr: string; stdout: string }) => error.stdout + error.stderr)
      .finally(folder.remove);
    const got = /got: (.*)/s.exec(output)?.[1] ?? (output.includes('SUCCESS') ? '' : undefined);
    if (got === undefined) throw new Error(`promtool failed:\n${output}`);
    return Array.from(got.matchAll(/\{.*?\}/g), ([labels]) => {
      const label = (name: string) => new RegExp(`\\b${name}="(.*?)"`).exec(labels)?.[1];
      const second = Number(label('began') ?? label('ended'));
      return { second, ended: !label('began'), name: label('alertname')!, kind: label('kind') };
    }).sort((a, b) => a.second - b.second);
  }
}

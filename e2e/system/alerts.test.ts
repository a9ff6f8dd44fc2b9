import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { lacks } from '@/e2e/lab/needs';
import { run } from '@/e2e/lab/program';
import { scratchFolder } from '@/e2e/lab/tether';
import { tool } from '@/e2e/lab/tools';
import { CHART, render } from './chart.fixture';

const URL = 'https://ports.example.com';
const PROD = { namespace: 'portlight', cluster: 'prod' };
const WARNING = { ...PROD, severity: 'warning' };

/** One series for each replica, with a sample a minute. */
const replicas = (metric, labels, ...values) =>
  values.map((samples, index) => {
    const pairs = Object.entries({ ...PROD, ...labels, pod: `server-${index}` }).map(([key, is]) => `${key}="${is}"`);
    return { series: `portlight_${metric}{${pairs}}`, values: samples };
  });

const oneOf =
  (metric, all) =>
  (...current) =>
    all.flatMap((state) => replicas(metric, { state }, ...current.map((is) => `${Number(is === state)}x90`)));
const watch = oneOf('watch_state', ['connecting', 'connected', 'degraded', 'lost']);
const history = oneOf('history_state', ['recording', 'standby', 'paused']);

const SEE_DASHBOARD = 'The dashboard has the nodes, what they have in common, and the remedy.';
const alert = (labels, summary, path, runbook?, description = labels.kind && SEE_DASHBOARD) => ({
  exp_labels: labels,
  exp_annotations: {
    summary,
    description,
    dashboard_url: URL + path,
    runbook_url: runbook && `${URL}/help/findings#${runbook}`,
  },
});

const DUPLICATE = { kind: 'duplicate-owner', component: 'kube-proxy', severity: 'critical' };
const SILENT = { kind: 'agent-silent', component: 'other', severity: 'warning' };
const duplicate = alert(
  { ...PROD, ...DUPLICATE },
  'duplicate-owner (kube-proxy) in prod: 6 open',
  '/clusters/prod?state=faulty',
  'duplicate-owner',
);

describe.skipIf(lacks('helm', 'promtool'))('the alert rules', () => {
  let folder, groups;
  beforeAll(async () => {
    folder = scratchFolder('alerts');
    const { spec } = (await render({ externalUrl: `${URL}/`, 'prometheusRule.enabled': true })).find('PrometheusRule');
    groups = spec.groups;
    writeFileSync(join(folder.path, 'rules.yaml'), stringify(spec));
  });
  afterAll(() => folder?.remove());

  /** Expects these alerts, and that no other rule fires. */
  async function expectAlerts(minute, series, expected) {
    const checks = groups
      .flatMap(({ rules }) => rules)
      .map(({ alert: name }) => ({
        eval_time: `${minute}m`,
        alertname: name,
        exp_alerts: [expected[name] ?? []].flat(),
      }));
    const tests = [{ interval: '1m', input_series: series.flat(), alert_rule_test: checks }];
    const file = join(folder.path, 'test.yaml');
    writeFileSync(file, stringify({ rule_files: ['rules.yaml'], tests }));
    expect(await run(tool('promtool'), ['test', 'rules', file]).catch((error) => error.stderr)).toContain('SUCCESS');
  }

  const healthy = [...watch('connected', 'connected'), ...history('recording', 'standby')];

  test('are a rule file as they stand, over metrics that docs/alerts.md describes', async () => {
    const file = join(CHART, 'files/alerts.yaml');
    expect(await run(tool('promtool'), ['check', 'rules', file])).toContain('SUCCESS');
    const manual = readFileSync(join(CHART, '../../docs/alerts.md'), 'utf8');
    for (const [name] of readFileSync(file, 'utf8').matchAll(/portlight_\w+|Portlight[A-Z]\w+/g))
      expect(manual).toContain(`\`${name}\``);
  });

  test('are quiet about a standby, silenced and informational findings, and uncovered nodes', () =>
    expectAlerts(
      80,
      [
        healthy,
        replicas('findings_silenced', DUPLICATE, '6x90', '6x90'),
        replicas('findings', { kind: 'ephemeral-overlap', component: 'other', severity: 'info' }, '1x90', '1x90'),
        replicas('nodes', { sight: 'not-covered' }, '4x90', '4x90'),
        replicas('nodes', { sight: 'no-agent' }, '0x90', '9x90'),
      ],
      {},
    ));

  const current = [...healthy, ...replicas('nodes_unseen', {}, '0x90', '0x90')];

  test('are quiet about findings and unseen nodes that the server does not count as alerting', () =>
    expectAlerts(
      80,
      [
        current,
        replicas('findings', DUPLICATE, '6x90', '6x90'),
        replicas('findings', SILENT, '2x90', '2x90'),
        replicas('nodes', { sight: 'no-agent' }, '2x90', '2x90'),
      ],
      {},
    ));

  test('tell of silent agents, unseen nodes and a failing receiver', () =>
    expectAlerts(
      80,
      [
        healthy,
        replicas('group_alerting', { ...SILENT, group: 'c3' }, '2x90', '2x90'),
        replicas('nodes_unseen', {}, '3x90', '3x90'),
        replicas('receiver_failing', { receiver: 'slack' }, '1x90', '0x90'),
      ],
      {
        PortlightAgentsSilent: alert(WARNING, 'Silent agents in prod: 2', '/clusters/prod?state=stale', 'agent-silent'),
        PortlightNodesUnseen: alert(
          WARNING,
          'Nodes without a readable socket table in prod: 3',
          '/clusters/prod?state=no-data',
        ),
        PortlightReceiverFailing: alert(
          { ...WARNING, receiver: 'slack' },
          'Notifications do not reach slack',
          '/clusters',
        ),
      },
    ));

  test("take a group's text and namespace from the server", () => {
    const labels = { ...DUPLICATE, group: 'a1', owner_namespace: 'kube-system' };
    const text = { group: 'a1', title: 'kube-proxy runs twice', description: 'Nodes: a, b' };
    const series = [
      current,
      replicas('group_alerting', labels, '2x90', '2x90'),
      replicas('group_info', text, '1x90', '1x90'),
    ];
    const summary = 'kube-proxy runs twice in prod: 2 open';
    return expectAlerts(1, series, {
      PortlightFinding: alert(
        { ...PROD, ...labels },
        summary,
        '/clusters/prod/groups/a1',
        'duplicate-owner',
        text.description,
      ),
    });
  });

  test('have no links without externalUrl, and take labels', async () => {
    const values = { 'prometheusRule.enabled': true, 'prometheusRule.ruleLabels': { team: 'net' } };
    const { objects, find } = await render(values);
    expect(JSON.stringify(objects)).not.toMatch(/localhost|_url/);
    const rules = find('PrometheusRule').spec.groups.flatMap((group) => group.rules);
    expect(rules.map(({ labels }) => labels.team)).toEqual(rules.map(() => 'net'));
  });

  test('count once what two replicas of an older server report', () =>
    expectAlerts(
      80,
      [
        healthy,
        replicas('findings', DUPLICATE, '6x90', '6x90'),
        replicas('findings', SILENT, '2x90', '2x90'),
        replicas('nodes', { sight: 'no-agent' }, '2x90', '2x90'),
        replicas('nodes', { sight: 'malformed' }, '1x90', '1x90'),
      ],
      {
        PortlightFinding: duplicate,
        PortlightAgentsSilent: alert(WARNING, 'Silent agents in prod: 2', '/clusters/prod?state=stale', 'agent-silent'),
        PortlightNodesUnseen: alert(
          WARNING,
          'Nodes without a readable socket table in prod: 3',
          '/clusters/prod?state=no-data',
        ),
      },
    ));

  test('give each group one alert that links to it, and the groups past the limit one between them', () => {
    const counts = { a1: 3, b2: 2, '': 1 };
    const series = Object.entries(counts).map(([group, count]) =>
      replicas('group_alerting', { ...DUPLICATE, ...(group && { group }) }, `${count}x90`, `${count}x90`),
    );
    const expected = Object.entries(counts).map(([group, count]) =>
      alert(
        { ...PROD, ...DUPLICATE, ...(group && { group }) },
        `duplicate-owner (kube-proxy) in prod: ${count} open`,
        group ? `/clusters/prod/groups/${group}` : '/clusters/prod?state=faulty',
        'duplicate-owner',
      ),
    );
    const totals = replicas('findings', DUPLICATE, '6x90', '6x90');
    return expectAlerts(20, [current, totals, ...series], { PortlightFinding: expected });
  });

  test('keep firing through a restart, and end after the fix', async () => {
    const series = [healthy, replicas('findings', DUPLICATE, '6x10 stale')];
    await expectAlerts(12, series, { PortlightFinding: duplicate });
    await expectAlerts(16, series, {});
  });

  test('tell one lost replica from all', async () => {
    await expectAlerts(20, [watch('connected', 'lost'), history('recording', 'paused')], {
      PortlightWatchDegraded: alert(WARNING, 'A replica cannot read all of prod', '/clusters/prod'),
    });
    await expectAlerts(20, [watch('connecting', 'lost'), history('standby', 'paused')], {
      PortlightWatchLost: alert(
        WARNING,
        'No replica can watch prod, so its findings are not current',
        '/clusters/prod',
      ),
      PortlightHistoryPaused: alert(WARNING, 'No replica is recording history', '/clusters'),
    });
  });

  test('say when the policy file stays broken', () =>
    expectAlerts(20, [history('recording'), replicas('policy_broken', {}, '1x90')], {
      PortlightPolicyBroken: alert(
        WARNING,
        'The policy file is broken, so an older one is in use and a restart would fail',
        '/clusters',
      ),
    }));

  test('say when there are no metrics at all', () =>
    expectAlerts(20, [], {
      PortlightDown: alert(
        { severity: 'warning' },
        'No Portlight server is being scraped, so no finding can alert',
        '/clusters',
      ),
    }));
});

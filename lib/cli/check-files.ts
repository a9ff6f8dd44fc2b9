import { loadCatalog } from '@/lib/catalog/catalog-file';
import { formatCount, plural, someOf } from '@/lib/model/count';
import { groupBy } from '@/lib/model/group-by';
import { portKey, type PortRange } from '@/lib/model/port';
import type { CheckResult } from '@/lib/model/preflight';
import { BINDS } from '@/lib/preflight/manifests/annotations';
import { readManifests } from '@/lib/preflight/manifests/read-manifests';
import { readInputFiles } from './input-files';
import { COULD_NOT_SEE, Remote, ServerUnseen, type RemoteFlags } from './remote';
import { printFindings } from './terminal/findings';
import { Page } from './terminal/page';
import { safeJson, safeText } from './terminal/safe-text';

export type CheckFlags = RemoteFlags & {
  namespace?: string;
  catalog?: string;
  nodePortRange?: PortRange;
  output: string;
};

function exitCodeOf({ findings, unchecked, problem }: CheckResult) {
  if (findings.length) return 1;
  return unchecked.length || problem ? COULD_NOT_SEE : 0;
}

function allClear({ checked, accepted, declaredOnly }: CheckResult): string {
  const other = accepted?.length ? 'other ' : '';
  if (declaredOnly?.length) return `No ${other}collisions on the ports that were checked.`;
  return checked.length ? `No ${other}collisions.` : 'These manifests take no fixed port on a node.';
}

function printResult(result: CheckResult): string {
  const { findings, unchecked, uncheckedBecause, checked, omitted = 0, accepted = [], declaredOnly = [] } = result;
  const page = new Page();
  if (checked.length) {
    const rows = checked.map(({ manifest, ports, nodes, collisions }) => [
      manifest,
      someOf(ports.map(portKey), 6),
      String(nodes),
      String(collisions ?? ''),
    ]);
    page.table(['MANIFEST', 'PORTS', 'NODES', 'COLLISIONS'], rows);
  }
  printFindings(page, findings);
  if (accepted.length) page.heading('Accepted by annotation');
  for (const { manifest, ports, nodes } of accepted) {
    page.paragraph(`${manifest}: ${someOf(ports.map(portKey), 6)}${nodes ? ` on ${plural(nodes, 'node')}` : ''}.`, {
      indent: 2,
    });
  }
  if (unchecked.length) page.heading(`Unchecked: ${plural(unchecked.length, 'node')}`);
  for (const [reason, nodes] of groupBy(unchecked, (node) => uncheckedBecause[node])) {
    page.paragraph(`${someOf(nodes, 40)}: ${reason}.`, { indent: 2 });
  }
  page.blank();
  const code = exitCodeOf(result);
  const listed = omitted ? `, of which ${formatCount(findings.length)} are shown` : '';
  if (code === 1) page.paragraph(`${plural(findings.length + omitted, 'collision')}${listed}.`, { style: 'critical' });
  else if (code) page.paragraph('No collision was found, but not everything could be checked.', { style: 'warning' });
  else page.paragraph(allClear(result), { style: declaredOnly.length ? undefined : 'ok' });
  if (declaredOnly.length) {
    page.paragraph(
      `Only declared ports were checked for some programs in ${someOf(declaredOnly, 10)}, since the catalog does not list all that they bind. State any other ports in the annotation ${BINDS}.`,
      { style: 'warning' },
    );
  }
  return String(page);
}

export async function checkFiles(paths: string[], flags: CheckFlags) {
  const manifests = readManifests(await readInputFiles(paths), flags.namespace, await loadCatalog(flags.catalog));
  let result: CheckResult;
  try {
    const remote = await Remote.open(flags);
    result = await remote.json<CheckResult>('/check', {}, { manifests, nodePortRange: flags.nodePortRange });
  } catch (error) {
    if (!(error instanceof ServerUnseen)) throw error;
    result = { findings: [], unchecked: [], uncheckedBecause: {}, checked: [], problem: error.message };
  }
  if (result.problem) process.stderr.write(`portlight: ${safeText(result.problem)}\n`);
  process.exitCode = exitCodeOf(result);
  process.stdout.write(flags.output === 'json' ? safeJson(result) : printResult(result));
}

import { loadCatalog } from '@/lib/catalog/catalog-file';
import { formatCount, plural, someOf } from '@/lib/model/count';
import { groupBy } from '@/lib/model/group-by';
import { InputError } from '@/lib/model/input-error';
import type { PolicyReview } from '@/lib/model/policy';
import { portKey, type PortRange } from '@/lib/model/port';
import type { CheckRequest, CheckResult } from '@/lib/model/preflight';
import { loadPolicy } from '@/lib/policy/policy-file';
import { BINDS } from '@/lib/preflight/manifests/annotations';
import { readManifests } from '@/lib/preflight/manifests/read-manifests';
import { reviewPolicy } from '@/lib/views/policy';
import type { FromFlags } from './captured-cluster';
import { readInputFiles } from './input-files';
import { COULD_NOT_SEE, Remote, ServerUnseen, type RemoteFlags } from './remote';
import { toSarif } from './sarif';
import { printFindings } from './terminal/findings';
import { Page } from './terminal/page';
import { policyNotes, printPolicyNotes, type PolicyNotes } from './terminal/policy';
import { safeJson, safeText } from './terminal/safe-text';

export type CheckFlags = RemoteFlags &
  FromFlags & {
    namespace?: string;
    nodePortRange?: PortRange;
    output: string;
  };

function exitCodeOf({ findings, unchecked, problem }: CheckResult) {
  if (findings.length) return 1;
  return unchecked.length || problem ? COULD_NOT_SEE : 0;
}

type Result = CheckResult & { policy?: Partial<PolicyNotes> };

function allClear({ checked, accepted, declaredOnly, policy }: CheckResult): string {
  const allowed = policy ? ', and the policy allows every port' : '';
  const other = accepted?.length ? 'other ' : '';
  if (declaredOnly?.length)
    return `No ${other}collisions on the ports that were checked${allowed && ', and the policy allows them'}.`;
  return checked.length ? `No ${other}collisions${allowed}.` : 'These manifests take no fixed port on a node.';
}

function printResult(result: Result): string {
  const { findings, unchecked, uncheckedBecause, checked, omitted = 0, accepted = [], declaredOnly = [] } = result;
  const page = new Page();
  if (checked.length) {
    const rows = checked.map(({ manifest, ports, nodes, collisions }) => [
      manifest,
      someOf(ports.map(portKey), 6),
      String(nodes),
      String(collisions ?? ''),
    ]);
    page.table(['MANIFEST', 'PORTS', 'NODES', result.policy ? 'FINDINGS' : 'COLLISIONS'], rows);
  }
  printFindings(page, findings);
  printPolicyNotes(page, result.policy);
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
  if (code === 1)
    page.paragraph(`${plural(findings.length + omitted, result.policy ? 'finding' : 'collision')}${listed}.`, {
      style: 'critical',
    });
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

/** Adds the rules that neither the cluster nor the manifests use, and those that have expired. */
function withRules(result: CheckResult, review: PolicyReview | undefined): Result {
  if (!review || !result.policy) return result;
  const { usedLines } = result.policy;
  const { unusedRules, expiredRules, unseenCount } = policyNotes(review);
  const unused = unusedRules.filter(({ line }) => !usedLines.includes(line));
  return { ...result, policy: { usedLines, unusedRules: unused, expiredRules, unseenCount } };
}

async function ask(request: CheckRequest, flags: CheckFlags): Promise<Result> {
  const policy = await loadPolicy(flags.policy);
  if (flags.from) {
    const capture = await (await import('./captured-cluster')).CapturedCluster.open({ ...flags, policy: undefined });
    return withRules(
      capture.check(request, policy),
      policy && (await reviewPolicy(capture.snapshot, policy, capture.catalog)),
    );
  }
  try {
    const remote = await Remote.open(flags);
    const result = await remote.json<CheckResult>('/check', {}, { ...request, policy: policy?.file });
    if (policy && !result.policy)
      throw new InputError('This server is too old to check a policy. Upgrade it, or use --from.');
    return withRules(
      result,
      policy && (await remote.json<PolicyReview>('/policy/review', {}, { policy: policy.file })),
    );
  } catch (error) {
    if (!(error instanceof ServerUnseen)) throw error;
    return { findings: [], unchecked: [], uncheckedBecause: {}, checked: [], problem: error.message };
  }
}

export async function checkFiles(paths: string[], flags: CheckFlags) {
  const { from, namespace, nodePortRange, output } = flags;
  if (paths.includes('-') && from?.includes('-'))
    throw new InputError('Standard input can give the manifests or the capture, but not both.');
  const files = await readInputFiles(paths);
  const manifests = readManifests(files, namespace, await loadCatalog(flags.catalog));
  const result = await ask({ manifests, nodePortRange }, flags);
  if (result.problem) process.stderr.write(`portlight: ${safeText(result.problem)}\n`);
  process.exitCode = exitCodeOf(result);
  if (output === 'sarif') process.stdout.write(safeJson(toSarif(result, manifests, files, namespace)));
  else process.stdout.write(output === 'json' ? safeJson(result) : printResult(result));
}

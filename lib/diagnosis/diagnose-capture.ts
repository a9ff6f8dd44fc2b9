import { RIGHT } from '@/lib/catalog/default-ports';
import { Ledger } from '@/lib/ledger/ledger';
import { isConnection, isHeld, isRuleUse, type PortUse } from '@/lib/ledger/port-use';
import { ServiceUses } from '@/lib/ledger/service-uses';
import type { BindError } from '@/lib/model/bind-error';
import type { Finding } from '@/lib/model/finding';
import type { CaptureReport, SetAsideError } from '@/lib/model/import';
import { qualifiedName } from '@/lib/model/names';
import type { ClusterFacts, NodeView } from '@/lib/model/node-view';
import { portKey, PROTOCOLS, type Port, type PortChoice } from '@/lib/model/port';
import { diagnoseCluster, type DiagnosisSettings } from './diagnose';
import { evidenceOf } from './evidence';
import { failedBindsOf, isDualStackRepeat } from './failed-binds';

const MAX_USES = 12;

/** The bind errors that the rules leave out of every finding. */
function ignoredErrors(ledger: Ledger): SetAsideError[] {
  const compared = new Map(failedBindsOf(ledger).map((failed) => [failed.error, failed]));
  return ledger.view.bindErrors.flatMap((error) => {
    const failed = compared.get(error);
    const isOver = failed?.resolved && error.beforeListing;
    if (failed && !isOver && !isDualStackRepeat(failed, ledger)) return [];
    const { pod, program, port, message, count } = error;
    const reason = isOver
      ? 'the sockets, which were listed later, show that it is over'
      : failed
        ? 'dual-stack kube-proxy opens a health-check port twice, and the first socket serves it'
        : 'the node has too many different errors on that port to compare them all';
    return { node: ledger.view.name, pod: pod && qualifiedName(pod), program, port, message, reason, count };
  });
}

const usesOf = ({ protocol, port }: PortChoice, ledger: Ledger): PortUse[] =>
  (protocol ? [protocol] : PROTOCOLS).flatMap((each) => ledger.on({ protocol: each, port }));

function describeUses(choice: PortChoice, ledger: Ledger): string[] {
  const lines = usesOf(choice, ledger).flatMap((use) =>
    use.how === 'wanted' || isRuleUse(use) ? [] : evidenceOf(use).text,
  );
  if (lines.length > MAX_USES) return [...lines.slice(0, MAX_USES), `${lines.length - MAX_USES} more like these`];
  if (lines.length) return lines;
  const listed = PROTOCOLS.filter((each) => (choice.protocol ?? each) === each && ledger.view.complete[each]);
  return [
    listed.length
      ? `Nothing listens on it (${listed.join(', ')})`
      : 'No holder is in sight, but the listing is partial or absent',
  ];
}

/** Naming a port says that some program needs it. That is a conflict with any holder but the component whose port it is. */
function needsOf(choices: PortChoice[], ledger: Ledger, explained: Set<string>): BindError[] {
  const isExplained = (port: Port) => explained.has(`${ledger.view.name} ${portKey(port)}`);
  return choices
    .flatMap((choice) => usesOf(choice, ledger).filter(isHeld))
    .filter((held) => (held.owners.length || held.socket.kernel || isConnection(held)) && !isExplained(held))
    .filter((held) => isConnection(held) || ledger.rightOf(held.owners[0], held) !== RIGHT.full)
    .map(({ protocol, port }) => ({
      ...{ protocol, port, address: '::', cause: 'address-in-use', source: 'log', count: 1 },
      message: `port ${port} was named as one that a program needs`,
    }));
}

/** Diagnoses pasted output, and adds to its report what only the rules know. `ports` are those that the user names. */
export function diagnoseCapture(
  cluster: string,
  { facts, report }: { facts: ClusterFacts; report: CaptureReport },
  { ports = [], ...settings }: DiagnosisSettings & { ports?: PortChoice[] },
): { findings: Finding[]; report: CaptureReport } {
  const services = new ServiceUses(facts.services);
  const isRelevant = (view: NodeView) => ports.length > 0 || view.bindErrors.length > 0;
  const ledgers = facts.nodes.filter(isRelevant).map((view) => new Ledger(view, settings.catalog, services));
  const findings = diagnoseCluster(cluster, facts, settings);
  const setAside = [...(report.setAside ?? []), ...ledgers.flatMap(ignoredErrors)];
  if (!ports.length) return { findings, report: { ...report, setAside } };

  // That a port's holder is not in the policy does not say that it is in the way.
  const causes = findings.filter(({ kind }) => kind !== 'unexpected-listener');
  const explained = new Set(causes.flatMap(({ node, ports }) => ports.map((port) => `${node} ${portKey(port)}`)));
  const nodes = ledgers.map((ledger) => ({
    ...ledger.view,
    bindErrors: [...ledger.view.bindErrors, ...needsOf(ports, ledger, explained)],
  }));
  const answers = ports.flatMap((choice) =>
    ledgers.map((ledger) => ({ node: ledger.view.name, ...choice, uses: describeUses(choice, ledger) })),
  );
  return {
    findings: diagnoseCluster(cluster, { ...facts, nodes }, settings),
    report: { ...report, setAside, ports: answers },
  };
}

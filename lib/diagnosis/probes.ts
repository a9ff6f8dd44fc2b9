import { isDraining, stalledSync } from '@/lib/catalog/behaviour/kube-proxy';
import type { Component, ComponentProbe } from '@/lib/catalog/component';
import { defaultPort, replaces, standsInFor } from '@/lib/catalog/default-ports';
import type { Ledger } from '@/lib/ledger/ledger';
import type { Held } from '@/lib/ledger/port-use';
import { addressesOverlap } from '@/lib/model/address';
import { compareText } from '@/lib/model/compare-text';
import { ownerName } from '@/lib/model/names';
import type { JudgedProbe } from '@/lib/model/node-report';
import type { Port } from '@/lib/model/port';
import type { Probe } from '@/lib/model/socket-table';
import { componentProgram, isProcessOf } from './program';

type Responder = 'component' | 'replacement' | 'other-program' | 'unknown';
export type ProbeResult = Port & {
  probe: JudgedProbe;
  component: Component;
  tls?: boolean;
  responder: Responder;
  holders: Held[];
};
type Judgement = [verdict: JudgedProbe['verdict'], why: string] | undefined;

/** The probes that say something about a component's health, each with its verdict. */
export function judgeProbes(ledger: Ledger): ProbeResult[] {
  const results: ProbeResult[] = [];
  for (const probe of ledger.view.probes ?? []) {
    const port = { protocol: 'tcp', port: probe.port } as const;
    const asks = ({ port, path }: ComponentProbe) => port === probe.port && path === probe.path;
    const candidates = ledger.catalog.probedOn(probe.port).filter(({ probes }) => probes?.some(asks));
    const component = candidates.find((candidate) => ledger.holds(candidate, port)) ?? candidates[0];
    const spec = component?.probes?.find(asks);
    if (!component || !spec || spec.informational || probe.error === 'refused') continue;

    const holders = ledger.listenersOn(port).filter(({ address }) => addressesOverlap(address, probe.address));
    const responder = responderOf(holders, component, ledger);
    const judgement =
      responder === 'other-program'
        ? judgeOtherProgram(holders, component, ledger)
        : judgeReply(probe, spec, component, responder, ledger);
    if (!judgement) continue;
    const [verdict, why] = judgement;
    const detail = [describeReply(probe), why].filter(Boolean).join('; ');
    const judged = { verdict, component: component.name, detail, ...probe };
    results.push({ probe: judged, component, tls: spec.tls, responder, holders, ...port });
  }
  return results.sort(
    ({ probe: a }, { probe: b }) => a.port - b.port || compareText(a.path, b.path) || compareText(a.address, b.address),
  );
}

function responderOf(holders: Held[], component: Component, ledger: Ledger): Responder {
  const owners = holders.flatMap((holder) => holder.owners);
  if (!owners.length) return 'unknown';
  if (owners.some((owner) => isProcessOf(owner, componentProgram(component), ledger))) return 'component';
  if (owners.some((owner) => replaces(ledger.componentOf(owner), component.name))) return 'replacement';
  return owners.some((owner) => standsInFor(ledger.componentOf(owner), component.name)) ? 'component' : 'other-program';
}

const belongsHere = ({ name, expected }: Component, { running }: Ledger) =>
  running.has(name) || expected === 'every-node';

/** Any program may use a port such as 8080. It matters only where the component should be answering. */
function judgeOtherProgram(holders: Held[], component: Component, ledger: Ledger): Judgement {
  const holder = holders.find(({ owners }) => owners.length)!;
  if (!belongsHere(component, ledger) || ledger.holds(component, holder) || ledger.hasMoved(component, holder))
    return undefined;
  return ['wrong-responder', `it comes from ${ownerName(holder.owners[0]!)}, not ${component.name}`];
}

function judgeReply(
  probe: Probe,
  spec: ComponentProbe,
  component: Component,
  responder: Responder,
  ledger: Ledger,
): Judgement {
  const { status = 0, error } = probe;
  const fits = fitsReply(probe, spec);
  const optional = defaultPort(component, { protocol: 'tcp', port: probe.port })?.optional;
  const belongs = responder !== 'unknown' || belongsHere(component, ledger);
  // An optional port may serve something else, as 2381 does for kOps's second etcd. A bare `ok` identifies nothing.
  if ((optional || !belongs) && !(fits && spec.reply?.keys)) return undefined;

  const wrong: Judgement =
    responder === 'replacement' || !spec.reply
      ? undefined
      : ['wrong-responder', `${component.name} ${describeExpected(spec)}`];
  if (error === 'timeout' || error === 'reset') return ['failing', ''];
  if (error) return error === 'tls' && responder === 'component' ? undefined : wrong;
  if (spec.tls && (status === 401 || status === 403))
    return ['healthy', 'it answers, and wants credentials to say more'];
  // /livez came with kube-apiserver 1.16 and kube-proxy 1.28.
  if (status === 404 && spec.path === '/livez') return undefined;
  if (status >= 200 && status < 300) return fits ? ['healthy', ''] : wrong;
  if (status < 500 || (!fits && spec.reply?.keys && responder === 'unknown')) return wrong;
  if (isDraining(probe, ledger.view))
    return ['draining', 'the node is being removed, so load balancers are told to leave it'];
  return ['failing', stalledSync(component.name, probe)?.why ?? ''];
}

function fitsReply({ text, keys }: Probe, { reply }: ComponentProbe): boolean {
  if (!reply) return true;
  return Boolean(reply.text?.includes(text?.trim() ?? '') || reply.keys?.every((key) => keys?.includes(key)));
}

const FAILURES = new Map([
  ['timeout', 'no reply in time'],
  ['reset', 'the connection was reset'],
  ['too-large', 'a reply too large for a health check'],
  ['tls', 'the TLS handshake failed'],
  ['not-http', 'a reply that is not HTTP'],
]);

function describeReply({ status, error, text, keys }: Probe): string {
  if (error) return FAILURES.get(error) ?? error;
  if (keys) return `${status} with JSON keys ${keys.join(', ') || '(none)'}`;
  return text?.trim() ? `${status} "${text.trim()}"` : `${status}`;
}

const describeExpected = ({ reply }: ComponentProbe) =>
  reply?.keys ? `answers with JSON keys ${reply.keys.join(', ')}` : `answers "${reply?.text?.join('" or "')}"`;

import type { Catalog } from '@/lib/catalog/catalog';
import type { Component, ComponentProbe } from '@/lib/catalog/component';
import { addressesOverlap } from '@/lib/model/address';
import { ownerName } from '@/lib/model/names';
import type { JudgedProbe } from '@/lib/model/node-report';
import type { NodeView } from '@/lib/model/node-view';
import type { Probe } from '@/lib/model/socket-table';
import { componentClaimant, isClaimant } from './claimant';
import { compareSockets } from './evidence';
import { compareText } from './grouping';
import { defaultPort, replaces, standsInFor } from './rights';
import { mainOwner, Scene, type Holder } from './scene';
import { ServicePorts } from './service-ports';

export type Responder = 'component' | 'replacement' | 'stranger' | 'unknown';
export type Reading = {
  probe: JudgedProbe;
  component: Component;
  tls?: boolean;
  responder: Responder;
  holders: Holder[];
};
type Judgement = [verdict: JudgedProbe['verdict'], why: string] | undefined;

const NO_SERVICES = new ServicePorts([]);

/** The probes that say something about a component's health, each with its verdict. */
export const judgeProbes = (view: NodeView, catalog: Catalog): JudgedProbe[] =>
  view.probes?.length ? readProbes(new Scene(view, catalog, NO_SERVICES)).map(({ probe }) => probe) : [];

export function readProbes(scene: Scene): Reading[] {
  const readings: Reading[] = [];
  for (const probe of scene.view.probes ?? []) {
    const port = { protocol: 'tcp', port: probe.port } as const;
    const asks = ({ port, path }: ComponentProbe) => port === probe.port && path === probe.path;
    const candidates = scene.catalog.probedOn(probe.port).filter(({ probes }) => probes?.some(asks));
    const component = candidates.find((candidate) => scene.holds(candidate, port)) ?? candidates[0];
    const spec = component?.probes?.find(asks);
    if (!component || !spec || spec.informational || probe.error === 'refused') continue;

    const holders = scene
      .listenersOn(port)
      .filter(({ address }) => addressesOverlap(address, probe.address))
      .sort(compareSockets);
    const responder = responderOf(holders, component, scene);
    const judgement =
      responder === 'stranger'
        ? judgeStranger(holders, component, scene)
        : judgeReply(probe, spec, component, responder, scene);
    if (!judgement) continue;
    const [verdict, why] = judgement;
    const judged = {
      ...probe,
      verdict,
      component: component.name,
      detail: [describeReply(probe), why].filter(Boolean).join('; '),
    };
    readings.push({ probe: judged, component, tls: spec.tls, responder, holders });
  }
  return readings.sort(
    ({ probe: a }, { probe: b }) => a.port - b.port || compareText(a.path, b.path) || compareText(a.address, b.address),
  );
}

function responderOf(holders: Holder[], component: Component, scene: Scene): Responder {
  const owners = holders.flatMap((holder) => holder.owners);
  if (!owners.length) return 'unknown';
  if (owners.some((owner) => isClaimant(owner, componentClaimant(component), scene))) return 'component';
  if (owners.some((owner) => replaces(scene.componentOf(owner), component.name))) return 'replacement';
  return owners.some((owner) => standsInFor(scene.componentOf(owner), component.name)) ? 'component' : 'stranger';
}

/** Any program may use a port such as 8080. It matters only where the component should be answering. */
function judgeStranger(holders: Holder[], component: Component, scene: Scene): Judgement {
  const holder = holders.find(({ owners }) => owners.length)!;
  const belongs = scene.running.has(component.name) || component.expected === 'every-node';
  if (!belongs || scene.holds(component, holder) || scene.listensElsewhere(component, holder)) return undefined;
  return ['wrong-responder', `it comes from ${ownerName(mainOwner(holder)!)}, not ${component.name}`];
}

function judgeReply(
  probe: Probe,
  spec: ComponentProbe,
  component: Component,
  responder: Responder,
  scene: Scene,
): Judgement {
  const { status = 0, error } = probe;
  const fits = fitsReply(probe, spec);
  const optional = defaultPort(component, { protocol: 'tcp', port: probe.port })?.optional;
  const belongs = responder !== 'unknown' || scene.running.has(component.name) || component.expected === 'every-node';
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
  if (isDraining(probe, scene))
    return ['draining', 'the node is being removed, so load balancers are told to leave it'];
  return [
    'failing',
    status === 503 && spec.reply?.keys?.includes('lastUpdated') ? 'its sync of Service rules has stalled' : '',
  ];
}

function fitsReply({ text, keys }: Probe, { reply }: ComponentProbe): boolean {
  if (!reply) return true;
  return Boolean(reply.text?.includes(text?.trim() ?? '') || reply.keys?.every((key) => keys?.includes(key)));
}

function isDraining({ status, port, path, flags, keys }: Probe, { view }: Scene): boolean {
  if (status !== 503 || path === '/livez' || !keys?.includes('lastUpdated')) return false;
  const stalled = view.probes?.some((other) => other.port === port && other.path === '/livez' && other.status === 503);
  return !stalled && (flags?.nodeEligible === undefined ? view.node?.leaving === true : !flags.nodeEligible);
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

import type { Catalog } from '@/lib/catalog/catalog';
import { Ledger } from '@/lib/ledger/ledger';
import { onPorts } from '@/lib/ledger/on-ports';
import { isInPod, resembles } from '@/lib/ledger/pod-identity';
import { isHeld, isPodUse, serviceUses, type PodUse } from '@/lib/ledger/port-use';
import { exposureOf, widest } from '@/lib/model/address-exposure';
import type { NodeView } from '@/lib/model/node-view';
import type { Service } from '@/lib/model/objects';
import type { PolicyRule } from '@/lib/model/policy';
import { samePort, type Port, type PortRange } from '@/lib/model/port';
import type { Manifest } from '@/lib/model/preflight';
import { openPortsOf, openServicePort, type OpenPort } from '@/lib/policy/open-ports';
import { isBreach, type Breached, type Policy } from '@/lib/policy/policy';
import { serviceJudge } from '@/lib/policy/service-ports';
import { isPodOf, isServiceOf } from './installed';
import type { Plan, PlannedUse } from './planned';

/** `use` is absent for a node port that the API server has yet to pick. */
type PlannedPort = OpenPort<PlannedUse | undefined>;
export type PlannedBreach = Breached & { open: PlannedPort };

/** On one node, or with `null` wherever the manifest runs. */
export type Breaches = { node: string | null; all: PlannedBreach[] };

type Cluster = { views: NodeView[]; services: Service[]; nodePortRange: PortRange };

const ANY_NODE = {};

/** A manifest without a namespace may be installed in any. */
const isNamed = ({ namespace, name }: Manifest, owner: string) =>
  namespace === undefined ? owner.endsWith(`/${name}`) : owner === `${namespace}/${name}`;

function podPort(use: PlannedUse & PodUse, catalog: Catalog): PlannedPort {
  const { manifest, claim, protocol, port } = use;
  const component = catalog.entryNamed(claim.component) ?? use.component;
  // A manifest does not name its processes, which are often called as the workload is.
  const isOwner = (owner: string) =>
    isNamed(manifest, owner) ||
    [component?.name, ...(component?.processes ?? [])].includes(owner) ||
    (!/[/.]/.test(owner) && resembles(owner, manifest.name));
  return { protocol, port, exposure: exposureOf(use.address), use, isOwner };
}

/** The version that runs now shows which process takes the port, and on which address where the manifest does not say. */
function asInstalled(open: PlannedPort, manifest: Manifest, view: NodeView, catalog: Catalog): PlannedPort {
  const pods = view.pods.filter((pod) => isPodOf(manifest, pod));
  if (!pods.length) return open;
  const isOfItsPod = (use: OpenPort['use']) =>
    pods.some((pod) =>
      isHeld(use)
        ? use.likelyPod === pod || use.owners.some((owner) => isInPod(owner, pod))
        : isPodUse(use) && use.pod === pod,
    );
  const isOnPort = (port: Port) => samePort(port, open);
  const ledger = new Ledger(onPorts(view, isOnPort), catalog);
  const running = openPortsOf(ledger).filter((port) => isOnPort(port) && isOfItsPod(port.use));
  const { via, address, boundTo } = open.use!.claim;
  const isStated = via === 'host-port' || (address ?? boundTo) !== undefined;
  return {
    ...open,
    exposure: isStated || !running.length ? open.exposure : widest(running.map(({ exposure }) => exposure)),
    isOwner: (owner) => open.isOwner(owner) || running.some(({ isOwner }) => isOwner(owner)),
  };
}

/** Judges the ports that manifests would open, as the rules will once they run. */
export class PolicyCheck {
  /** The rules that some manifest would use. */
  readonly used = new Set<PolicyRule>();
  /** Nodes on which a rule's selector could not be checked. */
  readonly unlabelled = new Set<string>();
  private readonly judgeService;

  constructor(
    private readonly policy: Policy,
    private readonly cluster: Cluster,
    private readonly catalog: Catalog,
  ) {
    this.judgeService = serviceJudge(policy, cluster.views);
  }

  breachesOf(plan: Plan): Breaches[] {
    const found = plan.manifest.placement ? this.ofWorkload(plan) : [{ node: null, all: this.ofService(plan) }];
    return found.filter(({ all }) => all.length);
  }

  private ofWorkload({ manifest, uses, targets }: Plan): Breaches[] {
    const ports = uses.flatMap((use) => (isPodUse(use) ? podPort(use, this.catalog) : []));
    const doubtful = ports.filter((open) => this.noteUse(open).verdict !== 'allowed');
    // It has no node today, but a port that no rule allows anywhere will be a finding wherever it runs.
    if (!targets.nodes.size) return [{ node: null, all: doubtful.flatMap((open) => this.breach(open)) }];
    return [...(doubtful.length ? targets.nodes : [])].map((view) => ({
      node: view.name,
      all: doubtful.flatMap((open) =>
        this.breach(open, view).flatMap(() => this.breach(asInstalled(open, manifest, view, this.catalog), view)),
      ),
    }));
  }

  private ofService({ manifest, uses }: Plan): PlannedBreach[] {
    const { services, nodePortRange } = this.cluster;
    const { name, namespace = '', unallocated = [] } = manifest;
    const installed = services.filter((service) => isServiceOf(manifest, service)).flatMap(serviceUses);
    const stated = uses.flatMap((use) => (isPodUse(use) ? [] : { ...openServicePort(use), planned: use }));
    // A Service that exists keeps the node ports that it was given.
    const picked = unallocated.flatMap((protocol) => {
      const kept = installed.filter((use) => use.via !== 'external-ip' && use.protocol === protocol);
      if (kept.length) return kept.map(openServicePort);
      const ports = [{ protocol, port: nodePortRange.from, via: 'node-port' as const }];
      const [use] = serviceUses({ namespace, name, dualStack: false, ports });
      return { ...openServicePort(use!), lastPort: nodePortRange.to };
    });
    return [...stated, ...picked.map((open) => ({ ...open, planned: undefined }))].flatMap(({ planned, ...port }) => {
      const open = { ...port, isOwner: (owner: string) => isNamed(manifest, owner) || port.isOwner(owner) };
      const anywhere = this.noteUse(open);
      const breach = this.judgeService(open) ?? (isBreach(anywhere) && open.use.via !== 'external-ip' && anywhere);
      return breach ? { verdict: breach.verdict, rule: breach.rule, open: { ...open, use: planned } } : [];
    });
  }

  private noteUse(open: OpenPort<unknown>) {
    for (const rule of this.policy.rulesOn(open, ANY_NODE))
      if (rule.owner === undefined || open.isOwner(rule.owner)) this.used.add(rule);
    return this.policy.judge(open, ANY_NODE);
  }

  private breach(open: PlannedPort, view?: NodeView): PlannedBreach[] {
    const judgement = this.policy.judge(open, view ?? ANY_NODE);
    if (view && !view.node && judgement.verdict === 'unverified') this.unlabelled.add(view.name);
    return isBreach(judgement) ? [{ ...judgement, open }] : [];
  }
}

import type { Listing, PortHint, ProcessList, RuleListing, Sysctls } from '@/lib/capture/capture';
import type { Catalog } from '@/lib/catalog/catalog';
import type { NodeView, Sight } from '@/lib/model/node-view';
import type { KubeNode, NodeEvent, Pod, Table } from '@/lib/model/objects';
import { comparePorts, PROTOCOLS } from '@/lib/model/port';
import type { Socket, Tunnel } from '@/lib/model/socket-table';
import { joinNodeView } from '@/lib/objects/join';
import { completeErrors, type NodeError } from './bind-errors';
import { withoutCutName } from './cut-name';
import { mergeForwarding, podsBehindRules } from './forwarding';
import { mergeListeners } from './listeners';
import { outboundHolders } from './outbound';
import { mergeProcesses } from './processes';
import { withoutRuleText } from './rule-text';
import type { SetAside } from './set-aside';

/** All that the files hold about one node. */
export type NodeFacts = {
  name: string;
  node?: KubeNode;
  table?: Table;
  /** When a scan read the table, or why it could not. */
  scannedAt?: string;
  unseen?: string;
  /** An earlier scan showed other listeners. */
  rescanned?: boolean;
  listings: Listing[];
  processLists: ProcessList[];
  ruleListings: RuleListing[];
  tunnels?: Tunnel[];
  pods: Pod[];
  tablePods: Pod[];
  allPods?: boolean;
  events: Map<string, NodeEvent>;
  sysctls: Sysctls;
  errors: NodeError[];
};

export const emptyFacts = (name: string): NodeFacts => ({
  name,
  listings: [],
  processLists: [],
  ruleListings: [],
  pods: [],
  tablePods: [],
  events: new Map(),
  sysctls: {},
  errors: [],
});

/** `asked`: the ports that the user names. */
type Context = { catalog: Catalog; asked: PortHint[]; setAside: SetAside };

function sightOf({ node, table, listings, unseen }: NodeFacts): Sight {
  if (listings.length) return 'capture';
  if (table) return 'malformed' in table ? 'malformed' : 'capture';
  return node && node.platform !== 'linux' ? 'not-covered' : unseen ? 'no-agent' : 'capture';
}

/** `changed`: the node's listings contradict each other. */
export function toNodeView(facts: NodeFacts, context: Context): { view: NodeView; changed: boolean } {
  const { name, node, table, processLists, sysctls, allPods } = facts;
  const { catalog, asked } = context;
  const listings = facts.listings.map((listing) => withoutCutName(listing, catalog));
  const reported = table && 'spec' in table ? table.spec : undefined;
  const problem =
    table && 'malformed' in table ? table.malformed : reported || listings.length ? undefined : facts.unseen;
  const rules = mergeForwarding(facts.ruleListings, facts.pods) ?? reported?.forwarding;
  const forwarding = rules && withoutRuleText(rules);
  const pods = [...facts.pods, ...podsBehindRules(facts.tablePods, forwarding)];
  const pasted = { ...sysctls, forwarding, tunnels: facts.tunnels ?? reported?.tunnels };
  const logErrors = completeErrors(facts.errors, {
    ...context,
    name,
    pods,
    sockets: [
      reported?.listeners ?? [],
      ...listings.flatMap(({ listeners, connections }) => [listeners, connections]),
    ].flat(),
    processes: processLists.flatMap(({ processes }) => processes),
    filterPorts: listings.flatMap(({ filterPorts = [] }) => filterPorts.map((port) => ({ port }))),
  });
  const parts = {
    name,
    node,
    sight: sightOf(facts),
    scannedAt: listings.length || processLists.length ? undefined : facts.scannedAt,
    problem,
    pods,
    allPods,
    events: [...facts.events.values()],
    logErrors,
  };
  const base = joinNodeView({ ...parts, spec: reported }, catalog);
  if (!listings.length && !processLists.length)
    return { view: { ...base, ...pasted, allPods: forwarding && allPods }, changed: Boolean(facts.rescanned) };

  // An agent's report counts as the earliest listing.
  const first = {
    listeners: reported?.listeners ?? [],
    completeFor: PROTOCOLS.filter((protocol) => base.complete[protocol]),
  };
  const { listeners, proven, gone, changed } = mergeListeners([first, ...listings]);
  const lists = [
    { origin: {}, processes: reported?.instances ?? [], complete: base.complete.processes },
    ...processLists,
  ];

  const wanted = [...base.bindErrors, ...pods.flatMap(({ ports }) => ports), ...asked];
  const connections = listings.flatMap((listing) => listing.connections);
  const bound = connections.flatMap(({ state, remote, ...socket }) => (state === 'bound' ? socket : []));
  const outbound = outboundHolders(
    connections.filter(({ state }) => state !== 'bound'),
    { listeners, wanted, catalog, range: sysctls.ephemeralRange ?? reported?.ephemeralRange },
  );
  const sockets = [...[first, ...listings].flatMap((listing) => listing.listeners), ...outbound, ...bound];
  const { inFull, instances, lostInstance } = mergeProcesses(
    new Set(sockets.map(({ owners }) => owners)),
    lists,
    gone,
    catalog,
  );
  const withOwners = <T extends Socket>(socket: T) => ({ ...socket, owners: inFull(socket.owners) });

  const stopped = new Set(processLists.flatMap(({ stoppedPids = [] }) => stoppedPids));
  const withStopped = (socket: Socket) =>
    socket.fullQueue && socket.owners.length && socket.owners.every(({ pid }) => stopped.has(pid))
      ? { ...socket, fullQueue: { ...socket.fullQueue, stopped: true } }
      : socket;

  const ownerless = listeners.some((socket) => !socket.owners.length && !socket.kernel);
  const spec = {
    ...reported,
    ...pasted,
    listeners: listeners.map(withOwners).map(withStopped).sort(comparePorts),
    bound: bound.length ? bound.map(withOwners) : reported?.bound,
    instances,
    outbound: [...(reported?.outbound ?? []), ...outbound.map(withOwners)],
    unread: ownerless ? [{ part: 'owners', reason: 'The listing was made without root, or without -p.' }] : undefined,
  };
  const complete = {
    tcp: proven.has('tcp'),
    udp: proven.has('udp'),
    sctp: proven.has('sctp'),
    processes: lists.some((list) => list.complete),
  };
  return {
    view: joinNodeView({ ...parts, spec, complete }, catalog),
    changed: changed || lostInstance || Boolean(facts.rescanned),
  };
}

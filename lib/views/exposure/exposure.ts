import type { Catalog } from '@/lib/catalog/catalog';
import { dangerOf } from '@/lib/catalog/dangerous-ports';
import { exposureKey, RANDOM_PORT } from '@/lib/model/binding';
import { isAgainstPolicy, type ExposedPort, type ExposureResponse } from '@/lib/model/exposure';
import type { NodeFilter } from '@/lib/model/matrix';
import { compareText } from '@/lib/model/compare-text';
import { compareNames } from '@/lib/model/names';
import { once } from '@/lib/model/once';
import { parsePortFilter } from '@/lib/model/port';
import { toTime } from '@/lib/model/primitives';
import { isFullySeen } from '@/lib/model/sight';
import { forEachYielding } from '@/lib/model/yielding';
import type { Policy } from '@/lib/policy/policy';
import { heldAs } from '@/lib/views/compare/port-diff';
import { nodeLister } from '@/lib/views/node-list';
import { selectRows } from '@/lib/views/selection';
import type { Snapshot } from '@/lib/views/snapshot';
import { snapshotCache } from '@/lib/views/snapshot-cache';
import { exposedPorts, isNodePort, type Exposed } from './exposed-ports';
import { verdictsOn, worstFirst, type Verdict } from './verdicts';

export type ExposureQuery = Omit<NodeFilter, 'state'> & { names?: number; limit?: number };
/** `firstSeen` is by `exposureKey`, in epoch milliseconds. */
export type ExposureSources = { catalog: Catalog; policy?: Policy; firstSeen?: Map<string, number> };

const MOST_PLACES = 3;

const cachedPorts = snapshotCache<Exposed[]>();
const verdictCaches = new WeakMap<Policy, ReturnType<typeof snapshotCache<Map<Exposed, Verdict[]>>>>();

function cachedVerdicts(ports: Exposed[], snapshot: Snapshot, policy: Policy, catalog: Catalog) {
  if (!verdictCaches.has(policy)) verdictCaches.set(policy, snapshotCache());
  return verdictCaches.get(policy)!(snapshot, {}, () => verdictsOn(ports, snapshot, policy, catalog));
}

function portMatcher({ port = '', owner = '' }: ExposureQuery) {
  const [terms, part] = [parsePortFilter(port), owner.trim().toLowerCase()];
  const named = (name = '') => name.toLowerCase().includes(part);
  return ({ first: { protocol, port, binding }, holdings }: Exposed) =>
    (terms.length === 0 ||
      terms.some(
        (term) =>
          (term.protocol ?? protocol) === protocol && term.from <= (binding.lastPort ?? port) && term.to >= port,
      )) &&
    (named(binding.owner) || holdings.some(({ open }) => open.some(({ runsIn }) => named(runsIn))));
}

function viaOf({ first }: Exposed): ExposedPort['via'] {
  const { knownFrom } = first.binding;
  if (!knownFrom) return 'socket';
  return isNodePort(first) ? 'node-port' : knownFrom[0] === 'pods' ? 'host-port' : 'nat-rule';
}

function dating(all: Exposed[], firstSeen = new Map<string, number>()) {
  function timeOf({ key, first }: Exposed) {
    // History cannot tell a configured port in the ephemeral range from a random one, and dates it by its owner.
    const asRandom = first.binding.ephemeral ? exposureKey({ ...first, port: RANDOM_PORT }, first.binding.owner) : key;
    return firstSeen.get(key) ?? firstSeen.get(asRandom);
  }
  // Services may be on record before any agent is installed.
  const began = all.reduce(
    (first, port) => (isNodePort(port.first) ? first : Math.min(first, timeOf(port) ?? first)),
    Infinity,
  );
  return (port: Exposed) => {
    const at = timeOf(port);
    return at === undefined ? {} : { firstSeen: toTime(at), orEarlier: at <= began || undefined };
  };
}

const rank = ({ danger, odd, policy }: ExposedPort) =>
  4 * Number(!!danger) + 2 * Number(odd.length > 0) + Number(isAgainstPolicy(policy));
const rarity = ({ odd }: ExposedPort) => Math.min(1, ...odd.map(({ nodeCount, of }) => nodeCount / of));
const LAST = 65536;

const inOrder = (a: ExposedPort, b: ExposedPort) =>
  rank(b) - rank(a) ||
  rarity(a) - rarity(b) ||
  (a.port || LAST) - (b.port || LAST) ||
  compareText(a.protocol, b.protocol) ||
  compareText(a.owner ?? '', b.owner ?? '');

/** What is open beyond loopback. Filters choose what is shown, and a node is still odd or not among its whole pool. */
export async function exposure(
  snapshot: Snapshot,
  query: ExposureQuery,
  sources: ExposureSources,
): Promise<ExposureResponse> {
  const { catalog, policy } = sources;
  const matches = portMatcher(query);
  const rows = (await selectRows(snapshot, query)).filter(({ sight }) => sight !== 'not-covered');
  const all = await cachedPorts(snapshot, {}, () => exposedPorts(snapshot, catalog));
  const verdicts = policy && (await cachedVerdicts(all, snapshot, policy, catalog));

  const chosen = new Set(rows.map(({ name }) => name));
  const onlyChosen = once((nodes: string[]) => nodes.filter((node) => chosen.has(node)));
  const anyChosen = (nodes: string[]) => onlyChosen(nodes).length > 0;
  const list = nodeLister(
    snapshot.rows.map(({ name }) => name),
    query.names,
  );
  const dated = dating(all, sources.firstSeen);

  function verdictOn(port: Exposed): ExposedPort['policy'] {
    const judged = (verdicts?.get(port) ?? []).filter(({ nodes }) => nodes.some(anyChosen)).sort(worstFirst);
    if (!judged[0]) return undefined;
    const { verdict, rule, group } = judged[0];
    const nodes = judged.flatMap((each) => (each.verdict === verdict ? each.nodes.map(onlyChosen) : []));
    return {
      verdict,
      line: rule?.line,
      reason: rule?.reason,
      group: isAgainstPolicy(judged[0]) ? group : undefined,
      ...list(nodes),
    };
  }

  const ports: ExposedPort[] = [];
  await forEachYielding(all.filter(matches), (exposed) => {
    const holdings = exposed.holdings.filter(({ group }) => anyChosen(group.nodes));
    const odd = exposed.odd.filter(({ groups }) => groups.some(({ nodes }) => anyChosen(nodes)));
    if (holdings.length + odd.length === 0) return;
    const { protocol, port, binding } = exposed.first;
    const open = [...new Set((holdings.length ? holdings : exposed.holdings).map((each) => each.open))];
    ports.push({
      protocol,
      port,
      lastPort: binding.lastPort,
      owner: binding.owner ?? null,
      via: viaOf(exposed),
      runsIn: [...new Set(open.flatMap(([{ runsIn }]) => runsIn ?? []))].slice(0, MOST_PLACES),
      addresses: [...new Set(open.flatMap((each) => heldAs(each).addresses))].sort(),
      ...list(holdings.map(({ group }) => onlyChosen(group.nodes))),
      pools: [...new Set(holdings.map(({ group }) => group.pool))].sort(compareNames),
      odd: odd.map(({ groups, ...about }) => ({ ...about, ...list(groups.map(({ nodes }) => nodes)) })),
      danger: holdings.length ? dangerOf(exposed.first, binding.owner) : undefined,
      ...dated(exposed),
      policy: verdictOn(exposed),
    });
  });

  const count = (test: (port: ExposedPort) => unknown) => ports.filter(test).length;
  return {
    ...snapshot.moment,
    ports: ports.sort(inOrder).slice(0, query.limit),
    counts: {
      total: ports.length,
      standOut: count(rank),
      dangerous: count(({ danger }) => danger),
      odd: count(({ odd }) => odd.length),
      againstPolicy: count(({ policy }) => isAgainstPolicy(policy)),
    },
    hasPolicy: policy !== undefined,
    nodeCount: rows.length,
    unseen: list([rows.flatMap((row) => (isFullySeen(row) ? [] : row.name))]),
  };
}

import type { Capture, Origin } from '@/lib/capture/capture';
import type { KubeNode } from '@/lib/model/objects';

/** Maps each key to its one value, or to null where several claim it. */
function uniqueValues(pairs: [key: string, value: string][]): Map<string, string | null> {
  const map = new Map<string, string | null>();
  for (const [key, value] of pairs) map.set(key, map.has(key) && map.get(key) !== value ? null : value);
  return map;
}

const isAddress = (name: string) => /^[\d.]+$|:/.test(name);
const shortName = (name: string) => (isAddress(name) ? name : name.split('.', 1)[0]!);
const isHost = (name: string | undefined): name is string => !!name && !/^localhost(?:\.|$)/.test(name);

/** Gives one name to each machine, however the captures spell it. A Node's own name wins. */
export function canonicalNames(nodes: KubeNode[], mentioned: Iterable<string>): (name: string) => string {
  const exact = new Set(nodes.map(({ name }) => name));
  const byAlias = uniqueValues(
    nodes.flatMap(({ name, labels, addresses }) =>
      [shortName(name), labels['kubernetes.io/hostname'] ?? name, ...addresses].map((alias): [string, string] => [
        alias,
        name,
      ]),
    ),
  );
  const byShort = uniqueValues(
    [...mentioned].filter((name) => name.includes('.')).map((name) => [shortName(name), name]),
  );
  return (name) => {
    const lower = name.toLowerCase();
    if (exact.has(lower)) return lower;
    if (exact.has(shortName(lower))) return shortName(lower);
    return byAlias.get(lower) ?? byShort.get(lower) ?? name;
  };
}

/** The hosts that prompts and prefixes give to a file's facts. */
export function hostsOf({ listings, processLists, sysctls, ruleListings, links, errors }: Capture): string[] {
  return [
    ...new Set(
      [listings, processLists, sysctls, ruleListings, links, errors].flatMap((facts) =>
        facts.map(({ origin }) => origin.host),
      ),
    ),
  ].filter(isHost);
}

const fileStem = (file: string) => file.replace(/^.*[/\\]/, '').replace(/(?<=.)\.[a-z][a-z\d]{0,4}$/i, '');
/** A node's name without its last part: `worker` for worker-a and worker12. */
const family = (name: string) => shortName(name).replace(/(?:-[^-]{1,20}|\d{1,20})$/, '');

export type Naming = {
  canonical(name: string): string;
  /** Every node that some text names, in any file. */
  known: Set<string>;
  given?: string;
};

/**
 * Says which node each fact of a file belongs to. A fact with no name of its own goes to the one node that the file's
 * text names, else to the given node, else to the file's name. `subjects` are the nodes that the file describes or
 * reports a failed bind on.
 */
export function nodeResolver(capture: Capture, subjects: string[], { canonical, known, given }: Naming) {
  const only = (names: string[]) => {
    const distinct = new Set(names.filter(isHost).map(canonical));
    return distinct.size === 1 ? [...distinct][0] : undefined;
  };
  const { node } = capture;
  const fallback = canonical(node?.name ?? given ?? fileStem(capture.file));
  const subject = only(subjects);
  // An event list covers the whole cluster, so an event about worker-b in worker-a.txt does not rename that file's node.
  const fallbackIsNode = known.has(fallback) || (subject !== undefined && family(subject) === family(fallback));
  const named = node?.always
    ? undefined
    : (only(hostsOf(capture)) ?? only([...capture.logHosts]) ?? (fallbackIsNode || node ? undefined : subject));
  const headings = new Set(
    capture.listings.flatMap(({ origin }) => (isHost(origin.host) ? [] : (origin.heading ?? []))),
  );

  const ownName = ({ host, heading }: Origin) =>
    isHost(host) && !node?.always ? host : heading && headings.size > 1 && headings.has(heading) ? heading : undefined;
  return {
    nodeOf: (origin: Origin) => canonical(ownName(origin) ?? named ?? fallback),
    /** Set when the node's name is only the file's. */
    guessed: named || given || node?.stated || known.has(fallback) ? undefined : fallback,
  };
}

import type { Capture } from '@/lib/capture/capture';
import { canonicalNames, hostsOf } from '@/lib/capture/merge/node-names';
import { groupBy } from '@/lib/model/group-by';
import type { KubeNode } from '@/lib/model/objects';
import { foldersOf, type Member } from './collection';
import { hostInFolder, looksLikeHost, stemOf, withoutContentWords } from './plain-names';

const hasListing = (capture?: Capture) =>
  Boolean(capture && capture.listings.length + capture.processLists.length + capture.ruleListings.length);

/** The nearest folder that may be named after a host. */
const folderOf = (name: string) => foldersOf(name).find(hostInFolder);

/** The longest run of a name's parts that is a Node's name, as in `tcp.worker-a.final`. */
function nodeWithin(name: string, nodeNamed: (name: string) => string | undefined): string | undefined {
  const parts = name.split(/([-_. ]+)/).slice(0, 31);
  for (let length = parts.length; length > 0; length -= 2)
    for (let at = 0; at + length <= parts.length; at += 2) {
      const node = nodeNamed(parts.slice(at, at + length).join(''));
      if (node) return node;
    }
}

/** The folders that are one node's, by a listing in them whose own name cannot be the node's. */
function nodeFoldersOf(members: Member[]): Set<string> {
  const listings = members.flatMap(({ name, role, capture }) => {
    const folder = hasListing(capture) || role.kind === 'hostname' ? folderOf(name) : undefined;
    return folder && !role.machine ? { folder, rest: withoutContentWords(name) } : [];
  });
  const byRest = groupBy(listings, ({ rest }) => rest);
  const byFolder = groupBy(listings, ({ folder }) => folder);
  const isNodes = ({ folder, rest }: (typeof listings)[number]) =>
    !rest ||
    (!looksLikeHost(rest) &&
      (byRest.get(rest)!.some((other) => other.folder !== folder) ||
        (looksLikeHost(hostInFolder(folder)) && byFolder.get(folder)!.every((other) => other.rest === rest))));
  return new Set([
    ...listings.filter(isNodes).map(({ folder }) => folder),
    ...members.flatMap(({ role }) => role.machine ?? []),
  ]);
}

/** Gives each file a label, the same for all that their paths show to be of one machine. */
function labeller(members: Member[], nodeNamed: (name: string) => string | undefined) {
  const nodeFolders = nodeFoldersOf(members);
  return ({ name, bundle, role, capture }: Member): { key: string; name: string } | undefined => {
    const ofFolder = (folder: string) => {
      const host = hostInFolder(folderOf(`${folder}/`) ?? folder) || stemOf(folder);
      return { key: role.machine ?? (nodeNamed(host) || host), name: nodeWithin(host, nodeNamed) ?? host };
    };
    if (role.machine) return ofFolder(role.machine);
    if (role.kind !== 'output' && role.kind !== 'hostname') return undefined;
    const [stem, cut] = [stemOf(name), withoutContentWords(name)];
    // `ss-2.txt` may be a second listing or a second node.
    const isNumbered = /^\d+$/.test(cut);
    const rest = isNumbered || nodeNamed(stem) ? stem : cut;
    const isWholeName = rest === stem;
    const own = nodeNamed(rest) ?? (bundle ? nodeWithin(rest, nodeNamed) : undefined) ?? rest;
    const ownLabel = isWholeName && own === rest && !bundle ? undefined : { key: own, name: own };
    if (nodeNamed(own) || (looksLikeHost(rest) && !isNumbered && (!isWholeName || hasListing(capture))))
      return ownLabel;
    const around = foldersOf(name).find((folder) => nodeFolders.has(folder) || nodeNamed(hostInFolder(folder)));
    const nearest = folderOf(name);
    const isNodes =
      nearest && !hasListing(capture) && bundle && nearest !== bundle && looksLikeHost(hostInFolder(nearest));
    const folder = isNodes && !nodeFolders.has(around ?? '') ? nearest : around;
    // A lone file may lie anywhere.
    if (folder && (members.length > 1 || bundle || looksLikeHost(hostInFolder(folder)))) return ofFolder(folder);
    return rest ? ownLabel : undefined;
  };
}

/** Sets the node of each file whose path tells it. `given` is `--node`, which names a node only if there is just one. */
export function nameNodes(members: Member[], nodes: KubeNode[], given?: string) {
  const canonical = canonicalNames(nodes, []);
  const known = new Set(nodes.map(({ name }) => name));
  const nodeNamed = (name: string) => (known.has(canonical(name)) ? canonical(name) : undefined);
  const labelOf = labeller(members, nodeNamed);
  const labelled = members.flatMap((member) => {
    const label = member.bundle || !given ? labelOf(member) : undefined;
    return label ? { ...member, label } : [];
  });
  const groups = [...groupBy(labelled, ({ label }) => label.key).values()].map((files) => {
    const hosts = files.flatMap(({ capture }) => (capture ? [...hostsOf(capture), ...capture.logHosts] : []));
    const stated = files.find(({ role, fact }) => role.kind === 'hostname' && fact !== 'localhost')?.fact;
    const distinct = new Set(hosts.filter((host) => host !== 'localhost').map(canonicalNames(nodes, hosts)));
    const host = stated ?? (distinct.size === 1 ? [...distinct][0] : undefined);
    return { files, label: files[0]!.label.name, host, isOneHost: distinct.size <= 1 };
  });
  const claims = groupBy(groups, ({ host }) => host ?? '');
  const machines = groups.filter(({ files }) => files.some(({ capture }) => hasListing(capture)));
  for (const group of groups) {
    const { files, label, host, isOneHost } = group;
    // Machines that were cloned from one image may all have one host name.
    const isCloned =
      machines.includes(group) && claims.get(host ?? '')!.some((other) => other !== group && machines.includes(other));
    const isOwnName = host && (!files[0]!.bundle || (!isCloned && (nodeNamed(host) || !nodeNamed(label))));
    const own = isOwnName ? host : label;
    const name = given && machines.length <= 1 ? given : own;
    for (const { capture, role } of files)
      if (capture) capture.node = { name, always: Boolean(role.machine) || isOneHost, stated: name === host };
  }
}

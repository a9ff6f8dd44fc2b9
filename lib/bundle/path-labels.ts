import { groupBy } from '@/lib/model/group-by';
import { foldersOf, type Member } from './collection';
import { hostInFolder, looksLikeHost, stemOf, withoutContentWords } from './plain-names';

/** `key` is the same for all files of one machine, and `name` is what their paths call it. */
export type Label = { key: string; name: string };
/** Gives the Node that goes by a name, if the input has one. */
export type NodeNamed = (name: string) => string | undefined;

export const hasListing = ({ capture }: Pick<Member, 'capture'>) =>
  Boolean(capture && capture.listings.length + capture.processLists.length + capture.ruleListings.length);

/** The nearest folder that may be named after a host. */
const folderOf = (name: string) => foldersOf(name).find(hostInFolder);
const hostFolderAt = (folder: string) => folderOf(`${folder}/`) ?? folder;

/** The longest run of a name's parts that is a Node's name, as in `tcp.worker-a.final`. */
function nodeWithin(name: string, nodeNamed: NodeNamed): string | undefined {
  const parts = name.split(/([-_. ]+)/).slice(0, 31);
  for (let length = parts.length; length > 0; length -= 2)
    for (let at = 0; at + length <= parts.length; at += 2) {
      const node = nodeNamed(parts.slice(at, at + length).join(''));
      if (node) return node;
    }
}

/** Sorts listings into those whose own name cannot be their node's, which makes their folder a node's, and the others. */
function namesOfListings(members: Member[]) {
  const listings = members
    .filter((member) => !member.role.machine && (hasListing(member) || member.role.kind === 'hostname'))
    .map(({ name, bundle }) => ({ bundle, folder: folderOf(name), rest: withoutContentWords(name) }));
  const byRest = groupBy(listings, ({ rest }) => rest);
  const byFolder = groupBy(listings, ({ folder }) => folder);
  function isByFolder({ bundle, folder, rest }: (typeof listings)[number]) {
    if (!folder || looksLikeHost(rest)) return false;
    if (!rest || byRest.get(rest)!.some((other) => other.folder !== folder)) return true;
    return bundle && looksLikeHost(hostInFolder(folder)) && byFolder.get(folder)!.every((other) => other.rest === rest);
  }
  const nodeFolders = new Set(listings.filter(isByFolder).map(({ folder }) => folder!));
  const ownNames = listings.filter(
    (listing) => !(listing.bundle ? nodeFolders.has(listing.folder!) : isByFolder(listing)),
  );
  return { nodeFolders, fileNames: new Set(ownNames.map(({ rest }) => rest)) };
}

/** Says of each file which machine its path shows it to be from. Without a label, the file's whole name is the node's. */
export function labeller(members: Member[], nodeNamed: NodeNamed): (member: Member) => Label | undefined {
  const { nodeFolders, fileNames } = namesOfListings(members);
  // Two tools' bundles may have folders of one name, so these are told apart by their whole path.
  const machines = new Set(members.flatMap(({ role: { machine } }) => (machine ? hostFolderAt(machine) : [])));
  const sharing = groupBy(members, ({ name }) => withoutContentWords(name));

  function ofFolder(folder: string): Label {
    const own = hostFolderAt(folder);
    const host = hostInFolder(own) || stemOf(own);
    return { key: machines.has(own) ? own : (nodeNamed(host) ?? host), name: nodeWithin(host, nodeNamed) ?? host };
  }

  function folderAround(member: Member): string | undefined {
    const { name, bundle } = member;
    const around = foldersOf(name).find(
      (each) => nodeFolders.has(each) || machines.has(each) || nodeNamed(hostInFolder(each)),
    );
    // A lone file may lie anywhere.
    if (!bundle) return around && (members.length > 1 || looksLikeHost(hostInFolder(around))) ? around : undefined;
    const nearest = folderOf(name);
    const hasOnlyLogs = nearest && nearest !== bundle && !hasListing(member) && looksLikeHost(hostInFolder(nearest));
    return around ?? (hasOnlyLogs ? nearest : undefined);
  }

  return (member) => {
    const { name, bundle, role } = member;
    if (role.machine) return ofFolder(role.machine);
    if (role.kind !== 'output' && role.kind !== 'hostname') return undefined;
    const [stem, cut] = [stemOf(name), withoutContentWords(name)];
    // `ss-2.txt` may be a second listing or a second node.
    const isNumbered = /^\d+$/.test(cut);
    const rest = isNumbered || nodeNamed(stem) ? stem : cut;
    const node = bundle ? nodeWithin(rest, nodeNamed) : nodeNamed(rest);
    // `kubelet-down.txt` alone is not about a node called `down`.
    const isShortened =
      rest !== stem &&
      (node || looksLikeHost(rest) || sharing.get(cut)!.length > 1 || /[-_.](?:ss|netstat)$/.test(stem));
    const own = rest && (bundle || isShortened) ? { key: node ?? rest, name: node ?? rest } : undefined;
    const isHosts = looksLikeHost(rest) && !isNumbered && (rest !== stem || hasListing(member));
    if (node || isHosts || (rest && fileNames.has(rest))) return own;
    const folder = folderAround(member) ?? (rest ? undefined : bundle);
    return folder ? ofFolder(folder) : own;
  };
}

import { canonicalNames, hostsOf } from '@/lib/capture/merge/node-names';
import { groupBy } from '@/lib/model/group-by';
import type { KubeNode } from '@/lib/model/objects';
import type { Member } from './collection';
import { inputOf, nameOfInput, namesKeptApart } from './given-node';
import { hasListing, labeller } from './path-labels';

/** Sets the node of each file whose path tells it. `given` is `--node`, which names a node only if there is just one. */
export function nameNodes(members: Member[], nodes: KubeNode[], given?: string) {
  const canonical = canonicalNames(nodes, []);
  const known = new Set(nodes.map(({ name }) => name));
  const nodeNamed = (name: string) => (known.has(canonical(name)) ? canonical(name) : undefined);
  const labelOf = labeller(members, nodeNamed);
  const apart = given ? namesKeptApart(members, given) : new Set();
  const givenTo = (member: Member) => (apart.has(nameOfInput(inputOf(member))) ? undefined : given);
  const labelled = members.flatMap((member) => {
    if (!member.bundle && givenTo(member)) return [];
    const ownName = given && !member.bundle ? nameOfInput(member.name) : undefined;
    const label = ownName ? { key: ownName, name: ownName } : labelOf(member);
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
  const machines = new Set(groups.filter(({ files }) => files.some(hasListing)));
  const takers = [...machines].filter(({ files }) => givenTo(files[0]!));
  for (const group of groups) {
    const { files, label, host, isOneHost } = group;
    // Machines that were cloned from one image may all have one host name.
    const isCloned =
      machines.has(group) && claims.get(host ?? '')!.some((other) => other !== group && machines.has(other));
    const isOwnName = host && (!files[0]!.bundle || (!isCloned && (nodeNamed(host) || !nodeNamed(label))));
    const own = isOwnName ? host : label;
    const name = (takers.length <= 1 && givenTo(files[0]!)) || own;
    for (const { capture, role } of files)
      if (capture) capture.node = { name, always: Boolean(role.machine) || isOneHost, stated: name === host };
  }
}

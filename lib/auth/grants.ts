import { InputError } from '@/lib/model/input-error';
import { IMPORT_PREFIX } from '@/lib/model/paths';
import { Refusal } from '@/lib/model/refusal';
import { bestRole, type Access, type Role } from '@/lib/model/role';

/** A group's role in the clusters whose names match. The group `*` is everyone who can sign in. */
export type Grant = { role: Role; clusters: string; group: string };

export type GrantFlags = { allowedGroup?: string[]; viewerGroup?: string[]; grant?: string[] };

export const EVERYONE_EDITS: Grant = { role: 'editor', clusters: '*', group: '*' };

function parseGrant(text: string): Grant {
  const [, role, clusters, group] = /^(viewer|editor):([\w.*-]+):(.+)$/.exec(text) ?? [];
  if (!group) throw new InputError(`--grant "${text}": write ROLE:CLUSTER:GROUP, as in viewer:prod-*:developers.`);
  return { role: role as Role, clusters: clusters!, group };
}

export const grantsOf = ({ allowedGroup = [], viewerGroup = [], grant = [] }: GrantFlags): Grant[] => [
  ...allowedGroup.map((group): Grant => ({ role: 'editor', clusters: '*', group })),
  ...viewerGroup.map((group): Grant => ({ role: 'viewer', clusters: '*', group })),
  ...grant.map(parseGrant),
];

/** An import may be of any cluster, so only a grant for all of them covers it. */
export function covers({ clusters }: Grant, cluster: string): boolean {
  if (clusters === '*' || clusters === cluster) return true;
  if (!clusters.includes('*') || cluster.startsWith(IMPORT_PREFIX)) return false;
  return new RegExp(`^${clusters.replaceAll('.', '\\.').replaceAll('*', '.*')}$`).test(cluster);
}

export const grantsTo = (groups: string[], grants: Grant[]) =>
  grants.filter(({ group }) => group === '*' || groups.includes(group));

/** Refuses a user who holds no grant. */
export function accessBy(held: Grant[], user: string): Access {
  const role = bestRole(held.map((grant) => grant.role));
  if (!role) throw new Refusal('forbidden', `${user} is in none of the groups that may use Portlight.`);
  return {
    user,
    role,
    roleIn: (cluster) => bestRole(held.map((grant) => (covers(grant, cluster) ? grant.role : undefined))),
  };
}

// The one place that enforces roles. A route that lists things of several clusters filters them with `maySee`.
import type { Context, MiddlewareHandler } from 'hono';
import type { Fleet } from '@/lib/fleet/fleet';
import { found } from '@/lib/fleet/incident-reader';
import type { IncidentFilter } from '@/lib/history/history';
import { IMPORT_PREFIX } from '@/lib/model/paths';
import { Refusal } from '@/lib/model/refusal';
import { bestRole, everywhere, type Access, type Role } from '@/lib/model/role';
import type { Api, Env } from './route';

/** A cluster, or something that was made of one. */
type Subject = { cluster: string; author?: string };

/** They take a body, and change nothing. */
const READING_POSTS = /\/clusters\/[^/]+\/(?:check|policy\/review)$/;

const NO_SIGN_IN = everywhere('editor');

export const accessOf = (c: Context<Env>): Access => c.var.access ?? NO_SIGN_IN;

/** An import, and an incident of one, are also their author's. */
function roleOver(access: Access, { cluster, author }: Subject): Role | undefined {
  const isOwn = cluster.startsWith(IMPORT_PREFIX) && author !== undefined && author === access.user;
  return bestRole([access.roleIn(cluster), isOwn ? access.role : undefined]);
}

export const maySee = (c: Context<Env>, subject: Subject) => roleOver(accessOf(c), subject) !== undefined;

export const visibleClusters = (c: Context<Env>, fleet: Fleet) =>
  fleet.clusters().filter(({ name }) => maySee(c, { cluster: name }));

function refuse({ user = 'A visitor' }: Access, role: Role | undefined, where: string): never {
  if (!role) throw new Refusal('forbidden', `${user} has no role ${where}. Ask whoever runs Portlight for one.`);
  throw new Refusal('forbidden', `${user} is a viewer ${where}, and only an editor may do this.`);
}

function requireRole(c: Context<Env>, subject: Subject, needed: Role) {
  const role = roleOver(accessOf(c), subject);
  if (role === 'editor' || role === needed) return;
  refuse(accessOf(c), role, subject.cluster.startsWith(IMPORT_PREFIX) ? 'in this import' : `in ${subject.cluster}`);
}

/** For a route that names a cluster or an import in its query or its body. */
export async function requireRoleIn(c: Context<Env>, fleet: Fleet, cluster: string, needed: Role) {
  const isImport = cluster.startsWith(IMPORT_PREFIX) && !fleet.clusters().some(({ name }) => name === cluster);
  const needsAuthor = isImport && accessOf(c).roleIn(cluster) !== 'editor';
  const record = needsAuthor ? await fleet.history.imports.get(cluster.slice(IMPORT_PREFIX.length)) : undefined;
  // The route itself says that there is no such import.
  if (!needsAuthor || record) requireRole(c, { cluster, author: record?.author }, needed);
}

/** An incident shows today's state of the cluster that has its key, whatever that cluster is called by now. */
export function incidentSubject(
  fleet: Fleet,
  { cluster, clusterKey, author }: Subject & { clusterKey: string },
): Subject {
  const sameKey = fleet.clusters().filter(({ key }) => key === clusterKey);
  return { cluster: (sameKey.find(({ name }) => name === cluster) ?? sameKey[0])?.name ?? cluster, author };
}

/** Undefined where no incident need be left out. */
export const visibleIncidents = (c: Context<Env>, fleet: Fleet): IncidentFilter =>
  c.var.access && ((incident) => maySee(c, incidentSubject(fleet, incident)));

const neededFor = ({ req }: Context): Role =>
  req.method === 'GET' || req.method === 'HEAD' || (req.method === 'POST' && READING_POSTS.test(req.path))
    ? 'viewer'
    : 'editor';

/** Call it before any route is added. A path that ends in `/*` also matches without that end. */
export function enforceRoles(api: Api, fleet: Fleet) {
  const guard =
    (check: (c: Context<Env>, needed: Role) => unknown): MiddlewareHandler<Env> =>
    async (c, next) => {
      if (c.var.access) await check(c, neededFor(c));
      return next();
    };

  api.use(
    '/clusters/:cluster/*',
    guard((c, needed) => requireRoleIn(c, fleet, c.req.param('cluster')!, needed)),
  );
  api.use(
    '/imports/:id/*',
    guard((c, needed) => requireRoleIn(c, fleet, IMPORT_PREFIX + c.req.param('id'), needed)),
  );
  api.use(
    '/incidents/:id/*',
    guard(async (c, needed) => {
      const incident = found(await fleet.history.incidents.about(c.req.param('id')!));
      requireRole(c, incidentSubject(fleet, incident), needed);
    }),
  );
  api.use(
    guard((c, needed) => needed === 'editor' && accessOf(c).role !== 'editor' && refuse(accessOf(c), 'viewer', 'here')),
  );
}

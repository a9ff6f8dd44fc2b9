import { z } from 'zod';

/** A viewer reads. An editor also silences, and makes, changes and deletes incidents and imports. */
export const roleSchema = z.enum(['viewer', 'editor']);
export type Role = z.infer<typeof roleSchema>;

export const bestRole = (roles: (Role | undefined)[]): Role | undefined =>
  roles.includes('editor') ? 'editor' : roles.find(Boolean);

/** Who is behind a request, and what they may do. */
export type Access = {
  user?: string;
  /** Their best role in any cluster. */
  role: Role;
  /** Also asked of an import's name, and of a cluster that is no longer watched. */
  roleIn(cluster: string): Role | undefined;
};

export const everywhere = (role: Role, user?: string): Access => ({ user, role, roleIn: () => role });

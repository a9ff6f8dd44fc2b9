import type { HttpBindings } from '@hono/node-server';
import type { Context, Hono } from 'hono';
import type { Access } from '@/lib/model/role';

/** `anotherAccount` is the link that an error page offers to someone whose account was refused. */
export type AuthEnv = { Bindings: HttpBindings; Variables: { anotherAccount?: string } };

/** One way of signing in. */
export interface SignIn {
  /** The user behind a request; undefined if it shows no credential. Throws a Refusal for one who may not enter. */
  identify(c: Context<AuthEnv>): Promise<Access | undefined>;
  /** Its pages under /auth, which need no credential. A mode without them cannot prompt for one. */
  pages?: Hono<AuthEnv>;
  /** Called when a user signs out, once the session's cookie is deleted. */
  signedOut?(c: Context): Promise<void>;
  /** False while nobody could sign in, because the sessions' key has yet to be read from the database. */
  ready?(): boolean;
}

export const SIGN_IN_PATH = '/auth/sign-in';

/** Where to go after signing in: only ever a page of this server. */
export function returnPath(next: unknown): string {
  const base = 'http://portlight.invalid';
  const url = typeof next === 'string' && URL.canParse(next, base) ? new URL(next, base) : undefined;
  const path = url?.origin === base ? url.pathname + url.search + url.hash : '/';
  return path.startsWith('//') || path.startsWith('/auth/') ? '/' : path;
}

/** A sign-in that the user asked for, in which a provider must ask who they are. */
export const freshSignInPath = (next = '/') => `${SIGN_IN_PATH}?${new URLSearchParams({ next, fresh: 'true' })}`;

import { createHash } from 'node:crypto';
import type { Context } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { EncryptJWT, errors, jwtDecrypt, type JWTPayload } from 'jose';
import { Refusal } from '@/lib/model/refusal';

export const SESSION_COOKIE = 'portlight-session';

/** Browsers silently drop a cookie over 4,096 bytes. */
const MAX_COOKIE_BYTES = 4000;

/**
 * Encrypted cookies that every replica can read, so that no sign-in state lives in a server.
 * `audience` holds the sign-in settings, so changing them ends every session.
 */
export class EncryptedCookies {
  private key?: Promise<Uint8Array>;
  private loaded = false;

  constructor(private readonly settings: { secret(): Promise<string>; audience: string; secure: boolean }) {}

  async set(c: Context, name: string, payload: JWTPayload, ttlMs: number) {
    const value = await new EncryptJWT(payload)
      .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
      .setAudience(this.audience(name))
      .setExpirationTime(new Date(Date.now() + ttlMs))
      .encrypt(await this.loadKey());
    if (value.length > MAX_COOKIE_BYTES) {
      throw new Refusal(
        'too-large',
        'Signing in needs more than a cookie holds: the link, or the identity that the cluster gives this user, is too long.',
      );
    }
    setCookie(c, name, value, { ...this.attributes(c), maxAge: Math.ceil(ttlMs / 1000) });
  }

  /** Undefined for a cookie that is absent, expired or forged. */
  async get<T>(c: Context, name: string): Promise<T | undefined> {
    const value = getCookie(c, name);
    if (!value) return undefined;
    try {
      return (await jwtDecrypt<T>(value, await this.loadKey(), { audience: this.audience(name) })).payload;
    } catch (error) {
      if (error instanceof errors.JOSEError) return undefined;
      throw error;
    }
  }

  delete(c: Context, name: string) {
    deleteCookie(c, name, this.attributes(c));
  }

  /** Without the key, this also starts another try at reading it. */
  hasKey() {
    void this.loadKey();
    return this.loaded;
  }

  /** Kept once it is read, so that sessions outlast an outage of the database. */
  private loadKey(): Promise<Uint8Array> {
    if (this.key) return this.key;
    this.key = this.settings.secret().then((secret) => createHash('sha256').update(secret).digest());
    this.key.then(
      () => (this.loaded = true),
      () => (this.key = undefined),
    );
    return this.key;
  }

  private audience(name: string) {
    return createHash('sha256').update(`${name} ${this.settings.audience}`).digest('base64url');
  }

  private attributes(c: Context) {
    return { path: c.get('basePath') || '/', httpOnly: true, sameSite: 'Lax', secure: this.settings.secure } as const;
  }
}

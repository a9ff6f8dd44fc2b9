import type { Context } from 'hono';
import { html } from 'hono/html';
import { plainPage } from '@/lib/auth/page';
import { SIGN_IN_PATH } from '@/lib/auth/sign-in';
import { linkTo } from '@/lib/model/base-path';
import { REFUSAL_STATUS, type Refusal } from '@/lib/model/refusal';

function wayOut(c: Context, { code }: Refusal, canSignIn: boolean) {
  const anotherAccount: string | undefined = c.get('anotherAccount');
  if (anotherAccount) return html`<a href="${linkTo(c, anotherAccount)}">Sign in with another account</a>`;
  const isAboutSignIn = code === 'unauthenticated' || code === 'forbidden' || c.req.path.startsWith('/auth/');
  if (isAboutSignIn) return canSignIn && html`<a href="${linkTo(c, SIGN_IN_PATH)}">Sign in</a>`;
  return html`<a href="${linkTo(c, '/')}">Go to the fleet</a>`;
}

/** A refusal, for a browser that asked for a page. */
export const errorPage = (c: Context, refusal: Refusal, canSignIn: boolean) =>
  c.html(
    plainPage(
      'This page cannot be shown',
      html`<p role="alert">${refusal.message}</p>
        <p>${wayOut(c, refusal, canSignIn)}</p>`,
    ),
    REFUSAL_STATUS[refusal.code],
  );

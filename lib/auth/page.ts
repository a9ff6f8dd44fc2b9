import type { Context } from 'hono';
import { html, raw } from 'hono/html';
import { linkTo } from '@/lib/model/base-path';
import { freshSignInPath } from './sign-in';

/** The colours are those of app/globals.css, and the logo is public/icon.svg. A test keeps them the same. */
const STYLE = `
  :root {
    --color-canvas: light-dark(#f6f7f8, #0c0e11);
    --color-surface: light-dark(#ffffff, #14171b);
    --color-subtle: light-dark(#f2f3f5, #1c2026);
    --color-line: light-dark(#e4e6ea, #262b32);
    --color-ink: light-dark(#16191d, #e9ebee);
    --color-muted: light-dark(#59616d, #9ba4b0);
    --color-faint: light-dark(#8a929e, #69727e);
    --color-accent: light-dark(#1f5bd0, #82b1ff);
    --color-critical: light-dark(#c01f2b, #ff8783);
    --color-critical-soft: light-dark(#fdeeee, #331719);
    color-scheme: light dark; font: 14px/1.5 system-ui, sans-serif;
  }
  body { margin: 0; min-height: 100dvh; display: grid; place-items: center; background: var(--color-canvas); color: var(--color-ink); }
  main { box-sizing: border-box; width: min(32rem, 100vw - 2rem); padding: 1.5rem; border: 1px solid var(--color-line); border-radius: 8px; background: var(--color-surface); overflow-wrap: anywhere; }
  header { display: flex; align-items: center; gap: .5rem; font-weight: 600; }
  header svg { display: block; width: 24px; border-radius: 6px; outline: 1px solid var(--color-line); }
  h1 { margin: 1.25rem 0 .75rem; font-size: 1.4rem; font-weight: 600; letter-spacing: -.025em; }
  p { margin: 1rem 0 0; color: var(--color-muted); }
  a { color: var(--color-accent); }
  label { display: block; margin-bottom: .25rem; font-weight: 500; }
  select { margin-bottom: .75rem; }
  option { background: var(--color-surface); }
  input, select, button { box-sizing: border-box; width: 100%; padding: .5rem .75rem; border: 1px solid var(--color-faint); border-radius: 6px; background: none; color: inherit; font: inherit; }
  button { margin-top: .75rem; border: 0; background: var(--color-ink); color: var(--color-surface); font-weight: 500; cursor: pointer; }
  :focus-visible { outline: 2px solid var(--color-accent); outline-offset: 1px; }
  code { display: block; margin-top: .5rem; padding: .5rem .75rem; border-radius: 6px; background: var(--color-subtle); color: var(--color-ink); font: 12px/1.5 ui-monospace, monospace; user-select: all; }
  [role=alert] { margin: 0 0 1rem; padding: .5rem .75rem; border-radius: 6px; background: var(--color-critical-soft); color: var(--color-critical); }
`;

const MARK =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#16191d"/><g fill="#8a929e"><circle cx="8" cy="8" r="2"/><circle cx="8" cy="16" r="2"/><circle cx="16" cy="16" r="2"/></g><circle cx="16" cy="8" r="3.4" fill="#ffb224"/></svg>';

/** A page that stands alone, since the app's own files are behind the sign-in. */
export const plainPage = (title: string, content: unknown) =>
  html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <link rel="icon" href="data:image/svg+xml,${encodeURIComponent(MARK)}" />
        <title>${title} · Portlight</title>
        <style>
          ${raw(STYLE)}
        </style>
      </head>
      <body>
        <main>
          <header><span aria-hidden="true">${raw(MARK)}</span>Portlight</header>
          <h1>${title}</h1>
          ${content}
        </main>
      </body>
    </html>`;

export const signedOutPage = (c: Context, next?: string) =>
  plainPage('Signed out', html`<p><a href="${linkTo(c, freshSignInPath(next))}">Sign in again</a></p>`);

import { html, raw } from 'hono/html';

const STYLE = `
  :root { color-scheme: light dark; font: 14px/1.5 system-ui, sans-serif; }
  body { margin: 0; min-height: 100vh; display: grid; place-items: center; background: light-dark(#f6f7f9, #0d1117); color: light-dark(#16202c, #e6ebf1); }
  main { box-sizing: border-box; width: min(28rem, 100vw - 2rem); padding: 1.75rem; border: 1px solid light-dark(#d9dee5, #2b3441); border-radius: 10px; background: light-dark(#fff, #151b24); overflow-wrap: anywhere; }
  header { font-weight: 600; color: light-dark(#4d5969, #a3aebd); }
  h1 { margin: .25rem 0 1rem; font-size: 1.25rem; }
  label { display: block; margin-bottom: .25rem; font-weight: 500; }
  input, button { box-sizing: border-box; width: 100%; padding: .5rem .75rem; border: 1px solid light-dark(#8793a3, #5d6a7c); border-radius: 6px; font: inherit; }
  button { margin-top: 1rem; border: 0; background: light-dark(#16202c, #e6ebf1); color: light-dark(#fff, #0d1117); font-weight: 600; cursor: pointer; }
  code { font: 12px ui-monospace, monospace; }
  [role=alert] { color: light-dark(#b3261e, #ff9b93); }
`;

/** A page that stands alone, since the app's own files are behind the sign-in. */
export const plainPage = (title: string, content: unknown) =>
  html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <link rel="icon" href="data:," />
        <title>${title} · Portlight</title>
        <style>
          ${raw(STYLE)}
        </style>
      </head>
      <body>
        <main>
          <header>Portlight</header>
          <h1>${title}</h1>
          ${content}
        </main>
      </body>
    </html>`;

import type { Handler } from 'hono';
import { inject, type DispatchFunc } from 'light-my-request';
import type { Env } from '@/lib/api/route';

const KEPT_HEADERS = /^(content-type|cache-control|location|vary|x-nextjs-.*)$/;
const ROOT_FILES = /"\/(?=_next\/|icon\.svg)/g;

/** Next.js writes its files' paths into the build. This renders a page in memory, and moves them under the base path. */
export const pageUnder =
  (base: string, render: DispatchFunc): Handler<Env> =>
  async ({ env: { incoming } }) => {
    const { 'accept-encoding': _, 'if-none-match': __, ...asked } = incoming.headers;
    const url = incoming.url!;
    const { statusCode: status, headers, payload, rawPayload } = await inject(render, { url, headers: asked });
    const kept = Object.entries(headers).filter(([name]) => KEPT_HEADERS.test(name));
    const isImage = String(headers['content-type']).startsWith('image/');
    return new Response(isImage ? new Uint8Array(rawPayload) : payload.replace(ROOT_FILES, `"${base}/`), {
      status,
      // As after a rewrite of its own, the router then reads the page's parameters from this path and not from the URL.
      headers: { ...Object.fromEntries(kept), 'x-nextjs-rewritten-path': url.split('?')[0] } as HeadersInit,
    });
  };

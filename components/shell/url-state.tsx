'use client';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { useEffect, type ReactNode } from 'react';

/** The query that nuqs is about to write. */
let announced: string | undefined;

function announce(search: URLSearchParams) {
  announced = search.toString();
  queueMicrotask(() => (announced = undefined));
  return search;
}

/**
 * Next.js writes each URL again once it has drawn it, which on a busy page can be after a newer one was written. nuqs builds
 * the next change on what the address bar holds, so the newer change would be lost. Only nuqs may replace a page's query.
 */
function keepNewestQuery() {
  const { replaceState } = history;
  history.replaceState = (state, unused, url) => {
    const next = new URL(url ?? location.href, location.href);
    if (next.pathname === location.pathname && next.searchParams.toString() !== announced)
      next.search = location.search;
    replaceState.call(history, state, unused, next);
  };
}

/** Keeps the screens' state in the URL. It is mounted once, for the life of the page. */
export function UrlState({ children }: { children: ReactNode }) {
  useEffect(keepNewestQuery, []);
  return <NuqsAdapter processUrlSearchParams={announce}>{children}</NuqsAdapter>;
}

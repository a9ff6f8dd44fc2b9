'use client';
import clsx from 'clsx';
import { useParams } from 'next/navigation';
import { useState } from 'react';
import { isImport } from '@/components/api/query';
import { withParams } from '@/components/api/url';
import { SearchBox } from '@/components/search/search-box';
import { useAt } from '@/components/time/at';
import { Link, usePathname } from '@/components/ui/link';
import { clusterPath, comparePath, exposurePath, silencesPath } from '@/lib/model/paths';
import { ClusterSwitcher } from './cluster-switcher';
import { Logo } from './logo';
import { AccountMenu, ThemeToggle, ZoneToggle } from './preferences';

/** The cluster of this page, or else the last one visited, so that Fleet leads back to it. */
function useCurrentCluster() {
  const segment = useParams<{ cluster?: string }>().cluster;
  const cluster = segment && decodeURIComponent(segment);
  const [last, setLast] = useState(cluster);
  if (cluster && cluster !== last) setLast(cluster);
  return cluster ?? last;
}

export function TopBar() {
  const pathname = usePathname();
  const cluster = useCurrentCluster();
  const [at] = useAt();
  const silences = cluster && !isImport(cluster) ? silencesPath(cluster) : undefined;
  const tab = (label: string, under: string) => ({ label, under, href: withParams(under, { at }) });
  const sections = [
    { label: 'Fleet', under: '/clusters', href: cluster ? withParams(clusterPath(cluster), { at }) : '/' },
    ...(cluster ? [tab('Exposure', exposurePath(cluster)), tab('Compare', comparePath(cluster))] : []),
    ...(silences ? [{ label: 'Silences', under: silences, href: silences }] : []),
    { label: 'Incidents', under: '/incidents', href: '/incidents' },
    { label: 'Import', under: '/import', href: '/import' },
  ];
  const current = sections.findLast(({ under }) => pathname.startsWith(under))?.label;
  return (
    <header className="border-b bg-surface">
      <a href="#content" className="link sr-only focus:not-sr-only">
        Skip to the content
      </a>
      <div className="mx-auto grid max-w-[112rem] grid-cols-[minmax(0,1fr)_auto_auto] items-center px-4 sm:px-6 lg:flex lg:gap-x-4">
        <div className="flex h-12 min-w-0 items-center gap-4 max-md:gap-2.5">
          <Link href="/" className="flex items-center gap-2 text-base font-semibold tracking-tight">
            <Logo />
            <span className="max-sm:sr-only">Portlight</span>
          </Link>
          <ClusterSwitcher current={cluster} />
        </div>
        <nav
          aria-label="Main"
          className="col-span-3 row-start-2 -mb-px flex h-10 shrink-0 gap-2 overflow-x-auto [scrollbar-width:none] max-sm:justify-between sm:gap-5 lg:ml-2 lg:h-12"
        >
          {sections.map(({ label, href }) => (
            <Link
              key={label}
              href={href}
              aria-current={label === current ? 'page' : undefined}
              className={clsx(
                'flex items-center border-b-2 pt-0.5 font-medium -outline-offset-2',
                label === current ? 'border-ink' : 'border-transparent text-muted hover:text-ink',
              )}
            >
              {label}
            </Link>
          ))}
        </nav>
        <div className="ml-auto">
          <SearchBox />
        </div>
        <div className="-mr-2 flex items-center justify-end gap-0.5">
          <ZoneToggle />
          <ThemeToggle />
          <AccountMenu />
        </div>
      </div>
    </header>
  );
}

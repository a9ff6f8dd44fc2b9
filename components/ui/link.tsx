'use client';
// Next.js fixes its base path in the build. These take their place, and add that of the running server.
// eslint-disable-next-line no-restricted-imports
import NextLink from 'next/link';
import { usePathname as useFullPathname, useRouter as useNextRouter } from 'next/navigation';
import { useMemo, type ComponentProps } from 'react';
import { basePath, hrefOf } from '@/components/api/url';
import { withoutBasePath } from '@/lib/model/base-path';

export function Link({ href, ...props }: Omit<ComponentProps<typeof NextLink>, 'href'> & { href: string }) {
  return <NextLink prefetch={false} href={hrefOf(href)} {...props} />;
}

export function useRouter() {
  const router = useNextRouter();
  return useMemo(
    () => ({
      push: (path: string) => router.push(hrefOf(path)),
      replace: (path: string) => router.replace(hrefOf(path)),
    }),
    [router],
  );
}

export function usePathname(): string {
  const path = useFullPathname();
  return withoutBasePath(basePath(), path) ?? path;
}

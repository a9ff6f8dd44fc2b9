import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './globals.css';
import type { Metadata } from 'next';
import { headers } from 'next/headers';
import type { ReactNode } from 'react';
import { basePath } from '@/components/api/url';
import { Providers } from '@/components/shell/providers';
import { ServerBanners } from '@/components/shell/server-banners';
import { SessionBanner } from '@/components/shell/session-banner';
import { TopBar } from '@/components/shell/top-bar';

export const metadata: Metadata = {
  title: { default: 'Portlight', template: '%s · Portlight' },
  icons: '/icon.svg',
  description: 'Who holds this port on this node, should they, and since when?',
};

export default async function RootLayout({ children }: { children: ReactNode }) {
  // Reading a header also makes every page dynamic, which a per-request nonce needs.
  const nonce = (await headers()).get('x-nonce') ?? undefined;
  return (
    // The theme's script sets a class on <html> before React hydrates.
    <html lang="en" data-base-path={basePath()} suppressHydrationWarning>
      <body>
        <Providers nonce={nonce}>
          <TopBar />
          <main id="content">
            <SessionBanner />
            <ServerBanners />
            {children}
          </main>
        </Providers>
      </body>
    </html>
  );
}

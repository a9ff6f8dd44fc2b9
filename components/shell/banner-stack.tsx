import type { ReactNode } from 'react';

/** Banners above a page, in its gutters. It takes no room while it is empty. */
export function BannerStack({ children }: { children: ReactNode }) {
  return <div className="mx-auto flex max-w-[112rem] flex-col gap-2 px-4 pt-3 empty:hidden sm:px-6">{children}</div>;
}

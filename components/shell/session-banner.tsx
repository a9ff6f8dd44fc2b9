'use client';
import { LogIn } from 'lucide-react';
import { useClusters, useFailure } from '@/components/api/query';
import { signInUrl } from '@/components/api/session-end';
import { Banner } from '@/components/ui/banner';
import { buttonClass } from '@/components/ui/button';
import { BannerStack } from './banner-stack';

/** Seen only on a page with unsent work. Any other goes straight to the sign-in. */
export function SessionBanner() {
  if (useFailure(useClusters())?.status !== 401) return null;
  const signIn = (
    <a href={signInUrl()} target="_blank" className={buttonClass()}>
      Sign in in a new tab
    </a>
  );
  return (
    <BannerStack>
      <Banner tone="warning" icon={LogIn} title="Your session has ended." action={signIn}>
        This page has stopped updating, and keeps what you entered. It goes on once you have signed in.
      </Banner>
    </BannerStack>
  );
}

import { hasUnsentWork } from '@/components/write/drafts';
import { withoutBasePath } from '@/lib/model/base-path';
import { basePath, hrefOf, withParams } from './url';

export const signInUrl = () =>
  withParams(hrefOf('/auth/sign-in'), {
    next: withoutBasePath(basePath(), location.pathname + location.search + location.hash),
  });

export const SESSION_ENDED = 'Your session has ended. Sign in again in another tab, and then go on here.';

/** Goes to the sign-in, unless that would interrupt someone who is typing, or drop the files that they chose. */
export function onSessionEnd() {
  if (!hasUnsentWork()) location.assign(signInUrl());
}

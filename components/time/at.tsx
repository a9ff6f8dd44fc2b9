'use client';
import { parseAsString, useQueryState } from 'nuqs';
import { createContext, use, type ComponentProps } from 'react';
import { withParams } from '@/components/api/url';
import { Link } from '@/components/ui/link';

// Not parsed here: the server validates it, and says what is wrong with it.
const atParser = parseAsString.withOptions({ history: 'push' });

/** The moment in the URL, as RFC 3339. Null is the present. */
export function useAt() {
  const [at, setAt] = useQueryState('at', atParser);
  // A query string turns the plus of an offset that was typed by hand into a space.
  return [at ? at.replace(/ (?=\d\d:\d\d$)/, '+') : null, setAt] as const;
}

/** The moment for the links inside it, on a screen that shows more than one. Null is the present. */
export const LinkMoment = createContext<string | null | undefined>(undefined);

/** A link that stays at the moment being viewed. */
export function MomentLink({ href, ...props }: Omit<ComponentProps<typeof Link>, 'href'> & { href: string }) {
  const [viewed] = useAt();
  const given = use(LinkMoment);
  const at = given === undefined ? viewed : given;
  return <Link href={at ? withParams(href, { at }) : href} {...props} />;
}

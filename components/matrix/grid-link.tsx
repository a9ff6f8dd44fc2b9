import type { ComponentProps } from 'react';
import { hrefOf } from '@/components/api/url';

/**
 * Fills its cell. A plain anchor, whose click the grid hands to the router: hundreds are made and dropped on each
 * scroll. Without an `href`, as in a frozen matrix, it is only a box.
 */
export function GridLink({ href, className, ...props }: ComponentProps<'a'>) {
  if (!href) return <div className={`size-full ${className}`}>{props.children}</div>;
  return (
    <a href={hrefOf(href)} tabIndex={-1} className={`size-full outline-none hover:bg-ink/6 ${className}`} {...props} />
  );
}

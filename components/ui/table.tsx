import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

type Props = { label: string; head: ReactNode[]; grouped?: boolean; className?: string; children: ReactNode };

/**
 * Goes in a `Card`. The children are `<tr>`s of `Td`, or `<tbody>`s if `grouped`.
 * On a phone its rows wrap. Where it scrolls, it does so by keyboard too.
 */
export function Table({ label, head, grouped, className, children }: Props) {
  return (
    <div role="group" aria-label={label} tabIndex={0} className={clsx('relative overflow-auto rounded-lg', className)}>
      <table aria-label={label} className="w-full border-collapse text-left max-md:stacked">
        <thead>
          <tr>
            {head.map((title, index) => (
              <th key={index} scope="col" className="h-8 px-3 text-xs font-medium whitespace-nowrap text-muted">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        {grouped ? children : <tbody className="*:border-t">{children}</tbody>}
      </table>
    </div>
  );
}

/** On a phone, which shows no headings, `label` goes before the content, and a `wide` cell takes a line. */
export function Td({ label, wide, className, ...props }: ComponentProps<'td'> & { label?: string; wide?: boolean }) {
  return (
    <td data-label={label} className={clsx('px-3 py-1.5 align-top', wide && 'basis-full', className)} {...props} />
  );
}

/** Marks a cell that has no value. */
export const Dash = () => <span className="text-muted max-md:hidden">–</span>;

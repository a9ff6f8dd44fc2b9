import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

type Props = { label: string; head: ReactNode[]; grouped?: boolean; className?: string; children: ReactNode };

/**
 * Goes in a `Card`. The children are `<tr>`s of `Td`, or `<tbody>`s if `grouped`.
 * Too wide for a phone, it scrolls sideways, also by keyboard.
 */
export function Table({ label, head, grouped, className, children }: Props) {
  return (
    <div role="group" aria-label={label} tabIndex={0} className={clsx('relative overflow-auto rounded-lg', className)}>
      <table aria-label={label} className="w-full border-collapse text-left">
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

export function Td({ className, ...props }: ComponentProps<'td'>) {
  return <td className={clsx('px-3 py-1.5 align-top', className)} {...props} />;
}

import clsx from 'clsx';
import type { ReactNode } from 'react';

/** The page's gutters and the rhythm between its parts. `narrow` suits prose and forms. */
export function Page({ narrow, children }: { narrow?: boolean; children: ReactNode }) {
  return (
    <div
      className={clsx('mx-auto flex flex-col gap-5 px-4 pt-5 pb-12 sm:px-6', narrow ? 'max-w-4xl' : 'max-w-[112rem]')}
    >
      {children}
    </div>
  );
}

type Props = { title: ReactNode; above?: ReactNode; actions?: ReactNode; children?: ReactNode };

/** `above` holds a breadcrumb, and the children a line of facts. */
export function PageHeader({ title, above, actions, children }: Props) {
  return (
    <header className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="flex min-w-0 flex-[1_1_24rem] flex-col gap-1">
        {above && <div className="flex flex-wrap items-center gap-1 text-xs text-muted wrap-anywhere">{above}</div>}
        <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
        {children && <div className="flex flex-wrap items-center gap-x-4 gap-y-1 text-muted">{children}</div>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </header>
  );
}

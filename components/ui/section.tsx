import clsx from 'clsx';
import { useId, type ComponentProps, type ReactNode } from 'react';

export function Card({ className, ...props }: ComponentProps<'div'>) {
  return <div className={clsx('min-w-0 rounded-lg border bg-surface', className)} {...props} />;
}

type Props = Omit<ComponentProps<'section'>, 'title'> & { title: ReactNode; hint?: ReactNode; actions?: ReactNode };

/** A named region of a page. Its children bring their own `Card`. */
export function Section({ title, hint, actions, className, children, ...props }: Props) {
  const heading = useId();
  return (
    <section aria-labelledby={heading} className={clsx('flex min-w-0 flex-col gap-2', className)} {...props}>
      <div className="flex min-h-7 flex-wrap items-center gap-x-2.5 gap-y-1">
        <h2 id={heading} className="text-base font-semibold tracking-tight">
          {title}
        </h2>
        {hint && <div className="min-w-0 flex-auto text-muted wrap-anywhere">{hint}</div>}
        {actions && <div className="ml-auto flex flex-wrap items-center gap-1.5">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

const CONTROL =
  'min-w-0 rounded-md border border-line-strong bg-surface px-2.5 font-normal text-ink placeholder:text-faint focus-visible:-outline-offset-1 disabled:opacity-50 aria-invalid:border-critical';

export function Input({ className, ...props }: ComponentProps<'input'>) {
  return <input className={clsx(CONTROL, 'h-8', className)} {...props} />;
}

export function Textarea({ className, ...props }: ComponentProps<'textarea'>) {
  return <textarea className={clsx(CONTROL, 'py-1.5', className)} {...props} />;
}

export function Select({ className, ...props }: ComponentProps<'select'>) {
  return (
    <span className={clsx('relative grid', className)}>
      <select className={clsx(CONTROL, 'h-8 appearance-none truncate pr-7')} {...props} />
      <ChevronDown aria-hidden className="pointer-events-none absolute top-2 right-2 size-4 text-muted" />
    </span>
  );
}

export function Field({ label, hint, children }: { label: string; hint?: ReactNode; children: ReactNode }) {
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label className="flex flex-col gap-1 font-medium">
        {label}
        {children}
      </label>
      {hint && <p className="text-xs text-muted">{hint}</p>}
    </div>
  );
}

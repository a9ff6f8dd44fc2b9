import clsx from 'clsx';
import type { ReactNode } from 'react';

type Props<T> = { label: string; options: { value: T; label: ReactNode }[]; value?: T; onChange: (value: T) => void };

/** A choice among a few options, all in view. */
export function Segments<T extends string>({ label, options, value, onChange }: Props<T>) {
  return (
    <div role="group" aria-label={label} className="flex rounded-md bg-ink/6 p-0.5">
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
          className={clsx(
            'h-6 rounded px-2 text-xs font-medium',
            option.value === value ? 'bg-surface shadow-xs dark:bg-line-strong' : 'text-muted hover:text-ink',
          )}
        >
          {option.label}
        </button>
      ))}
    </div>
  );
}

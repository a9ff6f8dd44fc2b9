import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

const VARIANTS = {
  primary: 'bg-ink text-surface hover:bg-ink/85',
  secondary: 'border border-line-strong bg-surface text-ink hover:bg-subtle',
  ghost: 'text-muted hover:bg-ink/6 hover:text-ink',
  danger: 'bg-critical text-surface hover:bg-critical/85',
};
const SIZES = { md: 'h-8 px-2.5 text-sm', sm: 'h-7 px-2 text-xs', icon: 'size-7' };

type Appearance = { variant?: keyof typeof VARIANTS; size?: keyof typeof SIZES };

/** For a link that should look like a button. */
export const buttonClass = ({ variant = 'secondary', size = 'md' }: Appearance = {}) =>
  clsx(
    'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap transition-colors',
    'disabled:pointer-events-none disabled:opacity-50 [&>svg]:size-3.5 [&>svg]:shrink-0',
    VARIANTS[variant],
    SIZES[size],
  );

type Props = ComponentProps<'button'> & Appearance & { icon?: LucideIcon };

export function Button({ variant, size, icon: Icon, className, children, ...props }: Props) {
  return (
    <button type="button" className={clsx(buttonClass({ variant, size }), className)} {...props}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

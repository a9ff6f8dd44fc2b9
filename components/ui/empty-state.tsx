import clsx from 'clsx';
import { CircleAlert, Inbox, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

type Props = { icon?: LucideIcon; title: string; action?: ReactNode; children?: ReactNode };

export function EmptyState({ icon: Icon = Inbox, title, action, children, failed }: Props & { failed?: boolean }) {
  return (
    <div role={failed ? 'alert' : undefined} className="flex flex-col items-center gap-1 px-6 py-12 text-center">
      <div
        className={clsx(
          'mb-2 rounded-xl border p-2.5',
          failed ? 'bg-critical-soft text-critical' : 'bg-subtle text-muted',
        )}
      >
        <Icon aria-hidden className="size-5" />
      </div>
      <p className="text-base font-semibold wrap-anywhere">{title}</p>
      {children && <div className="max-w-lg text-muted wrap-anywhere">{children}</div>}
      {action && <div className="mt-3 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

export function ErrorState({ icon = CircleAlert, ...props }: Props) {
  return <EmptyState failed icon={icon} {...props} />;
}

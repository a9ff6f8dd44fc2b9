import clsx from 'clsx';

const KEPT = 10;

/** Cut in the middle when it does not fit, since generated names differ at their end. */
export function LongName({ name, className }: { name: string; className?: string }) {
  if (name.length <= 2 * KEPT) return <span className={clsx('truncate', className)}>{name}</span>;
  return (
    <span className={clsx('relative flex min-w-0 whitespace-pre', className)}>
      <span className="sr-only select-none">{name}</span>
      <span aria-hidden className="overflow-hidden text-ellipsis">
        {name.slice(0, -KEPT)}
      </span>
      <span aria-hidden>{name.slice(-KEPT)}</span>
    </span>
  );
}

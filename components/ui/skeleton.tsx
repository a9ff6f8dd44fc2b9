import clsx from 'clsx';

export function Skeleton({ className }: { className: string }) {
  return <div className={clsx('rounded-md bg-line/70 motion-safe:animate-pulse', className)} />;
}

export function SkeletonRows({ rows = 5 }: { rows?: number }) {
  return (
    <div role="status" aria-label="Loading" className="flex flex-col gap-2">
      {Array.from({ length: rows }, (_, row) => (
        <Skeleton key={row} className="h-9" />
      ))}
    </div>
  );
}

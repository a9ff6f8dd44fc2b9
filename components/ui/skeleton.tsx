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

/** A header, a short list and a large table. */
export function PageSkeleton() {
  return (
    <div role="status" aria-label="Loading" className="flex flex-col gap-2">
      <Skeleton className="h-7 w-72 max-w-full" />
      <Skeleton className="h-4 w-96 max-w-full" />
      <Skeleton className="mt-12 h-28" />
      <Skeleton className="mt-12 h-80" />
    </div>
  );
}

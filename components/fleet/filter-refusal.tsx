import { CircleAlert } from 'lucide-react';

export function FilterRefusal({ children }: { children?: string }) {
  if (!children) return null;
  return (
    <p role="alert" className="col-span-full flex gap-1.5 text-critical wrap-anywhere">
      <CircleAlert aria-hidden className="mt-0.5 size-4 shrink-0" />
      <span>
        <strong className="font-semibold">Not applied.</strong> {children}
      </span>
    </p>
  );
}

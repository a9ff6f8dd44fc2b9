import { ShieldAlert } from 'lucide-react';

export function Danger({ why }: { why: string }) {
  return (
    <p className="flex max-w-md gap-1.5 text-xs text-critical">
      <ShieldAlert aria-hidden className="mt-px size-3.5 shrink-0" />
      <span>
        <strong className="font-semibold">Dangerous.</strong> {why}
      </span>
    </p>
  );
}

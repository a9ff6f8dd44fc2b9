import { CopyButton } from './copy-button';

export function CommandBlock({ command }: { command: string }) {
  return (
    <div className="relative flex min-w-0 items-start gap-2 rounded-md border bg-subtle py-0.5 pr-0.5 pl-2.5 text-ink">
      <span aria-hidden className="py-1 font-mono text-xs/5 text-muted select-none">
        $
      </span>
      <code className="min-w-0 flex-1 py-1 font-mono text-xs/5 whitespace-pre-wrap wrap-anywhere">{command}</code>
      <CopyButton text={command} label="Copy command" />
    </div>
  );
}

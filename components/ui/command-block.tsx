import { CopyButton } from './copy-button';

/** A browser would end a line after the hyphen of `-A`. A word that fills a line still wraps. */
const unbroken = (command: string) =>
  command.split(/(\s+)/).map((word, index) =>
    index % 2 ? (
      word
    ) : (
      <span key={index} className="inline-block max-w-full">
        {word}
      </span>
    ),
  );

type Props = { command: string; prompt?: boolean; copyLabel?: string };

export function CommandBlock({ command, prompt = true, copyLabel = 'Copy command' }: Props) {
  return (
    <div className="relative flex min-w-0 items-start gap-2 rounded-md border bg-subtle py-0.5 pr-0.5 pl-2.5 text-ink">
      {prompt && (
        <span aria-hidden className="py-1 font-mono text-xs/5 text-muted select-none">
          $
        </span>
      )}
      <code className="min-w-0 flex-1 py-1 font-mono text-xs/5 whitespace-pre-wrap wrap-anywhere">
        {unbroken(command)}
      </code>
      <CopyButton text={command} label={copyLabel} />
    </div>
  );
}

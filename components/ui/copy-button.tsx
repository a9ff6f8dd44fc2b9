'use client';
import { Check, Copy, type LucideIcon } from 'lucide-react';
import { useEffect, useState } from 'react';
import { Button } from './button';
import { copyText } from './clipboard';

type Props = { text: string | (() => string | Promise<string>); label: string; icon?: LucideIcon; labelled?: boolean };

/** An icon, or with `labelled` a whole button. */
export function CopyButton({ text, label, icon = Copy, labelled }: Props) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1800);
    return () => clearTimeout(timer);
  }, [copied]);

  async function copy() {
    const value = typeof text === 'string' ? text : await text();
    if (await copyText(value)) setCopied(true);
    else prompt('The browser refused to copy. Copy it from here:', value);
  }

  return (
    <>
      <Button
        variant={labelled ? 'secondary' : 'ghost'}
        size={labelled ? 'md' : 'icon'}
        icon={copied ? Check : icon}
        aria-label={label}
        title={labelled ? undefined : label}
        onClick={copy}
      >
        {labelled && (
          <span className="grid *:col-start-1 *:row-start-1">
            <span className={copied ? 'invisible' : undefined}>{label}</span>
            {copied && <span>Copied</span>}
          </span>
        )}
      </Button>
      <span aria-live="polite" className="sr-only">
        {copied && 'Copied to the clipboard'}
      </span>
    </>
  );
}

import clsx from 'clsx';
import { useEffect, useEffectEvent, useRef, useState } from 'react';

const PAUSE_MS = 200;

type Props = {
  label: string;
  placeholder: string;
  value: string;
  /** One visit to the field is one step in the browser's history: its first change pushes, and the rest replace. */
  onChange: (value: string, history: 'push' | 'replace') => void;
  className?: string;
};

/** A labelled field that applies itself when typing pauses. */
export function FilterInput({ label, placeholder, value, onChange, className }: Props) {
  const [draft, setDraft] = useState<string>();
  const pushed = useRef(false);

  function apply() {
    if (draft !== undefined && draft !== value) {
      onChange(draft, pushed.current ? 'replace' : 'push');
      pushed.current = true;
    }
    setDraft(undefined);
  }
  function finish() {
    apply();
    pushed.current = false;
  }

  // After Back or Forward the current entry is no longer this visit's, so the next change must not replace it.
  useEffect(() => {
    function leaveEntry() {
      pushed.current = false;
      setDraft(undefined);
    }
    addEventListener('popstate', leaveEntry);
    return () => removeEventListener('popstate', leaveEntry);
  }, []);

  const onPause = useEffectEvent(apply);
  useEffect(() => {
    if (draft === undefined) return;
    const timer = setTimeout(onPause, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);

  return (
    <label
      className={clsx(
        'flex h-8 min-w-0 items-center gap-2 rounded-md border bg-surface pr-1 pl-2.5 -outline-offset-1 outline-accent focus-within:outline-2',
        value ? 'border-accent' : 'border-line-strong',
        className,
      )}
    >
      <span className={clsx('text-xs font-medium', value && 'text-accent')}>{label}</span>
      <input
        value={draft ?? value}
        placeholder={placeholder}
        spellCheck={false}
        autoCapitalize="off"
        autoComplete="off"
        onChange={({ target }) => setDraft(target.value)}
        onBlur={finish}
        onKeyDown={({ key }) => key === 'Enter' && finish()}
        className="h-full w-full min-w-0 text-ellipsis outline-none placeholder:text-faint"
      />
    </label>
  );
}

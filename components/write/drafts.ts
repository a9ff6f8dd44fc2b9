// What a user has typed and not yet sent. It stays in this tab, through Back, a reload and a sign-in.
import { useEffect, useState } from 'react';

const PREFIX = 'portlight.draft.';

/** A browser may refuse storage, or have no room in it. */
const inMemory = new Map<string, string>();

export function readDraft(key: string): string {
  try {
    return inMemory.get(key) ?? sessionStorage.getItem(PREFIX + key) ?? '';
  } catch {
    return '';
  }
}

export function writeDraft(key: string, text: string) {
  inMemory.set(key, text);
  try {
    sessionStorage.removeItem(PREFIX + key);
    if (text) sessionStorage.setItem(PREFIX + key, text);
  } catch {
    // It then lasts only as long as the page.
  }
}

/** For signing out, since a paste may hold secrets. */
export function forgetDrafts() {
  const stored = Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX));
  for (const key of stored) sessionStorage.removeItem(key);
  inMemory.clear();
}

/** `useState('')` for a draft, in a component that is first drawn in the browser. */
export function useDraft(key: string): [string, (text: string) => void] {
  const [draft, setDraft] = useState(() => ({ key, text: readDraft(key) }));
  const text = draft.key === key ? draft.text : readDraft(key);
  useUnsentWork(text !== '');
  return [
    text,
    (next) => {
      writeDraft(key, next);
      setDraft({ key, text: next });
    },
  ];
}

let unsent = 0;

/** While any component has some, the page is not left for the sign-in. */
export const hasUnsentWork = () => unsent > 0;

export function useUnsentWork(has: boolean) {
  useEffect(() => {
    if (!has) return;
    unsent++;
    return () => void unsent--;
  }, [has]);
}

import { useEffect, useState } from 'react';

const PAUSE_MS = 150;

/** The text once typing has paused, so that a search is not run for every key. */
export function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

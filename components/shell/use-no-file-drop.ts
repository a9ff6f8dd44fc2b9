import { useEffect } from 'react';

/** A browser opens a file that is dropped on a page in that page's place, and what was typed there is gone. */
export function useNoFileDrop() {
  useEffect(() => {
    const keepPage = (event: DragEvent) => event.dataTransfer?.types.includes('Files') && event.preventDefault();
    const listening = new AbortController();
    for (const type of ['dragover', 'drop'] as const) addEventListener(type, keepPage, listening);
    return () => listening.abort();
  }, []);
}

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { api } from '@/components/api/client';
import type { ImportPreview } from '@/lib/model/import';
import { withPaste, type Chosen } from './chosen';
import { formOf } from './upload';
import type { ImportDraft } from './use-import-draft';

/** Every change sends the files again, and counts as one of the user's writes. */
const PAUSE_MS = 700;
const MAX_BYTES = 8 * 2 ** 20;

/** The smallest first, as many as fit. */
function previewable(files: Chosen[]): Chosen[] {
  let size = 0;
  const fitting = new Set(files.toSorted((a, b) => a.size - b.size).filter((file) => (size += file.size) <= MAX_BYTES));
  return files.filter((file) => fitting.has(file));
}

let revisions = 0;

/** Which node each file will go to. A paste alone is not sent before Diagnose. */
export function usePreview({ text, node, files }: ImportDraft): ImportPreview | undefined {
  const [settled, setSettled] = useState({ revision: 0, node, files: [] as Chosen[] });
  useEffect(() => {
    const all = files.length ? previewable(withPaste(text, files)) : [];
    const timer = setTimeout(() => setSettled({ revision: ++revisions, node, files: all }), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text, node, files]);

  const enabled = settled.files.length > 0;
  const { data, isError } = useQuery({
    queryKey: ['import preview', settled.revision],
    queryFn: () =>
      api('/imports/preview', {
        method: 'POST',
        params: { node: settled.node.trim() },
        body: formOf(settled.files),
      }),
    enabled,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  });
  // Diagnose gives the cause of a refusal.
  return enabled && !isError ? data : undefined;
}

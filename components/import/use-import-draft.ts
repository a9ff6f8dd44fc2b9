import { useCallback, useRef, useState } from 'react';
import { readDraft, useUnsentWork, writeDraft } from '@/components/write/drafts';
import type { Chosen } from './chosen';

const EMPTY = { text: '', node: '', port: '', title: '' };
const NAMES = Object.keys(EMPTY) as (keyof typeof EMPTY)[];

export type ImportDraft = typeof EMPTY & { files: Chosen[] };

/** Files cannot be stored, so they last only until the page is reloaded. */
let unsentFiles: Chosen[] = [];
/** The form that made the last import, for Back. It is held only in memory. */
let lastSent: { id: string; draft: ImportDraft } | undefined;

function restored(): ImportDraft {
  if (lastSent && location.hash === `#${lastSent.id}`) return lastSent.draft;
  return {
    ...EMPTY,
    ...Object.fromEntries(NAMES.map((name) => [name, readDraft(`import.${name}`)])),
    files: unsentFiles,
  };
}

function store(draft: ImportDraft) {
  for (const name of NAMES) writeDraft(`import.${name}`, draft[name]);
  unsentFiles = draft.files;
  if (lastSent && location.hash === `#${lastSent.id}`) lastSent.draft = draft;
}

const fieldOf = (form: HTMLFormElement, name: string) => form.elements.namedItem(name) as HTMLInputElement;
const typedIn = (form: HTMLFormElement) =>
  Object.fromEntries(NAMES.map((name) => [name, fieldOf(form, name).value])) as typeof EMPTY;

/** The Import form's content. Its fields are not controlled, since one may paste before the page is interactive. */
export function useImportDraft() {
  const element = useRef<HTMLFormElement>(null);
  const [draft, setDraft] = useState<ImportDraft>({ ...EMPTY, files: [] });
  useUnsentWork(draft.text !== '' || draft.files.length > 0);

  const form = useCallback((mounted: HTMLFormElement | null) => {
    element.current = mounted;
    if (!mounted) return;
    const earlier = restored();
    for (const name of NAMES) fieldOf(mounted, name).value ||= earlier[name];
    const next = { ...typedIn(mounted), files: earlier.files };
    // It may hold what was typed before the page was interactive.
    if (earlier !== lastSent?.draft) store(next);
    setDraft(next);
  }, []);

  /** Takes in what the fields hold now. */
  function update(files = draft.files) {
    const next = { ...typedIn(element.current!), files };
    store(next);
    setDraft(next);
  }

  /** Back from the import leads to this form as it is. Any other visit begins with an empty one. */
  function sent(id: string) {
    store({ ...EMPTY, files: [] });
    lastSent = { id, draft };
    history.replaceState(null, '', `#${id}`);
  }

  return { form, draft, update, sent };
}

'use client';
import { Search } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useEffect, useState } from 'react';
import { SearchPalette } from './search-palette';

function asksForSearch({ key, ctrlKey, metaKey, target }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey) return key === 'k';
  return key === '/' && !(target instanceof Element && target.closest('input, textarea, select, [role=dialog]'));
}

export function SearchBox() {
  const [open, setOpen] = useState(false);
  useEffect(() => {
    function openOnShortcut(event: KeyboardEvent) {
      if (!asksForSearch(event)) return;
      event.preventDefault();
      setOpen(true);
    }
    addEventListener('keydown', openOnShortcut);
    return () => removeEventListener('keydown', openOnShortcut);
  }, []);

  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <Dialog.Trigger
        aria-label="Search"
        aria-keyshortcuts="/ Control+K Meta+K"
        className="flex h-8 shrink-0 items-center gap-2 rounded-md px-2 text-muted hover:text-ink xl:w-64 xl:border xl:bg-canvas xl:hover:border-line-strong"
      >
        <Search aria-hidden className="size-4" />
        <span className="max-xl:hidden">Search ports, nodes, pods</span>
        <kbd className="ml-auto rounded border bg-surface px-1.5 text-2xs max-xl:hidden">/</kbd>
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 bg-scrim p-3 sm:pt-[12vh]">
          <Dialog.Content
            aria-describedby={undefined}
            className="mx-auto max-w-2xl overflow-clip rounded-xl border bg-surface shadow-float"
          >
            <Dialog.Title className="sr-only">Search</Dialog.Title>
            <SearchPalette onDone={() => setOpen(false)} />
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

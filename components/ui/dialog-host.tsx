'use client';
import { createContext, Fragment, use, useCallback, useState, type ComponentProps, type ReactNode } from 'react';
import { Button } from './button';
import type { DialogControl } from './dialog';
import { usePathname } from './link';

type Render = (control: DialogControl) => ReactNode;
type Hosted = { path: string; dialogs: Record<string, Render>; open?: string; opener?: HTMLElement };

const Open = createContext<((id: string, render: Render, opener: HTMLElement) => void) | null>(null);

/**
 * Holds dialogs apart from the buttons that open them: a finding can clear, and take its buttons along, while someone
 * types. A closed dialog keeps its state until the page is left.
 */
export function DialogHost({ children }: { children: ReactNode }) {
  const path = usePathname();
  const [hosted, setHosted] = useState<Hosted>({ path, dialogs: {} });
  if (hosted.path !== path) setHosted({ path, dialogs: {} });
  const open = useCallback(
    (id: string, render: Render, opener: HTMLElement) =>
      setHosted((old) => ({ ...old, dialogs: { ...old.dialogs, [id]: render }, open: id, opener })),
    [],
  );
  const close = () => setHosted((old) => ({ ...old, open: undefined }));

  return (
    <Open value={open}>
      {children}
      {Object.entries(hosted.dialogs).map(([id, render]) => (
        <Fragment key={id}>{render({ open: id === hosted.open, onOpenChange: close, opener: hosted.opener })}</Fragment>
      ))}
    </Open>
  );
}

type Props = ComponentProps<typeof Button> & { dialogId: string; dialog: Render };

/** Opens `dialog` in the `DialogHost` above it, with the props that it has at the click. */
export function DialogButton({ dialogId, dialog, ...props }: Props) {
  const open = use(Open);
  if (!open) throw new Error('A DialogButton needs a DialogHost above it.');
  return <Button aria-haspopup="dialog" {...props} onClick={(event) => open(dialogId, dialog, event.currentTarget)} />;
}

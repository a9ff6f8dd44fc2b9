'use client';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { Button } from './button';

/** `opener` gets the focus back, where the dialog has no `trigger`. */
export type DialogControl = { open: boolean; onOpenChange: (open: boolean) => void; opener?: HTMLElement };

type Props = Partial<DialogControl> & {
  title: string;
  description: ReactNode;
  trigger?: ReactElement;
  children?: ReactNode;
};

export function Dialog({ title, description, trigger, opener, children, ...state }: Props) {
  return (
    <Radix.Root {...state}>
      {trigger && <Radix.Trigger asChild>{trigger}</Radix.Trigger>}
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-50 overflow-y-auto bg-scrim p-4 sm:pt-[12vh]">
          <Radix.Content
            onCloseAutoFocus={() => opener?.focus()}
            className="relative mx-auto flex max-w-lg flex-col gap-4 rounded-xl border bg-surface p-5 shadow-float"
          >
            <div className="pr-8">
              <Radix.Title className="text-base font-semibold wrap-anywhere">{title}</Radix.Title>
              <Radix.Description className="mt-1 text-muted wrap-anywhere">{description}</Radix.Description>
            </div>
            {children}
            <Radix.Close asChild>
              <Button variant="ghost" size="icon" icon={X} aria-label="Close" className="absolute top-4 right-4" />
            </Radix.Close>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** A Cancel button, then the children. */
export function DialogActions({ children }: { children: ReactNode }) {
  return (
    <div className="flex justify-end gap-2">
      <Radix.Close asChild>
        <Button>Cancel</Button>
      </Radix.Close>
      {children}
    </div>
  );
}

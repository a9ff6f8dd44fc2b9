'use client';
import { DropdownMenu } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { FLOATING } from './tooltip';

type Props = Pick<DropdownMenu.DropdownMenuProps, 'open' | 'onOpenChange'> & {
  trigger: ReactElement;
  align?: 'start' | 'end';
  children: ReactNode;
};

export function Menu({ trigger, align = 'end', children, ...state }: Props) {
  return (
    <DropdownMenu.Root modal={false} {...state}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align={align}
          sideOffset={6}
          collisionPadding={8}
          className={`${FLOATING} max-h-[70vh] max-w-[min(28rem,calc(100vw-1rem))] min-w-44 overflow-y-auto p-1`}
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

/** Wraps the link or button that does the work. */
export function MenuItem({ children }: { children: ReactElement }) {
  return (
    <DropdownMenu.Item
      asChild
      className="flex min-h-8 w-full items-center gap-2 rounded-md px-2 text-left outline-none data-highlighted:bg-ink/8"
    >
      {children}
    </DropdownMenu.Item>
  );
}

export function MenuLabel({ children }: { children: ReactNode }) {
  return (
    <DropdownMenu.Label className="px-2 pt-1.5 pb-1 text-xs text-muted wrap-anywhere">{children}</DropdownMenu.Label>
  );
}

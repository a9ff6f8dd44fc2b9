import type { Held, PortUse } from '@/lib/ledger/port-use';
import type { Evidence } from '@/lib/model/finding';
import type { Port } from '@/lib/model/port';
import type { FailedBind } from './failed-binds';
import type { Program } from './program';

/** How it is known that a program needs a port, the surest first. */
export const SIGNS = ['error', 'pod', 'component', 'peers'] as const;

/** A port that a program needs, and that someone else is known to hold. */
export type Blocked = Port & {
  address: string;
  sign: (typeof SIGNS)[number];
  program: Program;
  holders: Held[];
  failedBind?: FailedBind;
  evidence: Evidence[];
};

export const blocked = (
  { protocol, port, address }: PortUse,
  rest: Omit<Blocked, keyof Port | 'address'>,
): Blocked[] => (rest.holders.length ? [{ protocol, port, address, ...rest }] : []);

import type { Held, PodUse, WantedByComponent } from '@/lib/ledger/port-use';
import type { Evidence } from '@/lib/model/finding';
import type { FailedBind } from './failed-binds';
import type { Program } from './program';

/** A port that a program needs, and that someone else is known to hold. `use` is what shows the need. */
export type Blocked = {
  use: FailedBind | PodUse | WantedByComponent;
  program: Program;
  holders: Held[];
  evidence: Evidence[];
};

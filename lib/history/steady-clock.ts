import { uptime } from 'node:os';
import ms from 'ms';

/** Less than this is an ordinary correction. */
const JUMP_MS = ms('5s');
/** How long the system's clock must keep a new time before it is believed. */
export const HOLD_MS = ms('30s');
/** Reading the uptime takes a system call, so it is skipped while the time has hardly moved. */
const RECHECK_MS = 100;

type Sources = { system(): number; elapsed(): number };
/** Unlike `performance.now`, the uptime goes on while a laptop sleeps, so waking up is no jump. */
const MACHINE: Sources = { system: () => Date.now(), elapsed: () => uptime() * 1000 };

const describeOffset = (offset: number) => `${ms(Math.abs(offset), { long: true })} ${offset > 0 ? 'ahead' : 'back'}`;

/**
 * The system's time, without its brief jumps. One record dated hours ahead would push all later ones past the present,
 * and a moment of such a time would expire silences, delete history and call every agent silent.
 */
export function steadyClock(warn: (message: string) => void, { system, elapsed } = MACHINE): () => number {
  let checkedAt = system();
  let offset = checkedAt - elapsed();
  let jumpedAt: number | undefined;

  return () => {
    const time = system();
    if (jumpedAt === undefined && Math.abs(time - checkedAt) < RECHECK_MS) return time;
    const ticks = elapsed();
    const jump = time - ticks - offset;
    if (Math.abs(jump) > JUMP_MS) {
      if (jumpedAt === undefined)
        warn(
          `The system clock jumped ${describeOffset(jump)}. Portlight keeps the earlier time for ${ms(HOLD_MS)}, in case it jumps back. Check this machine's time service.`,
        );
      jumpedAt ??= ticks;
      if (ticks - jumpedAt < HOLD_MS) return Math.round(ticks + offset);
      warn(`The system clock has stayed ${describeOffset(jump)}, so Portlight now follows it.`);
    } else if (jumpedAt !== undefined) {
      warn('The system clock is right again. Nothing was dated by the wrong time.');
    }
    [checkedAt, offset, jumpedAt] = [time, time - ticks, undefined];
    return time;
  };
}

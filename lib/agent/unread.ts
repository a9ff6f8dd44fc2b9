import { messageOf } from '@/lib/model/input-error';
import type { Unread } from '@/lib/model/socket-table';

/** What one scan could not read. A reason holds no pid or count, which would make each scan differ from the last. */
export class UnreadParts {
  private readonly reasons = new Map<string, string>();

  note(part: string, cause: unknown): undefined {
    if (!this.reasons.has(part)) this.reasons.set(part, messageOf(cause));
  }

  attempt<T>(part: string, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      return this.note(part, error);
    }
  }

  reasonFor(part: string): string | undefined {
    return this.reasons.get(part);
  }

  list(): Unread[] {
    return [...this.reasons].sort().map(([part, reason]) => ({ part, reason }));
  }
}

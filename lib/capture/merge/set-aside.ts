import type { SetAsideError } from '@/lib/model/import';
import { qualifiedName } from '@/lib/model/names';
import type { PartialBindError } from '@/lib/objects/bind-error';

const MAX_ENTRIES = 200;

type Located = {
  file: string;
  line: number;
  count?: number;
  error: Pick<PartialBindError, 'port' | 'program' | 'pod' | 'message'>;
};

/** The bind errors that were read but not diagnosed, with why. Repeats are counted, so none goes unreported. */
export class SetAside {
  private readonly entries = new Map<string, SetAsideError>();

  add({ file, line, count = 1, error }: Located, reason: string, node?: string) {
    const { port, program, message } = error;
    const pod = error.pod?.name ? qualifiedName(error.pod) : undefined;
    const exact = [file, reason, node, pod, program, port].join(' ');
    // Past the cap, errors are told apart only by their file and reason.
    const key = this.entries.has(exact) || this.entries.size < MAX_ENTRIES ? exact : [file, reason].join(' ');
    const entry = this.entries.get(key) ?? { file, line, node, pod, program, port, message, reason, count: 0 };
    entry.count += count;
    this.entries.set(key, entry);
  }

  list(): SetAsideError[] {
    return [...this.entries.values()];
  }
}

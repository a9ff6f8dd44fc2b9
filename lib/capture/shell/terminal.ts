import type { Place } from '@/lib/capture/capture';
import type { Line } from '@/lib/capture/lines';
import { parseCommand, type Command, type Run } from './command';
import { parseBanner, parseHeading, parsePrompt } from './prompt';

/** Follows the prompts of a paste: which machine the output below comes from, and which command printed it. */
export class Terminal {
  private place: Place = {};
  private command?: Command;
  private shellHost?: string;
  /** The last host that showed sockets or processes: a workstation's prompt never replaces it. */
  private nodeHost?: string;
  private readonly workstations = new Set<string | undefined>();
  private readonly taken = new Map<string, number>();

  /** Takes the line if it is a prompt, or the banner of a host's output. */
  read({ head }: Line): boolean {
    const banner = parseBanner(head);
    if (banner) {
      this.place = { host: (this.shellHost = banner) };
      return true;
    }
    const prompt = parsePrompt(head);
    if (!prompt) return false;

    const command = (this.command = parseCommand(prompt.command));
    const { heading } = this.place;
    this.taken.clear();
    this.shellHost = prompt.host ?? this.shellHost;
    if (command.remote) {
      if (prompt.host) this.workstations.add(prompt.host);
      const host = command.host ?? (command.runs.length ? undefined : this.nodeHost);
      this.place = { host, heading, pod: command.pod };
      if (command.login) this.shellHost = command.host;
    } else {
      const idle = command.runs.length === 0 && this.workstations.has(this.shellHost);
      this.place = { host: idle ? this.nodeHost : this.shellHost, heading };
    }
    return true;
  }

  /** Takes note of the line if it may be the title of a host's output. */
  noteHeading({ head }: Line): boolean {
    const heading = parseHeading(head);
    if (heading) this.place = { ...this.place, heading };
    return heading !== undefined;
  }

  placeOf({ host }: Line): Place {
    return host ? { host } : this.place;
  }

  /**
   * The run that printed a table which begins at this line. Each run accounts for one table a host, so a fragment
   * pasted further down does not pass for its output.
   */
  claimRun(line: Line, ...tools: string[]): Run | undefined {
    const { host, heading } = this.placeOf(line);
    if (!line.host) this.nodeHost = host ?? this.nodeHost;
    const key = `${tools[0]} ${host} ${heading}`;
    const index = this.taken.get(key) ?? 0;
    this.taken.set(key, index + 1);
    const run = this.runsOf(...tools)[index];
    return run ?? (this.command?.filters ? { tool: tools[0]!, args: [], shows: 'some' } : undefined);
  }

  runsOf(...tools: string[]): Run[] {
    return this.command?.runs.filter(({ tool }) => tools.includes(tool)) ?? [];
  }
}

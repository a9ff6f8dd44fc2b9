import type { Origin } from '@/lib/capture/capture';
import type { Line } from '@/lib/capture/lines';
import { parseCommand, type Command, type ToolRun } from './command';
import type { StartedProgram } from './program';
import { parseBanner, parseHeading, parsePrompt } from './prompt';

/** Follows the prompts of a paste: which machine the output below comes from, and which command printed it. */
export class Terminal {
  private origin: Origin = {};
  command?: Command;
  private started?: StartedProgram;
  private shellHost?: string;
  /** The last host that showed sockets or processes: a workstation's prompt never replaces it. */
  private nodeHost?: string;
  private readonly workstations = new Set<string | undefined>();
  private readonly taken = new Map<string, number>();

  /** Takes the line if it is a prompt, or the banner of a host's output. */
  read({ head }: Pick<Line, 'head'>): boolean {
    const banner = parseBanner(head);
    if (banner) {
      this.origin = { host: (this.shellHost = banner) };
      return true;
    }
    const prompt = parsePrompt(head);
    if (!prompt) return false;

    const command = (this.command = parseCommand(prompt.command));
    const { heading } = this.origin;
    this.taken.clear();
    this.started = command.started;
    this.shellHost = prompt.host ?? this.shellHost;
    if (command.remote) {
      if (prompt.host) this.workstations.add(prompt.host);
      const host = command.host ?? (command.runs.length ? undefined : this.nodeHost);
      this.origin = { host, heading, pod: command.pod };
      if (command.login) this.shellHost = command.host;
    } else {
      const idle = command.runs.length === 0 && this.workstations.has(this.shellHost);
      this.origin = { host: idle ? this.nodeHost : this.shellHost, heading };
    }
    return true;
  }

  /** Takes note of the line if it may be the title of a host's output. */
  noteHeading({ head }: Line): boolean {
    const heading = parseHeading(head);
    if (heading) this.origin = { ...this.origin, heading };
    return heading !== undefined;
  }

  /** A code fence ends the output of the command above it. */
  noteDecoration({ head }: Line) {
    if (head.startsWith('```')) this.started = undefined;
  }

  /** The program that printed this line, while the lines since its command are still its output. */
  programAbove({ host }: Line): StartedProgram | undefined {
    return host ? undefined : this.started;
  }

  /** Whether the command above is a kubectl that lists all of a kind, if it is a kubectl at all. */
  get listsAll(): boolean | undefined {
    const { kubectl, text = '', filters } = this.command ?? {};
    return (
      kubectl &&
      / (?:-A|--all-namespaces)\b/.test(text) &&
      !filters &&
      !/ (?:-l|--selector|--field-selector[ =](?!spec\.nodeName=[^,]*$))/.test(text)
    );
  }

  originOf({ host }: Line): Origin {
    return host ? { host } : this.origin;
  }

  /**
   * The command that printed the table which begins at this line. A command prints one table for each host, so rows
   * that are pasted further down are not taken for its complete output.
   */
  takeRun(line: Line, ...tools: string[]): ToolRun | undefined {
    const { host, heading } = this.originOf(line);
    this.started = undefined;
    if (!line.host) this.nodeHost = host ?? this.nodeHost;
    const key = `${tools[0]} ${host} ${heading}`;
    const index = this.taken.get(key) ?? 0;
    this.taken.set(key, index + 1);
    const run = this.runsOf(...tools)[index];
    return run ?? (this.command?.filters ? { tool: tools[0]!, args: [], shows: 'some', numbers: [] } : undefined);
  }

  runsOf(...tools: string[]): ToolRun[] {
    return this.command?.runs.filter(({ tool }) => tools.includes(tool)) ?? [];
  }
}

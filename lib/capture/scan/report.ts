import { unescape } from 'node:querystring';
import { addTo } from '@/lib/model/group-by';

export const REPORT_TAG = 'portlight-scan';

/** What the scan script printed on one host. Each line is a tag and a raw fact. */
export class ScanReport {
  private readonly byTag = new Map<string, string[]>();
  private lineCount = 0;
  private size = 0;

  constructor(readonly host: string) {}

  /** Takes every line but the last. */
  add(line: string) {
    this.lineCount++;
    this.size += line.replaceAll(' ', '').length;
    const [tag, text] = splitWord(unescape(line));
    addTo(this.byTag, tag, text);
  }

  /** Why the report cannot be trusted, by the counts in its last line. Lost lines would look like a missing component. */
  faultAt(lastLine: string): string | undefined {
    if (lastLine !== `${REPORT_TAG} 1 end ${this.lineCount} ${this.size}`)
      return "a scan's output in which lines are missing, wrapped or changed";
    const whole = this.has('finished') && this.has('selected') && Number(this.one('listed')) < 126;
    return whole ? undefined : 'the output of a scan that failed on its host, which may lack awk, grep, sed or ls';
  }

  has(tag: string): boolean {
    return this.byTag.has(tag);
  }

  all(tag: string): string[] {
    return this.byTag.get(tag) ?? [];
  }

  one(tag: string): string | undefined {
    return this.all(tag)[0];
  }

  /** A tag's lines, by their first word or words. */
  keyed(tag: string, words = 1): Map<string, string[]> {
    const keyed = new Map<string, string[]>();
    const pattern = new RegExp(`^((?:[^ ]+ ){${words - 1}}[^ ]*) ?(.*)$`, 's');
    for (const line of this.all(tag)) {
      const [, key, text] = pattern.exec(line) ?? [];
      if (key !== undefined) addTo(keyed, key, text!);
    }
    return keyed;
  }

  /** The names under which programs were run. */
  programs(): string[] {
    return [...this.keyed('out').keys()];
  }

  /** What a program printed. Throws with the cause unless it exited with one of `accepted`. */
  output(name: string, program: string, accepted = ['0']): string[] {
    const lines = this.all('out').flatMap((line) => (line.startsWith(`${name} `) ? line.slice(name.length + 1) : []));
    const code = lines.pop() ?? '127';
    if (accepted.includes(code)) return lines;
    if (code === '127' || lines.some((line) => line.startsWith('BusyBox v')))
      throw new Error(`${program} is not installed`);
    throw new Error(`${program} failed: ${lines[0]?.slice(0, 160) ?? `exit code ${code}`}`);
  }
}

function splitWord(line: string): [string, string] {
  const at = line.indexOf(' ');
  return at < 0 ? [line, ''] : [line.slice(0, at), line.slice(at + 1)];
}

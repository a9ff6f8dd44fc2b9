export type Line = {
  number: number;
  indent: number;
  /** Without indentation or trailing space. */
  text: string;
  /** The start of `text`: patterns that classify a line see only this, so a long line costs them no more. */
  head: string;
  /** From a prefix such as pdsh puts on each line. */
  host?: string;
};

const HEAD_LENGTH = 512;

/** Colour and cursor codes, window titles, and characters of no width. */
const INVISIBLE = /\x1b(?:\[[0-?]{0,40}[@-~]|\][^\x07\x1b\n]{0,512}(?:\x07|\x1b\\)|\([A-Z])|[\u200b\ufeff]/g;
const ODD_QUOTE = /[“”]|&quot;/g;
const ODD_SPACE = /[\u00a0\u2007\u202f]/g;
/** Inline code and emphasis in Markdown, Jira and HTML. A fence that stands alone, or names a language, stays. */
const MARKUP =
  /^(\s*)(?!```\w*\s*$)(?:`{1,3}|\*\*(?=\w)|\{(?:code|noformat)\}|<(?:pre|code|p|b)>)+(?=\s*\S)|(?<=[^\s`]\s{0,40})(?:`{1,3}|\*\*|\{(?:code|noformat)\}|<\/(?:pre|code|p|b)>|<br ?\/?>){1,4}\s*$/g;
const HAS_MARKUP = /[`<]|\*\*|\{[cn]/;
const QUOTE = /^\s{0,4}>(?: ?>){0,8} ?/;
const HOST_PREFIX =
  /^\s{0,8}(?:([a-z\d][\w.-]{0,252})(?::(?: |$)|\t| {3,}(?=(?:tcp|udp|udplite|raw)6? +\d))|\[([a-z\d][\w.-]{0,252})\] (?:out: )?)/i;

export const plainText = (text: string) => text.replace(INVISIBLE, '').replace(ODD_SPACE, ' ').replace(ODD_QUOTE, '"');

/** The non-blank lines of a text, one at a time, without the colour codes, quoting and host prefixes around them. */
export class Lines {
  private readonly text: string;
  private readonly pattern = /[^\r\n]+|\r*\n|\r+/g;
  private readonly hosts = new Set<string>();
  private number = 1;
  private ahead?: Line;

  /** `isHostPrefix`: whether the rest of a line shows that the word before it is a host, as in `worker-1: tcp LISTEN`. */
  constructor(
    text: string,
    private readonly isHostPrefix: (rest: string, word: string) => boolean,
  ) {
    this.text = plainText(text);
  }

  peek(): Line | undefined {
    return (this.ahead ??= this.read());
  }

  next(): Line | undefined {
    const line = this.peek();
    this.ahead = undefined;
    return line;
  }

  /** Whether the line that was just taken is the last, with no line break after it. */
  get endsAbruptly(): boolean {
    return !this.peek() && !/\s$/.test(this.text.slice(-1));
  }

  private read(): Line | undefined {
    while (this.pattern.lastIndex < this.text.length) {
      const [piece] = this.pattern.exec(this.text)!;
      if (piece[0] === '\n' || piece[0] === '\r') {
        this.number += piece.endsWith('\n') ? 1 : piece.length;
        continue;
      }
      const unquoted = piece.replace(QUOTE, '');
      const line = this.unwrap(
        unquoted.length < 2000 && HAS_MARKUP.test(unquoted) ? unquoted.replace(MARKUP, '$1') : unquoted,
      );
      if (line.text) return line;
    }
  }

  private unwrap(whole: string): Line {
    const prefix = HOST_PREFIX.exec(whole);
    let host = prefix?.[1] ?? prefix?.[2];
    let rest = whole.slice(prefix?.[0].length);
    if (host && (this.hosts.has(host) || this.isHostPrefix(rest.slice(0, HEAD_LENGTH).trim(), host)))
      this.hosts.add(host);
    else [host, rest] = [undefined, whole];

    const started = rest.trimStart();
    const text = started.trimEnd();
    return { number: this.number, indent: rest.length - started.length, text, head: text.slice(0, HEAD_LENGTH), host };
  }
}

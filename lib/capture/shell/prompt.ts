const HOST = String.raw`(?<host>[a-zA-Z\d][\w.-]{0,252})`;
const USER = String.raw`[\w.\\-]{1,64}`;
/** A virtualenv, a kube context or a clock. */
const PREFIXES = String.raw`(?:(?:\([^()]{1,80}\)|\[[\d: /-]{5,20}\]) ?){0,3}`;
const COMMAND = '(?: +(?<command>.*))?$';

const NAMED = [
  String.raw`\[${USER}@${HOST}(?:[ :][^\]]{0,200})?\] ?[$#%]`,
  String.raw`${USER}@${HOST}(?:[: ][^$#%>]{0,200})?[$#%>❯]`,
  String.raw`${HOST}(?:: ?| )[~/][^\s$#]{0,200}(?: ${USER})? ?[$#]`,
  String.raw`\[${HOST} [^\]]{1,200}\][$#]`,
  String.raw`(?!(?:ba|z|a)?sh-)${HOST} ?(?=[$#%] (?:sudo|ss|netstat|lsof|ps|journalctl|kubectl) )[$#%]`,
].map((prompt) => new RegExp(`^${PREFIXES}${prompt}${COMMAND}`));

const NAMELESS = new RegExp(
  String.raw`^${PREFIXES}(?:\$|❯|➜ +\S+(?: git:\S+)?(?: ✗)?|└─[$#]|(?:ba|z|a)?sh-[\d.]+[$#]|[~/]\S{0,200} ?[$#%]|PS [^>]{1,200}>)${COMMAND}`,
);

/** `#` also begins a comment or a title, and a command may be pasted with no prompt, so these need a known program. */
const BARE =
  /^(?:[#%+] ?|(?:[*-] )?`)?(?<command>(?:sudo (?:-\w+ )*)?(?:(?:ss|netstat|lsof|pgrep|journalctl|pdsh|clush) +-|ps +(?:-|[auxwf]{2,}\b)|talosctl +\S|sysctl +(?:-|net\.)|cat +\/proc\/|systemctl +(?:status|start|restart) |\.\/[\w.-]+(?: +-|$)|(?:\.\/)?(?:kubectl|oc) +(?:-|get|describe|logs|debug|events|exec)|(?<=[#%+] )(?:(?:ssh|ss|netstat|lsof|ansible|docker|python3?|java|k)\b|\.?\/\w)).*?)`?$/;

/** As in: I ran `ss -ltnp | grep kube` and got this. */
const INLINE = /`(?<command>(?:sudo )?(?:ss|netstat|lsof|ps|journalctl|kubectl) [^`]+)`/;

export type Prompt = { host?: string; command: string };

export function parsePrompt(head: string): Prompt | undefined {
  const patterns = /[$#%>❯➜]/.test(head) ? [...NAMED, NAMELESS, BARE, INLINE] : [BARE, INLINE];
  for (const pattern of patterns) {
    const found = pattern.exec(head)?.groups;
    if (found) return { host: found.host, command: found.command ?? '' };
  }
}

/** What Ansible, pssh and `kubectl debug` print before a host's output. */
const BANNERS = [
  String.raw`${HOST} \| (?:CHANGED|SUCCESS|FAILED) \| rc=\d+ >>`,
  String.raw`\[\d+\] [\d:]{8} \[(?:SUCCESS|FAILURE)\] (?:${USER}@)?${HOST}`,
  String.raw`Creating debugging pod \S+ with container \S+ on node ${HOST}\.$`,
  String.raw`┌──\(${USER}[@㉿]${HOST}\)`,
].map((banner) => new RegExp(`^${banner}`));

export function parseBanner(head: string): string | undefined {
  return BANNERS.find((banner) => banner.test(head))?.exec(head)?.groups?.host;
}

const HEADING =
  /^[#=*>\- ]{0,40}(?:(?:on|from|node|host):? ){0,2}`?([a-z\d][a-z\d.-]{0,252}?)(?:\.txt|\.log)?`?[#=*<:\- ]{0,40}$/i;

/** A title such as `=== worker-1 ===`, which a loop over hosts echoes. */
export function parseHeading(head: string): string | undefined {
  const name = HEADING.exec(head)?.[1];
  return name && /[\d-]/.test(name) && /[a-z.]/i.test(name) ? name : undefined;
}

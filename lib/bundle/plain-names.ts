// What the names that people give to files and folders say: the command, the node, and whether the file is current.
import type { Role } from './role';
import { ARCHIVE_NAME } from './unpack';

const EXTENSIONS = /(?<=.)(?:\.(?:txt|text|log|out|output|json|ya?ml|rules))?(?:\.[gx]z)?$/i;
const TOOL_FLAGS = /(?<=^|[-_. ])(ss|netstat)[-_ ]+([tulpnaeomiHW46]{2,9})(?=$|[-_. ])/;
/** Words that say what a file holds, or when it was made. */
const CONTENT = [
  'ss|netstat|lsof|ps(?:[-_ ]+(?:ef|f?auxf?w*))?|sysctls?|ip6?tables(?:[-_](?:save|nat))?|nft(?:ables)?|ruleset',
  'ip[-_](?:d[-_])?link|ip_local_port_range|ip_local_reserved_ports|journal(?:ctl)?|syslog|messages|dmesg',
  'kubelet|kube-proxy|containerd|crio|sockets|listeners|listening|ports|processes|logs?|output|hostname',
  String.raw`tcp|udp|(?:ip)?v[46]|before|after|grep(?:[-_]\d+)?|\d{4}-?\d\d-?\d\d(?:[T_-]?\d\d[-:]?\d\d(?:[-:]?\d\d)?Z?)?`,
].join('|');
const CONTENT_WORD = new RegExp(`^(?:${CONTENT})(?:[-_. ]+|$)|[-_. ]+(?:${CONTENT})$`, 'i');
const PLAIN_FOLDER =
  /^(?:\.{0,2}|var|tmp|net|network(?:ing)?|system|proc|sys|ipv4|commands?|files|data|out|host-collectors)$/i;

const OLD =
  /(?:~|[-_.](?:old|bak|orig|prev(?:ious)?)(?:\.\w+)?|(?:\.log|\.txt|messages|syslog)(?:\.\d[\d-]*|-\d{8}))(?:\.[gx]z)?$|\/(?:old|previous|rotated)\//i;
const OTHER_NETWORK =
  /(?:^|[-_./])(?:netns|nsenter)[-_./]|\/(?:pods|containers|namespaces)\/[^/]+\/(?:ss|netstat|lsof|ip6?tables|nft)[^/]*$/i;
/** Settings and what archivers add. A rule or a sysctl in /etc may not be in force. */
const NOT_OUTPUT =
  /\/(?:etc|\.git|__MACOSX|node_modules)\/|\/\._[^/]*$|\.(?:sh|conf|service|html?|svg|png|jpe?g|pdf|pcap|journal|db)$/i;

const baseName = (name: string) => name.slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1);
export const stemOf = (name: string) => baseName(name).replace(ARCHIVE_NAME, '').replace(EXTENSIONS, '');

/** `worker-1` of `worker-1-ss.txt`, and nothing of `ss-tulpn.txt`. */
export function withoutContentWords(name: string): string {
  let rest = stemOf(name).replace(TOOL_FLAGS, '$1');
  while (CONTENT_WORD.test(rest)) rest = rest.replace(CONTENT_WORD, '');
  return rest;
}

/** The host's name in a folder's or an archive's, if it may be one. */
export function hostInFolder(folder: string): string {
  const stem = baseName(folder).replace(ARCHIVE_NAME, '');
  const made = /^sosreport-(.+?)(?:-\d{6,})?-\d{4}-\d\d-\d\d-[a-z]+$|^eks_(i-[\da-f]+)_/.exec(stem);
  if (made) return (made[1] ?? made[2])!;
  const rest = PLAIN_FOLDER.test(stem) ? '' : withoutContentWords(folder);
  // `worker-1-logs` is worker-1's, but `log-server-1` is a name.
  return stem.startsWith(rest) ? rest : stem;
}

export const looksLikeHost = (name: string) => /^[a-z\d][a-z\d.-]*$/.test(name) && /\d/.test(name) && /\D/.test(name);

/** The command, as far as the name gives it. Without flags, the listing's own rows must show whether it is whole. */
export function commandInName(name: string): string | undefined {
  const stem = stemOf(name);
  const [, tool, flags] = TOOL_FLAGS.exec(stem) ?? [];
  const filter = /(?:^|[-_. ])(?:grep|filtered|head|tail)(?:$|[-_. ])/i.test(stem) ? ' | grep' : '';
  if (tool) return `${tool} -${flags}${filter}`;
  if (/^ip_local_\w+$/.test(stem)) return `cat ${stem}`;
  const family = /ip6tables/.exec(stem)?.[0];
  return family || filter ? `${family ?? 'cat'}${filter}` : undefined;
}

/** Why a file is not read wherever it stands. `path` is its name below the folder or archive that the user gave. */
export function skippedByName(path: string): Role | undefined {
  if (OLD.test(path)) return { kind: 'old' };
  if (OTHER_NETWORK.test(path)) return { kind: 'other-network' };
  if (NOT_OUTPUT.test(path)) return { kind: 'other' };
}

export const plainRole = (name: string): Role =>
  /^(?:hostname|uname)$/.test(stemOf(name)) ? { kind: 'hostname' } : { kind: 'output', command: commandInName(name) };

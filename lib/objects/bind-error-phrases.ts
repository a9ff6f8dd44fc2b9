// The words for a failure to bind and for its causes. They come from the C library and from language runtimes, so
// they hold for programs that nobody has listed.
import type { BindError } from '@/lib/model/bind-error';

const errno = (number: number) =>
  String.raw`\b(?:errno|os error|error code)["']?[ =:]{1,2}\(?-?${number}\b(?![.:]\d)|failed \(${number}:`;

/** As glibc and its translations, musl, Windows, libuv, Rust, Erlang and .NET put them. */
const SYSTEM_CAUSES = {
  'address-in-use': String.raw`address (?:is )?(?:already )?in use|only one usage of each socket address|E?ADDR_?IN_?USE|AddressAlreadyInUse|AddressInUse|${errno(98)}|Adresse déjà utilisée|Adresse wird bereits verwendet|dirección ya se está usando|Endereço já em uso|Indirizzo già in uso|Адрес уже используется|地址已在使用|地址已被使用|アドレスは既に使用中です|주소가 이미 사용 중입니다`,
  'address-unavailable': String.raw`can(?:not|'t) assign requested address|address not available|EADDRNOTAVAIL|AddrNotAvailable|${errno(99)}`,
  'permission-denied': String.raw`permission ?denied|EACCES|${errno(13)}`,
};

/** A program's own conclusion. It counts only right beside a port, since volumes and names are "in use" too. */
const TAKEN = String.raw`(?:(?:is|was|are|seems to be|appears to be) )?(?:already |currently |still )?(?:in use|being used|used by another|occupied)|(?:(?:is|was) (?:already )?|already )(?:allocated|taken|busy|bound)\b|already used`;

export type KnownCause = Exclude<BindError['cause'], 'unknown'>;

export const CAUSE = new RegExp(
  [...Object.values(SYSTEM_CAUSES), String.raw`\b(?:${TAKEN})`].map((source) => `(${source})`).join('|'),
  'gi',
);

/** The cause that a match of `CAUSE` stands for. */
export function causeOf(match: RegExpExecArray): { cause: KnownCause; fromSystem: boolean } {
  const cause = (Object.keys(SYSTEM_CAUSES) as KnownCause[]).find((_, index) => match[index + 1] !== undefined);
  return { cause: cause ?? 'address-in-use', fromSystem: cause !== undefined };
}

export const STANDARD_TEXT: Record<KnownCause, string> = {
  'address-in-use': 'Address already in use',
  'address-unavailable': 'Cannot assign requested address',
  'permission-denied': 'Permission denied',
};

/** A cause that was given by its number is shown in the C library's words. */
export const inWords = (text: string, cause: KnownCause) => (/\d/.test(text) ? STANDARD_TEXT[cause] : text);

const NEGATIVE = String.raw`fail(?:ed|ure|s)?|unable|not able|cannot|can ?not|can'?t|could ?n[o']t|error|problem`;
const FILLER = String.raw`to|while|when|on|in|at|during|(?:try|attempt|start|open)(?:ing)?|creat(?:e|ing)|set(?:ting)? ?up|initiali[sz](?:e|ing)|the|an?|server|socket|tcp|udp|https?|grpc|metrics`;
const OBJECT = String.raw` (?:to|on|for|at|of|port|address|socket|tcp|udp)\b|[ (]\S{0,60}[\d:]\S{0,20}`;

export const FAILURE = new RegExp(
  [
    String.raw`\b(?:${NEGATIVE})(?: (?:${FILLER})){0,5} (?:bind(?:ing)?|listen(?:ing|er)?)\b`,
    String.raw`\b(?:bind(?:ing)?|listen)(?:\(\.{0,2}\))?(?:${OBJECT}){0,6}:? (?:has )?(?:failed|failure|error)\b`,
    String.raw`\b(?:${NEGATIVE})(?: to)? open(?:ing)? (?:the )?(?:\w+ )?(?=(?:host)?port \d|socket (?:on|at) |endpoint "?(?:tcp|udp)6?:\d)`,
    String.raw`\bBind\w{0,12}(?:Exception|Error)\b|(?<=\d: )bind:`,
  ].join('|'),
  'i',
);

/** The system call, which is enough where the cause is given too. */
export const CALL = /(?<![a-z/])(?:bind|listen)(?!er\b|ing on)/i;

/** Other things that are bound or listened to, and other calls that fail with the same causes. */
export const NOT_A_SOCKET =
  /\b(?:dial|connect(?:ing)?|ldaps?|mount(?:ing|s)?|volumes?|unix(?!\.)|queue|exchange|propert(?:y|ies)|(?:cluster)?rolebindings?|bind(?:ing)? (?:pod|rejected)|Server closed|closed network|context cancell?ed)\b|\b(?:open|mkdir|stat|read|write|file) ["']?\/|denied: ["']|\.sock(?:et)?\b(?![.(])/i;

/** Between a failure and a port, these show that the port is a peer's, as in `failed to bind request from`. */
export const ANOTHER_PARTY =
  /\b(?:from|with|via|as|request|events?|peer|client|user|to (?:the )?(?:server|host)(?! socket| port))\b/i;

/** Causes that no other holder of the port, and no missing address or privilege, would explain. */
export const OTHER_CAUSE =
  /not supported|family unavailable|invalid (?:argument|port|address)|too many (?:open|colons)|no such (?:host|device|file)|not known|timed? ?out|refused|unreachable|credentials|certificate|no buffer space|missing port/i;

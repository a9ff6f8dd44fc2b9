// What is kept of an event's message. Any of them can quote a command line, a URL with a password or a program's output.
import { formatEndpoint } from '@/lib/model/address';
import { HOST_PORT_REASON } from '@/lib/model/bind-error';
import { parseBindError, parseBindErrors } from './bind-error';
import { STANDARD_TEXT, type KnownCause } from './bind-error-phrases';

export const LEFT_OUT = '(text left out, since it may hold secrets)';

const MAX_LENGTH = 1024;

/** What kubelet, kube-proxy and the node controller say of a node's life. */
const LIFECYCLE =
  /\bStarting (?:kubelet|kube-proxy)\b|\bhas been rebooted\b|\bstatus is now: Node(?:Not)?(?:Ready|Schedulable)\b|\b(?:Registered|Removing|Deleting) Node\b|\bShutdown manager detected shutdown (?:event|cancellation)\b/;
const AVAILABLE = /^0\/\d{1,6} nodes are available/;
const NO_FREE_PORTS =
  /(?:\d{1,6} node\(s\) didn't have |no )?free ports(?: for the requested pod ports)?|PodFitsHostPorts/;

/** The error's phrase, after whose port it is, so that `parseBindError` reads the same from it as from the whole. */
export function bindErrorMessage(whole: string, { aboutPod = false } = {}): string | undefined {
  const error = parseBindError(whole.slice(0, MAX_LENGTH));
  if (!error) return undefined;
  const { protocol, address, port, cause, program, pod, service, reason } = error;
  const again = parseBindError(error.message);
  // A program's own words, as in `port 80 is taken`, may count only in their sentence.
  const phrase =
    again?.protocol === protocol && again.address === address && again.port === port && again.cause === cause
      ? error.message
      : `listen ${protocol} ${formatEndpoint(address, port)}: bind: ${STANDARD_TEXT[cause as KnownCause]}`;
  const forPod = pod?.namespace && !aboutPod ? ` for pod ${pod.name}_${pod.namespace}` : '';
  if (reason === HOST_PORT_REASON) return `cannot open hostport${forPod}: ${phrase}`;
  if (aboutPod) return phrase;
  if (service) return `${reason ? `failed to start healthcheck "${service}"` : `nodePort for ${service}`}: ${phrase}`;
  return program ? `${program}: ${phrase}` : phrase;
}

/** A failed bind whose message lacks the port or the cause. */
function partialErrorMessage(whole: string): string | undefined {
  const [error] = parseBindErrors(whole.slice(0, MAX_LENGTH));
  return error?.setAside ? undefined : error?.message;
}

export function nodeEventMessage(whole: string): string {
  if (!whole) return whole;
  return bindErrorMessage(whole) ?? partialErrorMessage(whole) ?? LIFECYCLE.exec(whole)?.[0] ?? LEFT_OUT;
}

/** The scheduler's plugins and extenders add any text to its refusal, so only what it says of ports is kept. */
export function schedulerMessage(whole: string): string {
  const ports = NO_FREE_PORTS.exec(whole)?.[0];
  if (!ports) return LEFT_OUT;
  const available = AVAILABLE.exec(whole)?.[0];
  const kept = available ? `${available}: ${ports}` : ports;
  return whole === kept || whole === `${kept}.` ? whole : `${kept} …`;
}

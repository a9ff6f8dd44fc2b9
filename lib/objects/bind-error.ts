import { HOST_PORT_REASON, type BindError } from '@/lib/model/bind-error';
import { findBindParts, type BindParts } from './bind-error-parts';
import { programOf } from './bind-error-program';
import { parseLogPrefix } from './log-prefix';

type Parsed = Omit<BindError, 'source' | 'count'>;
/** A failed bind whose line may lack the port, the address or the protocol. */
export type PartialBindError = Omit<Parsed, 'protocol' | 'address' | 'port'> & Omit<BindParts, 'context'>;

const SERVICE = /(?:(?:nodePort|externalIP) for |healthcheck "|service"?[=:] ?")([a-z\d-]{1,63}\/[a-z\d-]{1,63})/i;
const HOST_PORT = /\bopen hostport\b|\bhostport mapping\b|\bpod sandbox\b|\bendpoint k8s_/i;
/** kubelet writes `pod="namespace/name"`, and the runtimes `k8s_name_namespace`. */
const POD_NAMES = [
  /\bpod="(?<namespace>[a-z\d-]+)\/(?<name>[a-z\d.-]+)"/,
  /\b(?:k8s_(?:POD_)?|for pod "?(?!k8s_))(?<name>[a-z\d.-]+)[_](?<namespace>[a-z\d-]+)/,
];

/** The pod that a runtime's message about a hostPort names. */
export function podNamedIn(message: string): { namespace: string; name: string } | undefined {
  const found = POD_NAMES.map((pattern) => pattern.exec(message)?.groups).find(Boolean);
  return found && { namespace: found.namespace!, name: found.name! };
}

/** Reads the failed binds of a log line or an event's message. It keeps nothing of the line but each error's phrase. */
export function parseBindErrors(line: string): PartialBindError[] {
  const found = findBindParts(line);
  if (!found.length) return [];
  const prefix = parseLogPrefix(line);
  const whole = found.map(({ context }) => context).join(' ');
  const forHostPort = HOST_PORT.test(whole);
  // kubelet and the runtime log a hostPort's failure, but it is the pod that needs the port.
  const pod = forHostPort ? podNamedIn(line.slice(0, 2000)) : undefined;
  const { program, programFrom, pid } = pod ? ({} as Partial<Parsed>) : programOf(prefix, whole);
  // dnsmasq leaves out the port when it is DNS's own.
  const dns = /failed to create listening socket for /.test(whole);
  return found.map(({ protocol, address, port, cause, message, setAside, context }) => ({
    protocol: protocol ?? (dns ? 'udp' : undefined),
    address,
    port: port ?? (dns ? 53 : undefined),
    cause,
    message,
    setAside,
    program,
    programFrom,
    pid,
    pod: pod ?? (prefix.pod ? { name: prefix.pod } : undefined),
    service: SERVICE.exec(context)?.[1],
    ...(forHostPort && { reason: HOST_PORT_REASON }),
    // kube-proxy logs this failure as well as emitting it, and only the reason tells it from a NodePort's.
    ...(/failed to start healthcheck/i.test(context) && { reason: 'FailedToStartServiceHealthcheck' }),
    lastAt: prefix.at,
  }));
}

/** The first failed bind of a line that gives both its port and its cause. */
export function parseBindError(line: string): Parsed | undefined {
  for (const { setAside, protocol = 'tcp', address = '::', port, ...error } of parseBindErrors(line)) {
    if (!setAside && port !== undefined && error.cause !== 'unknown') return { protocol, address, port, ...error };
  }
}

/** Equal for repeats of one error. */
export const bindErrorKey = ({
  protocol,
  address,
  port,
  cause,
  source,
  program,
  pod,
  service,
  reason,
}: Partial<BindError>) =>
  [protocol, address, port, cause, source, program, pod?.namespace, pod?.name, service, reason].join(' ');

/** Repeats become one, with a count. A program that restarts keeps its latest pid. */
export function mergeBindErrors(errors: BindError[]): BindError[] {
  const merged = new Map<string, BindError>();
  for (const error of errors) {
    const key = bindErrorKey(error);
    const earlier = merged.get(key);
    const outOfOrder = earlier && Date.parse(earlier.lastAt ?? '') > Date.parse(error.lastAt ?? '');
    merged.set(key, { ...(outOfOrder ? earlier : error), count: error.count + (earlier?.count ?? 0) });
  }
  return [...merged.values()];
}

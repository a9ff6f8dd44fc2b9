import type { Port } from '@/lib/model/port';

const RUNS_CODE = 'Whoever connects can run code as that process.';

/** TCP ports whose usual program asks for no credentials. With `owners`, other programs use the number too. */
const DANGEROUS_PORTS = new Map<number, { why: string; owners?: RegExp }>([
  [2345, { why: `The usual port of the Go debugger Delve. ${RUNS_CODE}` }],
  [2375, { why: "Docker's API without TLS. Whoever connects is root on the node." }],
  [5005, { why: `The usual port of Java's debugger. ${RUNS_CODE}` }],
  [5678, { why: `The usual port of Python's debugger. ${RUNS_CODE}`, owners: /^(python|debugpy)/ }],
  [9229, { why: `The port of Node.js's debugger. ${RUNS_CODE}` }],
  [10255, { why: "kubelet's read-only port. It shows every pod's spec, environment included, without a sign-in." }],
]);

const DEBUGGERS = new Set(['dlv', 'gdbserver', 'lldb-server', 'debugpy']);

/** Why a port should not be open beyond loopback, or undefined if nothing is known against it. */
export function dangerOf({ protocol, port }: Port, owner: string | undefined): string | undefined {
  if (protocol !== 'tcp') return undefined;
  if (owner && DEBUGGERS.has(owner)) return `${owner} is a debugger. Whoever connects can run code on the node.`;
  const known = DANGEROUS_PORTS.get(port);
  return known && (known.owners?.test(owner ?? '') ?? true) ? known.why : undefined;
}

import type { CapturedError, PortHint } from '@/lib/capture/capture';
import type { Catalog } from '@/lib/catalog/catalog';
import { addressesOverlap } from '@/lib/model/address';
import { MIN_HOST_PID, type BindError } from '@/lib/model/bind-error';
import { groupBy } from '@/lib/model/group-by';
import type { Pod } from '@/lib/model/objects';
import type { Process, Socket } from '@/lib/model/socket-table';
import type { SetAside } from './set-aside';

/** A bind error that is on its node, and may still lack its port or its cause. */
export type NodeError = CapturedError & { file: string };
type Context = {
  name: string;
  sockets: Socket[];
  processes: Process[];
  pods: Pod[];
  asked: PortHint[];
  filterPorts: PortHint[];
  catalog: Catalog;
  setAside: SetAside;
};

const NO_PORT = 'it gives no port, and no nearby line, pod or known component supplies one';
const NO_TUNNEL = 'it comes from setting up a network device, and no nearby line names a tunnel';
const OLD = 'it is old, and there is no socket listing to show that it lasts';
const SEVERAL_PORTS = 'it gives no port, and nothing shows which of several it is about';

/** The ports that an error without one may be about, from the best source that gives any. */
function candidatesFor(
  { error, nearbyPorts, commandPorts }: NodeError,
  { pods, asked, filterPorts, catalog }: Context,
) {
  const { program = '', pod: named } = error;
  const pod = pods.find(({ name, namespace }) => name === named?.name && (named.namespace ?? namespace) === namespace);
  // A pod is named after its workload, with one or two suffixes.
  const names = [program, ...[/-[^-]+$/, /(?:-[^-]+){2}$/].map((suffix) => named?.name.replace(suffix, '') ?? '')];
  const component = names.map((name) => catalog.identify({ name }) ?? catalog.named(name)).find(Boolean);
  const usual = component?.ports.map(({ protocol, port }) => ({ protocol, port }));
  const declared = pod?.ports.map(({ protocol, port, hostIP }) => ({ protocol, port, address: hostIP }));
  // A pod declares only some of its programs' ports: calico-node's lists none of BIRD's.
  const ownProgram = program && component && !named?.name.startsWith(component.name);
  const sources: [BindError['portFrom'], PortHint[] | undefined][] = [
    ['option', asked],
    ['nearby-line', nearbyPorts],
    ['command', commandPorts],
    ['catalog', ownProgram ? usual : undefined],
    ['pod', declared],
    ['catalog', usual],
    ['command', filterPorts],
  ];
  const [portFrom, ports = []] = sources.find(([, ports]) => ports?.length) ?? [];
  return { portFrom, ports: [...new Map(ports.map((hint) => [`${hint.protocol} ${hint.port}`, hint])).values()] };
}

/** Completes a node's bind errors from its sockets, its pods and the catalog. One that stays incomplete is set aside. */
export function completeErrors(errors: NodeError[], context: Context): BindError[] {
  const byPort = errors.length ? groupBy(context.sockets, ({ port }) => String(port)) : new Map<string, Socket[]>();
  const holders = ({ protocol, address = '::', port }: PortHint) =>
    (byPort.get(String(port)) ?? []).filter(
      (socket) =>
        (protocol ?? socket.protocol) === socket.protocol &&
        (!/^[\d.]+$|:/.test(address) || addressesOverlap(address, socket.address)),
    );
  const processes = errors.length ? [...context.sockets.flatMap(({ owners }) => owners), ...context.processes] : [];
  const byPid = new Map(processes.filter(({ pid }) => pid >= MIN_HOST_PID).map((process) => [process.pid, process]));
  const stated = new Set(errors.flatMap(({ error }) => (error.cause === 'unknown' ? [] : (error.port ?? []))));

  function portsOf(captured: NodeError): { portFrom?: BindError['portFrom']; ports: PortHint[] } {
    const { port, protocol, address, cause, program } = captured.error;
    if (port !== undefined) return { ports: [{ protocol, address, port }] };
    if (captured.aboutDevice && !captured.nearbyPorts) {
      context.setAside.add(captured, NO_TUNNEL, context.name);
      return { ports: [] };
    }
    const { portFrom, ports } = candidatesFor(captured, context);
    const hints = ports.map((hint) => ({
      ...hint,
      address: address ?? hint.address,
      protocol: hint.protocol ?? protocol,
    }));
    const isBlocked = (hint: PortHint) =>
      cause === 'permission-denied'
        ? hint.port < 1024
        : holders(hint).some(({ owners }) => !owners.some(({ name }) => name === program));
    const likely = new Set(hints.map((hint) => hint.port)).size > 1 ? hints.filter(isBlocked) : hints;
    const distinct = new Set(likely.map((hint) => hint.port)).size;
    if (distinct === 1 || (distinct && portFrom === 'option')) return { portFrom, ports: likely };
    context.setAside.add(captured, hints.length ? SEVERAL_PORTS : NO_PORT, context.name);
    return { ports: [] };
  }

  return errors.flatMap((captured) => {
    if (captured.old && !context.sockets.length) {
      context.setAside.add(captured, OLD, context.name);
      return [];
    }
    const { setAside, ...error } = captured.error;
    const listed = error.program ? undefined : byPid.get(error.pid!);
    if (listed) captured.error = Object.assign(error, { program: listed.name, programFrom: 'pid' as const });
    // Programs often follow an error with a summary that repeats the port and drops the cause.
    if (error.cause === 'unknown' && stated.has(error.port!)) return [];
    const { portFrom, ports } = portsOf(captured);
    return ports.map((hint): BindError => {
      const held = holders(hint);
      const onlyUdp = held.length > 0 && held.every(({ protocol }) => protocol === 'udp');
      return Object.assign({}, error, {
        protocol: hint.protocol ?? (onlyUdp ? 'udp' : 'tcp'),
        address: hint.address ?? '::',
        port: hint.port,
        portFrom,
        source: 'log' as const,
        count: captured.count ?? 1,
        ...(error.cause === 'unknown' && held.length > 0 && { cause: 'address-in-use' as const, causeInferred: true }),
      });
    });
  });
}

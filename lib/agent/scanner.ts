import type { Catalog } from '@/lib/catalog/catalog';
import { DEFAULT_EPHEMERAL_RANGE } from '@/lib/model/port';
import type { Process, Socket, SocketTableSpec } from '@/lib/model/socket-table';
import manifest from '@/package.json';
import { readAddresses } from './addresses';
import { Holders } from './holders';
import { findInstances, runningComponents } from './instances';
import { compareSockets, Listeners } from './listeners';
import { Outbound } from './outbound';
import { probeTargets } from './probe-targets';
import { Prober } from './prober';
import { HostsFile } from './proc/hosts';
import { readEphemeralRange, readReservedPorts } from './proc/ip-local-ports';
import type { SocketRow } from './proc/net-tcp';
import { Processes } from './processes';
import { capSize } from './size-cap';
import { UnreadParts } from './unread';

const NEEDS_PRIVILEGE = "other processes' descriptors may not be read: run as root with SYS_PTRACE and DAC_READ_SEARCH";
const NEEDS_HOST_PID = "not every process is visible: run in the host's PID namespace, with /proc not hiding any";
const CONTAINER_INITS = ['tini', 'docker-init', 'dumb-init', 'catatonit', 'podman-init', 'sh', 'bash'];

/** Reads one node, again and again. A part that cannot be read is named in `unread`, and the rest is still reported. */
export class Scanner {
  private readonly processes: Processes;
  private readonly holders: Holders;
  private readonly listeners: Listeners;
  private readonly outbound: Outbound;
  private readonly hosts: HostsFile;
  private readonly prober = new Prober();

  constructor(
    private readonly catalog: Catalog,
    private readonly root = '/proc',
  ) {
    this.processes = new Processes(root, (name) => catalog.identify({ name }) !== undefined);
    this.holders = new Holders(root, this.processes);
    this.listeners = new Listeners(root, catalog, this.holders);
    this.outbound = new Outbound(root, catalog, this.holders);
    this.hosts = new HostsFile(root);
  }

  /** One at a time. Rejects if no socket table can be read. */
  async scan(): Promise<SocketTableSpec> {
    const { root, catalog } = this;
    const unread = new UnreadParts();
    const localhost = await this.hosts.localhost().catch((error) => unread.note('localhost', error));
    const ephemeralRange = unread.attempt('ephemeral-range', () => readEphemeralRange(root));
    const reservedPorts = unread.attempt('reserved-ports', () => readReservedPorts(root));
    const ephemeral = ephemeralRange ?? DEFAULT_EPHEMERAL_RANGE;

    // Sockets before processes, so that the holder of each is among them.
    const { rows, omitted } = this.listeners.read(ephemeral, unread);
    this.processes.refresh();
    if (this.processes.hidden) unread.note('processes', NEEDS_HOST_PID);
    const instances = findInstances(root, this.processes, catalog, unread);
    const running = runningComponents(instances, catalog);
    const situation = { running, listeners: rows, ephemeral, reserved: reservedPorts ?? [] };
    const connections = unread.attempt('outbound', () => this.outbound.read(situation)) ?? [];

    const unheld = await this.holders.update(
      new Set([...rows, ...connections].map(({ inode }) => inode).filter(Boolean)),
    );
    const wait = this.processes.scan > 1 && !this.holders.incomplete;
    const closed = this.listeners.closingAmong(unheld, { wait }, unread);
    const listeners = rows.filter(({ inode }) => !closed.has(inode)).flatMap((row) => this.attribute(row, unread));
    const addresses = unread.attempt('addresses', () => readAddresses(root, listeners));

    const spec = capSize(
      {
        agentVersion: manifest.version,
        listeners,
        instances: this.lasting(instances, listeners),
        outbound: connections.map((row) => ({ ...row, inode: row.inode || undefined, owners: this.ownersOf(row) })),
        probes: await this.prober.results(probeTargets({ listeners, running, addresses: addresses ?? [] }, catalog)),
        ephemeralRange,
        reservedPorts,
        addresses,
        localhost,
        unread: unread.list(),
      },
      omitted,
    );
    return { ...spec, listeners: spec.listeners.sort(compareSockets) };
  }

  close() {
    this.holders.close();
  }

  private ownersOf({ inode }: SocketRow): Process[] {
    const pids = this.holders.of(inode).sort((a, b) => a - b);
    return pids.flatMap((pid) => this.processes.describe(pid) ?? []);
  }

  /** A socket is the kernel's only if every process could be searched. */
  private attribute(row: SocketRow, unread: UnreadParts): Socket[] {
    const owners = this.ownersOf(row);
    if (owners.length > 0) return [{ ...row, owners }];
    const exitedMeanwhile = this.holders.of(row.inode).length > 0;
    if (exitedMeanwhile) return [];

    if (this.inOwnContainer() || this.processes.hidden) {
      unread.note('owners', NEEDS_HOST_PID);
      unread.note('processes', NEEDS_HOST_PID);
    } else if (this.holders.incomplete) {
      unread.note('owners', NEEDS_PRIVILEGE);
    } else {
      return [{ ...row, owners, kernel: true }];
    }
    return [{ ...row, owners }];
  }

  /** A node that is itself a container has such an init too, but there it is not the agent's parent. */
  private inOwnContainer(): boolean {
    const init = this.processes.get(1)?.name ?? '';
    const startedByInit = this.processes.get(process.pid)?.ppid === 1;
    return process.pid === 1 || init === 'pause' || (startedByInit && CONTAINER_INITS.includes(init));
  }

  /** Without a socket, an instance counts from its second scan: an exec probe or a fork bears the same name. */
  private lasting(instances: Process[], listeners: Socket[]): Process[] {
    const { scan } = this.processes;
    const owners = new Set(listeners.flatMap((listener) => listener.owners).map(({ pid }) => pid));
    return instances.filter(({ pid }) => scan === 1 || owners.has(pid) || this.processes.get(pid)?.firstScan !== scan);
  }
}

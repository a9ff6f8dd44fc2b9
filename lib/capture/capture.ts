import type { NatChain } from '@/lib/linux/nat-chain';
import type { PortChoice, Protocol } from '@/lib/model/port';
import type { Scan } from '@/lib/model/scan';
import type { Process, Socket, SocketTableSpec, Tunnel } from '@/lib/model/socket-table';
import type { PartialBindError } from '@/lib/objects/bind-error';
import type { ScanReport } from './scan/report';
import { UnreadLines } from './unread-lines';

/** What the text around a fact says about where it was collected. */
export type Origin = {
  host?: string;
  /** A title that looks like a host's name. It counts only if other listings of the file have other titles. */
  heading?: string;
  pod?: { namespace?: string; name: string };
};

export type Connection = Socket & { state: string; remote?: { address: string; port?: number } };

/** The output of one run of ss, netstat or lsof on one host. */
export type Listing = {
  origin: Origin;
  tool: string;
  listeners: Socket[];
  connections: Connection[];
  /** The protocols of which it shows every listener. */
  completeFor: Protocol[];
  /** The ports that its command filters on, as in `lsof -i :80`. */
  filterPorts?: number[];
  /** The owner in a netstat row that ends the file, where the paste may stop in the middle of the name. */
  lastOwner?: Process;
};

export type ProcessList = { origin: Origin; processes: Process[]; complete: boolean; stoppedPids?: number[] };

/** The output of one run of iptables or nft. `whole`: it shows all of the NAT rules that the tool can. */
export type RuleListing = { origin: Origin; tool: 'iptables' | 'nft'; chains: NatChain[]; whole: boolean };

export type Sysctls = Pick<SocketTableSpec, 'ephemeralRange' | 'reservedPorts'>;

/** A port that a bind error without one may be about. */
export type PortHint = PortChoice & { address?: string };

export type CapturedError = {
  origin: Origin;
  line: number;
  error: PartialBindError;
  nearbyPorts?: PortHint[];
  commandPorts?: PortHint[];
  /** It comes from bringing a network device up, which binds a port only if the device is a tunnel. */
  aboutDevice?: boolean;
  /** It is a part or a repeat of an error on a nearby line, which stands for both. */
  joined?: boolean;
  /** How often a long log has it, where only its last line was read. */
  count?: number;
  /** It is from long before its log's end, or from a container's earlier run. Only sockets can show that it lasts. */
  old?: boolean;
};

/** A Kubernetes object as the API gives it, or as much of one as a table or description shows. */
export type RawObject = { kind: string; [field: string]: unknown };

export type CapturedObject = {
  origin: Origin;
  line: number;
  raw: RawObject;
  /** A row of `kubectl get`, which shows neither a pod's ports nor whose network it uses. */
  fromTable?: boolean;
  /** Whether its command lists every namespace, unfiltered. Absent where the command is not in the input. */
  listsAll?: boolean;
};

/** What one file holds, before its facts are assigned to nodes. */
export type Capture = {
  file: string;
  /** Set for a file that has no text. */
  content?: 'empty' | 'binary';
  /**
   * The node that the file's path names. `always`: also for facts whose own text names a host. `stated`: some text
   * confirms it. `chosen`: the user gave it to this file.
   */
  node?: { name: string; always: boolean; stated: boolean; chosen?: boolean };
  listings: Listing[];
  processLists: ProcessList[];
  sysctls: { origin: Origin; values: Sysctls }[];
  ruleListings: RuleListing[];
  links: { origin: Origin; tunnels: Tunnel[] }[];
  /** The scan script's output. With a `fault`, it cannot be used. */
  reports: { report: ScanReport; fault?: string }[];
  scans: Scan[];
  errors: CapturedError[];
  objects: CapturedObject[];
  /** The hosts that journal lines name. */
  logHosts: Set<string>;
  /** Log lines that report no failed bind. */
  otherLogLines: number;
  emptyLists: number;
  unread: UnreadLines;
};

export const emptyCapture = (file: string): Capture => ({
  file,
  listings: [],
  processLists: [],
  sysctls: [],
  ruleListings: [],
  links: [],
  reports: [],
  scans: [],
  errors: [],
  objects: [],
  logHosts: new Set(),
  otherLogLines: 0,
  emptyLists: 0,
  unread: new UnreadLines(),
});

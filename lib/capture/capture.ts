import type { PortChoice, Protocol } from '@/lib/model/port';
import type { Process, Socket, SocketTableSpec } from '@/lib/model/socket-table';
import type { PartialBindError } from '@/lib/objects/bind-error';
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

export type ProcessList = { origin: Origin; processes: Process[]; complete: boolean };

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
};

/** A Kubernetes object as the API gives it, or as much of one as a table or description shows. */
export type RawObject = { kind: string; [field: string]: unknown };

/** `fromTable`: a row of `kubectl get`, which shows neither a pod's ports nor whose network it uses. */
export type CapturedObject = { origin: Origin; line: number; raw: RawObject; fromTable?: boolean };

/** What one file holds, before its facts are assigned to nodes. */
export type Capture = {
  file: string;
  listings: Listing[];
  processLists: ProcessList[];
  sysctls: { origin: Origin; values: Sysctls }[];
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
  errors: [],
  objects: [],
  logHosts: new Set(),
  otherLogLines: 0,
  emptyLists: 0,
  unread: new UnreadLines(),
});

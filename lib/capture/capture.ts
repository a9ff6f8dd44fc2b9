import type { BindError } from '@/lib/model/bind-error';
import type { Protocol } from '@/lib/model/port';
import type { Process, Socket } from '@/lib/model/socket-table';
import type { Gaps } from './gaps';

/** What the text around a fact says about where it was collected. */
export type Place = {
  host?: string;
  /** A title that looks like a host's name. It counts only if other listings of the file have other titles. */
  heading?: string;
  pod?: { namespace?: string; name: string };
};

export type Connection = Socket & { state: string; remote?: { address: string; port?: number } };

export type Listing = {
  place: Place;
  tool: string;
  listeners: Socket[];
  connections: Connection[];
  /** The protocols of which it shows every listener. */
  proves: Protocol[];
};

export type ProcessList = { place: Place; processes: Process[]; complete: boolean };

/** A Kubernetes object as the API gives it, or as much of one as a table or description shows. */
export type RawObject = { kind: string; [field: string]: unknown };

/** What one file holds, before its facts are given to nodes. */
export type Capture = {
  file: string;
  listings: Listing[];
  processLists: ProcessList[];
  errors: { place: Place; error: BindError }[];
  objects: { place: Place; raw: RawObject }[];
  /** The hosts that journal lines name. */
  logHosts: Set<string>;
  /** Log lines that report no failed bind. */
  quietLines: number;
  emptyLists: number;
  gaps: Gaps;
};

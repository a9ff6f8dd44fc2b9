import { deserialize, serialize } from 'node:v8';
import type { Capture } from '@/lib/capture/capture';
import { Limits } from '@/lib/capture/limits';
import { readCapture } from '@/lib/capture/read-capture';
import { MAX_INPUT_BYTES } from '@/lib/model/limits';
import { decodeText, isBinary } from '@/lib/model/text';
import type { Chunks } from './chunks';
import { layoutRootOf, roleInLayout } from './layouts';
import { BundleLimits, overLimit } from './limits';
import { commandInName, plainRole, skippedByName } from './plain-names';
import { readMember, showsState } from './read-member';
import type { Role, SKIPPED } from './role';
import type { File, Visitor } from './unpack';

/** A file that was read. `fact` is the host's name or the command that it gives, and `fault` why it is unreadable. */
export type Member = File & { role: Role; capture?: Capture; fact?: string; fault?: string };

const FACTS = {
  hostname: /^\s*(?:Linux (\S+) \d|([a-z\d][\w.-]{0,252})\s*$|\{\s*"name": ?"([\w.-]+)")/i,
  command: /"command": ?"((?:[^"\\]|\\.)*)"/,
};

export const foldersOf = (name: string) =>
  Array.from(name.matchAll(/\//g), ({ index }) => name.slice(0, index)).reverse();

/** Reads files as they stream by, in any order, and keeps only what was parsed. */
export class Collection implements Visitor {
  readonly limits = new Limits();
  readonly bundleLimits = new BundleLimits();
  readonly skipped = new Map<keyof typeof SKIPPED, number>();
  private readonly members: Member[] = [];
  private readonly layoutRoots = new Set<string>();
  private looseBytes = 0;

  wants(file: File): boolean {
    const root = layoutRootOf(file.name);
    if (root) this.layoutRoots.add(root);
    const { kind } = this.roleOf(file);
    const isSkipped = kind === 'old' || kind === 'other-network' || kind === 'other';
    if (isSkipped) this.skip(kind);
    return !isSkipped;
  }

  async read({ name, bundle }: File, content: Chunks) {
    if (!bundle) return this.readLoose(name, content);
    const start = decodeText((await content.peek(4096)).subarray(0, 4096));
    // `nodes/worker-1/logs.txt` has the shape of a pod's log in `kubectl cluster-info dump`.
    const isOwnLog = name.endsWith('/logs.txt') && !start.startsWith('==== START');
    const role = isOwnLog ? plainRole(name) : this.roleOf({ name, bundle });
    if (start.length < 4096 && !start.trim() && !name.endsWith('/ip_local_reserved_ports')) return this.skip('empty');
    if (isBinary(start)) return this.skip('other');
    if (role.kind === 'hostname' || role.kind === 'command') {
      const fact = FACTS[role.kind].exec(start)?.slice(1).find(Boolean);
      this.bundleLimits.count(bundle, 'kept', start.length);
      return fact ? void this.members.push({ name, bundle, role, fact }) : this.skip('other');
    }
    const capture = await readMember(name, content, role);
    const isSuspect = capture.unread.kept.some(({ suspect }) => suspect);
    if (!showsState(capture) && !capture.errors.length && !capture.logHosts.size && !capture.emptyLists && !isSuspect)
      return this.skip('other');

    // A string that was cut from a file's text keeps all of that text in memory, and a copy does not.
    const { listings, processLists, ruleListings, links, errors, objects, scans, logHosts } = capture;
    const parsed = serialize({ listings, processLists, ruleListings, links, errors, objects, scans, logHosts });
    this.bundleLimits.count(bundle, 'kept', parsed.length);
    this.members.push({ name, bundle, role, capture: Object.assign(capture, deserialize(parsed)) });
  }

  link() {
    this.skip('link');
  }

  unreadable({ name, bundle }: File, fault: string) {
    this.members.push({ name, bundle, role: { kind: 'other' }, fault });
  }

  skip(reason: keyof typeof SKIPPED) {
    this.skipped.set(reason, (this.skipped.get(reason) ?? 0) + 1);
  }

  /** An archive may give a file before any that shows whose layout it has, so each is asked about again at the end. */
  finish(): Member[] {
    return this.members.filter((member) => !member.bundle || this.wants(member));
  }

  private roleOf({ name, bundle = '' }: File): Role {
    const known = roleInLayout(name);
    if (known) return known;
    const inLayout = foldersOf(name).some((folder) => this.layoutRoots.has(folder));
    return skippedByName(name.slice(bundle.length)) ?? (inLayout ? { kind: 'other' } : plainRole(name));
  }

  /** A file that the user names is read whole, whatever it is called. */
  private async readLoose(name: string, content: Chunks) {
    const bytes = await content.peek(MAX_INPUT_BYTES + 1 - this.looseBytes);
    if ((this.looseBytes += bytes.length) > MAX_INPUT_BYTES)
      throw overLimit(name, '64 MiB. A longer log is read if it is in a folder or an archive');
    this.limits.checkSize(name, bytes);
    this.members.push({
      name,
      role: { kind: 'output' },
      capture: readCapture(name, bytes, this.limits, commandInName(name)),
    });
  }
}

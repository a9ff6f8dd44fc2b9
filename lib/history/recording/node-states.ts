import { isFault, type Finding } from '@/lib/model/finding';
import type { FaultCounts, StoredChange } from '@/lib/history/database/stored-shapes';
import type { NodeRecord, StateChange } from '@/lib/history/history';
import { WHOLE_CLUSTER } from '@/lib/history/database/tables';
import { KnownVersions } from './node-changes';

/** All that history keeps of one node at one moment. Findings without a node go by the name WHOLE_CLUSTER. */
export type NodeState = {
  name: string;
  record?: NodeRecord;
  findings: Finding[];
  /** Only the findings differ from the node's previous state. */
  sameRecord?: boolean;
  /** The versions with which it is the first node to join. */
  newVersions?: StoredChange[];
};
export type NodeStep = NodeState & { at: number };

export const isPresent = ({ record, findings }: NodeState) => record !== undefined || findings.length > 0;

/** Each node's record with its findings, which a StateChange lists apart. It shares the live state's objects, so it costs little memory. */
export class NodeStates {
  private readonly nodes = new Map<string, NodeState>();
  private readonly nodeOfFinding = new Map<string, string>();
  private readonly counts: FaultCounts = {};
  private readonly versions = new KnownVersions();

  get size() {
    return this.nodes.size;
  }

  faultCounts(): FaultCounts {
    return Object.fromEntries(Object.entries(this.counts).filter(([, count]) => count > 0));
  }

  /** Gives the new state of every node that the change touches. */
  apply({ nodes, findings }: StateChange): NodeState[] {
    const drafts = new Map<string, { record?: NodeRecord; findings: Map<string, Finding> }>();
    const draft = (name: string) => {
      if (!drafts.has(name)) {
        const { record, findings = [] } = this.nodes.get(name) ?? {};
        drafts.set(name, { record, findings: new Map(findings.map((finding) => [finding.id, finding])) });
      }
      return drafts.get(name)!;
    };

    for (const [name, record] of nodes) draft(name).record = record;
    for (const [id, finding] of findings) {
      const former = this.nodeOfFinding.get(id);
      if (former !== undefined) draft(former).findings.delete(id);
      this.nodeOfFinding.delete(id);
      if (!finding) continue;
      const name = finding.node ?? WHOLE_CLUSTER;
      this.nodeOfFinding.set(id, name);
      draft(name).findings.set(id, finding);
    }

    // Against an empty fleet, every version would be new.
    const hasOthers = this.size > 0;
    const newVersions = ({ view }: NodeRecord) =>
      this.versions.add(view, this.nodes.get(view.name)?.record?.view).filter(() => hasOthers);
    return Array.from(drafts, ([name, { record, findings }]) =>
      this.replace({
        name,
        record,
        newVersions: record && nodes.has(name) ? newVersions(record) : undefined,
        sameRecord: !nodes.has(name),
        findings: [...findings.keys()].sort().map((id) => findings.get(id)!),
      }),
    );
  }

  private replace(state: NodeState): NodeState {
    this.count(this.nodes.get(state.name), -1);
    this.count(state, 1);
    if (isPresent(state)) this.nodes.set(state.name, state);
    else this.nodes.delete(state.name);
    return state;
  }

  /** A node counts once for each kind. A fault without a node counts as one, or it would not show at all. */
  private count(state: NodeState | undefined, step: 1 | -1) {
    if (!state) return;
    const kinds = state.findings
      .filter((finding) => isFault(finding) && finding.state !== 'pending')
      .map(({ kind }) => kind);
    for (const kind of state.name === WHOLE_CLUSTER ? kinds : new Set(kinds)) {
      this.counts[kind] = (this.counts[kind] ?? 0) + step;
    }
  }
}

import type { Log } from '@/lib/agent/log';
import type { KubeClient } from '@/lib/kube/client';
import { hasStatus } from '@/lib/kube/kube-error';
import { messageOf } from '@/lib/model/input-error';
import { API_GROUP, API_VERSION, SOCKET_TABLES_PATH } from '@/lib/model/kubernetes-names';
import type { SocketTableSpec } from '@/lib/model/socket-table';
import { Lease, microTime } from './lease';
import { NodeOwner } from './node-owner';
import { annotate, applyObject, getMetadata, type Metadata, type OwnerReference } from './requests';

/** A replaced Node is usually noticed when its table is garbage-collected. This check is for when that does not happen. */
const HEARTBEATS_PER_NODE_CHECK = 4;

export const socketTable = (name: string, spec: SocketTableSpec, ownerReferences?: OwnerReference[]) => ({
  apiVersion: API_VERSION,
  kind: 'SocketTable',
  metadata: { name, ownerReferences },
  spec,
});

export type PublisherSettings = { node: string; namespace: string; heartbeatMs: number };

/**
 * Keeps one node's SocketTable and Lease.
 * - The table is written only when it differs from what this agent last wrote, or someone deleted or changed it.
 * - The Lease is renewed only after the table is known to be current.
 * - Nothing is written while another agent holds the Lease.
 */
export class Publisher {
  private readonly path: string;
  private readonly lease: Lease;
  private readonly owner: NodeOwner;
  private written?: { spec: SocketTableSpec; ownerUid?: string; metadata: Metadata };
  private heartbeats = 0;
  private leaseForbidden = false;

  constructor(
    private readonly client: KubeClient,
    private readonly settings: PublisherSettings,
    private readonly log: Log,
  ) {
    this.path = `${SOCKET_TABLES_PATH}/${settings.node}`;
    this.lease = new Lease(client, settings, settings.heartbeatMs);
    this.owner = new NodeOwner(client, settings.node, log);
  }

  /** Resolves to the other agent's identity if this one is on standby. */
  async publish(spec: SocketTableSpec, { heartbeat }: { heartbeat: boolean }): Promise<string | undefined> {
    const holder = await this.lease.otherHolder();
    if (holder) return holder;

    if (heartbeat) await this.checkObjects();
    // Written now, a table would have no owner to take it away when the machine goes too.
    if (this.owner.state === 'deleted' && !this.written) return undefined;

    const ownerUid = this.owner.references[0]?.uid;
    if (this.written?.spec !== spec || this.written.ownerUid !== ownerUid) {
      const table = socketTable(this.settings.node, spec, this.owner.references);
      this.written = { spec, ownerUid, metadata: await applyObject(this.client, this.path, table) };
      this.log('info', 'table written', { listeners: spec.listeners.length, omitted: spec.omitted });
    }
    if (heartbeat) await this.beat();
    return undefined;
  }

  private async checkObjects() {
    if (this.written) {
      const stored = await getMetadata(this.client, this.path);
      const { uid, generation } = this.written.metadata;
      if (stored?.uid !== uid || stored.generation !== generation) this.written = undefined;
    }
    const due = ++this.heartbeats % HEARTBEATS_PER_NODE_CHECK === 0;
    if (due || !this.written || this.owner.state !== 'present') await this.owner.refresh();
  }

  /** NodeRestriction lets a kubelet's credential write no Lease but kubelet's own. The heartbeat then goes on the table. */
  private async beat() {
    if (!this.leaseForbidden) {
      try {
        return await this.lease.renew(this.owner.references);
      } catch (error) {
        if (!hasStatus(error, 403) || !messageOf(error).includes('"kube-node-lease"')) throw error;
        this.leaseForbidden = true;
        this.log('info', "a kubelet's credential may not write the Lease; the heartbeat goes on the table instead");
      }
    }
    await annotate(this.client, this.path, { [`${API_GROUP}/renew-time`]: microTime() });
  }
}

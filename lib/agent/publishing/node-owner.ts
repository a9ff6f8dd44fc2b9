import type { Log } from '@/lib/agent/log';
import type { KubeClient } from '@/lib/kube/client';
import { hasStatus } from '@/lib/kube/kube-error';
import { getMetadata, type OwnerReference } from './requests';

/** The Node that owns the table and the Lease, so that Kubernetes deletes them with it. */
export class NodeOwner {
  /** Empty until a Node is seen. After its deletion it stays, so that what is written is still collected. */
  references: OwnerReference[] = [];
  state: 'unknown' | 'present' | 'absent' | 'deleted' | 'forbidden' = 'unknown';

  constructor(
    private readonly client: KubeClient,
    private readonly name: string,
    private readonly log: Log,
  ) {}

  async refresh() {
    const before = this.state;
    try {
      const node = await getMetadata(this.client, `/api/v1/nodes/${this.name}`);
      if (node) this.references = [{ apiVersion: 'v1', kind: 'Node', name: this.name, uid: node.uid }];
      this.state = node ? 'present' : this.references.length > 0 ? 'deleted' : 'absent';
    } catch (error) {
      if (!hasStatus(error, 403)) throw error;
      this.state = 'forbidden';
    }
    if (this.state === before) return;
    if (this.state === 'absent') this.log('warn', 'no Node has this name; if it has another, pass --node-name');
    if (this.state === 'deleted')
      this.log('warn', 'the Node was deleted; its table is not written anew until it is back');
    if (this.state === 'forbidden') this.log('warn', 'the Node may not be read, so its table will outlive it');
  }
}

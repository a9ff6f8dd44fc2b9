import type { KubeClient } from '@/lib/kube/client';
import { leasesPath } from '@/lib/model/kubernetes-names';
import { isRunning, ownIdentity } from './identity';
import { applyObject, getObject, type Metadata, type OwnerReference } from './requests';

type LeaseObject = {
  metadata: Metadata;
  spec?: { holderIdentity?: string; renewTime?: string; leaseDurationSeconds?: number };
};

export const microTime = () => new Date().toISOString().replace('Z', '000Z');

/** The node's heartbeat, and the right to write its table, which one agent has at a time. */
export class Lease {
  private readonly identity = ownIdentity();
  private readonly path: string;
  private readonly durationMs: number;
  private resourceVersion?: string;
  private heldUntil = 0;
  private other?: { identity: string; visible: boolean; renewTime?: string; renewSeenAt: number };
  private hasLooked = false;

  constructor(
    private readonly client: KubeClient,
    private readonly place: { node: string; namespace: string },
    heartbeatMs: number,
  ) {
    this.path = `${leasesPath(place.namespace)}/${place.node}`;
    // Two heartbeats, so that a standby takes over before the server has missed three.
    this.durationMs = Math.ceil((2 * heartbeatMs) / 1000) * 1000;
  }

  /** The other agent to which this one must leave the node, if any. Asks nothing while the Lease is its own. */
  async otherHolder(): Promise<string | undefined> {
    if (performance.now() < this.heldUntil) return undefined;
    const lease = await getObject<LeaseObject>(this.client, this.path);
    this.resourceVersion = lease?.metadata.resourceVersion;
    const holder = lease?.spec?.holderIdentity;
    const held = holder && holder !== this.identity && this.stillHolds(holder, lease.spec!);
    return held ? holder : undefined;
  }

  /** Rejects with 409 if another agent has written the Lease since this one last saw it. */
  async renew(ownerReferences: OwnerReference[]) {
    const { node: name, namespace } = this.place;
    const sentAt = performance.now();
    this.heldUntil = 0;
    const written = await applyObject(this.client, this.path, {
      apiVersion: 'coordination.k8s.io/v1',
      kind: 'Lease',
      metadata: { name, namespace, ownerReferences, resourceVersion: this.resourceVersion },
      spec: { holderIdentity: this.identity, leaseDurationSeconds: this.durationMs / 1000, renewTime: microTime() },
    });
    this.resourceVersion = written.resourceVersion;
    this.heldUntil = sentAt + this.durationMs;
    this.hasLooked = true;
  }

  private stillHolds(identity: string, { renewTime, leaseDurationSeconds = 0 }: NonNullable<LeaseObject['spec']>) {
    const now = performance.now();
    const before = this.other?.identity === identity ? this.other : undefined;
    const visible = isRunning(identity);
    // A holder that is nowhere to be seen when this agent starts is its predecessor. One that turns up later runs in
    // another PID namespace, and is left alone, so that the two do not take the Lease from each other in turn.
    if (!visible && (!this.hasLooked || before?.visible)) return false;
    this.hasLooked = true;

    const renewSeenAt = before && before.renewTime === renewTime ? before.renewSeenAt : now;
    this.other = { identity, visible, renewTime, renewSeenAt };
    // Both agents read the same clock, but it may have been set back.
    const silentMs = Math.max(now - renewSeenAt, Date.now() - Date.parse(renewTime ?? '') || 0);
    return silentMs < leaseDurationSeconds * 1000;
  }
}

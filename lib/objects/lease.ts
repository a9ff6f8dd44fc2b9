import { API_GROUP } from '@/lib/model/kubernetes-names';
import type { Heartbeat } from '@/lib/model/objects';
import { metadataOf, record, text, time, writtenAt } from './raw';

export const trimLease = (raw: unknown): Heartbeat => ({
  node: text(metadataOf(raw).name) ?? '',
  renewTime: time(record(record(raw).spec).renewTime),
  writtenAt: writtenAt(raw),
});

/** An agent with a kubelet's credential may not hold a Lease, and renews an annotation on its SocketTable instead. */
export function trimTableHeartbeat(raw: unknown): Heartbeat | undefined {
  const renewTime = time(record(metadataOf(raw).annotations)[`${API_GROUP}/renew-time`]);
  return renewTime ? { ...trimLease(raw), renewTime } : undefined;
}

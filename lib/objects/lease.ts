import type { Heartbeat } from '@/lib/model/objects';
import { metadataOf, record, text, time, writtenAt } from './raw';

export const trimLease = (raw: unknown): Heartbeat => ({
  node: text(metadataOf(raw).name) ?? '',
  renewTime: time(record(record(raw).spec).renewTime),
  writtenAt: writtenAt(raw),
});

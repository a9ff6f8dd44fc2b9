import type { RawObject } from '@/lib/capture/capture';
import { integer, record, records, type Raw } from '@/lib/objects/raw';
import { declaredPort } from '@/lib/objects/raw-port';

function portEntries({ kind, spec: rawSpec }: RawObject): [entries: Raw[], fields: string[]] {
  const spec = record(rawSpec);
  if (kind === 'Service')
    return [
      [spec, ...records(spec.ports)],
      ['nodePort', 'healthCheckNodePort', 'port'],
    ];
  const containers = kind === 'Pod' ? [spec.containers, spec.initContainers].flatMap(records) : [];
  return [containers.flatMap(({ ports }) => records(ports)), ['hostPort', 'containerPort']];
}

/** Why a port of a Service or Pod cannot be read, as after an edit by hand. 0 is Kubernetes' own word for none. */
export function unreadPortOf(raw: RawObject): string | undefined {
  const [entries, fields] = portEntries(raw);
  for (const entry of entries) {
    for (const field of fields) {
      const value = entry[field] ?? 0;
      if (integer(value) === 0 || declaredPort(value, entry.protocol)) continue;
      const fault = declaredPort(value)
        ? 'protocol is not TCP, UDP or SCTP'
        : `${field} is not a number from 1 to 65535`;
      return `holds a ${raw.kind} whose ${fault}, so that port was left out`;
    }
  }
}

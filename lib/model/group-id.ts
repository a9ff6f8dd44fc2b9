import { hash } from 'node:crypto';
import type { FindingKind, Verdict } from './finding';

/** On another port, these are another fault. The other kinds concern a whole component or node, whose ports may vary. */
const KINDS_BY_PORT: FindingKind[] = [
  'port-conflict',
  'bind-failure',
  'shadowed-port',
  'wrong-responder',
  'listener-stalled',
];

type Identity = Pick<Verdict, 'kind' | 'severity' | 'subject' | 'cause' | 'holder' | 'ports'>;

/** The same for one fault on any node. Silences, alerts and links refer to this id, so what goes into it can never change. */
export function groupId({ kind, severity, subject, cause, holder, ports }: Identity): string {
  const port = KINDS_BY_PORT.includes(kind) ? ports[0]?.port : undefined;
  return hash('sha256', JSON.stringify([kind, severity, subject, cause, holder, port])).slice(0, 16);
}

/** A finding stored by release 0.1 has no group, and names its holder only in its title. */
export function withGroup<T extends Omit<Verdict, 'group'> & { group?: string }>(stored: T): T & { group: string } {
  if (stored.group) return stored as T & { group: string };
  const hasHolder = stored.kind === 'port-conflict' || stored.kind === 'shadowed-port';
  return { ...stored, group: groupId({ ...stored, holder: hasHolder ? stored.title : undefined }) };
}

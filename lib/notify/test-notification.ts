import { randomUUID } from 'node:crypto';
import type { Finding } from '@/lib/model/finding';
import { toTime } from '@/lib/model/primitives';
import { listGroups } from '@/lib/views/finding-groups';
import type { Notification } from './notification';

const TEST = 'portlight-test';

/** Has every field of a real one, so that routes and templates can be tried on it. */
export function testNotification(
  cluster: string,
  { externalUrl = '', severity }: { externalUrl?: string; severity: Finding['severity'] },
): Notification {
  const [id, at] = [randomUUID(), toTime(Date.now())];
  const finding: Finding = {
    id: TEST,
    group: TEST,
    state: 'open',
    since: at,
    kind: 'port-conflict',
    severity,
    node: TEST,
    subject: TEST,
    ports: [],
    title: 'Test of Portlight notifications',
    summary: 'Someone ran `portlight notify test`. No node has a fault.',
    remedy: 'Nothing needs to be done.',
    evidence: [],
  };
  const group = listGroups([finding])[0]!;
  const url = `${externalUrl}/clusters`;
  return { id, event: 'opened', test: true, at, cluster, key: `test/${id}`, group, url, common: [], nodes: [TEST] };
}

import { withParams } from '@/components/api/url';
import type { Finding } from '@/lib/model/finding';
import { nodePath } from '@/lib/model/paths';
import { portKey } from '@/lib/model/port';

/** The node's screen, at the finding's first port. */
export const findingPath = (cluster: string, node: string, { ports: [port] }: Pick<Finding, 'ports'>) =>
  withParams(nodePath(cluster, node), { port: port && portKey(port) });

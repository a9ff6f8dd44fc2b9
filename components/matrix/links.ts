import { withParams } from '@/components/api/url';
import { nodePath, portPath } from '@/lib/model/paths';
import { portKey, type Port } from '@/lib/model/port';

export const linksOf = (cluster: string, at: string | null) => ({
  node: (node: string, port?: Port) => withParams(nodePath(cluster, node), { port: port && portKey(port), at }),
  port: (port: Port) => withParams(portPath(cluster, port), { at }),
});

export type Links = ReturnType<typeof linksOf>;

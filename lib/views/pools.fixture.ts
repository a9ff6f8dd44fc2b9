import { catalog, HEALTHY, kubeNode, live } from '@/lib/diagnosis/node.fixture';
import { poolOf } from '@/lib/diagnosis/pool';
import { byName } from '@/lib/model/names';
import type { Service } from '@/lib/model/objects';
import type { Socket } from '@/lib/model/socket-table';
import { nodeRow } from './node-row';
import { snapshotOf } from './snapshot.fixture';

/** A healthy node with further sockets. `web-1` is in the pool `web`. */
export const node = (name, sockets: Socket[] = [], rest = {}) =>
  live([...HEALTHY, ...sockets], {
    name,
    node: kubeNode({ name, labels: { agentpool: name.split('-')[0] } }),
    ...rest,
  });

/** Nodes `NAME-1` and so on, each with the sockets that its number gives. */
export const pool = (name, size, socketsOf: (number: number) => Socket[] = () => [], rest = {}) =>
  Array.from({ length: size }, (_, index) => node(`${name}-${index + 1}`, socketsOf(index + 1), rest));

export const fleetOf = (views, services: Service[] = []) => ({
  ...snapshotOf(views, services as never),
  rows: views.map((view) => nodeRow(view, poolOf(view), catalog)).sort(byName),
});

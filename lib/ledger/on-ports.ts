import type { NodeView } from '@/lib/model/node-view';
import type { Port } from '@/lib/model/port';

/** A view with only the sockets on some ports, for a question about a few ports on thousands of nodes. */
export const onPorts = (view: NodeView, isWanted: (port: Port) => boolean): NodeView => ({
  ...view,
  listeners: view.listeners.filter(isWanted),
  outbound: view.outbound.filter(isWanted),
  bound: view.bound?.filter(isWanted),
  instances: [],
  events: [],
  bindErrors: [],
});

import { setImmediate } from 'node:timers/promises';
import type { NodeView } from '@/lib/model/node-view';
import type { Snapshot } from './snapshot';

/** A fleet's views from history or from an import take hundreds of megabytes, so only this many are held at a time. */
const VIEWS_AT_ONCE = 200;

/** Visits the views of any number of nodes, with other requests answered in between. */
export async function forEachView(snapshot: Snapshot, nodes: string[], visit: (view: NodeView) => unknown) {
  for (let start = 0; start < nodes.length; start += VIEWS_AT_ONCE) {
    if (start > 0) await setImmediate();
    for (const view of await snapshot.views(nodes.slice(start, start + VIEWS_AT_ONCE))) visit(view);
  }
}

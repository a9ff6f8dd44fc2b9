import { pod } from '@/lib/diagnosis/node.fixture';
import { nodeRecord } from '@/lib/history/records.fixture';

export function npd(tag, rest?) {
  const plain = pod('npd', [], rest);
  return { ...plain, containers: [{ ...plain.containers[0], image: tag.includes(':') ? tag : `k8s.io/npd:${tag}` }] };
}

/** A node's record with these fields of its Node, and these pods. */
export function running(name, node, pods = []) {
  const { view, row } = nodeRecord(name);
  return { row, view: { ...view, node: { ...view.node, ...node }, pods } };
}

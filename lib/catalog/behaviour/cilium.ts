import type { NodeView } from '@/lib/model/node-view';

/** Cilium can forward hostPorts in eBPF, which leaves no rule to read. GKE calls its pod anetd. */
export const mayForwardInEbpf = ({ instances, listeners, pods }: NodeView) =>
  [...instances, ...listeners.flatMap(({ owners }) => owners)].some(({ component }) => component === 'cilium-agent') ||
  pods.some(({ name }) => /^(cilium|anetd)-/.test(name));

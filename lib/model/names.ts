import type { Listener, NodeView, Owner } from './node-view';

/** Node.js 24 names its main thread, and so every one of its processes, after no program. */
const THREAD_NAME = 'MainThread';

export const ownerName = ({ component, name, exe }: Owner) =>
  component ?? (name === THREAD_NAME && exe ? exe.replace(/^.*\/| \(deleted\)$/g, '') : name);

export type Labels = Record<string, string>;

export const labelsOf = ({ node }: NodeView): Labels => node?.labels ?? {};

/** The name of a pod that pasted events are about but do not name. No real pod can have it. */
export const UNNAMED_POD = '(unnamed)';

export const qualifiedName = ({ namespace, name }: { namespace?: string; name: string }) =>
  namespace ? `${namespace}/${name}` : name;

/** With numbers in their order: node-2 comes before node-10. */
export const compareNames = new Intl.Collator('en', { numeric: true }).compare;
export const byName = (a: { name: string }, b: { name: string }) => compareNames(a.name, b.name);

/** Who has a socket: its processes, or for the kernel's its device where that is known. */
export const socketOwnerNames = ({ kernel, device, owners }: Listener) =>
  kernel ? [device ?? 'kernel'] : owners.map(ownerName);

import type { Owner } from './node-view';

export const ownerName = (owner: Owner) => owner.component ?? owner.name;

export const qualifiedName = ({ namespace, name }: { namespace?: string; name: string }) =>
  namespace ? `${namespace}/${name}` : name;

import type { Component } from '@/lib/catalog/component';

/** Its preflight check binds the ports of the components that it is about to start. */
export const KUBEADM = 'kubeadm';

/** The remedy where the holder is part of Kubernetes. Older control planes have other default ports than the catalog's. */
export const alreadyInstalled = (holder: Component | undefined, onOwnPort: boolean) =>
  holder && (onOwnPort || holder.name.startsWith('kube-'))
    ? `${holder.name} already runs here, so this machine is or was part of a cluster. Do not run kubeadm on it again, unless you mean to remove that installation first (kubeadm reset, if kubeadm made it).`
    : undefined;

// What kube-proxy does with ports, beyond the defaults in its catalog entry.
import type { Component } from '@/lib/catalog/component';
import { standsInFor } from '@/lib/catalog/default-ports';
import { isLoopback4 } from '@/lib/model/address';
import type { BindError } from '@/lib/model/bind-error';
import type { NodeView } from '@/lib/model/node-view';
import type { Probe } from '@/lib/model/socket-table';

export const KUBE_PROXY = 'kube-proxy';
export const PROXY_HEALTH_PORT = { protocol: 'tcp', port: 10256 } as const;

/** These hold a socket on a Service's health-check node port, and before Kubernetes 1.24 on its NodePorts too. */
export const servesServices = (component: Component | undefined) =>
  component?.name === KUBE_PROXY || standsInFor(component, KUBE_PROXY);

export const proxyMode = ({ probes }: NodeView) =>
  probes?.find(({ path, status }) => path === '/proxyMode' && status === 200)?.text?.trim();

export const nodePortTakesLoopback = (address: string, view: NodeView) =>
  isLoopback4(address) && proxyMode(view) === 'iptables';

/** IPVS puts every Service's address on every node, so there a node's own list says nothing. */
export const hasAddress = (view: NodeView, address: string) =>
  Boolean(view.node?.addresses.includes(address) || (view.addresses?.includes(address) && proxyMode(view) !== 'ipvs'));

export const isProxyError = ({ service, reason = '' }: BindError) =>
  service !== undefined || /^FailedToStart(\w+Healthcheck|MetricServer)$/.test(reason);

export const isHealthCheckError = ({ reason }: BindError) => reason === 'FailedToStartServiceHealthcheck';

/** The key of its health reply, which its replacements send too. */
const HEALTH_KEY = 'lastUpdated';

/** It answers 503 on /healthz while its node is being removed. A 503 on /livez as well is a stalled sync. */
export function isDraining({ status, port, path, flags, keys }: Probe, view: NodeView): boolean {
  if (status !== 503 || path === '/livez' || !keys?.includes(HEALTH_KEY)) return false;
  const stalled = view.probes?.some((other) => other.port === port && other.path === '/livez' && other.status === 503);
  return !stalled && (flags?.nodeEligible === undefined ? view.node?.leaving === true : !flags.nodeEligible);
}

/** What a failing reply means, and what to do, where `name` is kube-proxy. */
export const stalledSync = (name: string, { status }: Probe) =>
  name === KUBE_PROXY && status === 503
    ? {
        why: 'its sync of Service rules has stalled',
        remedy: 'Look for errors from iptables, nftables or IPVS, and check that it reaches the API server.',
      }
    : undefined;

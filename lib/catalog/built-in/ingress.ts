import type { Component } from '@/lib/catalog/component';
import {
  addressFrom,
  byDefault,
  github,
  loopback,
  nameOnly,
  OK,
  ON,
  ON_OR_UNSET,
  optional,
  setBy,
  tcp,
  when,
} from './notation';

const INGRESS_NGINX = github('kubernetes/ingress-nginx/pkg/flags/flags.go');

/** F5's controller has this name in full, and netstat cuts ingress-nginx's to it. */
const commonNames = ['nginx-ingress'];

export const INGRESS: Component[] = [
  {
    name: 'ingress-nginx',
    source: INGRESS_NGINX,
    processes: ['nginx-ingress-controller'],
    commonNames,
    images: ['ingress-nginx/controller', 'ingress-nginx/controller-chroot', 'nginx-ingress-controller'],
    ports: [
      tcp(10254, setBy('--healthz-port'), addressFrom('--healthz-host')),
      tcp(80, byDefault, setBy('--http-port')),
      tcp(443, byDefault, setBy('--https-port')),
      tcp(442, setBy('--ssl-passthrough-proxy-port'), when({ '--enable-ssl-passthrough': ON })),
      tcp(8181, byDefault, setBy('--default-server-port')),
      tcp(8443, optional, setBy('--validating-webhook')),
      tcp(10245, loopback, setBy('--profiler-port'), when({ '--profiling': ON_OR_UNSET })),
      tcp(10246, loopback, byDefault, setBy('--status-port')),
      tcp(10247, loopback, byDefault, setBy('--stream-port')),
    ],
    probes: [{ port: 10254, path: '/healthz', reply: OK }],
  },
  // Both controllers serve their traffic, and ingress-nginx two of its loopback ports, from nginx children.
  {
    name: 'nginx',
    source: INGRESS_NGINX,
    processes: ['nginx'],
    ports: [80, 443, 8181, 10246, 10247].map((port) => tcp(port, optional, setBy('its listen directive'))),
  },
  nameOnly(
    'nginx-ingress',
    github('nginx/kubernetes-ingress/cmd/nginx-ingress/flags.go'),
    [
      tcp(80, setBy('-default-http-listener-port')),
      tcp(443, setBy('-default-https-listener-port')),
      tcp(8080, setBy('-nginx-status-port'), when({ '-nginx-status': ON_OR_UNSET })),
      tcp(8081, setBy('-ready-status-port'), when({ '-ready-status': ON_OR_UNSET })),
      tcp(9113, setBy('-prometheus-metrics-listen-port'), when({ '-enable-prometheus-metrics': ON })),
    ],
    { processes: [], commonNames, images: ['nginx/nginx-ingress', 'nginx-plus-ingress'] },
  ),
  nameOnly('traefik', github('traefik/traefik-helm-chart/traefik/values.yaml'), [tcp(8000), tcp(8080), tcp(8443)]),
];

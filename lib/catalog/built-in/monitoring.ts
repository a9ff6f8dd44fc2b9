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
  udp,
  when,
} from './notation';

const EXPORTER_CHART = github('prometheus-community/helm-charts/charts/prometheus-node-exporter/values.yaml');
const DATADOG = 'https://docs.datadoghq.com/agent/configuration/network/';
const OFF_OR_UNSET = ['', 'false'];

/** Metrics, logs, security and GPUs. */
export const MONITORING: Component[] = [
  {
    name: 'node-problem-detector',
    source: github('kubernetes/node-problem-detector/cmd/options/options.go'),
    processes: ['node-problem-detector'],
    images: ['node-problem-detector'],
    ports: [
      tcp(20256, loopback, setBy('--port'), addressFrom('--address')),
      tcp(20257, loopback, byDefault, setBy('--prometheus-port'), addressFrom('--prometheus-address')),
    ],
    probes: [{ port: 20256, path: '/healthz', reply: OK }],
    singleton: 'process',
  },
  {
    name: 'node_exporter',
    source: EXPORTER_CHART,
    processes: ['node_exporter', 'prometheus-node-exporter', 'node-exporter'],
    images: ['node-exporter'],
    ports: [tcp(9100, setBy('--web.listen-address'))],
  },
  {
    name: 'kube-rbac-proxy',
    source: EXPORTER_CHART,
    processes: ['kube-rbac-proxy'],
    images: ['kube-rbac-proxy'],
    ports: [tcp(9100, optional, setBy('--secure-listen-address'))],
  },
  nameOnly(
    'datadog-agent',
    DATADOG,
    [
      tcp(5000, loopback, setBy('DD_EXPVAR_PORT')),
      tcp(5001, loopback, setBy('DD_CMD_PORT')),
      tcp(5555, optional, setBy('DD_HEALTH_PORT')),
      udp(
        8125,
        setBy('DD_DOGSTATSD_PORT'),
        when({ DD_USE_DOGSTATSD: ON_OR_UNSET, DD_DOGSTATSD_NON_LOCAL_TRAFFIC: ON }),
      ),
      udp(
        8125,
        loopback,
        setBy('DD_DOGSTATSD_PORT'),
        when({ DD_USE_DOGSTATSD: ON_OR_UNSET, DD_DOGSTATSD_NON_LOCAL_TRAFFIC: OFF_OR_UNSET }),
      ),
    ],
    { commonNames: ['agent'], images: ['datadog/agent', 'datadoghq/agent', 'registry.datadoghq.com/agent'] },
  ),
  nameOnly(
    'datadog-trace-agent',
    DATADOG,
    [tcp(8126, setBy('DD_APM_RECEIVER_PORT')), tcp(5012, loopback, setBy('DD_APM_DEBUG_PORT'))],
    {
      processes: ['trace-agent', 'trace-loader'],
      images: [],
    },
  ),
  nameOnly('datadog-process-agent', DATADOG, [tcp(6062, loopback), tcp(6162, loopback)], {
    processes: [],
    commonNames: ['process-agent'],
  }),
  nameOnly('fluent-bit', github('fluent/helm-charts/charts/fluent-bit/values.yaml'), [tcp(2020)]),
  nameOnly('fluentd', github('fluent/helm-charts/charts/fluentd/values.yaml'), [tcp(24224), udp(24224), tcp(24231)]),
  nameOnly(
    'opentelemetry-collector',
    github('open-telemetry/opentelemetry-helm-charts/charts/opentelemetry-collector/values.yaml'),
    [...[4317, 4318, 8888, 9411, 13133, 14250, 14268].map((port) => tcp(port)), udp(6831)],
    { processes: ['otelcol', 'otelcol-contrib', 'otelcol-k8s'] },
  ),
  nameOnly(
    'falco',
    github('falcosecurity/charts/charts/falco/values.yaml'),
    [
      tcp(
        8765,
        setBy('webserver.listen_port'),
        addressFrom('webserver.listen_address'),
        when({ 'webserver.enabled': ON_OR_UNSET }),
      ),
    ],
    { images: ['falcosecurity/falco'] },
  ),
  nameOnly('spire-agent', github('spiffe/helm-charts-hardened/charts/spire/charts/spire-agent/values.yaml'), [
    tcp(9982),
    tcp(9988),
  ]),
  nameOnly(
    'dcgm-exporter',
    github('NVIDIA/dcgm-exporter/pkg/cmd/app.go'),
    [tcp(9400, setBy('--address', '-a', 'DCGM_EXPORTER_LISTEN'))],
    {
      images: ['dcgm-exporter'],
    },
  ),
  nameOnly('nv-hostengine', github('NVIDIA/dcgm-exporter/pkg/cmd/app.go'), [tcp(5555)]),
];

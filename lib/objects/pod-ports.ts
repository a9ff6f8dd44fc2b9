import { normalizeAddress } from '@/lib/model/address';
import type { PodPort } from '@/lib/model/objects';
import type { Port } from '@/lib/model/port';
import { record, records, text, type Raw } from './raw';
import { declaredPort } from './raw-port';

const PROBES = ['livenessProbe', 'readinessProbe', 'startupProbe'];

/** The containers that run for as long as the pod does. Other init containers have ended before these start. */
export const longRunningContainers = (spec: Raw): Raw[] => [
  ...records(spec.containers),
  ...records(spec.initContainers).filter(({ restartPolicy }) => restartPolicy === 'Always'),
];

function claim(port: Port | undefined, container: Raw, via: PodPort['via'], host: unknown): PodPort[] {
  if (!port) return [];
  const address = host === 'localhost' ? '127.0.0.1' : text(host);
  const hostIP = address && normalizeAddress(address);
  return [{ protocol: port.protocol, port: port.port, container: text(container.name) ?? '', hostIP, via }];
}

const forwardedPorts = (container: Raw) =>
  records(container.ports).flatMap(({ hostPort, protocol, hostIP }) =>
    claim(declaredPort(hostPort, protocol), container, 'host-port', hostIP),
  );

function boundPorts(container: Raw): PodPort[] {
  const declared = records(container.ports);
  const listed = declared.flatMap(({ containerPort, hostPort, protocol, hostIP }) =>
    claim(declaredPort(containerPort ?? hostPort, protocol), container, 'container-port', hostIP),
  );
  const probed = PROBES.flatMap((name) => {
    const probe = record(container[name]);
    const { port, host } = record(probe.httpGet ?? probe.tcpSocket ?? probe.grpc);
    const named = text(port) && declared.find((entry) => entry.name === port);
    return claim(declaredPort(named ? named.containerPort : port), container, 'probe', host);
  });
  return [...listed, ...new Map(probed.map((port) => [port.port, port])).values()];
}

/** The ports that a pod with this spec takes on its node. */
export function podPortsOf(rawPodSpec: unknown): PodPort[] {
  const spec = record(rawPodSpec);
  return longRunningContainers(spec).flatMap(spec.hostNetwork === true ? boundPorts : forwardedPorts);
}

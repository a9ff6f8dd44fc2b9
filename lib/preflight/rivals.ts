import type { Catalog } from '@/lib/catalog/catalog';
import { isDown, isInPod, mayBeInPod, resembles } from '@/lib/diagnosis/pod-identity';
import { describeOwner } from '@/lib/diagnosis/wording';
import { workloadKey } from '@/lib/model/workload';
import { formatEndpoint } from '@/lib/model/address';
import { ownerName, qualifiedName } from '@/lib/model/names';
import type { Listener, NodeView } from '@/lib/model/node-view';
import type { Pod, Service } from '@/lib/model/objects';
import { samePort } from '@/lib/model/port';
import type { Claim, Manifest } from '@/lib/model/preflight';
import type { Rival } from './clash';
import { isPodOf, isServiceOf, manifestName } from './identity';

export const USE_WORDS: Record<Claim['via'], string> = {
  'host-port': 'hostPort',
  'container-port': 'host-network port',
  probe: 'host-network probe port',
  'node-port': 'NodePort',
  'health-check': 'health-check node port',
  'external-ip': 'external IP port',
};

function declared(claim: Claim, name: string, subject: string, type: Rival['type']): Rival {
  const where = claim.address ? formatEndpoint(claim.address, claim.port) : claim.port;
  return { ...claim, name, type, detail: `${subject} declares ${USE_WORDS[claim.via]} ${claim.protocol} ${where}` };
}

export const manifestRivals = (manifest: Manifest): Rival[] =>
  manifest.claims.map((claim) =>
    declared(
      claim,
      manifestName(manifest),
      `${manifestName(manifest)}, in these manifests,`,
      manifest.placement ? 'pod' : 'service',
    ),
  );

/** The installed Services' ports, less those of the Services that the manifests replace. */
export const serviceRivals = (services: Service[], manifests: Manifest[]): Rival[] =>
  services
    .filter((service) => !manifests.some((manifest) => isServiceOf(manifest, service)))
    .flatMap((service) => {
      const name = `Service ${qualifiedName(service)}`;
      return service.ports.map((port) => declared(port, name, name, 'service'));
    });

const declares = (pod: Pod, socket: Listener) => pod.ports.some((port) => samePort(port, socket));

function isHeldBy(socket: Listener, pod: Pod, catalog: Catalog): boolean {
  const need = { protocol: socket.protocol, port: socket.port, pod };
  if (socket.owners.length === 0) return !socket.kernel && declares(pod, socket) && !isDown(need);
  return socket.owners.some((owner) => {
    if (owner.pod) return isInPod(owner, pod);
    // CRI-O and Docker hold a socket for each hostPort.
    if (!pod.hostNetwork) return declares(pod, socket) && ['crio', 'docker-proxy', 'kubelet'].includes(owner.name);
    return (declares(pod, socket) || resembles(owner.name, pod.name)) && mayBeInPod(owner, need, catalog);
  });
}

/** A proxy's socket on a Service's port stands for that Service, which is judged by itself. */
function servesService(socket: Listener, services: Service[], catalog: Catalog): boolean {
  const isProxy = ({ component }: Listener['owners'][number]) => {
    const { name, replaces = [], embeds = [] } = catalog.named(component) ?? {};
    return [name, ...replaces, ...embeds].includes('kube-proxy');
  };
  return (
    socket.owners.every(isProxy) &&
    !socket.kernel &&
    services.some(({ ports }) => ports.some((port) => samePort(port, socket)))
  );
}

function socketRival({ protocol, port, address, owners: [owner], kernel }: Listener): Rival {
  const name = owner ? ownerName(owner) : kernel ? 'the kernel' : 'a process that could not be read';
  const detail = `${owner ? describeOwner(owner) : name} listens on ${protocol} ${formatEndpoint(address, port)}`;
  return { protocol, port, address, via: 'socket', type: 'socket', name, detail, pid: owner?.pid };
}

type Scope = { manifests: Manifest[]; services: Service[]; catalog: Catalog };

/**
 * What would still be on a manifest's ports on a node once all the manifests are applied. Its own running version
 * gives up every port; that of another manifest gives up those that it declares, since its new version speaks for them.
 */
export function nodeRivals(manifest: Manifest, view: NodeView, { manifests, services, catalog }: Scope): Rival[] {
  const wanted = (use: Pick<Claim, 'protocol' | 'port'>) => manifest.claims.some((claim) => samePort(claim, use));
  const isReplaced = (pod: Pod) => manifests.some((other) => isPodOf(other, pod));
  const isFreed = (socket: Listener) =>
    view.pods.some(
      (pod) => (isPodOf(manifest, pod) || (declares(pod, socket) && isReplaced(pod))) && isHeldBy(socket, pod, catalog),
    );

  const sockets = view.sight === 'stale' ? [] : view.listeners.filter(wanted);
  return [
    ...sockets.filter((socket) => !isFreed(socket) && !servesService(socket, services, catalog)).map(socketRival),
    ...view.pods
      .filter((pod) => pod.ports.some(wanted) && !pod.terminating && !isReplaced(pod))
      .flatMap((pod) =>
        pod.ports.map(({ protocol, port, via, hostIP }) =>
          declared({ protocol, port, via, address: hostIP }, workloadKey(pod), `pod ${qualifiedName(pod)}`, 'pod'),
        ),
      ),
  ];
}

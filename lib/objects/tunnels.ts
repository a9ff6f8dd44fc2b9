import type { Listener } from '@/lib/model/node-view';
import type { Socket, Tunnel } from '@/lib/model/socket-table';

const WIREGUARD_PORTS = [51820, 51821, 51871];

/** Names the devices behind a kernel's UDP socket. WireGuard's port is not listed, so it is named only where there is no doubt. */
export function withDevices(listeners: Listener[], tunnels: Tunnel[] = []): Listener[] {
  if (tunnels.length === 0) return listeners;
  const isKernels = ({ kernel, protocol }: Socket) => kernel === true && protocol === 'udp';
  const named = (port: number | undefined) =>
    tunnels.flatMap((tunnel) => (tunnel.port === port ? tunnel.name : [])).sort();
  const portless = named(undefined);
  const unclaimed = new Set(
    portless.length
      ? listeners.flatMap((socket) => (isKernels(socket) && !named(socket.port).length ? socket.port : []))
      : [],
  );
  return listeners.map((socket) => {
    if (!isKernels(socket)) return socket;
    const isPortless =
      unclaimed.has(socket.port) &&
      portless.length === 1 &&
      (unclaimed.size === 1 || WIREGUARD_PORTS.includes(socket.port));
    return { ...socket, device: (isPortless ? portless : named(socket.port)).join(', ') || undefined };
  });
}

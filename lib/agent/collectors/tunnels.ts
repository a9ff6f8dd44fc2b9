import { parseTunnels, parseWireGuardPorts } from '@/lib/linux/ip-link';
import { messageOf } from '@/lib/model/input-error';
import type { Collector } from './collector';
import { occasionally } from './occasionally';

/** The devices behind UDP sockets that no process holds. */
export const tunnels: Collector<'tunnels'> = ({ run }) => {
  const read = occasionally(async () => {
    const devices = parseTunnels(await run(['ip', '-details', '-oneline', 'link', 'show', 'up'], /^.*\\ +veth .*\n/gm));
    if (!devices.some(({ kind }) => kind === 'wireguard')) return { devices };
    try {
      const ports = parseWireGuardPorts(await run(['wg', 'show', 'all', 'listen-port']));
      return { devices: devices.map((device) => ({ ...device, port: device.port ?? ports.get(device.name) })) };
    } catch (error) {
      return { devices, problem: `WireGuard's ports take wg and NET_ADMIN: ${messageOf(error)}` };
    }
  });

  return async ({ spec, unread }) => {
    const ownerless = spec.listeners.filter(({ protocol, owners }) => protocol === 'udp' && owners.length === 0);
    if (ownerless.length === 0) return [];
    const { devices, problem } = await read(ownerless.map(({ inode }) => inode).join());
    if (problem) unread.note('tunnels', problem);
    return devices.slice(0, 100);
  };
};

// Container runtimes and host daemons, by the names of their processes and units.

/** These open a socket on a hostPort only to keep others off it, or to forward it. lsof cuts the names to 9. */
export const holdsHostPorts = (name: string) =>
  /^(crio|conmon|kubelet|dockerd|cri-docke.*|docker-pr.*|rootlessk.*|k3s.*)$/.test(name);

/** Some runtimes leave a container's processes in their own unit. */
export const isRuntimeUnit = (unit: string) => /^(containerd|docker|crio)\.service$/.test(unit);

/** How to move daemons that often sit on a port that a cluster add-on wants, by their 15-character names. */
export const DAEMON_HINTS = new Map([
  ['dnsmasq', 'In its configuration, set bind-interfaces and a listen-address.'],
  ['systemd-resolve', 'DNSStubListener=no in resolved.conf turns its listener off.'],
]);

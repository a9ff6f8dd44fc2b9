import type { Ledger } from '@/lib/ledger/ledger';
import { compareSockets } from '@/lib/ledger/port-use';
import { formatEndpoint, isIPv6, isLoopback, isWildcard } from '@/lib/model/address';
import type { NonEmpty } from '@/lib/model/group-by';
import type { Port } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';
import { showProcesses, showSockets } from './commands';
import type { FailedBind } from './failed-binds';
import { describeHolder, distinctPorts, listOf, portsPhrase } from './wording';

type Explanation = { title: string; why: string; remedy: string; command: string };

/** Why a program's binds failed, and what to do. They share one cause. */
export function explainBind(
  failedBinds: NonEmpty<FailedBind>,
  ledger: Ledger,
): Explanation & { ports: Port[]; endpoints: string } {
  const errors = failedBinds.map(({ error }) => error);
  const ports = distinctPorts(errors.filter(({ port }) => port > 0));
  const endpoints = listOf(
    errors.map(({ address, port }) => (port ? formatEndpoint(address, port) : address)),
    4,
  );
  const explain = { 'address-in-use': inUse, 'address-unavailable': unavailable, 'permission-denied': denied };
  return { ports, endpoints, ...explain[failedBinds[0].error.cause](failedBinds, ports, ledger) };
}

function inUse(failedBinds: NonEmpty<FailedBind>, ports: Port[], { view }: Ledger): Explanation {
  const { name, component } = failedBinds[0].program;
  const unnamed = failedBinds.every(({ program }) => program.unnamed);
  const title = `cannot bind ${portsPhrase(ports)}`;
  const command = showSockets(ports);
  const own = failedBinds.flatMap((failed) => failed.own).sort(compareSockets);
  if (own.length) {
    return {
      title,
      why: `The only holder in sight is ${listOf(own.map(describeHolder))}. Either a second copy${unnamed ? ' or another program' : ''} is failing beside it, or the error is older than that process.`,
      remedy: `List the processes of ${name}. If there are two, stop the one that kubelet or systemd does not manage. ${unnamed ? 'If there is one and the error goes on, give the program that logs it another port.' : 'If there is one and the error has stopped, nothing is left to do.'}`,
      command: component ? showProcesses(component) : command,
    };
  }
  const findHolder =
    'Find the holder: run the command below on the node. Import its output with the error to learn which side should move.';
  if (failedBinds.some(({ unowned }) => unowned.length)) {
    return { title, why: 'Something listens there, but its owner could not be read.', remedy: findHolder, command };
  }
  if (!isSeen(view) || !ports.every(({ protocol }) => view.complete[protocol])) {
    return {
      title,
      why: "The address is in use. The holder is unknown, because there is no current, unfiltered list of this node's sockets.",
      remedy: findHolder,
      command,
    };
  }
  return {
    title,
    why: 'The address was in use, yet nothing listens there, so the holder is unknown: an outbound connection, a socket that is bound without listening, or a process that has since gone.',
    remedy:
      'Look for a connection with this source port. If there is one, add the port to net.ipv4.ip_local_reserved_ports. If there is none, try ss --bound-inactive, which recent versions have.',
    command,
  };
}

function unavailable(failedBinds: NonEmpty<FailedBind>): Explanation {
  const addresses = failedBinds.map(({ error }) => error.address);
  if (addresses.some((address) => address === 'localhost' || isLoopback(address))) {
    return {
      title: 'cannot bind the loopback address',
      why: `The node does not have that address. Nobody holds a port: most often localhost resolves to ${addresses.some(isIPv6) ? '::1 while IPv6 is off' : 'an address that the loopback interface lacks'}.`,
      remedy:
        'Check how localhost resolves. Put "127.0.0.1 localhost" in /etc/hosts and take localhost off the ::1 line, or give the loopback interface the address (net.ipv6.conf.lo.disable_ipv6=0 for ::1).',
      command: 'getent ahosts localhost; ip -brief address show lo',
    };
  }
  return {
    title: 'binds an address that the node lacks',
    why: 'The node does not have that address. Nobody holds the port.',
    remedy: addresses.every(isWildcard)
      ? 'IPv6 is probably off on this node. Turn it on, or have the program listen on 0.0.0.0 only.'
      : "Set its listen address to one that the node has; the node's address may have changed. For a floating address, start the program after the address is assigned, or set ip_nonlocal_bind.",
    command: 'ip -brief address',
  };
}

function denied(_failedBinds: NonEmpty<FailedBind>, ports: Port[]): Explanation {
  const title = `is not allowed to bind ${ports.length ? portsPhrase(ports) : 'a port'}`;
  if (ports.some(({ port }) => port < 1024)) {
    return {
      title,
      why: 'Permission was denied: a port below 1024 needs a privilege. This is not a conflict.',
      remedy:
        'Give the program the NET_BIND_SERVICE capability, move it to a port from 1024 up, or lower net.ipv4.ip_unprivileged_port_start on the node.',
      command: 'sysctl net.ipv4.ip_unprivileged_port_start',
    };
  }
  return {
    title,
    why: 'Permission was denied on an unprivileged port, which points at a security policy. This is not a conflict.',
    remedy: 'Look for an SELinux or AppArmor denial, and allow the port in that policy.',
    command: "sudo journalctl --no-pager --lines 20 --grep 'name_bind|apparmor=.DENIED'",
  };
}

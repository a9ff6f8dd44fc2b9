import type { Ledger } from '@/lib/ledger/ledger';
import { formatEndpoint, isIPv6, isLoopback, isWildcard } from '@/lib/model/address';
import type { BindError } from '@/lib/model/bind-error';
import type { NonEmpty } from '@/lib/model/group-by';
import type { Port } from '@/lib/model/port';
import { explainInUse, explainUnknown, grantPrivilege, isPrivileged, type Explanation } from './bind-in-use';
import { showSockets } from './commands';
import type { FailedBind } from './failed-binds';
import { distinctPorts, listOf, portsPhrase } from './wording';

/** Why a program's binds failed, and what to do. They share one cause. */
export function explainBind(failedBinds: NonEmpty<FailedBind>, ledger: Ledger) {
  const errors = failedBinds.map(({ error }) => error);
  const ports = distinctPorts(errors.filter(({ port }) => port > 0));
  const endpoints = listOf(
    errors.map(({ address, port, portFrom }) =>
      portFrom && address === '::' ? `port ${port}` : port ? formatEndpoint(address, port) : address,
    ),
    4,
  );
  const explain = {
    'address-in-use': () => explainInUse(failedBinds, ports, ledger),
    'address-unavailable': () => unavailable(errors),
    'permission-denied': () => denied(ports),
    unknown: () => explainUnknown(ports, ledger),
  };
  const usual = { title: `cannot bind ${portsPhrase(ports)}`, command: showSockets(ports) };
  return { ports, endpoints, ...usual, ...explain[failedBinds[0].error.cause]() };
}

function unavailable(errors: BindError[]): Explanation {
  const addresses = errors.map(({ address }) => address);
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
    remedy: errors.every(({ address, portFrom }) => isWildcard(address) && !portFrom)
      ? 'IPv6 is probably off on this node. Turn it on, or have the program listen on 0.0.0.0 only.'
      : "Set its listen address to one that the node has; the node's address may have changed. For a floating address, start the program after the address is assigned, or set ip_nonlocal_bind.",
    command: 'ip -brief address',
  };
}

function denied(ports: Port[]): Explanation {
  const title = `is not allowed to bind ${ports.length ? portsPhrase(ports) : 'a port'}`;
  if (ports.some(isPrivileged)) {
    return {
      title,
      why: 'Permission was denied: a port below 1024 needs a privilege. This is not a conflict.',
      remedy: grantPrivilege(ports),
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

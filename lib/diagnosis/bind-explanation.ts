import { anotherPort, areMovable } from '@/lib/catalog/fixed-ports';
import type { Ledger } from '@/lib/ledger/ledger';
import { compareSockets } from '@/lib/ledger/port-use';
import { formatEndpoint, isIPv6, isLoopback, isWildcard } from '@/lib/model/address';
import type { BindError } from '@/lib/model/bind-error';
import type { NonEmpty } from '@/lib/model/group-by';
import { qualifiedName } from '@/lib/model/names';
import type { Port } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';
import { showProcesses, showSockets } from './commands';
import type { FailedBind } from './failed-binds';
import { describeUse, distinctPorts, listOf, paragraph, portsPhrase } from './wording';

type Explanation = { why: string; remedy: string; title?: string; command?: string };

const grantPrivilege = (ports: Port[]) =>
  `Give the program the NET_BIND_SERVICE capability, ${areMovable(ports) ? 'move it to a port from 1024 up, ' : ''}or lower net.ipv4.ip_unprivileged_port_start on the node.`;
const FIND_HOLDER =
  'Find the holder: run the command below on the node. Import its output with the error to learn which side should move.';

const isPrivileged = ({ port }: Port) => port < 1024;
/** Some programs say that a port "is in use" after any failed bind, without looking at the kernel's reason. */
const quotesKernel = ({ message }: BindError) => /address (?:already )?in use|addr\w*use|\b98\b/i.test(message);
const isListed = (ports: Port[], { view }: Ledger) =>
  isSeen(view) && ports.every(({ protocol }) => view.complete[protocol]);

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
    'address-in-use': () => inUse(failedBinds, ports, ledger),
    'address-unavailable': () => unavailable(errors),
    'permission-denied': () => denied(ports),
    unknown: () => unknownCause(ports, ledger),
  };
  const usual = { title: `cannot bind ${portsPhrase(ports)}`, command: showSockets(ports) };
  return { ports, endpoints, ...usual, ...explain[failedBinds[0].error.cause]() };
}

/** An `address-in-use` error whose port no other program is known to hold. */
function inUse(failedBinds: NonEmpty<FailedBind>, ports: Port[], ledger: Ledger): Explanation {
  const errors = failedBinds.map(({ error }) => error);
  if (failedBinds.some(({ own }) => own.length)) return heldByProgram(failedBinds, ports);
  const unowned = failedBinds.flatMap((failed) => failed.unowned);
  if (unowned.length) {
    const pods = listOf(unowned.flatMap(({ likelyPod }) => (likelyPod ? qualifiedName(likelyPod) : [])));
    const why = paragraph(
      'Something listens there, but its owner could not be read.',
      pods && `It is probably pod ${pods}, the one running pod that declares the port.`,
    );
    return { why, remedy: FIND_HOLDER };
  }
  if (isListed(ports, ledger)) return heldByNobody(errors, ports);
  const mayBeDenied = ports.some(isPrivileged) && !errors.some(quotesKernel);
  return {
    why: "The address is in use. The holder is unknown, because there is no current, unfiltered list of this node's sockets.",
    remedy: paragraph(
      FIND_HOLDER,
      mayBeDenied && 'If nothing holds the port, check that the program has NET_BIND_SERVICE.',
    ),
  };
}

function heldByProgram(failedBinds: NonEmpty<FailedBind>, ports: Port[]): Explanation {
  const { name, component } = failedBinds[0].program;
  const unnamed = failedBinds.every(({ program }) => program.unnamed);
  const sockets = failedBinds.flatMap(({ own }) => own).sort(compareSockets);
  const holders = listOf(sockets.map(describeUse));
  const isSameProcess = ({ error, own }: FailedBind) =>
    own.every(({ owners }) => owners.some(({ pid }) => pid === error.pid));
  if (failedBinds.every(isSameProcess)) {
    return {
      why: `The holder is ${holders}, the very process that logged the error. It collides with itself, unless it got the port on a later try.`,
      remedy: `Look in the configuration of ${name} for two listeners on ${portsPhrase(ports)}, or for one on both a wildcard and a specific address. If the error has stopped, nothing is left to do.`,
    };
  }
  return {
    why: `The only holder in sight is ${holders}. Either a second copy${unnamed ? ' or another program' : ''} is failing beside it, or the error is older than that process.`,
    remedy: `List the processes of ${name}. If there are two, stop the one that kubelet or systemd does not manage. ${unnamed ? `If there is one and the error goes on, give the program that logs it ${anotherPort(ports)}.` : 'If there is one and the error has stopped, nothing is left to do.'}`,
    command: component ? showProcesses(component) : showSockets(ports),
  };
}

function heldByNobody(errors: BindError[], ports: Port[]): Explanation {
  if (errors.every(({ message }) => message.endsWith('allocated'))) {
    return {
      why: 'Nothing listens there, but Docker publishes ports with forwarding rules too, and says that it has given this one to a container.',
      remedy: 'Find that container with docker ps, and stop it or publish another port.',
    };
  }
  if (!ports.length || !ports.every(isPrivileged)) {
    return {
      why: 'The address was in use, yet nothing listens there, so the holder is unknown: an outbound connection, a socket that is bound without listening, or a process that has since gone.',
      remedy:
        'Look for a connection with this source port. If there is one, add the port to net.ipv4.ip_local_reserved_ports. If there is none, try ss --bound-inactive, which recent versions have.',
    };
  }
  if (errors.every(quotesKernel)) {
    return {
      why: 'The address was in use, yet nothing listens there, so the holder is unknown: a process that has since gone, a socket that is bound without listening, or another listener of the same program.',
      remedy:
        'Start the program again. If it still fails, look in its configuration for two listeners on this port, and try ss --bound-inactive, which recent versions have.',
    };
  }
  return {
    why: 'It says that the port is in use, but nothing listens there. Some programs say so after any failed bind, and a port below 1024 needs a privilege, which is the likely cause.',
    remedy: grantPrivilege(ports),
  };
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

/** An error that gives no cause, on a port that no socket in sight holds. */
function unknownCause(ports: Port[], ledger: Ledger): Explanation {
  const listed = isListed(ports, ledger);
  return {
    why: `The error gives no cause, and ${listed ? 'nothing listens there' : "there is no unfiltered list of this node's sockets to show a holder"}.`,
    remedy: paragraph(
      !listed && FIND_HOLDER,
      'Check that the node has the address, and that no SELinux or AppArmor policy forbids the port.',
      ports.some(isPrivileged) && 'A port below 1024 also needs the NET_BIND_SERVICE capability.',
    ),
    command: `${showSockets(ports)}; ip -brief address`,
  };
}

const PORT_SOURCES: Record<NonNullable<BindError['portFrom']>, string> = {
  'nearby-line': 'a line near it',
  command: 'a command in the input',
  option: 'the port that was named',
  pod: "the pod's declared ports",
  catalog: "the program's default ports",
};

/** Says which part of a bind error is not in its own words. */
export function inferredPart(failedBinds: FailedBind[]): string | undefined {
  const errors = failedBinds.map(({ error }) => error);
  if (!errors.length || !errors.every(({ portFrom, causeInferred }) => portFrom ?? causeInferred)) return undefined;
  const { portFrom } = errors[0]!;
  return portFrom
    ? `The error gives no port, so that is taken from ${PORT_SOURCES[portFrom]}.`
    : 'The error gives no cause, so that is taken from the sockets.';
}

import { describeClaimant } from '@/lib/diagnosis/claimant';
import { showProcesses, showSockets } from '@/lib/diagnosis/commands';
import { isDualStackEcho, type Complaint } from '@/lib/diagnosis/complaints';
import { compareSockets, errorEvidence, gather, podEvidence, socketEvidence } from '@/lib/diagnosis/evidence';
import { groupBy, type Group } from '@/lib/diagnosis/grouping';
import type { Rule } from '@/lib/diagnosis/leads';
import type { Scene } from '@/lib/diagnosis/scene';
import { describeHolder, distinctPorts, listOf, paragraph, portsPhrase, sentence } from '@/lib/diagnosis/wording';
import { formatEndpoint, isIPv6, isLoopback, isWildcard } from '@/lib/model/address';
import type { Port } from '@/lib/model/port';

type Explanation = { title: string; why: string; remedy: string; command: string };

export const bindFailure: Rule = (scene, leads) => {
  const open = leads.takeComplaints((complaint) => !complaint.settled && !isDualStackEcho(complaint, scene));
  return groupBy(open, ({ claimant, error }) => `${claimant.key} ${error.cause}`).map((complaints) => {
    const { claimant, error } = complaints.find(({ claimant }) => !claimant.unnamed) ?? complaints[0];
    const errors = complaints.map((complaint) => complaint.error);
    const ports = distinctPorts(errors.filter(({ port }) => port > 0));
    const endpoints = listOf(
      errors.map(({ address, port }) => (port ? formatEndpoint(address, port) : address)),
      4,
    );
    const explain = { 'address-in-use': inUse, 'address-unavailable': unavailable, 'permission-denied': denied }[
      error.cause
    ];
    const { title, why, ...advice } = explain(complaints, ports, scene);
    const who =
      claimant.unnamed && claimant.component ? `a program, probably ${claimant.name},` : describeClaimant(claimant);
    const holders =
      error.cause === 'address-in-use' ? complaints.flatMap(({ own, unowned }) => [...own, ...unowned]) : [];
    leads.explained.add(claimant.key);
    return {
      kind: 'bind-failure',
      severity: 'warning',
      cause: error.cause,
      subject: claimant.key,
      component: claimant.component?.name,
      ports,
      title: sentence(`${claimant.name} ${title}`),
      summary: paragraph(`${who} failed to bind ${endpoints}.`, why),
      ...advice,
      evidence: gather(
        errors.map(errorEvidence),
        holders.sort(compareSockets).map(socketEvidence),
        claimant.need ? [podEvidence(claimant.need.pod, 'needs the port on the node')] : [],
      ),
      ...(scene.view.sight === 'stale' && holders.length > 0 && { stale: true }),
    };
  });
};

function inUse(complaints: Group<Complaint>, ports: Port[], { view, fresh }: Scene): Explanation {
  const { name, component } = complaints[0].claimant;
  const title = `cannot bind ${portsPhrase(ports)}`;
  const command = showSockets(ports);
  const own = complaints.flatMap((complaint) => complaint.own).sort(compareSockets);
  if (own.length) {
    return {
      title,
      why: `The only holder in sight is ${listOf(own.map(describeHolder))}. Either a second copy is failing beside it, or the error is older than that process.`,
      remedy: `List the processes of ${name}. If there are two, stop the one that kubelet or systemd does not manage. If there is one and the error has stopped, nothing is left to do.`,
      command: component ? showProcesses(component) : command,
    };
  }
  const findHolder =
    'Run the command on the node as root to name the holder, and import its output to learn which side should move.';
  if (complaints.some(({ unowned }) => unowned.length)) {
    return { title, why: 'Something listens there, but its owner could not be read.', remedy: findHolder, command };
  }
  if (!fresh || !ports.every(({ protocol }) => view.complete[protocol])) {
    return {
      title,
      why: 'The address is in use, and the holder is unknown: no current, whole listing of sockets is at hand.',
      remedy: findHolder,
      command,
    };
  }
  return {
    title,
    why: 'The address was in use, yet nothing listens there, so the holder is unknown: an outbound connection, a socket that is bound without listening, or a process that has since gone.',
    remedy:
      'Look for a connection with this source port. If there is one, add the port to net.ipv4.ip_local_reserved_ports. Recent versions of ss show sockets that are only bound with --bound-inactive.',
    command,
  };
}

function unavailable(complaints: Group<Complaint>): Explanation {
  const addresses = complaints.map(({ error }) => error.address);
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

function denied(_complaints: Group<Complaint>, ports: Port[]): Explanation {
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

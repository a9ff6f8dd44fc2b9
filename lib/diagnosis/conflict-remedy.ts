import { DAEMON_HINTS } from '@/lib/catalog/behaviour/host-programs';
import { KUBE_PROXY } from '@/lib/catalog/behaviour/kube-proxy';
import { alreadyInstalled, KUBEADM } from '@/lib/catalog/behaviour/kubeadm';
import type { Component, ComponentPort } from '@/lib/catalog/component';
import { defaultPort, embeds, requiredPorts, RIGHT, rightTo, standsInFor } from '@/lib/catalog/default-ports';
import { whyFixed } from '@/lib/catalog/fixed-ports';
import type { Ledger } from '@/lib/ledger/ledger';
import { isConnection, type Held, type PortUse } from '@/lib/ledger/port-use';
import { isLoopback, isWildcard } from '@/lib/model/address';
import { HOST_PORT_REASON } from '@/lib/model/bind-error';
import { ownerName } from '@/lib/model/names';
import { DEFAULT_NODE_PORT_RANGE, inRange, type Port } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';
import type { Blocked } from './blocked';
import { describeProgram, type Program } from './program';
import { describeWorkload, whatToChange } from './what-to-change';
import { describeOwner, describeUse, paragraph } from './wording';

export type Advice = { move: 'holder' | 'claimant'; remedy: string };

function advice(move: Advice['move'], ...sentences: Parameters<typeof paragraph>): Advice {
  return { move, remedy: paragraph(...sentences) };
}

/** Which side should give way, and how. The better right by the catalog wins; between equals, whoever came first. */
export function adviseOn({ use, program }: Blocked, holder: Held, ledger: Ledger): Advice {
  const { port } = use;
  const owner = holder.owners[0];
  const holding = ledger.componentOf(owner);
  const named = program.podPort ? describeWorkload(program.podPort.pod) : describeProgram(program);
  const wanting = program.unnamed && !program.component ? 'the program that needs it' : named;
  // A restart is of this node's pod, and not of its whole workload.
  const restarting = program.podPort ? program.name : wanting;

  if (isConnection(holder)) {
    const release = owner
      ? `The port is free once ${ownerName(owner)} closes that connection.`
      : 'The port is free once that connection ends; TIME_WAIT lasts a minute.';
    const reserve = `Add ${port} to the sysctl net.ipv4.ip_local_reserved_ports, or narrow net.ipv4.ip_local_port_range so that it leaves the port out.`;
    return advice('holder', reserve, release);
  }
  const { device, kernel } = holder.socket;
  if (device) {
    const remedy = `If ${device} is left over from an earlier network plugin or VPN, delete it with ip link delete, and restart ${restarting}. If it is in use, give ${wanting} another port.`;
    return advice('holder', remedy);
  }
  if (owner?.orphan && isSeen(ledger.view)) {
    const remedy = `Stop ${describeOwner(owner)}: it is left over from a container that its pod no longer reports.`;
    return advice('holder', remedy);
  }
  const mayBeOnHost = owner && !owner.podUid && !owner.pod && !holder.likelyPod;
  if (mayBeOnHost && holding && holding === program.component && program.podPort) {
    const stop = owner.unit
      ? `Disable ${owner.unit} on the host`
      : `Check the cgroup of pid ${owner.pid}, and if it runs on the host, stop it`;
    const otherwise = "If the host's copy is the one you want, keep the pod off this node instead.";
    return advice('holder', `${stop}, so that ${wanting} can bind.`, otherwise);
  }

  const holderRight = ledger.rightOf(owner, use);
  const service = ledger.services.on(use).find(({ via }) => via !== 'external-ip');
  const isNodePort = holderRight === RIGHT.none && (service || inRange(port, DEFAULT_NODE_PORT_RANGE));
  if (owner && isNodePort && program.key !== KUBE_PROXY && ledger.isServiceProxy(owner)) {
    const whose = service ? describeUse(service) : 'it is in the NodePort range, so most likely a Service';
    const why = `${ownerName(owner)} holds port ${port} because ${whose} has it as a NodePort${service?.via === 'health-check' ? ' for health checks' : ''}.`;
    if (rightTo(use, program.component, ledger.catalog) === RIGHT.full)
      return advice('holder', why, 'Give that Service another nodePort.');
    const remedy = `Give ${wanting} a port outside the NodePort range, or give that Service another nodePort.`;
    return advice('claimant', why, remedy);
  }
  const installed = program.key === KUBEADM && alreadyInstalled(holding, holderRight === RIGHT.full);
  if (installed) return advice('claimant', installed);
  if (holding && embeds(program.component, holding.name)) {
    const remedy = `${program.name} brings its own ${holding.name}, so this machine has two Kubernetes installations. Run ${program.name} on another machine, unless it is meant to replace the other one.`;
    return advice('claimant', remedy);
  }

  const holds = owner ? whatToChange(holder, ledger) : 'the holder';
  const narrowHolder = `Bind ${holds} to its own addresses instead of ${holder.address}`;
  const hint = owner && DAEMON_HINTS.get(owner.name);
  const holderGivesWay = owner !== undefined && rightOfProgram(program, use, ledger) > holderRight;
  const fixed = whyFixed(use, holderGivesWay ? holding : program.component);
  if (fixed) {
    const action = isWildcard(holder.address)
      ? `${narrowHolder}, and ${wanting} to others`
      : `Bind ${wanting} to addresses other than ${holder.address}, where ${holds} listens`;
    const remedy = `${action}, or stop whichever of the two this node does not need.`;
    return advice(holderGivesWay ? 'holder' : 'claimant', remedy, fixed, hint);
  }
  if (holderGivesWay) {
    const needsOneAddress = use.via === 'bind-error' && !isWildcard(use.address) && !isLoopback(use.address);
    const action = isWildcard(holder.address) && needsOneAddress ? narrowHolder : `Move ${holds} to another port`;
    const afterwards = `Then check that ${restarting} takes port ${port}, and restart it if it does not.`;
    return advice('holder', `${action}${settingOf(holding, use)}, or stop it if it is not needed.`, hint, afterwards);
  }

  const staying = owner ? ownerName(owner) : 'the kernel socket';
  const anotherPort = `another port${settingOf(program.component, use)}`;
  if (standsInFor(holding, program.key)) {
    const why = `${staying} already does the job of ${program.name}.`;
    return advice('claimant', why, `Remove ${wanting} from this node, or give it ${anotherPort}.`);
  }
  const isHostPort = program.podPort || (use.via === 'bind-error' && use.error.reason === HOST_PORT_REASON);
  const where = program.podPort?.pod.hostNetwork
    ? ', in its arguments, ports and probes alike, or take it off hostNetwork'
    : isHostPort
      ? ' as its hostPort'
      : '';
  return advice(
    'claimant',
    `Give ${program.unnamed && program.component ? 'the program that logged the error' : wanting} ${anotherPort}${where}.`,
    holderRight === RIGHT.full
      ? `Leave ${staying} where it is: port ${port} is its own.`
      : `${staying} had the port first.`,
    hint,
    kernel &&
      'If it is a tunnel that an earlier network plugin left, find it with ip -details link show, and delete it.',
  );
}

function rightOfProgram({ component, key }: Program, use: PortUse, { catalog }: Ledger): number {
  // The API server allocates a Service's ports, and kube-proxy cannot choose others; nor can kubeadm.
  if (component?.name === KUBE_PROXY || key === KUBEADM) return RIGHT.full;
  const floor = component?.expected || use.via === 'peers' ? RIGHT.optional : RIGHT.none;
  return Math.max(floor, rightTo(use, component, catalog));
}

function settingOf(component: Component | undefined, port: Port): string {
  const { setting } = defaultPort(component, port) ?? (component && movedPort(component)) ?? {};
  return setting ? ` (${setting})` : '';
}

/** Which default a port with another number stands for, where there is little doubt. */
function movedPort(component: Component): ComponentPort | undefined {
  const required = requiredPorts(component);
  const candidates = required.length ? required : component.ports;
  const isClear =
    component.ports.every(({ setting }) => setting) && new Set(candidates.map(({ setting }) => setting)).size === 1;
  return isClear ? candidates[0] : undefined;
}

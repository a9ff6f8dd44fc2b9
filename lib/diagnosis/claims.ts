import type { Component } from '@/lib/catalog/component';
import type { Evidence } from '@/lib/model/finding';
import { portKey, type Port } from '@/lib/model/port';
import { componentClaimant, isClaimant, type Claimant } from './claimant';
import type { Complaint } from './complaints';
import { errorEvidence, podEvidence, processEvidence, serviceEvidence } from './evidence';
import type { Peers } from './peers';
import { defaultReach, EVERY_ADDRESS, type Reach } from './reach';
import { defaultPort, KUBE_PROXY, mayBeProcessOf, requiredPorts, RIGHT, rightTo, standsInFor } from './rights';
import type { Holder, Scene } from './scene';

/** A need for a port that someone else is known to hold. */
export type Claim = Port & {
  source: 'error' | 'component' | 'pod' | 'peers';
  claimant: Claimant;
  rivals: Holder[];
  evidence: Evidence[];
  /** The address of a failed bind. */
  address?: string;
};

export function errorClaim({ error, claimant, rivals }: Complaint): Claim {
  const { protocol, port, address } = error;
  const pod = claimant.need ? [podEvidence(claimant.need.pod, `needs ${portKey(error)} on the node`)] : [];
  return { protocol, port, address, source: 'error', claimant, rivals, evidence: [errorEvidence(error), ...pod] };
}

/** A pod is known as a component by some of its ports or errors only, yet all its claims have one claimant. */
export function withOneClaimantPerPod(claims: Claim[]): Claim[] {
  const components = new Map(
    claims.flatMap(({ claimant: { need, component } }) => (need && component ? [[need.pod, component]] : [])),
  );
  return claims.map((claim) => {
    const { need, component: own } = claim.claimant;
    const component = need && !own && components.get(need.pod);
    return component ? { ...claim, claimant: { ...componentClaimant(component), need } } : claim;
  });
}

/** A running component needs its default ports, and kube-proxy every health-check node port. */
export function componentClaims(scene: Scene): Claim[] {
  const claims: Claim[] = [];
  for (const { component, processes, listeners } of scene.running.values()) {
    const claim = (port: Port, reach: Reach, ...more: Evidence[]) => {
      const whole = scene.view.complete[port.protocol];
      // Only a whole listing shows that a connection has no listener behind it.
      const rivals = strangersOn(port, reach, component, scene).filter(({ state }) => whole || !state);
      if (!rivals.length) return;
      const running = [...processes.values()].sort((a, b) => a.pid - b.pid);
      const evidence = [...running.map((owner) => processEvidence(owner, `runs without ${portKey(port)}`)), ...more];
      claims.push({
        protocol: port.protocol,
        port: port.port,
        source: 'component',
        claimant: componentClaimant(component),
        rivals,
        evidence,
      });
    };
    // Pasted ps output also lists processes in pods' own networks, and a filtered listing hides other ports.
    const surelyOnHost = component.singleton !== undefined || listeners.length > 0 || scene.view.sight !== 'capture';
    if (!surelyOnHost || !(component.expected || scene.view.complete.tcp)) continue;
    for (const port of requiredPorts(component)) claim(port, defaultReach(port));
    if (component.name !== KUBE_PROXY || !scene.fresh) continue;
    for (const port of scene.services.healthChecks) {
      if (!scene.holds(component, port)) claim(port, EVERY_ADDRESS, serviceEvidence(port));
    }
  }
  return claims;
}

/** A process such as k3s runs a component if it holds one of its ports, and then needs the others. */
export function embeddedClaims(scene: Scene): Claim[] {
  if (!scene.view.complete.tcp) return [];
  return [...scene.running.values()].flatMap(({ component: host }) =>
    (host.embeds ?? []).flatMap((name) => {
      const ports = scene.catalog.named(name)?.ports.filter(({ optional }) => !optional) ?? [];
      if (!ports.some((port) => scene.holds(host, port))) return [];
      return ports.flatMap((wanted): Claim[] => {
        const rivals = strangersOn(wanted, defaultReach(wanted), host, scene);
        const text = `${host.name} runs ${name} inside itself, without ${portKey(wanted)}`;
        const { protocol, port } = wanted;
        return rivals.length
          ? [
              {
                protocol,
                port,
                source: 'component',
                claimant: componentClaimant(host),
                rivals,
                evidence: [{ type: 'process', text }],
              },
            ]
          : [];
      });
    }),
  );
}

export function peerClaims(scene: Scene, peers: Peers): Claim[] {
  return peers.ports.flatMap(({ protocol, port, component, reach }) => {
    const wanted = { protocol, port };
    // A component that stopped leaves connections in TIME_WAIT on its own port, and they block nothing.
    const rivals = strangersOn(wanted, reach, component, scene).filter(
      ({ state, owners }) => !state || (owners.length > 0 && scene.view.complete[protocol]),
    );
    if (!rivals.length) return [];
    // Peers have moved it, and this node's copy is content on the defaults.
    if (!defaultPort(component, wanted) && requiredPorts(component).every((own) => scene.holds(component, own)))
      return [];
    const evidence: Evidence[] = [
      { type: 'peers', text: `On other nodes of its pool, ${component.name} holds ${portKey(wanted)}` },
    ];
    return [{ ...wanted, source: 'peers' as const, claimant: componentClaimant(component), rivals, evidence }];
  });
}

/** Who is in a component's way, where no error proves that it wants the port. */
function strangersOn(port: Port, reach: Reach, component: Component, scene: Scene): Holder[] {
  if (scene.holds(component, port)) return [];
  const holders = scene.holdersOf(port, reach);
  if (!holders.length || scene.listensElsewhere(component, port)) return [];
  const claimant = componentClaimant(component);
  // A web server's wildcard on port 80 has no right to a link-local address as well.
  const sharesRight = defaultPort(component, port)?.scope !== 'link-local';
  const mayBeRightful = ({ owners, state }: Holder) =>
    (!owners.length && !state) ||
    owners.some((owner) => {
      const other = scene.componentOf(owner);
      if (mayBeProcessOf(owner, component) || isClaimant(owner, claimant, scene) || standsInFor(other, component.name))
        return true;
      return !state && sharesRight && rightTo(port, other, scene.catalog) > RIGHT.none;
    });
  return holders.some(mayBeRightful) ? [] : holders;
}

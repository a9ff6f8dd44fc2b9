import type { Component } from '@/lib/catalog/component';
import { requiredPorts } from '@/lib/catalog/default-ports';
import { showPids } from '@/lib/diagnosis/commands';
import { errorEvidence, gather, probeEvidence, processEvidence } from '@/lib/diagnosis/evidence';
import { isDualStackRepeat, type FailedBind } from '@/lib/diagnosis/failed-binds';
import { areDeliberate, independentInstances, type Instance } from '@/lib/diagnosis/instances';
import type { Rule } from '@/lib/diagnosis/rule';
import { describeWorkload } from '@/lib/diagnosis/what-to-change';
import { distinctPorts, listOf, paragraph, placeOf, portsPhrase, shortId } from '@/lib/diagnosis/wording';
import type { Ledger } from '@/lib/ledger/ledger';
import type { Held } from '@/lib/ledger/port-use';
import { isPasted, isSeen } from '@/lib/model/sight';

const MAX_NAMED = 20;

export const duplicateOwner: Rule = ({ ledger, failedBinds: all, badProbes }) =>
  ledger.catalog.singletons.flatMap((component) => {
    const instances = independentInstances(ledger, component);
    if (instances.length < 2 || areDeliberate(instances, component, ledger)) return [];

    const sockets = new Set<Held>(instances.flatMap(({ listeners }) => listeners));
    // Pasted ps output also lists control planes that run in pods' own networks, on behalf of other clusters.
    if (!sockets.size && !component.expected && isPasted(ledger.view)) return [];
    const failedBinds = all.filter((failed) => isCausedBy(failed, component, sockets, ledger));
    const probes = badProbes.filter(({ holders }) => holders.some((holder) => sockets.has(holder)));
    const ports = distinctPorts([...sockets, ...failedBinds]);
    const leftovers = leftoversAmong(instances, ledger);
    const { name } = component;
    const holding = ({ listeners }: Instance) => {
      if (listeners.length) return `holds ${portsPhrase(listeners)}`;
      const allOwned =
        ledger.view.complete.tcp &&
        ledger.view.listeners.every(({ owners, protocol }) => owners.length || protocol !== 'tcp');
      return allOwned ? 'holds no port' : 'is not seen to hold a port';
    };
    const named = instances.slice(0, MAX_NAMED);
    const copies = named.flatMap((instance) => {
      const remark = `${leftovers.includes(instance) ? 'is stale, and its copy ' : ''}${holding(instance)}`;
      return instance.processes.slice(0, 3).map((owner) => processEvidence(owner, remark));
    });

    return {
      kind: 'duplicate-owner' as const,
      severity: 'critical' as const,
      subject: name,
      component: name,
      ports: ports.length ? ports : distinctPorts(requiredPorts(component)),
      title: `${name} runs ${instances.length === 2 ? 'twice' : 'more than twice'}`,
      summary: paragraph(
        `${instances.length} independent copies of ${name} run where there should be one: ${named.map((instance) => `${label(instance)} ${holding(instance)}`).join('; ')}.`,
        leftovers.length > 0 &&
          `The cluster no longer reports the container of ${listOf(leftovers.map(pidOf))}, which is stale.`,
      ),
      remedy: remedyFor(name, instances, leftovers, ledger),
      command: showPids(instances.map(({ processes }) => processes[0].pid)),
      evidence: gather(copies, failedBinds.map(errorEvidence), probes.map(probeEvidence)),
      explains: [...failedBinds, ...probes],
    };
  });

function isCausedBy(failed: FailedBind, component: Component, sockets: Set<Held>, ledger: Ledger): boolean {
  const { error, program, others, own } = failed;
  if (error.cause !== 'address-in-use' || !others.every((holder) => sockets.has(holder))) return false;
  if (program.component === component) return !isDualStackRepeat(failed, ledger) || own.length > 0;
  return program.unnamed === true && others.length + own.length > 0 && own.every((holder) => sockets.has(holder));
}

/** Stale copies are named only beside a copy whose container its pod reports as the current one. */
function leftoversAmong(instances: Instance[], { view }: Ledger): Instance[] {
  const current = new Set(view.pods.flatMap((pod) => (pod.terminating ? [] : pod.containers.map(({ id }) => id))));
  const isCurrent = ({ processes: [{ containerId }] }: Instance) =>
    containerId !== undefined && current.has(containerId);
  if (!isSeen(view) || !instances.some(isCurrent)) return [];
  // A capture may hold only some of the pods, so there a pod that is not listed proves nothing.
  return instances.filter(
    ({ processes: [{ orphan, containerId, podUid, pod }] }) =>
      orphan || (view.sight === 'live' && containerId && podUid && !pod),
  );
}

const pidOf = ({ processes }: Instance) => `pid ${processes[0].pid}`;

function label(instance: Instance): string {
  const place = placeOf(instance.processes[0]);
  return place ? `${pidOf(instance)} (${place})` : pidOf(instance);
}

function remedyFor(name: string, instances: Instance[], leftovers: Instance[], ledger: Ledger): string {
  const afterwards = `Then check that the remaining ${name} takes every port, and restart it if it does not.`;
  if (leftovers.length) {
    const containers = listOf(leftovers.map(({ processes }) => shortId(processes[0].containerId ?? '')));
    return `Stop the stale ${listOf(leftovers.map(pidOf))} (container ${containers}) with crictl stop, or with kill if the runtime has forgotten it. ${afterwards}`;
  }
  const units = instances.flatMap(({ processes: [{ unit, containerId }] }) => (unit && !containerId ? unit : []));
  const inPod = instances.map(({ processes }) => processes[0]).find(({ pod }) => pod);
  if (units.length && inPod) {
    const pod = ledger.podOf(inPod);
    return `Both ${listOf(units)} on the host and ${pod ? describeWorkload(pod) : 'a pod'} start ${name}. Keep the one that your other nodes use, and remove the other. ${afterwards}`;
  }
  return `Keep the copy that kubelet or systemd manages, even if it holds no port, and stop the other. Its cgroup has the pod's current container id, or the unit's name. ${afterwards}`;
}

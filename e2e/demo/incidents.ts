import { setTimeout as sleep } from 'node:timers/promises';
import type { Lab } from '@/e2e/lab/lab';
import { bindWithoutListening } from '@/e2e/lab/stranger';
import { exposeService, POOLS, type Fleet } from './fleet';
import { Machine } from './machine';
import { DEBUGGER, problemDetector } from './stand-ins';

const SECOND = 1000;

/** A restart leaves the old process behind. The two then race for the port of each new Service. */
async function splitKubeProxy(lab: Lab, machines: Machine[]) {
  for (const machine of machines) {
    await machine.startProxy();
    await sleep(8 * SECOND);
  }
  await exposeService(lab, 'checkout', 30443);
}

/** node-problem-detector 0.4 takes 10256 while kube-proxy restarts. Gives the fix: moving it to its later default. */
async function collideOnDefaultPort(machine: Machine) {
  await machine.proxy!.kill();
  const [detector] = await machine.run([problemDetector(10256)]);
  await machine.startProxy();
  return async () => {
    await detector!.kill();
    await machine.run([problemDetector(20256)]);
  };
}

/** The pod stays Ready while kube-proxy retries forever. Only its event says so. */
async function leaveReadyButUnbound(machine: Machine) {
  await machine.proxy!.kill();
  await bindWithoutListening(machine.node.namespaces, 10256);
  await machine.startProxy();
}

/** Of three new nodes, two never get their kube-proxy. */
async function scaleUp(lab: Lab, firstNumber: number) {
  for (const [index, healthy] of [false, true, false].entries()) {
    const machine = await Machine.boot(lab, POOLS.burst, firstNumber + index, { ready: healthy });
    await machine.run(POOLS.burst.runs);
    if (healthy) await machine.startProxy();
    await machine.startAgent();
  }
}

/** kubelet cannot bind localhost there, so neither it nor any pod runs. */
async function joinWithoutIPv6(lab: Lab, number: number) {
  const machine = await Machine.boot(lab, POOLS.general, number, { ipv6: false, hosts: '::1 localhost\n', ready: false });
  await machine.startAgent();
}

/** Takes six minutes: a finding opens after 30 s, and a missing component only on a Node that is two minutes old. */
export async function unfoldIncidents(lab: Lab, { general, legacy, burst }: Fleet) {
  const at = <T>(seconds: number, act: () => Promise<T>) => sleep(seconds * SECOND).then(act);
  await Promise.all([
    at(25, () => splitKubeProxy(lab, [legacy[1]!, legacy[2]!, legacy[4]!, legacy[6]!])),
    at(80, () => scaleUp(lab, burst.length + 1)),
    at(100, () => collideOnDefaultPort(general[2]!)).then((fix) => at(150, fix)),
    at(115, () => collideOnDefaultPort(general[6]!)),
    at(130, () => collideOnDefaultPort(general[8]!)),
    at(150, () => joinWithoutIPv6(lab, general.length + 1)),
    at(200, () => leaveReadyButUnbound(legacy[3]!)),
    at(240, () => general[9]!.run([DEBUGGER])),
    sleep(360 * SECOND),
  ]);
}

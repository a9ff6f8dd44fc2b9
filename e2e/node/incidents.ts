import { NODE } from '@/e2e/kubelet/cluster';
import { BIND_ONLY } from '@/e2e/lab/stranger';
import { waitFor } from '@/e2e/lab/wait';
import type { ScenarioName } from './expected';
import { KUBE_PROXY_MANIFEST } from './join';
import { expectScenario, say } from './observe';
import { kubeProxyCommand, kubeProxyPod, problemDetectorPod } from './pods';
import type { RealNode } from './real-node';

export async function expectIncident(real: RealNode, name: ScenarioName) {
  await expectScenario(real, name);
  say(`ok: found "${name}"`);
}

/** The four founding incidents that befall a node whose kubelet runs. Each starts from what the one before left. */
export async function checkKubeProxyIncidents(real: RealNode) {
  const { machine, plane } = real;

  await machine.run(`rm ${KUBE_PROXY_MANIFEST}`);
  await waitFor('the static pod to go', () =>
    plane.api.get(`/api/v1/namespaces/kube-system/pods/kube-proxy-${NODE}`).then(
      () => false,
      ({ status }) => status === 404,
    ),
  );
  await expectIncident(real, 'kube-proxy never starts');

  await plane.api.apply(problemDetectorPod);
  await machine.until('ss -Hltn sport 10256 | grep .');
  await machine.write(KUBE_PROXY_MANIFEST, JSON.stringify(kubeProxyPod()));
  await expectIncident(real, 'default ports collide');

  // The first kube-proxy is held still, so that the second wins the port when it comes free.
  const first = (await machine.run('pidof kube-proxy')).trim();
  await machine.run(`kill -STOP ${first}; systemd-run --unit=kube-proxy ${kubeProxyCommand().join(' ')}`);
  await plane.api.delete(problemDetectorPod);
  await machine.until('ss -Hltnp sport 10256 | grep kube-proxy');
  await machine.run(`kill -CONT ${first}`);
  await expectIncident(real, 'split kube-proxy');

  // Only an early kube-proxy tells of its failure by an event.
  await machine.write('/run/bind-only.pl', BIND_ONLY);
  await machine.run(`
    kill -STOP ${first}
    systemctl stop kube-proxy
    systemd-run --unit=holder --property=StandardOutput=file:/run/holder.log perl /run/bind-only.pl 10256`);
  await machine.until('grep -s bound /run/holder.log');
  await machine.write(KUBE_PROXY_MANIFEST, JSON.stringify(kubeProxyPod('1.17')));
  await expectIncident(real, 'ready but unbound');
  await machine.run('systemctl stop holder');
}

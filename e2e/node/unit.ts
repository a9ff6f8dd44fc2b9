import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { NODE } from '@/e2e/kubelet/cluster';
import { NODE_API_SERVER } from '@/e2e/lab/bridge';
import { NAMESPACE } from '@/e2e/lab/control-plane';
import { createToken } from '@/e2e/lab/service-account';
import { KUBERNETES_RELEASE } from '@/e2e/lab/tool-list';
import { expectIncident } from './incidents';
import { say } from './observe';
import type { RealNode } from './real-node';

/** Leaves the node as it would boot with that hosts file: without containerd there is no kubelet, and no pod. */
const BREAK_LOCALHOST = `
  systemctl stop kubelet containerd
  systemctl kill --signal=KILL kubepods.slice
  sysctl -q net.ipv6.conf.all.disable_ipv6=1
  echo '::1 localhost' > /etc/hosts
  systemctl start --no-block containerd kubelet`;

const TOKEN_FILE = '/var/lib/portlight-agent/token';

const INSTALL = `
  mkdir -p /etc/portlight
  cp -r /lab/portlight /opt/
  cp /opt/portlight/deploy/systemd/portlight-agent.service /etc/systemd/system/
  install -D -m 600 /dev/null ${TOKEN_FILE}`;

/** Gives the unit a node-bound token to renew, as docs/install.md does, and gives that token. */
async function giveToken({ plane, machine }: RealNode) {
  const boundObjectRef = { apiVersion: 'v1', kind: 'Node', name: NODE };
  const token = await createToken(plane.api, NAMESPACE, 'portlight-agent', { boundObjectRef });
  const kubeconfig = readFileSync(plane.writeKubeconfig({ token, server: NODE_API_SERVER }), 'utf8');
  await machine.write('/etc/portlight/agent.kubeconfig', kubeconfig.replace(/token: .*/, `tokenFile: ${TOKEN_FILE}`));
  await machine.run(`echo ${token} > ${TOKEN_FILE}; echo PORTLIGHT_RENEW_TOKEN=true > /etc/portlight/agent.env`);
  return token;
}

/** The founding incident that only the systemd unit can report. */
export async function checkUnit(real: RealNode) {
  const { machine, recording } = real;
  await machine.run(BREAK_LOCALHOST);
  recording.journal = await machine.until('journalctl -qu containerd | grep "cannot assign requested address"');
  // Both would start again every few seconds, and keep an emulated machine busy.
  await machine.run('systemctl stop kubelet containerd');

  await machine.run(INSTALL);
  // A cluster on 1.30 has no node-bound tokens, unless it turns on an alpha feature.
  const token = KUBERNETES_RELEASE === '1.30' ? undefined : await giveToken(real);
  if (!token) await machine.write('/etc/portlight/agent.env', 'PORTLIGHT_KUBECONFIG=/lab/kubelet.conf\n');
  await machine.run('systemctl enable --now portlight-agent');
  await expectIncident(real, 'kubelet will not start');
  if (token) await machine.until(`! grep -qF ${token} ${TOKEN_FILE}`);
  const state = await machine.run('systemctl show portlight-agent --property=SubState,NRestarts');
  assert.deepEqual(state.trim().split('\n').sort(), ['NRestarts=0', 'SubState=running']);
  say(`ok: the systemd unit reported it, with ${token ? 'a token that it renewed' : "kubelet's credential"}`);
}

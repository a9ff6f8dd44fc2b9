import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { LabNode } from '@/e2e/lab/node';
import { tool } from '@/e2e/lab/tools';

/** The API server has no certificate to show, and nothing else can reach a lab node. */
export const OPEN_KUBELET = {
  authentication: { anonymous: { enabled: true }, webhook: { enabled: false } },
  authorization: { mode: 'AlwaysAllow' },
};

/** Carries the API server's requests for logs to the kubelets of `nodes`, as Konnectivity would. `flag` makes it use this. */
export function startLogRoute(folder: string, nodes: LabNode[]) {
  const udsName = join(folder, 'logs.sock');
  const server = createServer().listen(udsName).unref();
  server.on('connect', ({ url }, socket) => {
    const node = nodes.find(({ name, address }) => [name, address].includes(url!.split(':')[0]!));
    if (!node) return socket.destroy();
    const inside = [`--target=${node.namespaces.hostPid}`, '--net', tool('busybox'), 'nc', '127.0.0.1', '10250'];
    const relay = spawn(tool('nsenter'), inside, { stdio: ['pipe', 'pipe', 'ignore'] });
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(relay.stdin.on('error', () => {}));
    relay.stdout.pipe(socket);
  });

  const path = join(folder, 'egress.json');
  const connection = { proxyProtocol: 'HTTPConnect', transport: { uds: { udsName } } };
  const type = { apiVersion: 'apiserver.k8s.io/v1beta1', kind: 'EgressSelectorConfiguration' };
  writeFileSync(path, JSON.stringify({ ...type, egressSelections: [{ name: 'cluster', connection }] }));
  return { flag: `--egress-selector-config-file=${path}` };
}

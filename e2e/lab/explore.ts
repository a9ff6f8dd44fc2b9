import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { buildCommand } from './build';
import { startLab } from './lab';
import { unmet } from './needs';
import type { LabNode, NodeOptions } from './node';
import { ROOT } from './root';
import { startServer } from './serve';

const reason = unmet('nodes');
if (reason) {
  console.error(reason);
  process.exit(1);
}
const [npm, ...args] = buildCommand();
execFileSync(npm, args, { cwd: ROOT, stdio: 'inherit' });
console.log('Starting a control plane and six nodes…');
const lab = await startLab();

async function addNode(name: string, run: (node: LabNode) => Promise<unknown>, options?: NodeOptions) {
  const node = await lab.addNode(name, options);
  await run(node);
  await node.startAgent();
  return node;
}

const nodes = await Promise.all([
  addNode('healthy-1', (node) => node.startKubeProxy()),
  addNode('healthy-2', (node) => node.startKubeProxy()),
  addNode('two-proxies', async (node) => {
    await node.startKubeProxy({ version: '1.17' });
    await node.startKubeProxy({ version: '1.17' });
  }),
  addNode('port-taken', async (node) => {
    await node.startStranger({ name: 'node-problem-detector', listen: [{ address: '127.0.0.1', port: 10256 }] });
    await node.startKubeProxy();
  }),
  addNode('no-proxy', async () => {}),
  addNode('no-ipv6', (node) => node.startKubeProxy(), { ipv6: false, hosts: '::1 localhost\n' }),
]);
const server = await startServer({ kubeconfig: lab.plane.kubeconfig, flags: process.argv.slice(2) });

console.log(`
Dashboard    ${server.url}
Kubeconfig   export KUBECONFIG=${lab.plane.kubeconfig}

A root shell on a node (only /etc/hosts and /run are its own; every other file is this machine's):
${nodes.map(({ name, namespaces }) => `  ${name.padEnd(12)} ${namespaces.enter.join(' ')}`).join('\n')}

Ctrl-C removes everything.`);

await once(process, 'SIGINT');
await Promise.all([server.stop(), lab.stop()]);

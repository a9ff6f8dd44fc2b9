import { expect, test } from 'vitest';
import { BASE, inUse, namesOf, PROXY, read, ssRow, ssTable } from '@/lib/capture/captures.fixture';

const TABLE = ssTable(...BASE);
const node = (name) =>
  JSON.stringify({
    kind: 'Node',
    metadata: { name },
    status: { addresses: [{ type: 'InternalIP', address: '10.0.0.4' }] },
  });
const event = (name) => `5s  Warning  FailedToStartProxierHealthcheck  node/${name}  ${inUse(':10256')}\n`;

test.each([
  'root@gpu-7:~# ss -tulpn',
  '(venv) ops@gpu-7:/var/log$ sudo ss -tulpn',
  '[ec2-user@gpu-7 ~]$ sudo ss -tulpn',
  'core@gpu-7 ~ $ sudo ss -tulpn',
  'ops@gpu-7 ~ % ss -tulpn',
  'gpu-7:~ # ss -tulpn',
  'gpu-7 /etc # ss -tulpn',
  'gpu-7# ss -tulpn',
  '\x1b]0;root@gpu-7: ~\x07\x1b[01;32mroot@gpu-7\x1b[00m:~# ss -tulpn',
  'me@laptop:~$ ssh -i key.pem -o BatchMode=yes ops@gpu-7 "sudo ss -tulpn"',
  'me@laptop:~$ ssh gpu-7\nLast login: today\n$ sudo ss -tulpn',
  'me@laptop:~$ kubectl debug node/gpu-7 -it --image=tools\n/ # ss -tulpn',
  '$ docker exec gpu-7 ss -tulpn',
  'gpu-7 | CHANGED | rc=0 >>',
  '[1] 10:00:00 [SUCCESS] ops@gpu-7',
  'Jun 11 10:00:00 gpu-7 systemd[1]: Started kubelet.',
  'Name:  gpu-7\nRoles:  <none>',
  event('gpu-7'),
])('%j names the node', (above) => expect(namesOf({ 'paste.txt': `${above}\n${TABLE}` }, 'other')).toEqual(['gpu-7']));

test('else the given name, else the name of the file', () => {
  expect(namesOf({ 'logs/a.b.example.txt': `root@localhost:~# ss -tulpn\n${TABLE}` })).toEqual(['a.b.example']);
  expect(namesOf({ 'a.txt': `# incident-42\n${TABLE}` }, 'given')).toEqual(['given']);
});

test.each([
  ['prompts', (host) => `ops@${host}:~$ ss -tulpn\n${TABLE}`],
  ['titles', (host) => `=== ${host} ===\n${TABLE}`],
  ['Ansible', (host) => `${host} | SUCCESS | rc=0 >>\n${TABLE}`],
  ['prefixes', (host) => TABLE.replace(/^(?=.)/gm, `${host}: `)],
])('tells nodes apart by %s', (_, section) => {
  const { nodes } = read(['web-1', 'web-2'].map(section).join('\n')).facts;
  expect(nodes.map(({ name, listeners, complete }) => [name, listeners.length, complete.tcp])).toEqual([
    ['web-1', 3, true],
    ['web-2', 3, true],
  ]);
});

test('sorts interleaved lines by their prefix', () => {
  const text = PROXY.flatMap((socket) => ['web-1', 'web-2'].map((host) => `${host}: ${ssRow(socket)}`)).join('\n');
  expect(read(text).facts.nodes.map(({ listeners }) => listeners.length)).toEqual([2, 2]);
});

test('a workstation is no node', () => {
  const logs = `me@laptop:~$ kubectl -n kube-system logs kube-proxy-x\n${inUse(':10256')}\nme@laptop:~$\n${inUse(':80')}\n`;
  const { nodes } = read(`${logs}root@gpu-7:~# ss -tulpn\n${TABLE}`).facts;
  expect(nodes).toMatchObject([{ name: 'gpu-7', bindErrors: [{ pod: { name: 'kube-proxy-x' } }, { port: 80 }] }]);
});

test("an event about a sibling does not take the file's sockets", () => {
  const { nodes } = read({ 'web-1.txt': TABLE + event('web-2') }).facts;
  expect(nodes.map(({ name, listeners }) => [name, listeners.length])).toEqual([
    ['web-1', 3],
    ['web-2', 0],
  ]);
});

test('a short name or an address matches its one Node', () => {
  expect(namesOf({ 'c.json': node('web-1.eu.example'), 'web-1.txt': TABLE })).toEqual(['web-1.eu.example']);
  expect(namesOf({ 'c.json': node('web-1'), 'x.txt': `$ ssh 10.0.0.4 ss -tulpn\n${TABLE}` })).toEqual(['web-1']);
  expect(namesOf({ 'c.json': `${node('web-1.eu')}\n${node('web-1.us')}`, 'web-1.txt': TABLE })).toHaveLength(3);
});

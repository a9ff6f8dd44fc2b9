import { expect, test } from 'vitest';
import { inUse, viewOf } from '@/lib/capture/captures.fixture';

const instancesOf = (text) => viewOf(text).instances.map(({ name, pid, ppid }) => [name, pid, ppid]);

test.each([
  ['root 61 60 0 6月11 ? 1-02:03:04 /usr/local/bin/kube-proxy --v=2', 60],
  ['root 61 60 0 Jun 11 ? 00:00:01 /hyperkube proxy --v=2', 60],
  ['root 61 0,3 0,1 74000 3100 ? Ssl 2025 9:01  |   \\_ kube-proxy', undefined],
  ['4 S root 61 60 0 80 0 - 3552 futex_ 12:49 ? 00:00:00 kube-proxy', 60],
  ['   61 root      2h11 {kube-proxy} /usr/bin/kube-proxy', undefined],
  ['$ ps -eo pid,ppid,lstart,cmd | grep prox\n 61 60 Thu Jun  4 10:00:00 2026 kube-proxy --v=2', 60],
])('reads %j', (text, ppid) => expect(instancesOf(text)).toEqual([['kube-proxy', 61, ppid]]));

test.each([
  'grep --color=auto kube-proxy',
  'tail -f /var/log/kube-proxy',
  '/bin/sh -c kube-proxy 1>>/var/log/kube-proxy.log',
  '/go-runner --log-file=/var/log/kube-proxy.log /usr/local/bin/kube-proxy',
  '[kube-proxy] <defunct>',
  'kubelet --version',
])('%s is no instance', (command) => expect(instancesOf(`root 61 60 0 10:00 pts/0 00:00:00 ${command}`)).toEqual([]));

test("gives a socket's owner its full name and its parent", () => {
  const { listeners } = viewOf(`node-prob 61 root 3u IPv4 900 0t0 TCP *:20257 (LISTEN)
root 61 60 0 10:00 ? 00:00:00 /node-problem-detector --port=1`);
  expect(listeners[0].owners).toMatchObject([{ name: 'node-problem-detector', pid: 61, ppid: 60 }]);
});

test('a later list replaces an earlier one', () => {
  const list = (pid) => `$ ps -ef | grep kubelet\nroot ${pid} 1 0 10:00 ? 00:00:00 kubelet\n`;
  expect(instancesOf(list(61) + list(99))).toEqual([['kubelet', 99, 1]]);
});

test.each([
  'UID PID PPID C STIME TTY TIME CMD',
  'USER PID %CPU %MEM VSZ RSS TTY STAT START TIME COMMAND',
  'USER PID COMMAND',
])('a journal line below "%s" is no process', (header) => {
  expect(viewOf(`${header}\nJun 11 10:00:00 n1 kubelet[5]: failed to ${inUse(':10250')}`).bindErrors).toHaveLength(1);
});

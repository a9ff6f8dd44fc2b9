import { describe, expect, test } from 'vitest';
import { brief, diagnosed, expectFinding, inUse, SS_HEADER, ssRow, viewOf } from '@/lib/capture/captures.fixture';

const SOCKETS = [
  ['sshd', 400, 22],
  ['kubelet', 500, 10250],
  ['node_exporter', 550, 9100],
  ['kube-proxy', 600, 10256],
];
const TOOLS = {
  'ss -ltnp': [SS_HEADER, ([name, pid, port]) => ssRow(`tcp 0.0.0.0:${port} ${name}/${pid}`)],
  'netstat -ltnp': [
    'Proto Recv-Q Send-Q Local Address Foreign Address State PID/Program name',
    ([name, pid, port]) => `tcp        0      0 0.0.0.0:${port}   0.0.0.0:*   LISTEN   ${pid}/${name}`,
  ],
  'lsof -nP -i': [
    'COMMAND PID USER FD TYPE DEVICE SIZE/OFF NODE NAME',
    ([name, pid, port]) => `${name.slice(0, 9)} ${pid} root 3u IPv4 ${port} 0t0 TCP *:${port} (LISTEN)`,
  ],
};

describe.each(Object.entries(TOOLS))('%s', (command, [header, render]) => {
  const rows = SOCKETS.map(render);
  const paste = (...lines) => [`$ sudo ${command}`, header, ...lines].join('\n');
  const faultsOf = (text) => diagnosed({ 'n1.txt': `${paste(...rows)}\n`, 'n2.txt': text }).faults;

  test('proves a component absent when it is whole', () => {
    expect(faultsOf(paste(...rows.slice(0, 3)))).toMatchObject([{ kind: 'missing-component' }]);
  });

  test.each([2, 3])('proves nothing when it is cut anywhere in row %i', (index) => {
    for (let column = 1; column < rows[index].length; column++) {
      const stub = rows[index].slice(0, column);
      expect(faultsOf(paste(...rows.slice(0, index), stub)), stub).toEqual([]);
    }
  });

  test.each(['--More--', 'lines 1-4', '[output truncated]', '^C', '…'])('proves nothing when it ends in %s', (mark) => {
    expect(faultsOf(paste(...rows.slice(0, 3), mark))).toEqual([]);
  });

  test.each([
    ['backticks', (row) => `\`${row}\``],
    ['a fence on the same line', (row) => `\`\`\`${row}\`\`\``],
    ['bold', (row) => `**${row}**`],
    ['a bullet', (row) => `- ${row}`],
    ['a bullet with code', (row) => `* \`${row}\``],
    ['a sentence', (row) => `and the listing has: ${row}`],
    ['code in a sentence', (row) => `I see \`${row}\` on the node`],
    ['line numbers', (row) => `12:${row}`],
    ['a timestamp', (row) => `2026-06-11T10:00:00.1234567Z ${row}`],
    ['a JSON list', (row) => `${JSON.stringify(row)},`],
    ['a Markdown table', (row) => `| ${row.split(/ +/).join(' | ')} |`],
    ['HTML', (row) => `<pre><code>${row.replaceAll('"', '&quot;')}</code></pre>`],
    ['Jira', (row) => `{{${row}}}`],
    ['curly quotes', (row) => row.replace('"', '“').replace('"', '”')],
    ['a remark', (row) => `${row}   <-- this one`],
  ])('reads a row in %s', (_, decorate) => {
    const text = `meter: ${inUse(':22')}\n\n${decorate(rows[0])}\n`;
    expect(brief(viewOf(text).listeners)).toEqual(['tcp 0.0.0.0:22 sshd/400']);
    expectFinding(text, { kind: 'port-conflict', node: 'n1', holder: 'sshd' });
  });
});

test('a process list that is cut mid-row is not whole', () => {
  const list = '$ ps -ef\nUID PID PPID C STIME TTY TIME CMD\nroot 1 0 0 Jun11 ? 00:00:09 /sbin/init\n';
  expect(viewOf(list).complete.processes).toBe(true);
  expect(viewOf(`${list}root 600 1 0 Jun`).complete.processes).toBe(false);
});

test('a listing that ends before its TCP rows says nothing of TCP', () => {
  expect(viewOf(`$ ss -tulpn\n${SS_HEADER}\n${ssRow('udp 0.0.0.0:68 dhclient/80')}\n`).complete.tcp).toBe(false);
});

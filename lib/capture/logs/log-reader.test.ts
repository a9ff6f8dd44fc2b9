import { expect, test } from 'vitest';
import { BASE, inUse, ssTable, viewOf } from '@/lib/capture/captures.fixture';

const errorsOf = (text) => viewOf(text).bindErrors.map(({ port, program, count }) => [port, program, count]);

test('reads each error of a line once', () => {
  const line = `Jun 11 10:00:00 n1 edge[4]: [${inUse(':80')}, ${inUse(':443')}] cause="${inUse(':80')}"`;
  expect(errorsOf(line)).toEqual([
    [80, 'edge', 1],
    [443, 'edge', 1],
  ]);
});

test('reads an error that was wrapped', () => {
  const line = `E0611 10:00:00.000001 1 server.go:1] starting metrics server failed: ${inUse('127.0.0.1:10249')}`;
  for (let column = line.indexOf(' tcp'); column < line.length; column++) {
    expect(errorsOf(`${line.slice(0, column)}\n${line.slice(column)}`), `column ${column}`).toEqual([
      [10249, 'kube-proxy', 1],
    ]);
  }
});

test('reads an error whose cause a pager cut', () => {
  const { bindErrors } = viewOf(`Jun 11 10:00:00 n1 edge[4]: listen tcp :80: bind: addr>\n${ssTable(...BASE)}`);
  expect(bindErrors).toMatchObject([{ program: 'edge', port: 80, cause: 'unknown' }]);
});

test("joins the port and the cause of Java's stack trace", () => {
  const cause = 'java.net.BindException: Address already in use';
  const text = [
    'org.example.BrokerException: Socket server failed to bind to 0.0.0.0:9092: Address already in use.',
    'java.io.IOException: Failed to bind to /0.0.0.0:8080',
    '\tat org.example.Connector.open(Connector.java:349)',
    `Caused by: ${cause}`,
    '[main] INFO binding to port 0.0.0.0/0.0.0.0:2181',
    cause,
    '[main] INFO binding to port 0.0.0.0/0.0.0.0:2182',
    '[main] INFO started',
  ].join('\n');
  expect(
    viewOf(text)
      .bindErrors.map(({ port, cause }) => `${port} ${cause}`)
      .sort(),
  ).toEqual(['2181 address-in-use', '8080 address-in-use', '9092 address-in-use']);
});

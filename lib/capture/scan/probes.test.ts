import { expect, test } from 'vitest';
import { parseReply } from './probes';

const reply = (text, exit) => parseReply([...text.split('\n'), exit]);
const OK = 'HTTP/1.1 200 OK\r\n';

test.each([
  ['a body of a stated length', `${OK}Content-Length: 2\r\n\r\nok`, 'curl 0', { status: 200, text: 'ok' }],
  ['the same on a connection left open', `${OK}Content-Length: 2\r\n\r\nok`, 'nc 143', { status: 200, text: 'ok' }],
  [
    'chunks',
    `${OK}Transfer-Encoding: chunked\r\n\r\n3\r\n{"a\r\n7\r\n":true}\r\n0\r\n\r\n`,
    'nc 0',
    { status: 200, keys: ['a'], flags: { a: true } },
  ],
  ['a body that ends with the connection', 'HTTP/2 503 \r\n\r\nlate\n', 'curl 0', { status: 503, text: 'late' }],
  ['a body that never ends', `${OK}Content-Length: 9\r\n\r\nok`, 'nc 143', { status: 200, error: 'timeout' }],
  ['a huge body', `${OK}\r\n${'x'.repeat(19_000)}`, 'xx', { status: 200, error: 'too-large' }],
  ['silence', '', 'curl 28', { error: 'timeout' }],
  ['a refusal', "nc: can't connect to remote host (127.0.0.1): Connection refused\n", 'nc 1', { error: 'refused' }],
  ['a close without a word', '', 'nc 0', { error: 'reset' }],
  ['another protocol', 'SSH-2.0-OpenSSH\r\n', 'nc 0', { error: 'not-http' }],
  ["BusyBox's own TLS failing", '', 'ssl_client 1', undefined],
  ['an nc without -e', "nc: invalid option -- 'e'\n", 'nc 1', undefined],
  ['a curl that is too old', '', 'curl 2', undefined],
])('reads %s', (_, text, exit, result) => expect(reply(text, exit)).toEqual(result));

import { expect, test } from 'vitest';
import { parseSsRow } from './ss';

test.each([
  ['tcp   LISTEN 2      1     [::]:7001    [::]:*', { address: '::', port: 7001, v6Only: true, recvQ: 2, sendQ: 1 }],
  ['udp   UNCONN 0      0     *%eth0:7000     *:*', { address: '::', v6Only: false }],
  ['UNCONN 0 0 127.0.0.53%lo:53 0.0.0.0:* ino:77 sk:1', { address: '127.0.0.53', v6Only: undefined, inode: 77 }],
  ['CLOSE-WAIT 1 0 [::ffff:10.0.0.1]:80 [::ffff:10.0.0.2]:4000', { address: '10.0.0.1' }],
  ['0      0      0.0.0.0:10256 0.0.0.0:* ino:5 sk:1', { port: 10256, inode: 5 }],
])('%s', (line, expected) => {
  expect(parseSsRow(line)).toMatchObject(expected);
});

test('a header is no row', () => {
  expect(parseSsRow('Netid State  Recv-Q Send-Q Local Address:Port Peer Address:Port')).toBeUndefined();
});

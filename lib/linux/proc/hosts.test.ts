import { expect, test } from 'vitest';
import { parseLocalhost } from './hosts';

test.each([
  ['127.0.0.1\tlocalhost\n::1 ip6-localhost localhost # both\n', ['127.0.0.1', '::1']],
  ['\uFEFF127.0.0.1 LocalHost\r\n127.0.0.1 localhost.\r\n', ['127.0.0.1']],
  ['# 127.0.0.1 localhost\n10.0.0.1 box # localhost\n::1 ip6-localhost localhost6\n', []],
  ['localhost localhost\n0:0:0:0:0:0:0:1 localhost', ['::1']],
])('%j', (text, addresses) => expect(parseLocalhost(text)).toEqual(addresses));

import { expect, it } from 'vitest';
import { exposureOf } from './address-exposure';

it.each(
  Object.entries({
    loopback: '127.0.0.1 127.0.0.53 ::1 localhost',
    private:
      '10.1.2.3 172.16.0.1 172.31.9.9 192.168.1.1 100.64.0.1 100.127.0.1 169.254.20.10 fd00:ec2::23 fe80::5054:ff:f node-1',
    any: '0.0.0.0 :: 172.15.0.1 172.32.0.1 100.63.0.1 100.128.0.1 203.0.113.7 2001:db8::1 fc::1',
  }),
)('tells the addresses that are %s', (exposure, addresses) => {
  expect(addresses.split(' ').filter((address) => exposureOf(address) !== exposure)).toEqual([]);
});

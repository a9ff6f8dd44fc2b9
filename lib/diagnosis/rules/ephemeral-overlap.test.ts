import { expect, it } from 'vitest';
import { diagnose, HEALTHY, live, proc, service, socket, tcp } from '@/lib/diagnosis/node.fixture';

const usual = { ephemeralRange: { from: 32768, to: 60999 } };
const wide = { ephemeralRange: { from: 1024, to: 65000 } };
const services = [service(30080), service(30443)];

it('warns once about allocated NodePorts', () => {
  expect(diagnose(live(HEALTHY, wide), { services })).toMatchObject([
    { kind: 'ephemeral-overlap', severity: 'warning', ports: tcp(30080, 30443) },
  ]);
});

it('only notes fixed ports once the NodePorts are reserved', () => {
  const view = live(HEALTHY, {
    ...wide,
    reservedPorts: [
      { from: 30000, to: 32767 },
      { from: 10248, to: 10249 },
    ],
  });
  expect(diagnose(view, { services })).toMatchObject([{ severity: 'info', ports: tcp(10250, 10256) }]);
});

it('has at most a note for the default range', () => {
  const sockets = [
    ...HEALTHY,
    socket('127.0.0.1:41000', proc('containerd', 6)),
    { ...socket('udp 51820'), kernel: true },
  ];
  expect(diagnose(live(sockets, usual), { services })).toEqual([]);
  expect(diagnose(live([socket('127.0.0.1:50051', proc('aws-k8s-agent', 7))], usual))).toMatchObject([
    { severity: 'info' },
  ]);
});

import { expect, it } from 'vitest';
import { web } from '@/lib/diagnosis/forwarding.fixture';
import { diagnose, live, probe, proc, PROXY, PROXY_METRICS, socket } from '@/lib/diagnosis/node.fixture';

const full = (at, owner, stopped) => ({ ...socket(at, owner), fullQueue: { length: 129, limit: 128, stopped } });

it("is critical for a component, and explains its probe's timeout", () => {
  const probes = [probe(10256, '/healthz', { error: 'timeout' })];
  const findings = diagnose(live([PROXY_METRICS, full(10256, PROXY, true)], { probes }));
  expect(findings).toMatchObject([
    { kind: 'listener-stalled', severity: 'critical', remedy: expect.stringContaining('kill -CONT 500') },
  ]);
  expect(findings[0].summary).toMatch(/129 connections waiting.*is stopped/);
});

it('is a warning for any other program', () => {
  expect(diagnose(live([full(8400, proc('backupd', 9), false)]))).toMatchObject([
    { severity: 'warning', title: 'backupd has stopped accepting on port 8400' },
  ]);
});

it("is quiet for a runtime's placeholder, which never accepts", () => {
  expect(diagnose(live([full(8080, proc('crio', 9))], { pods: [web()] }))).toEqual([]);
});

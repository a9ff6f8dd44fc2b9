import { setTimeout as sleep } from 'node:timers/promises';
import type { LabNode } from '@/e2e/lab/node';
import { PORTLIGHT } from '@/e2e/lab/root';
import { tool } from '@/e2e/lab/tools';
import type { Measurement, Progress } from './measurement';

export const INTERVAL_MS = 5000;
const MS_PER_TICK = 10;
const PROGRAMS = ['nft', 'iptables-nft', 'ip6tables-nft', 'iptables-legacy-save', 'ip', 'ss', 'perl'];

/** User and system time of all threads, and of the children that the process has waited for. */
export function cpuMs(stat: string): number {
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) * MS_PER_TICK;
}

// A child lives for milliseconds, too briefly to be sampled. So one more scan runs each through GNU time.
const LARGEST_CHILD = `set -e
  time=$1 node=$2 portlight=$3; shift 3
  mkdir -p /run/timed; : > /run/timed/peaks
  for name; do
    printf '#!/bin/sh\\nexec %s -qa -o /run/timed/peaks -f %%M %s "$@"\\n' "$time" "$(PATH=$PATH:/usr/sbin command -v $name)" > /run/timed/$name
  done
  chmod +x /run/timed/*
  PATH=/run/timed:$PATH "$node" "$portlight" agent --once > /dev/null
  sort -n /run/timed/peaks | tail -n 1`;

/** Runs the agent at its default pace. `during` runs beside it. Its start and first full search count too. */
export async function measureAgent<T>(node: LabNode, minutes: number, progress: Progress, during?: () => Promise<T>) {
  const agent = await node.startAgent(['--interval', `${INTERVAL_MS}ms`, '--heartbeat', '30s']);
  const cycles = Math.max(3, Math.ceil((minutes * 60_000) / INTERVAL_MS));
  const read = (file: string) => node.run(['cat', `/proc/${agent.pid}/${file}`]);
  const peakMiB = async () => Number(/VmHWM:\s+(\d+)/.exec(await read('status'))?.[1]) / 1024;

  async function follow() {
    const start = performance.now();
    let spentMs = 0;
    for (let cycle = 1; cycle <= cycles; cycle++) {
      await sleep(start + cycle * INTERVAL_MS - performance.now());
      spentMs = cpuMs(await read('stat'));
      progress(`agent cycle ${cycle} of ${cycles}: ${spentMs} ms of CPU so far, ${(await peakMiB()).toFixed(1)} MiB`);
    }
    return spentMs;
  }
  const [spentMs, result] = await Promise.all([follow(), during?.()]);
  const ownMiB = await peakMiB();
  await agent.signal('SIGTERM');
  const child = await node.run([
    'sh',
    '-c',
    LARGEST_CHILD,
    'sh',
    tool('time'),
    process.execPath,
    PORTLIGHT,
    ...PROGRAMS,
  ]);
  const childMiB = Number(child) / 1024;

  const memory = (where: string): Measurement => ({
    measure: `Agent's peak resident memory, with its largest child, ${where}`,
    value: `${(ownMiB + childMiB).toFixed(1)} MiB (${ownMiB.toFixed(1)} and ${childMiB.toFixed(1)})`,
    target: 'at most 64 MiB',
    met: ownMiB + childMiB <= 64,
  });
  return { cycleMs: spentMs / cycles, cycles, memory, result };
}

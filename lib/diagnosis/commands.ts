import type { Component } from '@/lib/catalog/component';
import { formatEndpoint } from '@/lib/model/address';
import type { JudgedProbe } from '@/lib/model/node-report';
import type { Port } from '@/lib/model/port';

/** One shell word. Control characters are dropped, since a terminal acts on them even inside quotes. */
export function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replace(/\p{Cc}/gu, '').replaceAll("'", `'\\''`)}'`;
}

const MAX_PORTS = 8;
const MAX_PIDS = 20;

/** Lists connections as well as listeners, since either can block a bind. */
export function showSockets(ports: Port[]): string {
  const numbers = [...new Set(ports.map(({ port }) => port))].slice(0, MAX_PORTS);
  const flags = ports.some(({ protocol }) => protocol === 'sctp') ? '-anpetuS' : '-anpetu';
  return `sudo ss ${flags} ${quote(numbers.map((port) => `sport = :${port}`).join(' or '))}`;
}

/** Leaves out the command line, which may hold secrets. */
export const PS = 'ps -o pid,ppid,lstart,comm,cgroup:200';

export const showPids = (pids: number[]) => `${PS} -p ${pids.slice(0, MAX_PIDS).join(',')}`;

/** `ps -C` compares with the kernel's 15-character name. */
export const showProcesses = ({ name, processes }: Component) =>
  `${PS} -C ${quote((processes.length ? processes : [name]).map((process) => process.slice(0, 15)).join(','))}`;

export const repeatProbe = ({ address, port, path }: JudgedProbe, tls = false) =>
  `curl -sig${tls ? 'k' : ''} --max-time 5 ${quote(`${tls ? 'https' : 'http'}://${formatEndpoint(address, port)}${path}`)}`;

export const showPodsOn = (node: string) =>
  `kubectl get pods -A -o wide --field-selector ${quote(`spec.nodeName=${node}`)}`;

/** `--` keeps a name from being read as a flag. */
export const describeObject = (kind: 'pod' | 'service', { namespace, name }: { namespace: string; name: string }) =>
  `kubectl describe ${kind} ${quote(`--namespace=${namespace}`)} -- ${quote(name)}`;

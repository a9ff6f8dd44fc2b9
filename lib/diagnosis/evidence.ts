import { formatEndpoint } from '@/lib/model/address';
import type { BindError } from '@/lib/model/bind-error';
import { plural } from '@/lib/model/count';
import type { Evidence } from '@/lib/model/finding';
import { qualifiedName } from '@/lib/model/names';
import type { JudgedProbe } from '@/lib/model/node-report';
import type { Owner } from '@/lib/model/node-view';
import type { Pod } from '@/lib/model/objects';
import { compareText, groupsOf, uniqueBy } from './grouping';
import { mainOwner, type Holder } from './scene';
import type { AllocatedPort } from './service-ports';
import { describeHolder, describeOwner, listOf, shortId } from './wording';

const MAX_PER_TYPE = 12;

/** Drops repeats, and counts what is past the limit, so that a finding stays small on a node of any size. */
export function gather(...lists: Evidence[][]): Evidence[] {
  const distinct = uniqueBy(lists.flat(), ({ text, count }) => `${count} ${text}`);
  return groupsOf(distinct, ({ type }) => type).flatMap((items) => {
    const rest = items.length - MAX_PER_TYPE;
    return rest > 0
      ? [...items.slice(0, MAX_PER_TYPE), { type: items[0].type, text: `${rest} more like these` }]
      : items;
  });
}

export const compareSockets = (a: Holder, b: Holder) =>
  a.port - b.port ||
  compareText(a.protocol, b.protocol) ||
  compareText(a.address, b.address) ||
  (mainOwner(a)?.pid ?? 0) - (mainOwner(b)?.pid ?? 0);

export function socketEvidence(holder: Holder): Evidence {
  const main = mainOwner(holder);
  const others = holder.owners.map(({ pid }) => pid).filter((pid) => pid !== main?.pid);
  const shared = others.length ? `, shared with pid ${listOf(others.sort((a, b) => a - b))}` : '';
  const endpoint = `${holder.protocol} ${formatEndpoint(holder.address, holder.port)}`;
  return { type: 'socket', text: `${endpoint} is held by ${describeHolder(holder)}${shared}`, pid: main?.pid };
}

export function processEvidence(owner: Owner, remark: string): Evidence {
  const container = owner.pod && owner.containerId ? ` in container ${shortId(owner.containerId)}` : '';
  return {
    type: 'process',
    text: `${describeOwner(owner)}${container} ${remark}`,
    pid: owner.pid,
    at: owner.startedAt,
  };
}

export function errorEvidence({ source, reason, pod, program, service, message, count, lastAt }: BindError): Evidence {
  const speaker = [reason, pod ? `pod ${qualifiedName(pod)}` : program, service && `for Service ${service}`];
  const text = [speaker.filter(Boolean).join(', '), message].filter(Boolean).join(': ');
  return { type: source, text, count, at: lastAt };
}

export const probeEvidence = ({ address, port, path, detail }: JudgedProbe): Evidence => ({
  type: 'probe',
  text: `GET ${formatEndpoint(address, port)}${path}: ${detail}`,
});

export function podEvidence(pod: Pod, remark: string): Evidence {
  const down = pod.containers.find(({ running, reason }) => !running && reason !== 'Completed');
  const restarts = down?.restarts ? `, ${plural(down.restarts, 'restart')}` : '';
  const state = down ? `; container ${down.name} is not running (${down.reason ?? 'no reason given'}${restarts})` : '';
  return { type: 'pod', text: `Pod ${qualifiedName(pod)} ${remark}${state}` };
}

export function serviceEvidence({ service, via, protocol, port, address }: AllocatedPort): Evidence {
  const what = {
    'node-port': 'NodePort',
    'health-check': 'health-check node port',
    'external-ip': `external IP ${address} on`,
  };
  return { type: 'service', text: `Service ${qualifiedName(service)} has ${what[via]} ${protocol}/${port}` };
}

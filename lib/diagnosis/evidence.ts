import type { Ledger } from '@/lib/ledger/ledger';
import { isHeld, isPodUse, isRuleUse, MOST_COMPARED, type ActualUse, type Held } from '@/lib/ledger/port-use';
import { formatEndpoint } from '@/lib/model/address';
import type { BindError } from '@/lib/model/bind-error';
import { plural } from '@/lib/model/count';
import type { Evidence } from '@/lib/model/finding';
import { groupsOf, uniqueBy } from '@/lib/model/group-by';
import { qualifiedName } from '@/lib/model/names';
import type { JudgedProbe } from '@/lib/model/node-report';
import type { Owner } from '@/lib/model/node-view';
import type { Pod } from '@/lib/model/objects';
import { portKey, type Port } from '@/lib/model/port';
import { ruleEvidence } from './forward-wording';
import { describeOwner, describeUse, listOf, shortId, VIA_WORDS } from './wording';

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

/** Many findings may quote one socket, which many processes may share. */
const socketLines = new WeakMap<Held, Evidence>();

function socketEvidence(holder: Held): Evidence {
  const pid = holder.owners[0]?.pid;
  if (!socketLines.has(holder)) {
    const others = holder.socket.owners.map((owner) => owner.pid).filter((other) => other !== pid);
    const shared = others.length ? `, shared with pid ${listOf(others.sort((a, b) => a - b))}` : '';
    const endpoint = `${holder.protocol} ${formatEndpoint(holder.address, holder.port)}`;
    socketLines.set(holder, { type: 'socket', text: `${endpoint} is held by ${describeUse(holder)}${shared}`, pid });
  }
  return socketLines.get(holder)!;
}

export const crowdEvidence = (port: Port, ledger: Ledger): Evidence[] =>
  ledger.listenersOn(port).length > MOST_COMPARED
    ? [{ type: 'socket', text: `Over ${MOST_COMPARED} sockets are on ${portKey(port)}, and not all were compared` }]
    : [];

export function processEvidence(owner: Owner, remark: string): Evidence {
  const container = owner.pod && owner.containerId ? ` in container ${shortId(owner.containerId)}` : '';
  return {
    type: 'process',
    text: `${describeOwner(owner)}${container} ${remark}`,
    pid: owner.pid,
    at: owner.startedAt,
  };
}

export const suspectEvidence = (owner: Owner) =>
  processEvidence(owner, 'is a suspect: it has a socket that may be bound without listening');

export function errorEvidence({ error }: { error: BindError }): Evidence {
  const { source, reason, pod, program, service, message, count, lastAt } = error;
  const speaker = [reason, pod ? `pod ${qualifiedName(pod)}` : program, service && `for Service ${service}`];
  const text = [speaker.filter(Boolean).join(', '), message].filter(Boolean).join(': ');
  return { type: source, text, count, at: lastAt };
}

export const probeEvidence = ({ probe: { address, port, path, detail } }: { probe: JudgedProbe }): Evidence => ({
  type: 'probe',
  text: `GET ${formatEndpoint(address, port)}${path}: ${detail}`,
});

export function podEvidence(pod: Pod, remark: string): Evidence {
  const down = pod.containers.find(({ running, reason }) => !running && reason !== 'Completed');
  const restarts = down?.restarts ? `, ${plural(down.restarts, 'restart')}` : '';
  const state = down ? `; container ${down.name} is not running (${down.reason ?? 'no reason given'}${restarts})` : '';
  return { type: 'pod', text: `Pod ${qualifiedName(pod)} ${remark}${state}` };
}

export function evidenceOf(use: ActualUse): Evidence {
  if (isHeld(use)) return socketEvidence(use);
  if (isRuleUse(use)) return ruleEvidence(use.rule);
  const has = `has ${VIA_WORDS[use.via]}`;
  if (isPodUse(use)) return podEvidence(use.pod, `${has} ${portKey(use)}${use.hostIP ? ` on ${use.hostIP}` : ''}`);
  const address = use.via === 'external-ip' ? `${use.address} on ` : '';
  return { type: 'service', text: `${describeUse(use)} ${has} ${address}${portKey(use)}` };
}

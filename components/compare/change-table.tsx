'use client';
import { ArrowRightLeft, Minus, Network, Plus } from 'lucide-react';
import { Danger } from '@/components/exposure/danger';
import { PortLink } from '@/components/exposure/port-link';
import { NodeLinks } from '@/components/findings/node-links';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/section';
import { useShowMore } from '@/components/ui/show-more';
import { Dash, Table, Td } from '@/components/ui/table';
import { RANDOM_PORT } from '@/lib/model/binding';
import { describeAddresses, describeOwners, type Comparison, type HeldAs, type PortChange } from '@/lib/model/compare';
import { plural } from '@/lib/model/count';
import { AtSide } from './at-side';

const STEP = 100;

const KINDS = {
  opened: { label: 'Opened', icon: Plus, tone: 'accent' },
  closed: { label: 'Closed', icon: Minus, tone: 'neutral' },
  owner: { label: 'Changed owner', icon: ArrowRightLeft, tone: 'warning' },
  address: { label: 'Changed address', icon: Network, tone: 'warning' },
} as const;

function Held({ held, change }: { held?: HeldAs; change: PortChange['change'] }) {
  if (!held) return <Dash />;
  const style = (isChanged: boolean) => (isChanged ? 'font-medium' : 'text-muted');
  return (
    <>
      <span className={style(change !== 'address')}>{describeOwners(held)}</span>{' '}
      <span className={style(change === 'address')}>{describeAddresses(held)}</span>
    </>
  );
}

type Props = { label: string; list: string; changes: PortChange[]; comparison: Comparison };

export function ChangeTable({ label, list, changes, comparison }: Props) {
  const [shown, more] = useShowMore(list, changes, { step: STEP });
  return (
    <Card>
      <Table label={label} head={['Change', 'Port', 'Before', 'After', 'Nodes']}>
        {shown.map((each, index) => {
          const { change, before, after, danger, nodes, nodeCount, onBeforeSide } = each;
          const { label, ...look } = KINDS[change];
          const side = onBeforeSide ? comparison.before : comparison.after;
          return (
            <AtSide key={index} side={side}>
              <tr>
                <Td className="md:w-36">
                  <Badge {...look}>{label}</Badge>
                </Td>
                <Td className="md:w-32">
                  <PortLink cluster={side.cluster} port={each} />
                </Td>
                <Td wide={!!before} label={before && 'before'} className="wrap-anywhere md:w-1/5">
                  <Held held={before} change={change} />
                </Td>
                <Td wide={!!after} label={after && 'after'} className="wrap-anywhere md:w-1/5">
                  <Held held={after} change={change} />
                  {danger && <Danger why={danger} />}
                </Td>
                <Td wide>
                  <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
                    <span className="whitespace-nowrap">
                      {plural(nodeCount, 'node')}
                      {onBeforeSide && ' had it'}
                    </span>
                    <NodeLinks
                      list={`${list}-${index}`}
                      cluster={side.cluster}
                      port={each.port === RANDOM_PORT ? undefined : each}
                      {...{ nodes, nodeCount }}
                    />
                  </div>
                </Td>
              </tr>
            </AtSide>
          );
        })}
      </Table>
      {more && <div className="border-t p-1">{more}</div>}
    </Card>
  );
}

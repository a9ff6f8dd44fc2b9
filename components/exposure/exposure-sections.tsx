'use client';
import { EyeOff, FunnelX, ShieldCheck } from 'lucide-react';
import { NodeLinks } from '@/components/findings/node-links';
import { Banner } from '@/components/ui/banner';
import { EmptyState } from '@/components/ui/empty-state';
import { Card, Section } from '@/components/ui/section';
import { useShowMore } from '@/components/ui/show-more';
import { plural } from '@/lib/model/count';
import type { ExposureResponse } from '@/lib/model/exposure';
import { ExposureTable } from './exposure-table';

export const FIRST_PORTS = 100;

type Props = { cluster: string; report: ExposureResponse; filtered: boolean };

function Nothing({ report: { unseen, nodeCount }, filtered }: Omit<Props, 'cluster'>) {
  if (filtered) return <EmptyState icon={FunnelX} title="No open port matches" />;
  if (unseen.nodeCount === nodeCount) return <EmptyState icon={EyeOff} title="No node's sockets are in sight" />;
  return <EmptyState icon={ShieldCheck} title="Nothing is seen to be open beyond loopback" />;
}

export function ExposureSections({ cluster, report, filtered }: Props) {
  const { ports, counts, unseen } = report;
  const [shown, more] = useShowMore('ports', ports, { step: FIRST_PORTS, total: counts.total });
  const parts = [
    {
      title: 'Look at these first',
      hint: 'Dangerous, unlike the rest of their pool, or against the policy',
      ports: shown.slice(0, counts.standOut),
    },
    {
      title: counts.standOut ? 'Other open ports' : 'Open ports',
      hint: 'A firewall in front of them is not taken into account',
      ports: shown.slice(counts.standOut),
    },
  ];
  return (
    <>
      {unseen.nodeCount > 0 && (
        <Banner icon={EyeOff} title={`${plural(unseen.nodeCount, 'node is', 'nodes are')} not fully in sight,`}>
          and may have ports that are not listed here.
          <div className="mt-1.5">
            <NodeLinks list="unseen" cluster={cluster} {...unseen} />
          </div>
        </Banner>
      )}
      {counts.total === 0 && (
        <Card>
          <Nothing report={report} filtered={filtered} />
        </Card>
      )}
      {parts.map(
        ({ title, hint, ports }) =>
          ports.length > 0 && (
            <Section key={title} title={title} hint={hint}>
              <Card>
                <ExposureTable label={title} cluster={cluster} ports={ports} report={report} />
              </Card>
            </Section>
          ),
      )}
      {more}
    </>
  );
}

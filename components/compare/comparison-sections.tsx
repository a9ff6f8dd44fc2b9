'use client';
import { EyeOff, Equal } from 'lucide-react';
import { NodeLinks } from '@/components/findings/node-links';
import { Time } from '@/components/time/time';
import { Banner } from '@/components/ui/banner';
import { EmptyState } from '@/components/ui/empty-state';
import { Card, Section } from '@/components/ui/section';
import type { ComparedSide, Comparison } from '@/lib/model/compare';
import { plural } from '@/lib/model/count';
import { AtSide } from './at-side';
import { ChangeTable } from './change-table';

type ListProps = Comparison['left'] & { list: string; side: ComparedSide; text: string };

function NodeList({ side, text, ...nodes }: ListProps) {
  if (nodes.nodeCount === 0) return null;
  return (
    <div className="flex flex-col gap-1.5 p-3">
      <p>
        <span className="font-medium">{plural(nodes.nodeCount, 'node')}.</span> {text}
      </p>
      <AtSide side={side}>
        <NodeLinks cluster={side.cluster} {...nodes} />
      </AtSide>
    </div>
  );
}

export function ComparisonSections({ comparison }: { comparison: Comparison }) {
  const { before, after, changes, randomPorts, paired, joined, left, unseen, notes } = comparison;
  return (
    <>
      {Object.entries({ before, after }).map(
        ([name, { unwatchedSince }]) =>
          unwatchedSince && (
            <Banner key={name} tone="warning" icon={EyeOff} title={`Portlight was not watching on the ${name} side.`}>
              It is as last seen, at <Time value={unwatchedSince} />.
            </Banner>
          ),
      )}
      {changes.length > 0 ? (
        <ChangeTable label="Changes" list="changes" changes={changes} comparison={comparison} />
      ) : (
        <Card>
          <EmptyState icon={Equal} title="Nothing was seen to open, close or change">
            Restarts and random ports are not changes.
          </EmptyState>
        </Card>
      )}
      {unseen.length + notes.length > 0 && (
        <Section title="Not fully compared" hint="A change here would not show">
          <Card className="divide-y">
            {unseen.map(({ reason, onBeforeSide, ...nodes }, index) => (
              <NodeList
                key={reason}
                list={`unseen-${index}`}
                side={onBeforeSide ? before : after}
                text={reason}
                {...nodes}
              />
            ))}
            {notes.map((note) => (
              <p key={note} className="p-3">
                {note}
              </p>
            ))}
          </Card>
        </Section>
      )}
      {randomPorts.length > 0 && (
        <Section
          title="Random ports"
          hint="Programs that have them beyond loopback on one side only. They do not count as changes"
        >
          <ChangeTable label="Random ports" list="random" changes={randomPorts} comparison={comparison} />
        </Section>
      )}
      {paired > 0 && joined.nodeCount + left.nodeCount > 0 && (
        <Section title="Nodes that came or went">
          <Card className="divide-y">
            <NodeList
              list="joined"
              side={after}
              text="New, and compared with their pool as it was before."
              {...joined}
            />
            <NodeList
              list="left"
              side={before}
              text="Only on the before side. Their ports do not count as closed."
              {...left}
            />
          </Card>
        </Section>
      )}
    </>
  );
}

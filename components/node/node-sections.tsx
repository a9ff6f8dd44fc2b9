'use client';
import { useRef, type ComponentProps, type ReactNode } from 'react';
import { isFault } from '@/lib/model/finding';
import { NodeEvents } from './node-events';
import { NodePorts } from './node-ports';
import { NodeSettings } from './node-settings';
import { PeerDifference } from './peer-difference';
import { SightBanners } from './sight-banners';

type Props = Omit<ComponentProps<typeof NodePorts>, 'onSkip'> & { findings?: ReactNode; timeline?: ReactNode };

/** A node's report from top to bottom, with room for its findings and its timeline. */
export function NodeSections({ findings, timeline, ...props }: Props) {
  const { report, asOf, cluster } = props;
  const past = useRef<HTMLDivElement>(null);
  function skipToTimeline() {
    past.current?.focus({ preventScroll: true });
    past.current?.scrollIntoView();
  }
  return (
    <>
      <div className="flex flex-col gap-2 empty:hidden">
        <SightBanners report={report} asOf={asOf} />
      </div>
      {findings}
      <NodePorts {...props} onSkip={timeline ? skipToTimeline : undefined} />
      {timeline && (
        <div ref={past} tabIndex={-1} className="scroll-mt-16 outline-none">
          {timeline}
        </div>
      )}
      <NodeEvents report={report} asOf={asOf} />
      <div className="grid items-start gap-5 empty:hidden lg:auto-cols-fr lg:grid-flow-col">
        {report.peer && (
          <PeerDifference
            node={report.name}
            peer={report.peer}
            cells={report.cells}
            faulty={report.findings.some(isFault)}
            cluster={cluster}
          />
        )}
        <NodeSettings report={report} />
      </div>
    </>
  );
}

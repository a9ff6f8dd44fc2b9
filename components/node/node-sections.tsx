'use client';
import type { ComponentProps, ReactNode } from 'react';
import { NodeEvents } from './node-events';
import { NodePorts } from './node-ports';
import { NodeSettings } from './node-settings';
import { PeerDifference } from './peer-difference';
import { SightBanners } from './sight-banners';

type Props = ComponentProps<typeof NodePorts> & { findings?: ReactNode; timeline?: ReactNode };

/** A node's report from top to bottom, with room for its findings and its timeline. */
export function NodeSections({ findings, timeline, ...props }: Props) {
  const { report, asOf, cluster } = props;
  return (
    <>
      <div className="flex flex-col gap-2 empty:hidden">
        <SightBanners report={report} asOf={asOf} />
      </div>
      {findings}
      <NodePorts {...props} />
      {timeline}
      <NodeEvents report={report} asOf={asOf} />
      <div className="grid items-start gap-5 empty:hidden lg:auto-cols-fr lg:grid-flow-col">
        {report.peer && <PeerDifference peer={report.peer} cluster={cluster} />}
        <NodeSettings report={report} />
      </div>
    </>
  );
}

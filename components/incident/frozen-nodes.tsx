'use client';
import { ArrowRight } from 'lucide-react';
import Link from 'next/link';
import { useQueryState } from 'nuqs';
import { FindingCard } from '@/components/findings/finding-card';
import { NodeSections } from '@/components/node/node-sections';
import { NodeFacts } from '@/components/node/node-facts';
import { usePortPages } from '@/components/node/port-pages';
import { ViewControls } from '@/components/timeline/controls';
import { FrozenTimeline } from '@/components/timeline/frozen-timeline';
import { buttonClass } from '@/components/ui/button';
import { Select } from '@/components/ui/input';
import { Section } from '@/components/ui/section';
import { plural } from '@/lib/model/count';
import type { Finding } from '@/lib/model/finding';
import type { Incident } from '@/lib/model/incident';
import { nodePath } from '@/lib/model/paths';

type Props = { incident: Incident; shownFindings: Finding[]; cluster?: string };

/** One of the incident's nodes in full. `cluster` is where it can be seen today, if anywhere. */
export function FrozenNodes({ incident: { nodes, timelines, omittedNodes, asOf }, shownFindings, cluster }: Props) {
  const [name, setName] = useQueryState('node');
  const [search, setSearch] = useQueryState('find', { defaultValue: '' });
  const [, setPages] = usePortPages();
  const report = nodes.find((node) => node.name === name) ?? nodes[0];
  if (!report) return null;
  const timeline = timelines.find(({ node }) => node === report.name);
  const findings = report.findings.filter(({ id }) => !shownFindings.some((shown) => shown.id === id));

  const actions = (
    <>
      {nodes.length > 1 && (
        <Select
          aria-label="Node"
          value={report.name}
          onChange={({ target }) => {
            void setPages(null);
            void setName(target.value);
          }}
          className="w-full max-w-[min(32rem,100vw-2rem)] sm:w-auto"
        >
          {nodes.map((node) => (
            <option key={node.name}>{node.name}</option>
          ))}
        </Select>
      )}
      {cluster && (
        <Link prefetch={false} href={nodePath(cluster, report.name)} className={buttonClass()}>
          Open it now <ArrowRight aria-hidden />
        </Link>
      )}
    </>
  );
  const omitted = omittedNodes > 0 ? `; details of ${plural(omittedNodes, 'more node')} were left out` : '';

  return (
    <Section
      title={<span className="text-lg wrap-anywhere">{report.name}</span>}
      hint={nodes.length > 1 ? `as it was, one of ${plural(nodes.length, 'node')}${omitted}` : 'as it was'}
      actions={actions}
      className="mt-3 border-t border-line-strong pt-6"
    >
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1 text-muted">
        <NodeFacts report={{ ...report, asOf, past: true }} live={false} />
      </div>
      <div className="mt-2 flex flex-col gap-5">
        <NodeSections
          report={report}
          asOf={asOf}
          search={search}
          onSearch={(text) => setSearch(text)}
          findings={findings.map((finding) => (
            <FindingCard key={finding.id} finding={finding} asOf={asOf} />
          ))}
          timeline={
            timeline && (
              <Section title="Timeline of the node" hint="Who held each port" actions={<ViewControls />}>
                <FrozenTimeline timeline={timeline} asOf={asOf} />
              </Section>
            )
          }
        />
      </div>
    </Section>
  );
}

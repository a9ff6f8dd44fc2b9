'use client';
import type { ReactNode } from 'react';
import { Loaded } from '@/components/api/loaded';
import { useApi } from '@/components/api/query';
import { NodeLinks } from '@/components/findings/node-links';
import { SEVERITY_STYLES } from '@/components/status/styles';
import { StatusIcon } from '@/components/status/status';
import { CommandBlock } from '@/components/ui/command-block';
import { Card, Section } from '@/components/ui/section';
import { SkeletonRows } from '@/components/ui/skeleton';
import { formatCount, plural } from '@/lib/model/count';
import { describeSkipped, setAsideSource, type CaptureReport } from '@/lib/model/import';
import { importPath } from './recent-imports';

export function ImportReport({ id }: { id: string }) {
  const query = useApi(importPath(id));
  return (
    <Section title="What Portlight made of the input">
      <Loaded query={query} skeleton={<SkeletonRows rows={2} />}>
        {({ cluster, report }) => (
          <Card className="grid max-lg:divide-y lg:grid-cols-[2fr_3fr] lg:divide-x">
            <div className="min-w-0 divide-y">
              <NamedPorts ports={report.ports} />
              <SetAside setAside={report.setAside} />
              <Read read={report.read} skipped={report.skipped} />
              <NotUnderstood {...report} />
            </div>
            <Unknowns cluster={cluster} unknowns={report.unknowns} />
          </Card>
        )}
      </Loaded>
    </Section>
  );
}

function Part({ title, none, children }: { title: string; none: string; children: ReactNode[] }) {
  return (
    <div className="flex min-w-0 flex-col gap-1.5 px-4 py-3 wrap-anywhere">
      <h3 className="text-2xs font-semibold tracking-wider text-muted uppercase">{title}</h3>
      {children.length ? (
        <ul aria-label={title} tabIndex={0} className="flex max-h-[32rem] flex-col gap-2 overflow-y-auto">
          {children}
        </ul>
      ) : (
        <p className="text-muted">{none}</p>
      )}
    </div>
  );
}

const MAX_ANSWERS = 200;

function NamedPorts({ ports = [] }: Pick<CaptureReport, 'ports'>) {
  if (!ports.length) return null;
  const items = ports.slice(0, MAX_ANSWERS).map(({ node, protocol, port, uses }, index) => (
    <li key={index}>
      <span className="font-mono font-medium">{protocol ? `${protocol}/${port}` : port}</span> on {node}
      {uses.map((use, at) => (
        <p key={at} className="text-xs text-muted">
          {use}
        </p>
      ))}
    </li>
  ));
  if (ports.length > MAX_ANSWERS) items.push(<li key="more">And {formatCount(ports.length - MAX_ANSWERS)} more.</li>);
  return (
    <Part title="Ports that you named" none="None.">
      {items}
    </Part>
  );
}

function SetAside({ setAside = [] }: Pick<CaptureReport, 'setAside'>) {
  if (!setAside.length) return null;
  return (
    <Part title="Bind errors set aside" none="None.">
      {setAside.map((entry, index) => (
        <li key={index} className="flex gap-1.5">
          <StatusIcon status={SEVERITY_STYLES.warning} className="mt-0.5" />
          <div className="min-w-0">
            <p className="font-mono text-xs">{entry.message}</p>
            <p>Set aside because {entry.reason}.</p>
            <p className="text-xs text-muted">{setAsideSource(entry)}</p>
          </div>
        </li>
      ))}
    </Part>
  );
}

const MAX_READ = 200;

function Read({ read, skipped }: Pick<CaptureReport, 'read' | 'skipped'>) {
  const items = read.slice(0, MAX_READ).map(({ file, format, node, count }, index) => (
    <li key={index}>
      <span className="font-medium">{format}</span> · {plural(count, 'entry', 'entries')}
      <p className="text-xs text-muted">
        {file}
        {node && `, for node ${node}`}
      </p>
    </li>
  ));
  if (read.length > MAX_READ) items.push(<li key="more">And {formatCount(read.length - MAX_READ)} more.</li>);
  if (skipped) items.unshift(<li key="skipped">{describeSkipped(skipped)}</li>);
  return (
    <Part title="Read" none="Nothing.">
      {items}
    </Part>
  );
}

function NotUnderstood({ notUnderstood, moreNotUnderstood }: CaptureReport) {
  const suspectFirst = notUnderstood.toSorted((a, b) => Number(b.suspect) - Number(a.suspect));
  const items = suspectFirst.map(({ file, line, lastLine, reason, suspect }, index) => (
    <li key={index} className="flex gap-1.5">
      <StatusIcon status={SEVERITY_STYLES[suspect ? 'warning' : 'info']} className="mt-0.5" />
      <div className="min-w-0">
        <p className="first-letter:uppercase">{reason}</p>
        <p className="text-xs text-muted">
          {file}, {line === lastLine ? `line ${line}` : `lines ${line}–${lastLine}`}
        </p>
      </div>
    </li>
  ));
  if (moreNotUnderstood) items.push(<li key="more">And {formatCount(moreNotUnderstood)} more.</li>);
  return (
    <Part title="Not understood" none="Every line was understood.">
      {items}
    </Part>
  );
}

function Unknowns({ cluster, unknowns }: Pick<CaptureReport, 'unknowns'> & { cluster: string }) {
  return (
    <Part title="Still unknown" none="The input leaves nothing open.">
      {unknowns.map(({ nodes, question, command }, index) => (
        <li key={index} className="flex flex-col gap-1.5 not-first:border-t not-first:pt-2">
          <p>{question}</p>
          {nodes.length > 0 && <NodeLinks list={`unknown-${index}`} cluster={cluster} nodes={nodes} />}
          <CommandBlock command={command} />
        </li>
      ))}
    </Part>
  );
}

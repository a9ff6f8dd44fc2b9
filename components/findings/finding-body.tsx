import clsx from 'clsx';
import { BookOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { Time } from '@/components/time/time';
import { buttonClass } from '@/components/ui/button';
import { CommandBlock } from '@/components/ui/command-block';
import { Link } from '@/components/ui/link';
import { withoutFix, type Finding } from '@/lib/model/finding';
import { EvidenceList } from './evidence-list';

type PartProps = { title: string; aside?: string; wide?: boolean; children: ReactNode };

function Part({ title, aside, wide, children }: PartProps) {
  return (
    <div className={clsx('flex min-w-0 flex-col gap-1', wide && 'col-span-full')}>
      <p className="text-xs text-muted">
        <span className="mr-1 text-2xs font-semibold tracking-wider uppercase">{title}</span> {aside}
      </p>
      {children}
    </div>
  );
}

function whereToRun(command: string, node: string | null) {
  if (command.startsWith('kubectl ')) return 'wherever kubectl reaches the cluster';
  return node ? `in a shell on ${node}` : undefined;
}

/** The cause beside its remedy, then the command that confirms it, then the evidence. */
export function FindingBody({ finding, asOf, actions }: { finding: Finding; asOf: string; actions?: ReactNode }) {
  const { summary, evidence, fix, policyRule, command, silence, kind, node } = finding;
  return (
    <div className="@container">
      <div className="grid gap-x-10 gap-y-3 wrap-anywhere @3xl:grid-cols-2">
        <Part title="What is wrong">
          <p>{summary}</p>
        </Part>
        <Part title="What to do">
          <p>{withoutFix(finding)}</p>
        </Part>
        {fix && (
          <Part wide title="Fix it" aside={`changes ${node}; run it there`}>
            <CommandBlock command={fix} />
          </Part>
        )}
        {policyRule && (
          <Part wide title="Allow it" aside="under rules: in the policy file, with a reason">
            <CommandBlock command={policyRule} prompt={false} copyLabel="Copy rule" />
          </Part>
        )}
        {command && (
          <Part wide title="Confirm it" aside={whereToRun(command, node)}>
            <CommandBlock command={command} />
          </Part>
        )}
        {evidence.length > 0 && (
          <Part wide title="Evidence">
            <EvidenceList evidence={evidence} asOf={asOf} />
          </Part>
        )}
        {silence && (
          <Part wide title="Silenced">
            <p>
              {silence.reason}{' '}
              <span className="text-muted">
                ({silence.author && `by ${silence.author}, `}until <Time value={silence.expiresAt} />)
              </span>
            </p>
          </Part>
        )}
        <div className="col-span-full flex flex-wrap items-center gap-1.5">
          <Link href={`/help/findings#${kind}`} className={buttonClass({ size: 'sm' })}>
            <BookOpen aria-hidden />
            About {kind}
          </Link>
          {actions}
        </div>
      </div>
    </div>
  );
}

import { Time } from '@/components/time/time';
import { formatCount, plural } from '@/lib/model/count';
import { formatMatcher, type ListedSilence, type Silence } from '@/lib/model/silence';

const SHOWN_EXCEPTIONS = 5;

export function coverageText({ covers: { findingCount, nodeCount } }: ListedSilence) {
  if (findingCount === 0) return 'Covers nothing now';
  return `Covers ${plural(findingCount, 'finding')}${nodeCount ? ` on ${plural(nodeCount, 'node')}` : ''}`;
}

function Scope({ silence: { findings, group, matchers, title } }: { silence: Silence }) {
  if (matchers) {
    return (
      <p className="flex flex-wrap gap-1 font-mono text-xs">
        {matchers.map((matcher, index) => (
          <span key={index} className="rounded border bg-subtle px-1.5 py-0.5">
            {formatMatcher(matcher)}
          </span>
        ))}
      </p>
    );
  }
  return (
    <p>
      {title && <span className="mr-2 font-semibold">{title}</span>}{' '}
      <span className="text-muted">{group ? 'on every node' : plural(findings.length, 'named finding')}</span>
    </p>
  );
}

/** What a silence names, why, who made it and until when. */
export function SilenceSummary({ silence }: { silence: Silence }) {
  const { reason, author, expiresAt, except = [] } = silence;
  const nodes = [...new Set(except.map(({ node }) => node ?? 'a finding without a node'))];
  return (
    <div className="flex min-w-0 flex-col gap-1 wrap-anywhere">
      <Scope silence={silence} />
      <p className="whitespace-pre-wrap">{reason}</p>
      <p className="text-xs text-muted">
        {author && `${author} · `}until <Time value={expiresAt} />
        {nodes.length > 0 && ` · lifted on ${nodes.slice(0, SHOWN_EXCEPTIONS).join(', ')}`}
        {nodes.length > SHOWN_EXCEPTIONS && ` and ${formatCount(nodes.length - SHOWN_EXCEPTIONS)} more`}
      </p>
    </div>
  );
}

import { useApi } from '@/components/api/query';
import { Banner } from '@/components/ui/banner';
import { formatCount, plural, someOf } from '@/lib/model/count';
import { describeReplaced, type ImportPreview } from '@/lib/model/import';
import { importPath } from './recent-imports';

const MAX_SHOWN = 3;

export function ReplacedBanner({
  replaced = [],
  advice,
}: Partial<Pick<ImportPreview, 'replaced'>> & { advice: string }) {
  if (!replaced.length) return null;
  return (
    <Banner tone="warning" title={`${plural(replaced.length, 'node is', 'nodes are')} listed more than once.`}>
      {replaced.slice(0, MAX_SHOWN).map(describeReplaced).join(' ')}{' '}
      {replaced.length > MAX_SHOWN && `So it is with ${formatCount(replaced.length - MAX_SHOWN)} more. `}
      {advice}
    </Banner>
  );
}

/** Beside the headline, so that "no faults" is never read without what the diagnosis left out. */
export function ImportWarnings({ id }: { id: string }) {
  const report = useApi(importPath(id)).data?.report;
  if (!report) return null;
  const { setAside = [], replaced, notUnderstood } = report;
  const damaged = [...new Set(notUnderstood.filter(({ suspect }) => suspect).map(({ file }) => file))];
  return (
    <>
      <ReplacedBanner
        replaced={replaced}
        advice="If they are of different nodes, import them again with a node for each."
      />
      {damaged.length > 0 && (
        <Banner tone="warning" title={`Part of ${someOf(damaged)} is cut short or could not be read.`}>
          A fault in that part is not shown. The lines are listed at the end of this page.
        </Banner>
      )}
      {setAside.length > 0 && (
        <Banner
          tone="warning"
          title={`The input has ${plural(setAside.length, 'bind error')} that no finding explains.`}
        >
          Each is listed with its reason at the end of this page.
        </Banner>
      )}
    </>
  );
}

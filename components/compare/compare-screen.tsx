'use client';
import { Link2 } from 'lucide-react';
import { Loaded } from '@/components/api/loaded';
import { isImport, useApi, useCluster, useFailure } from '@/components/api/query';
import { hrefOf } from '@/components/api/url';
import { ClusterCrumb } from '@/components/shell/cluster-crumb';
import { Time } from '@/components/time/time';
import { CopyButton } from '@/components/ui/copy-button';
import { ErrorState } from '@/components/ui/empty-state';
import { Page, PageHeader } from '@/components/ui/page';
import { useLongestList } from '@/components/ui/show-more';
import { sawEverything, type ComparedSide, type Comparison } from '@/lib/model/compare';
import { plural } from '@/lib/model/count';
import { FIRST_NODES } from '@/lib/model/limits';
import { comparePath } from '@/lib/model/paths';
import { ComparisonSections } from './comparison-sections';
import { urlOfChoices, useSides, type SideChoice } from './sides';
import { SidesForm } from './sides-form';

/** Each answer reads a whole fleet from history. */
const POLL_MS = 10_000;

function titleOf(comparison: Comparison) {
  if (comparison.changes.length) return plural(comparison.changes.length, 'change');
  return sawEverything(comparison) ? 'No changes' : 'No changes found, but not everything was seen';
}

/** The side at the very moment that is shown. */
const pinned = ({ cluster, asOf, pool, node }: ComparedSide): SideChoice => ({
  cluster,
  at: isImport(cluster) ? null : asOf,
  pool: pool ?? null,
  node: node ?? null,
});

function SideName({ label, side: { cluster, node, pool, nodeCount, asOf } }: { label: string; side: ComparedSide }) {
  const title = useCluster(cluster).data?.title ?? cluster;
  return (
    <span className="wrap-anywhere">
      {label}: <span className="font-medium text-ink">{node ?? (pool ? `pool ${pool}` : title)}</span>
      {node ? '' : `, ${plural(nodeCount, 'node')}`}, <Time value={asOf} />
    </span>
  );
}

export function CompareScreen({ cluster }: { cluster: string }) {
  const [sides] = useSides();
  const before = {
    cluster: sides.beforeCluster ?? cluster,
    at: sides.before,
    pool: sides.beforePool,
    node: sides.beforeNode,
  };
  const after = { cluster, at: sides.at, pool: sides.afterPool, node: sides.afterNode };
  const query = useApi(comparePath(cluster), {
    params: { ...sides, names: useLongestList(FIRST_NODES) },
    poll: !sides.at && !(isImport(cluster) && isImport(before.cluster)) && POLL_MS,
    keepPrevious: true,
  });
  const failure = useFailure(query);
  // The form is the way out of these, whichever side they are about.
  const refusal = failure && [400, 404, 410].includes(failure.status) ? failure.message : undefined;
  const result = refusal ? undefined : query.data;
  const withItself = isImport(cluster) && JSON.stringify(before) === JSON.stringify(after);

  return (
    <Page>
      <PageHeader
        above={<ClusterCrumb cluster={cluster}>Compare</ClusterCrumb>}
        title={result && !withItself ? titleOf(result) : 'Compare'}
        actions={
          result && (
            <CopyButton
              text={() => location.origin + hrefOf(urlOfChoices(pinned(result.before), pinned(result.after)))}
              label="Copy link"
              icon={Link2}
              labelled
            />
          )
        }
      >
        {withItself
          ? 'Choose another import or a cluster, or two pools or nodes of this one.'
          : result && (
              <>
                <SideName label="Before" side={result.before} />
                <SideName label="After" side={result.after} />
              </>
            )}
      </PageHeader>
      <SidesForm
        key={urlOfChoices(before, after)}
        {...{ before, after }}
        known={query.data ? [query.data.before, query.data.after] : []}
        swapped={result && urlOfChoices(pinned(result.after), pinned(result.before))}
      />
      {refusal ? (
        <ErrorState title="These cannot be compared">{refusal}</ErrorState>
      ) : (
        !withItself && <Loaded query={query}>{(data) => <ComparisonSections comparison={data} />}</Loaded>
      )}
    </Page>
  );
}

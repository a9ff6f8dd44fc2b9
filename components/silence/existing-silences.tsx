'use client';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { useApi } from '@/components/api/query';
import { Time } from '@/components/time/time';
import { Button } from '@/components/ui/button';
import { DialogActions } from '@/components/ui/dialog';
import { SkeletonRows } from '@/components/ui/skeleton';
import { useWrite } from '@/components/write/use-write';
import { WriteError } from '@/components/write/write-error';
import { plural } from '@/lib/model/count';
import { clusterPath } from '@/lib/model/paths';
import type { Silence } from '@/lib/model/silence';
import { silencesPath, type SilenceProps } from './silence-form';

/** Every silence on any of the findings: the members of a group may have been silenced one by one. */
export function ExistingSilences({ cluster, findings, onDone }: SilenceProps) {
  const query = useApi<{ silences: Silence[] }>(silencesPath(cluster));
  const ids = new Set(findings);
  const covering = query.data?.silences.filter((silence) => silence.findings.some((id) => ids.has(id))) ?? [];
  const lift = useWrite(clusterPath(cluster), async () => {
    for (const { id } of covering) {
      await api(`${silencesPath(cluster)}/${encodeURIComponent(id)}`, { method: 'DELETE' });
    }
    onDone();
  });

  return (
    <>
      <Loaded query={query} skeleton={<SkeletonRows rows={1} />}>
        {() => (
          <ul className="divide-y rounded-lg border wrap-anywhere *:px-3 *:py-2">
            {covering.length === 0 && <li className="text-muted">The silence has already ended.</li>}
            {covering.map((silence) => (
              <li key={silence.id}>
                <p className="whitespace-pre-wrap">{silence.reason}</p>
                <p className="mt-1 text-xs text-muted">
                  {silence.author && `${silence.author} · `}
                  {plural(silence.findings.length, 'finding')} · until <Time value={silence.expiresAt} />
                </p>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <WriteError title="The silence was not lifted." error={lift.error} />
      <DialogActions>
        <Button variant="primary" disabled={lift.isPending || !covering.length} onClick={() => lift.mutate()}>
          Lift {covering.length > 1 ? plural(covering.length, 'silence') : 'silence'}
        </Button>
      </DialogActions>
    </>
  );
}

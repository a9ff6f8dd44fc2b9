'use client';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { useApi } from '@/components/api/query';
import { Button } from '@/components/ui/button';
import { DialogActions } from '@/components/ui/dialog';
import { SkeletonRows } from '@/components/ui/skeleton';
import { useWrite } from '@/components/write/use-write';
import { WriteError } from '@/components/write/write-error';
import { plural } from '@/lib/model/count';
import { clusterPath, silencesPath, segment } from '@/lib/model/paths';
import { coverageText, SilenceSummary } from './silence-summary';

type Props = { cluster: string; group: string; finding?: string; onDone: () => void };

/** Every silence on a finding, or on any finding of a group: its members may have been silenced one by one. */
export function ExistingSilences({ cluster, group, finding, onDone }: Props) {
  const query = useApi(silencesPath(cluster), { params: { group, finding } });
  const silences = query.data?.silences ?? [];
  const lift = useWrite(clusterPath(cluster), async (only: string | undefined) => {
    for (const { id } of silences) {
      const path = `${silencesPath(cluster)}/${segment<'id'>(id)}` as const;
      await api(only ? `${path}/findings/${segment<'finding'>(only)}` : path, { method: 'DELETE' });
    }
    onDone();
  });
  const coversOthers = finding && silences.some(({ findings }) => findings.length !== 1);
  const disabled = lift.isPending || silences.length === 0;
  const whole = `Lift ${silences.length > 1 ? plural(silences.length, 'silence') : 'silence'}`;

  return (
    <>
      <Loaded query={query} skeleton={<SkeletonRows rows={1} />}>
        {() => (
          <ul className="divide-y rounded-lg border *:px-3 *:py-2">
            {silences.length === 0 && <li className="text-muted">The silence has already ended.</li>}
            {silences.map((silence) => (
              <li key={silence.id}>
                <SilenceSummary silence={silence} />
                <p className="mt-1 font-medium">{coverageText(silence)}</p>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <WriteError title="The silence was not lifted." error={lift.error} />
      <DialogActions>
        <Button
          variant={coversOthers ? undefined : 'primary'}
          disabled={disabled}
          onClick={() => lift.mutate(undefined)}
        >
          {coversOthers ? 'Lift everywhere' : whole}
        </Button>
        {coversOthers && (
          <Button variant="primary" disabled={disabled} onClick={() => lift.mutate(finding)}>
            Lift here only
          </Button>
        )}
      </DialogActions>
    </>
  );
}

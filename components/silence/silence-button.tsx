'use client';
import { Bell, BellOff } from 'lucide-react';
import { isImport } from '@/components/api/query';
import { useAt } from '@/components/time/at';
import { Dialog, type DialogControl } from '@/components/ui/dialog';
import { DialogButton } from '@/components/ui/dialog-host';
import { plural } from '@/lib/model/count';
import { ExistingSilences } from './existing-silences';
import { SilenceForm } from './silence-form';

type Props = { cluster: string; findings: string[]; silenceId?: string };

/** Silences the findings with these ids or, given a `silenceId`, offers to lift what silences them. */
export function SilenceButton({ cluster, findings, silenceId }: Props) {
  const [at] = useAt();
  // A silence acts on the present, which a view of the past would not show.
  if (at || isImport(cluster)) return null;
  return (
    <DialogButton
      size="sm"
      icon={silenceId ? Bell : BellOff}
      dialogId="silence"
      dialog={(control) => (
        <SilenceDialog cluster={cluster} findings={findings} silenceId={silenceId} control={control} />
      )}
    >
      {silenceId ? 'Lift silence' : 'Silence'}
    </DialogButton>
  );
}

function SilenceDialog({ cluster, findings, silenceId, control }: Props & { control: DialogControl }) {
  const shared = { cluster, findings, onDone: () => control.onOpenChange(false) };
  return silenceId ? (
    <Dialog
      {...control}
      title="Lift silence"
      description="The findings under a silence open again as soon as it is lifted."
    >
      <ExistingSilences {...shared} />
    </Dialog>
  ) : (
    <Dialog
      {...control}
      title={`Silence ${findings.length === 1 ? 'this finding' : plural(findings.length, 'finding')}`}
      description="A silenced finding stays counted and viewable. The same fault on another node still opens."
    >
      <SilenceForm {...shared} />
    </Dialog>
  );
}

'use client';
import { Bell, BellOff } from 'lucide-react';
import { useState } from 'react';
import { isImport } from '@/components/api/query';
import { useAt } from '@/components/time/at';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { plural } from '@/lib/model/count';
import { ExistingSilences } from './existing-silences';
import { SilenceForm } from './silence-form';

type Props = { cluster: string; findings: string[]; silenceId?: string };

/** Silences the findings with these ids or, given a `silenceId`, offers to lift what silences them. */
export function SilenceButton({ cluster, findings, silenceId }: Props) {
  const [at] = useAt();
  const [open, setOpen] = useState(false);
  // A silence acts on the present, which a view of the past would not show.
  if (at || isImport(cluster)) return null;
  const shared = { cluster, findings, onDone: () => setOpen(false) };

  return silenceId ? (
    <Dialog
      open={open}
      onOpenChange={setOpen}
      title="Lift silence"
      description="The findings under a silence open again as soon as it is lifted."
      trigger={
        <Button size="sm" icon={Bell}>
          Lift silence
        </Button>
      }
    >
      <ExistingSilences {...shared} />
    </Dialog>
  ) : (
    <Dialog
      open={open}
      onOpenChange={setOpen}
      title={`Silence ${findings.length === 1 ? 'this finding' : plural(findings.length, 'finding')}`}
      description="A silenced finding stays counted and viewable. The same fault on another node still opens."
      trigger={
        <Button size="sm" icon={BellOff}>
          Silence
        </Button>
      }
    >
      <SilenceForm {...shared} />
    </Dialog>
  );
}

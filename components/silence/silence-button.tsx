'use client';
import { Bell, BellOff } from 'lucide-react';
import { useState } from 'react';
import { useCanEdit } from '@/components/access/use-can-edit';
import { isImport } from '@/components/api/query';
import { useAt } from '@/components/time/at';
import { Dialog, type DialogControl } from '@/components/ui/dialog';
import { DialogButton } from '@/components/ui/dialog-host';
import { Field, Select } from '@/components/ui/input';
import { ExistingSilences } from './existing-silences';
import { SilenceForm } from './silence-form';

type Target = { cluster: string; group: string; finding?: string };

/** Silences a group or one finding of it or, where that is `silenced`, offers to lift what silences it. */
export function SilenceButton({ silenced, ...target }: Target & { silenced: boolean }) {
  const [at] = useAt();
  const canEdit = useCanEdit(target.cluster);
  // A silence acts on the present, which a view of the past would not show.
  if (!canEdit || at || isImport(target.cluster)) return null;
  const Content = silenced ? LiftDialog : SilenceDialog;
  return (
    <DialogButton
      size="sm"
      icon={silenced ? Bell : BellOff}
      dialogId="silence"
      dialog={(control) => <Content key={target.finding ?? target.group} {...target} control={control} />}
    >
      {silenced ? 'Lift silence' : 'Silence'}
    </DialogButton>
  );
}

function LiftDialog({ control, ...target }: Target & { control: DialogControl }) {
  return (
    <Dialog {...control} title="Lift silence" description="A finding opens again as soon as no silence covers it.">
      <ExistingSilences {...target} onDone={() => control.onOpenChange(false)} />
    </Dialog>
  );
}

function SilenceDialog({ cluster, group, finding, control }: Target & { control: DialogControl }) {
  const [extent, setExtent] = useState('finding');
  const one = finding && extent === 'finding';
  const reach = one
    ? 'The same fault on another node still opens, and so does another program on the port.'
    : 'This covers the fault on every node, whatever the filters show, and on nodes that join later.';
  return (
    <Dialog
      {...control}
      title={one ? 'Silence this finding' : 'Silence this fault everywhere'}
      description={`${reach} A silenced finding stays counted and viewable.`}
    >
      <SilenceForm
        cluster={cluster}
        scope={one ? { findings: [finding] } : { group }}
        onDone={() => control.onOpenChange(false)}
      >
        {finding && (
          <Field label="Applies to">
            <Select value={extent} onChange={(event) => setExtent(event.target.value)}>
              <option value="finding">This finding only</option>
              <option value="group">This fault on every node</option>
            </Select>
          </Field>
        )}
      </SilenceForm>
    </Dialog>
  );
}

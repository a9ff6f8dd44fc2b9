'use client';
import { Bookmark } from 'lucide-react';
import { useState } from 'react';
import { useAt } from '@/components/time/at';
import { Time } from '@/components/time/time';
import { Dialog, type DialogControl } from '@/components/ui/dialog';
import { DialogButton } from '@/components/ui/dialog-host';
import { IncidentForm, type Draft } from './incident-form';
import type { Scope } from './incident-scope';

type Proposal = Scope & { cluster: string; title?: string };

/** `node`, `group` and `title` are what the dialog proposes. */
export function CreateIncidentButton({ size, ...proposal }: Proposal & { size?: 'sm' | 'md' }) {
  return (
    <DialogButton
      size={size}
      icon={Bookmark}
      dialogId={`incident ${proposal.group ?? 'page'}`}
      dialog={(control) => <IncidentDialog {...proposal} control={control} />}
    >
      Create incident
    </DialogButton>
  );
}

function IncidentDialog({ control, ...proposal }: Proposal & { control: DialogControl }) {
  const [at] = useAt();
  // Kept out here, so that closing the dialog to check something loses nothing.
  const [draft, setDraft] = useState<Draft>({ note: '' });
  return (
    <Dialog
      {...control}
      title="Create incident"
      description={
        <>
          Freezes findings, nodes and timelines as they {at ? <>were at {<Time value={at} />}</> : 'are now'}, under a
          link that outlives the fault, the nodes and retention.
        </>
      }
    >
      <IncidentForm {...proposal} at={at ?? undefined} draft={draft} onDraft={setDraft} />
    </Dialog>
  );
}

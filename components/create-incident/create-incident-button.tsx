'use client';
import { Bookmark } from 'lucide-react';
import { useState } from 'react';
import { useCanEdit } from '@/components/access/use-can-edit';
import { isFiltered, useFilters } from '@/components/fleet/filters';
import { useAt } from '@/components/time/at';
import { Time } from '@/components/time/time';
import { Dialog, type DialogControl } from '@/components/ui/dialog';
import { DialogButton } from '@/components/ui/dialog-host';
import { useDraft } from '@/components/write/drafts';
import { IncidentForm, type Draft } from './incident-form';
import type { Scope } from './incident-scope';

type Proposal = Scope & { cluster: string; title?: string };

/** `node`, `group` and `title` are what the dialog proposes. */
export function CreateIncidentButton({ size, ...proposal }: Proposal & { size?: 'sm' | 'md' }) {
  if (!useCanEdit(proposal.cluster)) return null;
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
  const [filters] = useFilters();
  // A node's screen has parameters of the same names, which are no filters.
  const filter = !proposal.node && isFiltered(filters) ? filters : undefined;
  // Kept out here, so that closing the dialog to check something loses nothing.
  const [title, setTitle] = useState<string>();
  const [note, setNote] = useDraft(`incident.${proposal.cluster}.${proposal.node ?? proposal.group ?? ''}`);
  function setDraft(draft: Draft) {
    setTitle(draft.title);
    setNote(draft.note);
  }
  return (
    <Dialog
      {...control}
      title="Create incident"
      description={
        <>
          Freezes findings, nodes and timelines as they {at ? <>were at {<Time value={at} />}</> : 'are now'}, under a
          link that outlives the fault, the nodes and retention.{filter && ' It takes only what the filters show.'}
        </>
      }
    >
      <IncidentForm {...proposal} filter={filter} at={at ?? undefined} draft={{ title, note }} onDraft={setDraft} />
    </Dialog>
  );
}

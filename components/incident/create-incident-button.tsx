'use client';
import { Bookmark } from 'lucide-react';
import { useState } from 'react';
import { useAt } from '@/components/time/at';
import { Time } from '@/components/time/time';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { IncidentForm, type Draft } from './incident-form';
import type { Scope } from './incident-scope';

type Props = Scope & { cluster: string; title?: string; size?: 'sm' | 'md' };

/** `nodes`, `findings` (ids) and `title` are what the dialog proposes. */
export function CreateIncidentButton({ size, ...proposal }: Props) {
  const [at] = useAt();
  // Kept out here, so that closing the dialog to look something up loses nothing.
  const [draft, setDraft] = useState<Draft>({ note: '' });
  return (
    <Dialog
      title="Create incident"
      description={
        <>
          Freezes findings, nodes and timelines as they {at ? <>were at {<Time value={at} />}</> : 'are now'}, under a
          link that outlives the fault, the nodes and retention.
        </>
      }
      trigger={
        <Button size={size} icon={Bookmark}>
          Create incident
        </Button>
      }
    >
      <IncidentForm {...proposal} at={at ?? undefined} draft={draft} onDraft={setDraft} />
    </Dialog>
  );
}

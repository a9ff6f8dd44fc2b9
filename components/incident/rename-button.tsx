'use client';
import { Pencil } from 'lucide-react';
import { useState, type SubmitEvent } from 'react';
import { api } from '@/components/api/client';
import { Button } from '@/components/ui/button';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/input';
import { useWrite } from '@/components/write/use-write';
import { WriteError } from '@/components/write/write-error';
import { MAX_TITLE_LENGTH } from '@/lib/model/limits';
import { incidentPath } from '@/lib/model/paths';

export function RenameButton({ id, title }: { id: string; title: string }) {
  const [draft, setDraft] = useState<string>();
  const rename = useWrite('/incidents', () => api(incidentPath(id), { method: 'PATCH', body: { title: draft ?? '' } }));

  function toggle(open: boolean) {
    setDraft(open ? title : undefined);
    rename.reset();
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    rename.mutate(undefined, { onSuccess: () => toggle(false) });
  }

  return (
    <Dialog
      open={draft !== undefined}
      onOpenChange={toggle}
      title="Rename incident"
      description="Its link stays the same."
      trigger={<Button icon={Pencil}>Rename</Button>}
    >
      <form onSubmit={submit} className="flex flex-col gap-4">
        <Field label="Title">
          <Input required maxLength={MAX_TITLE_LENGTH} value={draft ?? ''} onChange={(e) => setDraft(e.target.value)} />
        </Field>
        <WriteError title="The title was not changed." error={rename.error} />
        <DialogActions>
          <Button type="submit" variant="primary" disabled={rename.isPending || !draft?.trim()}>
            Save
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}

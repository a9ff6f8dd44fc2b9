'use client';
import { useMutation } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import { api } from '@/components/api/client';
import type { Route } from '@/components/api/routes';
import { Button } from '@/components/ui/button';
import { Dialog, DialogActions } from '@/components/ui/dialog';
import { WriteError } from './write-error';

type Props = { noun: string; name: string; path: Route<'DELETE'>; iconOnly?: boolean; onDeleted: () => unknown };

export function DeleteButton({ noun, name, path, iconOnly, onDeleted }: Props) {
  const remove = useMutation({ mutationFn: () => api(path, { method: 'DELETE' }), onSuccess: onDeleted });
  return (
    <Dialog
      title={`Delete this ${noun}?`}
      description={`“${name}” will be gone for everyone, and links to it will stop working. This cannot be undone.`}
      onOpenChange={() => remove.reset()}
      trigger={
        iconOnly ? (
          <Button variant="ghost" size="icon" icon={Trash2} aria-label={`Delete ${name}`} />
        ) : (
          <Button icon={Trash2}>Delete</Button>
        )
      }
    >
      <WriteError title="It was not deleted." error={remove.error} />
      <DialogActions>
        <Button variant="danger" disabled={remove.isPending || remove.isSuccess} onClick={() => remove.mutate()}>
          Delete {noun}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

'use client';
import { useState, type ReactNode, type SubmitEvent } from 'react';
import { api } from '@/components/api/client';
import { Button } from '@/components/ui/button';
import { DialogActions } from '@/components/ui/dialog';
import { Field, Select, Textarea } from '@/components/ui/input';
import { useUnsentWork } from '@/components/write/drafts';
import { useWrite } from '@/components/write/use-write';
import { WriteError } from '@/components/write/write-error';
import { clusterPath, silencesPath } from '@/lib/model/paths';
import type { NewSilence } from '@/lib/model/silence';

const DURATIONS = {
  '1h': '1 hour',
  '4h': '4 hours',
  '12h': '12 hours',
  '1d': '1 day',
  '3d': '3 days',
  '1w': '1 week',
  '30d': '30 days',
};

type Props = {
  cluster: string;
  scope: Pick<NewSilence, 'findings' | 'group' | 'matchers'>;
  onDone: () => void;
  /** The fields that choose the scope. */
  children?: ReactNode;
};

export function SilenceForm({ cluster, scope, onDone, children }: Props) {
  const [reason, setReason] = useState('');
  const [duration, setDuration] = useState('4h');
  useUnsentWork(reason !== '');
  const create = useWrite(clusterPath(cluster), async (body: NewSilence) => {
    await api(silencesPath(cluster), { method: 'POST', body });
    onDone();
  });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    create.mutate({ ...scope, reason, duration });
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-4">
      {children}
      <Field label="Reason" hint="Whoever is on call next will read this.">
        <Textarea required rows={3} maxLength={1000} value={reason} onChange={(e) => setReason(e.target.value)} />
      </Field>
      <Field label="Expires after">
        <Select value={duration} onChange={(event) => setDuration(event.target.value)}>
          {Object.entries(DURATIONS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      <WriteError title="Nothing was silenced." error={create.error} />
      <DialogActions>
        <Button type="submit" variant="primary" disabled={create.isPending || !reason.trim()}>
          Silence
        </Button>
      </DialogActions>
    </form>
  );
}

'use client';
import { useState, type SubmitEvent } from 'react';
import { api } from '@/components/api/client';
import { Button } from '@/components/ui/button';
import { DialogActions } from '@/components/ui/dialog';
import { Field, Select, Textarea } from '@/components/ui/input';
import { useWrite } from '@/components/write/use-write';
import { WriteError } from '@/components/write/write-error';
import { clusterPath } from '@/lib/model/paths';
import type { NewSilence } from '@/lib/model/silence';

const HOURS = { '1 hour': 1, '4 hours': 4, '12 hours': 12, '1 day': 24, '3 days': 72, '1 week': 168, '30 days': 720 };

export type SilenceProps = { cluster: string; findings: string[]; onDone: () => void };

export const silencesPath = (cluster: string) => `${clusterPath(cluster)}/silences`;

export function SilenceForm({ cluster, findings, onDone }: SilenceProps) {
  const [reason, setReason] = useState('');
  const [hours, setHours] = useState(HOURS['4 hours']);
  const create = useWrite(clusterPath(cluster), async (body: NewSilence) => {
    await api(silencesPath(cluster), { method: 'POST', body });
    onDone();
  });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    create.mutate({ findings, reason, expiresAt: new Date(Date.now() + hours * 3_600_000).toISOString() });
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-4">
      <Field label="Reason" hint="Whoever is on call next will read this.">
        <Textarea required rows={3} maxLength={1000} value={reason} onChange={(e) => setReason(e.target.value)} />
      </Field>
      <Field label="Expires after">
        <Select value={hours} onChange={(event) => setHours(Number(event.target.value))}>
          {Object.entries(HOURS).map(([label, value]) => (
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

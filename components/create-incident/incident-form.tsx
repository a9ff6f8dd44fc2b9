'use client';
import { useMutation } from '@tanstack/react-query';
import { useState, type SubmitEvent } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { Time } from '@/components/time/time';
import { Banner } from '@/components/ui/banner';
import { Button } from '@/components/ui/button';
import { DialogActions } from '@/components/ui/dialog';
import { Field, Input, Textarea } from '@/components/ui/input';
import { useRouter } from '@/components/ui/link';
import { SkeletonRows } from '@/components/ui/skeleton';
import { WriteError } from '@/components/write/write-error';
import { plural } from '@/lib/model/count';
import type { NewIncident } from '@/lib/model/incident';
import { MAX_NOTE_LENGTH, MAX_TITLE_LENGTH } from '@/lib/model/limits';
import { incidentPath } from '@/lib/model/paths';
import { FindingChoice } from './finding-choice';
import { chosenScope, type Scope } from './incident-scope';
import { useOffer } from './use-offer';

/** `title` is absent until the user edits the proposed one. */
export type Draft = { title?: string; note: string };

type Props = Scope & { cluster: string; at?: string; title?: string; draft: Draft; onDraft: (draft: Draft) => void };

export function IncidentForm({ cluster, at, title: proposedTitle, draft, onDraft, ...scope }: Props) {
  const router = useRouter();
  const [unticked, setUnticked] = useState<string[]>([]);
  const { query, offered, seenAt } = useOffer(cluster, at, scope);
  const create = useMutation({
    mutationFn: (body: NewIncident) => api('/incidents', { method: 'POST', body }),
    onSuccess({ id }) {
      onDraft({ ...draft, note: '' });
      router.push(incidentPath(id));
    },
  });

  const worst = offered.find(({ id }) => !unticked.includes(id));
  const title = draft.title ?? (worst?.example.title ?? proposedTitle ?? '').slice(0, MAX_TITLE_LENGTH);
  const nothingChosen = offered.length > 0 && !worst && !scope.node;
  const tooLong = draft.note.trim().length > MAX_NOTE_LENGTH;
  const busy = create.isPending || create.isSuccess;

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const note = draft.note.trim() || undefined;
    create.mutate({ cluster, at: at ?? seenAt, title, note, ...chosenScope(scope, offered, unticked) });
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-4">
      <Field label="Title">
        <Input
          required
          maxLength={MAX_TITLE_LENGTH}
          value={title}
          onChange={({ target }) => onDraft({ ...draft, title: target.value })}
        />
      </Field>
      {seenAt && (
        <Banner tone="past" title="This has cleared meanwhile.">
          The incident will show it as it was at <Time value={seenAt} />.
        </Banner>
      )}
      <Loaded query={query} skeleton={<SkeletonRows rows={2} />}>
        {() => <FindingChoice groups={offered} node={scope.node} unticked={unticked} onChange={setUnticked} />}
      </Loaded>
      <Field
        label="First note (optional)"
        hint={
          tooLong && (
            <span className="text-critical">Too long: the limit is {plural(MAX_NOTE_LENGTH, 'character')}.</span>
          )
        }
      >
        <Textarea
          rows={3}
          aria-invalid={tooLong}
          placeholder="What was noticed, and what has been tried"
          value={draft.note}
          onChange={({ target }) => onDraft({ ...draft, note: target.value })}
        />
      </Field>
      <WriteError title="The incident was not created." error={create.error} />
      <DialogActions>
        <Button type="submit" variant="primary" disabled={busy || tooLong || nothingChosen || !title.trim()}>
          {busy ? 'Freezing…' : 'Create incident'}
        </Button>
      </DialogActions>
    </form>
  );
}

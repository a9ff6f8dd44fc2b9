'use client';
import type { SyntheticEvent } from 'react';
import { EditorsOnly } from '@/components/access/editors-only';
import { api } from '@/components/api/client';
import { Time } from '@/components/time/time';
import { Button } from '@/components/ui/button';
import { Textarea } from '@/components/ui/input';
import { Card, Section } from '@/components/ui/section';
import { useDraft } from '@/components/write/drafts';
import { useWrite } from '@/components/write/use-write';
import { WriteError } from '@/components/write/write-error';
import { formatCount } from '@/lib/model/count';
import type { Incident } from '@/lib/model/incident';
import { MAX_NOTE_LENGTH } from '@/lib/model/limits';
import { incidentPath } from '@/lib/model/paths';

export function Notes({ incident: { id, cluster, notes } }: { incident: Pick<Incident, 'id' | 'cluster' | 'notes'> }) {
  const [text, setText] = useDraft(`note.${id}`);
  const add = useWrite(incidentPath(id), async () => {
    await api(`${incidentPath(id)}/notes`, { method: 'POST', body: { text } });
    setText('');
  });
  // Counted rather than capped by the field, which would cut a long paste without a word.
  const excess = text.trim().length - MAX_NOTE_LENGTH;
  const ready = !add.isPending && text.trim() !== '' && excess <= 0;

  function submit(event: SyntheticEvent) {
    event.preventDefault();
    if (ready) add.mutate();
  }

  return (
    <Section title="Notes">
      <Card>
        <ol aria-label="Notes">
          {notes.map((note) => (
            <li key={note.id} className="border-b px-3 py-2.5 wrap-anywhere">
              <p className="mb-0.5 text-xs text-muted">
                {note.author && <span className="mr-2 font-semibold text-ink">{note.author}</span>}
                <Time value={note.createdAt} />
              </p>
              <p className="whitespace-pre-wrap">{note.text}</p>
            </li>
          ))}
        </ol>
        <EditorsOnly cluster={cluster} otherwise={<p className="p-3 text-muted">Only an editor can add a note.</p>}>
          <form onSubmit={submit} className="flex flex-col gap-2 p-3">
            <Textarea
              aria-label="New note"
              aria-invalid={excess > 0}
              placeholder={notes.length ? 'Add a note' : 'No notes yet. What was noticed, and what has been tried?'}
              rows={3}
              value={text}
              readOnly={add.isPending}
              onChange={({ target }) => setText(target.value)}
              onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && submit(event)}
            />
            <WriteError title="The note was not saved." error={add.error} />
            <div className="flex items-center justify-between gap-3 text-xs">
              <p role="status" className={excess > 0 ? 'text-critical' : 'text-muted'}>
                {excess > 0 ? `Too long: the limit is ${formatCount(MAX_NOTE_LENGTH)} characters.` : 'Plain text'}
              </p>
              <Button type="submit" size="sm" variant="primary" disabled={!ready}>
                Add note
              </Button>
            </div>
          </form>
        </EditorsOnly>
      </Card>
    </Section>
  );
}

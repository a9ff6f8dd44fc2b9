'use client';
import { useMutation } from '@tanstack/react-query';
import { LockKeyhole } from 'lucide-react';
import { useState, type ClipboardEvent, type SubmitEvent } from 'react';
import { Button } from '@/components/ui/button';
import { Field, Input, Textarea } from '@/components/ui/input';
import { useRouter } from '@/components/ui/link';
import { Card } from '@/components/ui/section';
import { WriteError } from '@/components/write/write-error';
import { someOf } from '@/lib/model/count';
import { clusterPath } from '@/lib/model/paths';
import { pasteAsFile, pasteName, withAdded, withPaste, type Chosen } from './chosen';
import { FileDrop } from './file-drop';
import { FileList } from './file-list';
import { ReplacedBanner } from './import-warnings';
import { sizeRefusal } from './input-size';
import { upload } from './upload';
import { useImportDraft } from './use-import-draft';
import { usePreview } from './use-preview';

/** A text area freezes the tab on much more than this, so a longer paste is attached as a file. */
const LONGEST_EDITABLE = 500_000;

const EXAMPLE = `Paste a terminal session as it is:

root@worker-3:~# ss -tulpne
Netid State  Recv-Q Send-Q Local Address:Port Peer Address:Port Process
tcp   LISTEN 0      4096       127.0.0.1:10256     0.0.0.0:*     users:(("node-problem-de",pid=912,fd=3)) ino:31842`;

export function ImportForm() {
  const router = useRouter();
  const { form, draft, update, sent } = useImportDraft();
  const preview = usePreview(draft);
  const [objection, setObjection] = useState<string>();
  const send = useMutation({
    mutationFn: upload,
    onSuccess({ id, cluster }) {
      sent(id);
      router.push(clusterPath(cluster));
    },
  });
  const busy = send.isPending || send.isSuccess;
  const nodesOf = (name: string) => preview?.files.find((file) => file.name === name)?.nodes;
  const nodesOfPaste = nodesOf(pasteName(draft.files));

  function changeFiles(next: Chosen[]) {
    update(next);
    setObjection(sizeRefusal(next));
    send.reset();
  }
  const addFiles = (added: Chosen[]) => changeFiles(withAdded(draft.files, added));

  function paste(event: ClipboardEvent) {
    const text = event.clipboardData.getData('text/plain');
    if (text.length <= LONGEST_EDITABLE) return;
    event.preventDefault();
    addFiles([pasteAsFile(text, draft.files)]);
  }

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const all = withPaste(draft.text, draft.files);
    const problem = all.length ? sizeRefusal(all) : 'Paste some output or add a file first.';
    setObjection(problem);
    if (problem) return;
    send.mutate({ files: all, node: draft.node.trim(), port: draft.port.trim(), title: draft.title.trim() });
  }

  return (
    <Card className="min-w-0">
      <FileDrop onDrop={addFiles} onError={setObjection} />
      {/* Until the page is interactive, a GET would put the paste in the URL. */}
      <form ref={form} aria-label="Import" method="post" onSubmit={submit}>
        <div className="flex flex-col gap-4 p-4">
          <Field
            label="Pasted output"
            hint={nodesOfPaste?.length ? `The paste goes to ${someOf(nodesOfPaste)}.` : undefined}
          >
            <Textarea
              name="text"
              rows={12}
              wrap="off"
              spellCheck={false}
              placeholder={EXAMPLE}
              onPaste={paste}
              onInput={() => update()}
              className="font-mono text-xs/5"
            />
          </Field>
          <FileList files={draft.files} nodesOf={nodesOf} onAdd={addFiles} onChange={changeFiles} />
          <ReplacedBanner
            replaced={preview?.replaced}
            advice="If they are of different nodes, give each file its own."
          />
          <div className="grid gap-4 sm:grid-cols-3">
            <Field label="Node name (optional)" hint="For a paste, or a file, that names no node.">
              <Input
                name="node"
                onInput={() => update()}
                maxLength={253}
                autoComplete="off"
                autoCapitalize="off"
                spellCheck={false}
              />
            </Field>
            <Field label="Port (optional)" hint="If you know which port, and have no error that names it.">
              <Input
                name="port"
                onInput={() => update()}
                maxLength={200}
                autoComplete="off"
                autoCapitalize="off"
                spellCheck={false}
              />
            </Field>
            <Field label="Title (optional)" hint="How this import is listed.">
              <Input name="title" onInput={() => update()} maxLength={200} autoComplete="off" />
            </Field>
          </div>
          <WriteError title="Nothing was imported." error={objection ? new Error(objection) : send.error} />
        </div>
        <div className="flex items-center justify-between gap-4 border-t px-4 py-3">
          <p className="flex gap-1.5 text-xs text-muted">
            <LockKeyhole aria-hidden className="mt-px size-3.5 shrink-0" />
            Only parsed fields are kept. The server never stores the text, which may hold secrets.
          </p>
          <Button type="submit" variant="primary" disabled={busy}>
            {busy ? 'Reading…' : 'Diagnose'}
          </Button>
        </div>
      </form>
    </Card>
  );
}

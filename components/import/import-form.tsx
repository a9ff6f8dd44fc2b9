'use client';
import { useMutation } from '@tanstack/react-query';
import { LockKeyhole } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState, type ClipboardEvent, type SubmitEvent } from 'react';
import { api } from '@/components/api/client';
import { Banner } from '@/components/ui/banner';
import { Button } from '@/components/ui/button';
import { Field, Input, Textarea } from '@/components/ui/input';
import { Card } from '@/components/ui/section';
import type { Import } from '@/lib/model/import';
import { clusterPath } from '@/lib/model/paths';
import { chosenFile, type Chosen } from './chosen';
import { FileDrop } from './file-drop';
import { FileList } from './file-list';
import { sizeRefusal } from './input-size';

/** A text area freezes the tab on much more than this, so a longer paste is attached as a file. */
const LONGEST_EDITABLE = 500_000;

const EXAMPLE = `Paste a terminal session as it is:

root@worker-3:~# ss -tulpne
Netid State  Recv-Q Send-Q Local Address:Port Peer Address:Port Process
tcp   LISTEN 0      4096       127.0.0.1:10256     0.0.0.0:*     users:(("node-problem-de",pid=912,fd=3)) ino:31842`;

const pasteAsFile = (text: string) => chosenFile(new File([text], 'pasted.txt'));

function upload({ files, ...params }: { files: Chosen[]; node: string; port: string; title: string }) {
  const body = new FormData();
  for (const { file, path } of files.flatMap(({ parts }) => parts)) body.append('files', file, path);
  const bundle = files.some(({ kind }) => kind !== 'file') ? 'true' : undefined;
  return api<Import>('/imports', { method: 'POST', params: { ...params, bundle }, body });
}

export function ImportForm() {
  const router = useRouter();
  const [files, setFiles] = useState<Chosen[]>([]);
  const [objection, setObjection] = useState<string>();
  const send = useMutation({ mutationFn: upload, onSuccess: ({ cluster }) => router.push(clusterPath(cluster)) });
  const refusal = objection ?? send.error?.message;
  const busy = send.isPending || send.isSuccess;

  function changeFiles(next: Chosen[]) {
    setFiles(next);
    setObjection(sizeRefusal(next));
    send.reset();
  }
  const addFiles = (added: Chosen[]) => changeFiles([...files, ...added]);

  function paste(event: ClipboardEvent) {
    const text = event.clipboardData.getData('text/plain');
    if (text.length <= LONGEST_EDITABLE) return;
    event.preventDefault();
    addFiles([pasteAsFile(text)]);
  }

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const text = String(form.get('text'));
    const all = text.trim() ? [pasteAsFile(text), ...files] : files;
    const problem = all.length ? sizeRefusal(all) : 'Paste some output or add a file first.';
    setObjection(problem);
    if (problem) return;
    const field = (name: string) => String(form.get(name)).trim();
    send.mutate({ files: all, node: field('node'), port: field('port'), title: field('title') });
  }

  return (
    <FileDrop onDrop={addFiles} onError={setObjection}>
      <Card>
        {/* Until the page is interactive, a GET would put the paste in the URL. */}
        <form aria-label="Import" method="post" onSubmit={submit}>
          <div className="flex flex-col gap-4 p-4">
            <Field label="Pasted output">
              <Textarea
                name="text"
                rows={12}
                wrap="off"
                spellCheck={false}
                placeholder={EXAMPLE}
                onPaste={paste}
                className="font-mono text-xs/5"
              />
            </Field>
            <FileList
              files={files}
              onAdd={addFiles}
              onRemove={(removed) => changeFiles(files.filter((file) => file !== removed))}
            />
            <div className="grid gap-4 sm:grid-cols-3">
              <Field
                label="Node name (optional)"
                hint="For output that names no node. Otherwise its folder or file names it."
              >
                <Input name="node" maxLength={253} autoComplete="off" autoCapitalize="off" spellCheck={false} />
              </Field>
              <Field label="Port (optional)" hint="If you know which port, and have no error that names it.">
                <Input name="port" maxLength={200} autoComplete="off" autoCapitalize="off" spellCheck={false} />
              </Field>
              <Field label="Title (optional)" hint="How this import is listed.">
                <Input name="title" maxLength={200} autoComplete="off" />
              </Field>
            </div>
            {refusal && (
              <Banner tone="critical" title="Nothing was imported.">
                <span className="whitespace-pre-line">{refusal}</span>
              </Banner>
            )}
          </div>
          <div className="flex items-center justify-between gap-4 border-t px-4 py-3">
            <p className="flex gap-1.5 text-xs text-muted">
              <LockKeyhole aria-hidden className="mt-px size-3.5 shrink-0" />
              Only parsed fields are kept. The text itself, which may hold secrets, is never stored.
            </p>
            <Button type="submit" variant="primary" disabled={busy}>
              {busy ? 'Reading…' : 'Diagnose'}
            </Button>
          </div>
        </form>
      </Card>
    </FileDrop>
  );
}

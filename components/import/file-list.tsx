import { FileArchive, FileText, Folder, Paperclip, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, buttonClass } from '@/components/ui/button';
import { LongName } from '@/components/ui/long-name';
import { plural } from '@/lib/model/count';
import { chosenFile, pickedFolder, type Chosen } from './chosen';
import { FileNode } from './file-node';
import { BUNDLE_LIMIT, formatSize, LIMIT } from './input-size';

type Props = {
  files: Chosen[];
  nodesOf: (name: string) => string[] | undefined;
  onAdd: (files: Chosen[]) => void;
  onChange: (files: Chosen[]) => void;
};

const ICONS = { file: FileText, folder: Folder, archive: FileArchive };

function Picker({
  folder,
  onPick,
  children,
}: {
  folder?: boolean;
  onPick: (files: File[]) => void;
  children: ReactNode;
}) {
  return (
    <label className={`${buttonClass()} relative cursor-pointer outline-accent has-focus-visible:outline-2`}>
      {children}
      <input
        type="file"
        multiple
        {...(folder && { webkitdirectory: '' })}
        className="sr-only"
        onChange={({ target }) => {
          onPick([...(target.files ?? [])]);
          // Without this reset, picking the same file again after removing it fires no change event.
          target.value = '';
        }}
      />
    </label>
  );
}

export function FileList({ files, nodesOf, onAdd, onChange }: Props) {
  return (
    <div className="flex flex-col gap-2">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Picker onPick={(picked) => onAdd(picked.map(chosenFile))}>
          <Paperclip aria-hidden />
          Add files
        </Picker>
        <Picker folder onPick={(picked) => onAdd(pickedFolder(picked))}>
          <Folder aria-hidden />
          Add a folder
        </Picker>
        <span className="text-xs text-muted">
          or drop them here. Text up to {LIMIT}; support bundles (tar, zip or a folder) up to {BUNDLE_LIMIT}.
        </span>
      </div>
      {files.length > 0 && (
        <ul aria-label="Files" className="max-h-80 divide-y overflow-y-auto rounded-md border">
          {files.map((file) => {
            const Icon = ICONS[file.kind];
            return (
              <li
                key={file.name}
                className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-2 py-1 pr-0.5 pl-2.5 sm:grid-cols-[minmax(0,1fr)_17rem_auto]"
              >
                <div className="flex min-w-0 items-center gap-2">
                  <Icon aria-hidden className="size-3.5 shrink-0 text-muted" />
                  <LongName name={file.name} />
                  <span className="ml-auto shrink-0 text-xs text-muted tabular-nums">
                    {file.kind === 'folder' && `${plural(file.parts.length, 'file')}, `}
                    {formatSize(file.size)}
                  </span>
                </div>
                <div className="flex min-w-0 items-center gap-2 max-sm:row-start-2 sm:pl-3">
                  <span aria-hidden className="shrink-0 text-xs text-muted">
                    Node
                  </span>
                  <FileNode
                    file={file}
                    nodes={nodesOf(file.name)}
                    onChange={(node) => onChange(files.map((each) => (each === file ? { ...file, node } : each)))}
                  />
                </div>
                <Button
                  variant="ghost"
                  size="icon"
                  icon={X}
                  aria-label={`Remove ${file.name}`}
                  onClick={() => onChange(files.filter((each) => each !== file))}
                />
              </li>
            );
          })}
        </ul>
      )}
    </div>
  );
}

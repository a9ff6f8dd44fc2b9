import { FileText, Paperclip, X } from 'lucide-react';
import { Button, buttonClass } from '@/components/ui/button';
import { LongName } from '@/components/ui/long-name';
import { formatSize, LIMIT } from './input-size';

type Props = { files: File[]; onAdd: (files: File[]) => void; onRemove: (file: File) => void };

export function FileList({ files, onAdd, onRemove }: Props) {
  return (
    <div className="flex flex-col gap-2">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <label className={`${buttonClass()} relative cursor-pointer outline-accent has-focus-visible:outline-2`}>
          <Paperclip aria-hidden />
          Add files
          <input
            type="file"
            multiple
            className="sr-only"
            onChange={({ target }) => {
              onAdd([...(target.files ?? [])]);
              // Without this reset, picking the same file again after removing it fires no change event.
              target.value = '';
            }}
          />
        </label>
        <span className="text-xs text-muted">or drop them here. Text files, up to {LIMIT} in all.</span>
      </div>
      {files.length > 0 && (
        <ul aria-label="Files" className="max-h-60 divide-y overflow-y-auto rounded-md border">
          {files.map((file, index) => (
            <li key={index} className="flex items-center gap-2 py-0.5 pr-0.5 pl-2.5">
              <FileText aria-hidden className="size-3.5 shrink-0 text-muted" />
              <LongName name={file.name} />
              <span className="ml-auto shrink-0 text-xs text-muted tabular-nums">{formatSize(file.size)}</span>
              <Button
                variant="ghost"
                size="icon"
                icon={X}
                aria-label={`Remove ${file.name}`}
                onClick={() => onRemove(file)}
              />
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

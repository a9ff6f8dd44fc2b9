'use client';
import clsx from 'clsx';
import { Upload } from 'lucide-react';
import { useState, type DragEvent, type ReactNode } from 'react';

type Props = { onFiles: (files: File[]) => void; onFolder: (name: string) => void; children: ReactNode };

const carriesFiles = ({ dataTransfer }: DragEvent) => dataTransfer.types.includes('Files');

export function FileDrop({ onFiles, onFolder, children }: Props) {
  const [over, setOver] = useState(false);

  function hover(event: DragEvent) {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    setOver(true);
  }

  function drop(event: DragEvent) {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    setOver(false);
    // A folder looks like a file until the upload, which then fails as if the server were down.
    const folder = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).find((it) => it?.isDirectory);
    if (folder) onFolder(folder.name);
    else onFiles([...event.dataTransfer.files]);
  }

  return (
    <div className="relative min-w-0" onDragOver={hover} onDragLeave={() => setOver(false)} onDrop={drop}>
      {children}
      <div
        className={clsx(
          'pointer-events-none absolute inset-0 items-center justify-center gap-2 rounded-lg border-2 border-dashed border-accent bg-accent-soft/95 text-base font-medium text-accent',
          over ? 'flex' : 'hidden',
        )}
      >
        <Upload aria-hidden className="size-5" />
        Drop files to add them
      </div>
    </div>
  );
}

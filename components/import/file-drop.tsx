'use client';
import clsx from 'clsx';
import { Upload } from 'lucide-react';
import { useState, type DragEvent, type ReactNode } from 'react';
import { messageOf } from '@/lib/model/input-error';
import { chosenFile, droppedFolder, type Chosen } from './chosen';

type Props = { onDrop: (chosen: Chosen[]) => void; onError: (message: string) => void; children: ReactNode };

const carriesFiles = ({ dataTransfer }: DragEvent) => dataTransfer.types.includes('Files');

export function FileDrop({ onDrop, onError, children }: Props) {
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
    // The items can be read only until this handler returns.
    const dropped = [...event.dataTransfer.items].flatMap((item): (Chosen | Promise<Chosen>)[] => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      if (entry?.isDirectory) return [droppedFolder(entry)];
      return file ? [chosenFile(file)] : [];
    });
    Promise.all(dropped).then(onDrop, (error) => onError(`The folder could not be read: ${messageOf(error)}`));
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
        Drop files, folders or archives to add them
      </div>
    </div>
  );
}

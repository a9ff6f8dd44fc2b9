'use client';
import { Upload } from 'lucide-react';
import { useEffect, useEffectEvent, useState } from 'react';
import { messageOf } from '@/lib/model/input-error';
import { chosenFile, droppedFolder, type Chosen } from './chosen';

type Props = { onDrop: (chosen: Chosen[]) => void; onError: (message: string) => void };

const carriesFiles = ({ dataTransfer }: DragEvent) => dataTransfer?.types.includes('Files') ?? false;

/** Takes the files that are dropped anywhere on the page. */
export function FileDrop({ onDrop, onError }: Props) {
  const [over, setOver] = useState(false);

  const drop = useEffectEvent((event: DragEvent) => {
    if (!carriesFiles(event)) return;
    setOver(false);
    // The items can be read only until this handler returns.
    const dropped = [...event.dataTransfer!.items].flatMap((item): (Chosen | Promise<Chosen>)[] => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      if (entry?.isDirectory) return [droppedFolder(entry)];
      return file ? [chosenFile(file)] : [];
    });
    Promise.all(dropped).then(onDrop, (error) => onError(`The folder could not be read: ${messageOf(error)}`));
  });

  useEffect(() => {
    const listening = new AbortController();
    addEventListener('dragover', (event) => setOver(carriesFiles(event)), listening);
    addEventListener('dragleave', () => setOver(false), listening);
    addEventListener('drop', (event) => drop(event), listening);
    return () => listening.abort();
  }, []);

  return (
    over && (
      <div className="pointer-events-none fixed inset-3 z-50 flex items-center justify-center gap-2 rounded-lg border-2 border-dashed border-accent bg-accent-soft/95 text-base font-medium text-accent">
        <Upload aria-hidden className="size-5" />
        Drop files, folders or archives to add them
      </div>
    )
  );
}

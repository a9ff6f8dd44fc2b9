import { distinctName, PASTE_NAME } from '@/lib/model/file-names';

type Part = { file: File; path: string };

/** A file, an archive or a whole folder that is to be imported. `node` is set once the user names its node. */
export type Chosen = { name: string; size: number; kind: 'file' | 'folder' | 'archive'; parts: Part[]; node?: string };

export const chosenFile = (file: File): Chosen => ({
  name: file.name,
  size: file.size,
  kind: /\.(?:tar(?:\.[gx]z)?|t[gx]z|zip)$/i.test(file.name) ? 'archive' : 'file',
  parts: [{ file, path: file.name }],
});

export const pasteName = (files: Chosen[]) => distinctName(PASTE_NAME, new Set(files.map(({ name }) => name)));

export const pasteAsFile = (text: string, files: Chosen[]) => chosenFile(new File([text], pasteName(files)));

export const withPaste = (text: string, files: Chosen[]) =>
  text.trim() ? [pasteAsFile(text, files), ...files] : files;

/** Each under a name of its own, by which the list, the preview and the report know it. */
export function withAdded(files: Chosen[], added: Chosen[]): Chosen[] {
  const taken = new Set(files.map(({ name }) => name));
  const renamed = added.map((file) => {
    const name = distinctName(file.name, taken);
    taken.add(name);
    const parts = file.parts.map((part) => ({ ...part, path: name + part.path.slice(file.name.length) }));
    return { ...file, name, parts };
  });
  return [...files, ...renamed];
}

const folderOf = (name: string, parts: Part[]): Chosen => ({
  name,
  size: parts.reduce((sum, { file }) => sum + file.size, 0),
  kind: 'folder',
  parts,
});

/** From a folder picker, which gives no file for an empty folder. */
export function pickedFolder(files: File[]): Chosen[] {
  const parts = files.map((file) => ({ file, path: file.webkitRelativePath }));
  return parts[0] ? [folderOf(parts[0].path.split('/')[0]!, parts)] : [];
}

async function partsOf(entry: FileSystemEntry): Promise<Part[]> {
  if (entry.isFile) {
    // A link that leads nowhere is listed, and cannot be opened.
    const file = await new Promise<File | undefined>((resolve) =>
      (entry as FileSystemFileEntry).file(resolve, () => resolve(undefined)),
    );
    return file ? [{ file, path: entry.fullPath.slice(1) }] : [];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const parts: Part[][] = [];
  // Each call gives the next batch, of a hundred entries in Chromium.
  for (let batch; (batch = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader))).length;)
    parts.push(...(await Promise.all(batch.map(partsOf))));
  return parts.flat();
}

export const droppedFolder = async (entry: FileSystemEntry) => folderOf(entry.name, await partsOf(entry));

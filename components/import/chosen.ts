type Part = { file: File; path: string };

/** A file, an archive or a whole folder that is to be imported. */
export type Chosen = { name: string; size: number; kind: 'file' | 'folder' | 'archive'; parts: Part[] };

export const chosenFile = (file: File): Chosen => ({
  name: file.name,
  size: file.size,
  kind: /\.(?:tar(?:\.[gx]z)?|t[gx]z|zip)$/i.test(file.name) ? 'archive' : 'file',
  parts: [{ file, path: file.name }],
});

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

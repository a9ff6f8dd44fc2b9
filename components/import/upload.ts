import { api, ApiError } from '@/components/api/client';
import type { Chosen } from './chosen';

export function formOf(files: Chosen[]): FormData {
  const body = new FormData();
  const nodes = files.flatMap(({ name, node }) => (node?.trim() ? [[name, node]] : []));
  if (nodes.length) body.append('nodes', JSON.stringify(Object.fromEntries(nodes)));
  for (const { file, path } of files.flatMap(({ parts }) => parts)) body.append('files', file, path);
  return body;
}

/** A browser will not read a file that has changed or gone since it was chosen, and reports that as a network error. */
async function changedFile(files: Chosen[]): Promise<string | undefined> {
  for (const { name, parts } of files) {
    for (const { file, path } of parts) {
      const isReadable = await file
        .slice(0, 1)
        .arrayBuffer()
        .then(Boolean, () => false);
      if (!isReadable) return `${path} has changed or moved since you added it. Remove ${name} and add it again.`;
    }
  }
}

export async function upload({ files, ...params }: { files: Chosen[]; node: string; port: string; title: string }) {
  const bundle = files.some(({ kind }) => kind !== 'file') ? 'true' : undefined;
  try {
    return await api('/imports', { method: 'POST', params: { ...params, bundle }, body: formOf(files) });
  } catch (error) {
    const changed = (error as ApiError).code === 'unreachable' && (await changedFile(files));
    throw changed ? new ApiError('bad-request', changed) : error;
  }
}

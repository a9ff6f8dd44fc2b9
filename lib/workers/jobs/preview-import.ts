import { readInputs } from '@/lib/bundle/read-inputs';
import { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import type { ImportPreview } from '@/lib/model/import';
import { uploadedFiles, type NextChunk } from './uploaded-files';

type Input = { contentType: string; node?: string; components: Component[] };

/** Says which nodes each file of an upload would go to. A file that cannot be read goes to none. */
export async function previewImport(
  { contentType, node, components }: Input,
  nextChunk: NextChunk,
): Promise<ImportPreview> {
  const chosen = new Map<string, string>();
  const options = { catalog: new Catalog(components), node, chosen, skipUnreadable: true };
  const { inputs, report } = await readInputs(uploadedFiles(contentType, nextChunk, chosen), options);
  return { files: inputs, replaced: report.replaced ?? [] };
}

import { readCaptures } from '@/lib/capture/read-captures';
import { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import { diagnoseCapture } from '@/lib/diagnosis/diagnose-capture';
import { packImport } from '@/lib/history/stores/imports';
import { someOf } from '@/lib/model/count';
import { InputError, messageOf } from '@/lib/model/input-error';
import type { PortChoice } from '@/lib/model/port';

type Input = {
  cluster: string;
  contentType: string;
  node?: string;
  ports?: PortChoice[];
  components: Component[];
  poolLabel?: string;
};
/** Gives the request's body, a chunk at a time. */
type NextChunk = () => Promise<Uint8Array | undefined>;

async function readUpload(contentType: string, nextChunk: NextChunk) {
  const body = new ReadableStream({
    async pull(stream) {
      const chunk = await nextChunk();
      if (chunk) stream.enqueue(chunk);
      else stream.close();
    },
  });
  const form = await new Response(body, { headers: { 'content-type': contentType } }).formData().catch((error) => {
    throw new InputError(`Malformed FormData request. ${messageOf(error)}`);
  });
  const files = form.getAll('files');
  if (files.length === 0 || !files.every((file) => file instanceof File))
    throw new InputError('files: expected files, as from curl -F files=@capture.txt');
  return Promise.all(files.map(async (file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })));
}

/** Parses and diagnoses an upload, and encodes it as history stores it. */
export async function createImport(
  { cluster, contentType, node, ports, components, poolLabel }: Input,
  nextChunk: NextChunk,
) {
  const catalog = new Catalog(components);
  const files = await readUpload(contentType, nextChunk);
  const capture = readCaptures(files, { catalog, node, ports });
  const { facts } = capture;
  const { findings, report } = diagnoseCapture(cluster, capture, { catalog, poolLabel, ports });
  const names = (facts.nodes.length ? facts.nodes : files).map(({ name }) => name.slice(0, 150));
  return { defaultTitle: someOf(names, 1), report, packed: await packImport({ facts, findings, report }) };
}

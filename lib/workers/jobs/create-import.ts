import { createHash, randomBytes } from 'node:crypto';
import { readInputs } from '@/lib/bundle/read-inputs';
import { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import { diagnoseCapture } from '@/lib/diagnosis/diagnose-capture';
import { packImport } from '@/lib/history/stores/imports';
import { someOf } from '@/lib/model/count';
import { IMPORT_PREFIX } from '@/lib/model/paths';
import type { PolicyFile } from '@/lib/model/policy';
import type { PortChoice } from '@/lib/model/port';
import { Policy } from '@/lib/policy/policy';
import { uploadedFiles, type NextChunk } from './uploaded-files';

type Input = {
  /** Uploads with the same key and the same files get the same id. */
  repeatKey?: string;
  contentType: string;
  node?: string;
  ports?: PortChoice[];
  components: Component[];
  poolLabel?: string;
  policy?: PolicyFile;
};

/** Parses and diagnoses an upload, and encodes it as history stores it. */
export async function createImport(
  { repeatKey, contentType, node, ports, components, poolLabel, policy: policyFile }: Input,
  nextChunk: NextChunk,
) {
  const catalog = new Catalog(components);
  const chosen = new Map<string, string>();
  const digest = repeatKey ? createHash('sha256').update(repeatKey) : undefined;
  const files = uploadedFiles(contentType, nextChunk, chosen, digest);
  const capture = await readInputs(files, { catalog, node, ports, chosen });
  const id = (digest?.digest() ?? randomBytes(12)).toString('hex', 0, 12);
  const { facts } = capture;
  const policy = policyFile && new Policy(policyFile, Date.now());
  const { findings, report } = diagnoseCapture(IMPORT_PREFIX + id, capture, { catalog, poolLabel, policy, ports });
  const names = (facts.nodes.length ? facts.nodes.map(({ name }) => name) : capture.names).map((name) =>
    name.slice(0, 150),
  );
  return { id, defaultTitle: someOf(names, 1), report, packed: await packImport({ facts, findings, report }) };
}

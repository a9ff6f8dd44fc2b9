import { readInputs } from '@/lib/bundle/read-inputs';
import { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import { diagnoseCapture } from '@/lib/diagnosis/diagnose-capture';
import { packImport } from '@/lib/history/stores/imports';
import { someOf } from '@/lib/model/count';
import type { PolicyFile } from '@/lib/model/policy';
import type { PortChoice } from '@/lib/model/port';
import { Policy } from '@/lib/policy/policy';
import { uploadedFiles, type NextChunk } from './uploaded-files';

type Input = {
  cluster: string;
  contentType: string;
  node?: string;
  ports?: PortChoice[];
  components: Component[];
  poolLabel?: string;
  policy?: PolicyFile;
};

/** Parses and diagnoses an upload, and encodes it as history stores it. */
export async function createImport(
  { cluster, contentType, node, ports, components, poolLabel, policy: policyFile }: Input,
  nextChunk: NextChunk,
) {
  const catalog = new Catalog(components);
  const chosen = new Map<string, string>();
  const capture = await readInputs(uploadedFiles(contentType, nextChunk, chosen), { catalog, node, ports, chosen });
  const { facts } = capture;
  const policy = policyFile && new Policy(policyFile, Date.now());
  const { findings, report } = diagnoseCapture(cluster, capture, { catalog, poolLabel, policy, ports });
  const names = (facts.nodes.length ? facts.nodes.map(({ name }) => name) : capture.names).map((name) =>
    name.slice(0, 150),
  );
  return { defaultTitle: someOf(names, 1), report, packed: await packImport({ facts, findings, report }) };
}

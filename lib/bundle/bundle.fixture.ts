import { execFileSync } from 'node:child_process';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { ZipFile } from 'yazl';
import { tool } from '@/e2e/lab/tools';
import { catalog } from '@/lib/capture/captures.fixture';
import { diagnoseCapture } from '@/lib/diagnosis/diagnose-capture';
import { isFault } from '@/lib/model/finding';
import { Chunks } from './chunks';
import { readInputs } from './read-inputs';

/** Of `{path: content}`, where a content of `{link: target}` is a symbolic link. */
export function tar(files) {
  const archive = pack();
  for (const [name, content] of Object.entries<never>(files)) {
    const { link } = content;
    if (typeof link === 'string') archive.entry({ name, type: 'symlink', linkname: link });
    else archive.entry({ name }, content);
  }
  archive.finalize();
  return buffer(archive as never);
}

export function zip(files) {
  const archive = new ZipFile();
  for (const [name, content] of Object.entries<string>(files)) archive.addBuffer(Buffer.from(content), name);
  archive.end();
  return buffer(archive.outputStream);
}

export const tarGz = async (files) => gzipSync(await tar(files));
export const tarXz = async (files) => execFileSync(tool('xz'), ['-0'], { input: await tar(files) });

export const streamed = (name, content) => ({
  name,
  content: new Chunks(async function* () {
    const bytes = Buffer.from(await content);
    for (let at = 0; at < bytes.length; at += 2 ** 16) yield bytes.subarray(at, at + 2 ** 16);
  }),
});

export async function diagnoseInputs(inputs, node?, chosen = {}) {
  const capture = await readInputs(inputs, { catalog, node, chosen: new Map(Object.entries<string>(chosen)) });
  const { findings, report } = diagnoseCapture('test', capture, { catalog });
  const { nodes } = capture.facts;
  return {
    facts: capture.facts,
    inputs: capture.inputs,
    nodes,
    report,
    names: nodes.map(({ name }) => name),
    faults: findings.filter(isFault).map(({ kind, node }) => `${kind} ${node}`),
    findings,
    skipped: Object.fromEntries(report.skipped?.map(({ reason, count }) => [reason, count]) ?? []),
  };
}

export const diagnoseBundle = (files, node?) => diagnoseInputs([streamed('bundle.tar', tar(files))], node);

export const nodeObject = (name) => ({ apiVersion: 'v1', kind: 'Node', metadata: { name } });

export const podObject = (namespace, name, nodeName, { hostNetwork = true, ready = true } = {}) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { namespace, name },
  spec: { nodeName, hostNetwork, containers: [{ name: 'main' }] },
  status: { phase: 'Running', containerStatuses: [{ name: 'main', ready, state: ready ? { running: {} } : {} }] },
});

/** As the API gives a list: the kind stands once. */
export const listOf = (kind, items) => ({
  kind: `${kind}List`,
  apiVersion: 'v1',
  items: items.map(({ kind, apiVersion, ...item }) => item),
});
export const json = (value) => JSON.stringify(value, null, 4);

import { isMap, isScalar, LineCounter, parseAllDocuments, visit, type YAMLMap } from 'yaml';
import type { Manifest } from '@/lib/model/preflight';
import { manifestText } from './documents';

type Place = { file: string; line: number };

/** The fields that state a port, from the one that most surely takes it on the node. */
const PORT_FIELDS = ['hostPort', 'nodePort', 'healthCheckNodePort', 'containerPort', 'port'];

/** The field that states the port, else a flag or a setting that mentions it. */
function offsetOfPort(object: YAMLMap, port: number): number | undefined {
  const mention = new RegExp(`(?<![\\w.])${port}(?![\\w.])`);
  const found: { rank: number; offset: number }[] = [];
  visit(object, {
    Scalar(key, { value, range }, path) {
      if (key === 'key' || !range || !mention.test(String(value))) return;
      const rank = PORT_FIELDS.indexOf(String((path.at(-1) as { key?: unknown }).key));
      found.push({ rank: rank < 0 ? PORT_FIELDS.length : rank, offset: range[0] });
    },
  });
  return found.sort((a, b) => a.rank - b.rank)[0]?.offset;
}

/** Finds where a manifest states a port, or else where it begins. The parser that reads manifests keeps no positions. */
export function manifestFinder(files: { name: string; bytes: Uint8Array }[], namespace?: string) {
  const places = new Map<string, (port: number) => Place>();
  for (const { name: file, bytes } of files) {
    const text = manifestText(bytes);
    const lineCounter = new LineCounter();
    for (const document of parseAllDocuments(text, { lineCounter, uniqueKeys: false })) {
      // The lines of `helm template` are not those of the template, but its comment names that file.
      const template =
        file === 'stdin' ? /^# Source: (\S+)$/m.exec(text.slice(document.range[0], document.range[2]))?.[1] : undefined;
      visit(document, {
        Map(_key, object) {
          const [kind, metadata] = [object.get('kind', true), object.get('metadata')];
          if (!isScalar(kind) || !isMap(metadata) || object.has('items')) return;
          const name = metadata.get('name') ?? metadata.get('generateName');
          places.set(`${kind.value} ${metadata.get('namespace') || namespace} ${name}`, (port) =>
            template
              ? { file: template, line: 1 }
              : { file, line: lineCounter.linePos(offsetOfPort(object, port) ?? kind.range![0]).line },
          );
          return visit.SKIP;
        },
      });
    }
  }
  return ({ kind, namespace, name }: Manifest, port: number): Place =>
    places.get(`${kind} ${namespace} ${name}`)?.(port) ?? { file: files[0]!.name, line: 1 };
}

/** The Kubernetes object that a kubectl command is about, as far as its words tell. */
export type KubectlTarget = { verb?: string; kind?: string; name?: string; namespace?: string };

const TAKES_VALUE =
  /^(?:-[nclo]|--(?:namespace|container|context|kubeconfig|tail|since|selector|output|field-selector|for|sort-by))$/;
const KINDS: [kind: string, names: RegExp][] = [
  ['Pod', /^(?:po|pods?)$/i],
  ['Node', /^(?:no|nodes?)$/i],
  ['Service', /^(?:svc|services?)$/i],
];
const NAME = /^[a-z\d][a-z\d.-]*$/;

export const operands = (words: string[], takesValue: RegExp) =>
  words.filter((word, index) => !word.startsWith('-') && !takesValue.test(words[index - 1] ?? ''));

/** Kinds that Portlight does not read keep the name that was typed. */
export const kindNamed = (word: string) => KINDS.find(([, names]) => names.test(word))?.[0] ?? word;

export function parseKubectl(words: string[]): KubectlTarget {
  const own = words
    .join(' ')
    .split(/ -- |[|;&>]/)[0]!
    .trim();
  const namespace = /(?:^| )(?:-n[ =]?|--namespace[ =])([a-z\d-]+)/.exec(own)?.[1];
  const [verb, first = '', ...rest] = operands(own.split(' '), TAKES_VALUE);
  const selected = /--for[ =](\S+)/.exec(own)?.[1];
  const implied = verb === 'logs' || verb === 'exec' ? 'pod' : verb === 'node-shell' ? 'node' : undefined;

  const object = selected ?? first;
  const [type = '', name] = object.includes('/') ? object.split('/') : implied ? [implied, object] : [object, rest[0]];
  const involved = /involvedObject\.name=([a-z\d.-]+)/.exec(own)?.[1];
  if (involved) return { verb, kind: /involvedObject\.kind=(\w+)/.exec(own)?.[1], name: involved, namespace };
  const several = !implied && rest.length > (object.includes('/') ? 0 : 1);
  return { verb, kind: kindNamed(type), name: name && NAME.test(name) && !several ? name : undefined, namespace };
}

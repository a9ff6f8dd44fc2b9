import type { Place } from '@/lib/capture/capture';

/** One run of a tool whose output can be read. */
export type Run = {
  tool: string;
  args: string[];
  /** What a pipe, or another network namespace, left of its output. */
  shows: 'all' | 'listen-rows' | 'some';
};

export type Command = {
  runs: Run[];
  /** It acts on another machine than the prompt's, which `host` names if it can. */
  remote: boolean;
  host?: string;
  /** It opens a shell there. */
  login: boolean;
  pod?: Place['pod'];
  /** It cuts whatever it prints. */
  filters: boolean;
};

const TOOLS = new Set(['ss', 'netstat', 'lsof', 'ps', 'pgrep']);
const KUBECTL = /^(?:kubectl(?:\.exe)?|k|oc|stern|helm)$/;
const FAN_OUT = /^(?:pdsh|clush|pssh|parallel-ssh|ansible)$/;
const KEEPS_ALL = /^(?:cat|sort(?: -[a-tv-zA-Z]\S*| \d\S*)*$|column|tee|less|more|dshbak|clubak)/;
const KEEPS_LISTENERS = /^[ef]?grep (?:-[iwEF]+ )*listen$/i;
const OTHER_NAMESPACE = /\bnetns exec\b|\b(?:kubectl|oc|k|crictl)\b.* exec\b|\bnsenter\b(?!.*(?:-t ?|--target[ =])1\b)/;
const HOST_NAME = /^[a-z\d][\w.-]*$/i;

const SSH_VALUE = /^-[A-Za-z]*[bcDEeFIiJLlmOoPpQRSWw]$/;
const KUBECTL_VALUE = /^(?:-[ncl]|--(?:namespace|container|context|kubeconfig|tail|since|selector))$/;

const baseName = (word: string) => word.slice(word.lastIndexOf('/') + 1);
const operands = (words: string[], takesValue: RegExp) =>
  words.filter((word, index) => !word.startsWith('-') && !takesValue.test(words[index - 1] ?? ''));

function parseRun(pipeline: string): Run[] {
  const [first = '', ...pipes] = pipeline.split('|').map((stage) => stage.trim());
  const words = first.replace(/ \d?>.*| #.*/, '').split(' ');
  const at = words.findIndex((word) => TOOLS.has(baseName(word)));
  if (at < 0) return [];
  const cuts = pipes.filter((stage) => !KEEPS_ALL.test(stage));
  const whole = !OTHER_NAMESPACE.test(first) && cuts.every((stage) => KEEPS_LISTENERS.test(stage));
  const shows = !whole ? 'some' : cuts.length ? 'listen-rows' : 'all';
  return [{ tool: baseName(words[at]!), args: words.slice(at + 1), shows }];
}

function target(words: string[]): Pick<Command, 'remote' | 'host' | 'pod'> {
  const at = words.findIndex((word) => /^(?:ssh|docker)$/.test(word) || KUBECTL.test(word) || FAN_OUT.test(word));
  // In `ss -ltp | grep ssh`, the word is an argument.
  if (
    at < 0 ||
    words.slice(0, at).some((word) => TOOLS.has(baseName(word)) || /^(?:\||journalctl|systemctl)$/.test(word))
  ) {
    return { remote: false };
  }
  const rest = words.slice(at + 1);
  if (words[at] === 'ssh') {
    const named = words[0] === 'minikube' ? undefined : operands(rest, SSH_VALUE)[0];
    return { remote: true, host: named?.slice(named.indexOf('@') + 1) };
  }
  const [verb, object = ''] = operands(rest, KUBECTL_VALUE);
  // A kind or k3d node is a container.
  if (words[at] === 'docker') return verb === 'exec' ? { remote: true, host: object } : { remote: false };
  if (verb === 'node-shell' || (verb === 'debug' && /^nodes?\//.test(object))) {
    return { remote: true, host: baseName(object) };
  }
  const name = verb === 'logs' || verb === 'exec' ? /^(?:pods?\/)?([a-z\d.-]+)$/.exec(object)?.[1] : undefined;
  const namespace = / (?:-n ?|--namespace[ =])([a-z\d-]+)/.exec(words.join(' '))?.[1];
  return { remote: true, pod: name ? { namespace, name } : undefined };
}

/** Quotes are dropped, not parsed: a `|` inside them then looks like a filter, which errs on the side of doubt. */
export function parseCommand(typed: string): Command {
  const text = typed.replace(/['"‘’“”]/g, '').replace(/\s+/g, ' ');
  const runs = text.split(/;|&&|\|\|/).flatMap(parseRun);
  const { remote, host, pod } = target(text.split(' '));
  const named = host && HOST_NAME.test(host) ? host : undefined;
  return {
    runs,
    remote,
    host: named,
    login: named !== undefined && runs.length === 0,
    pod,
    filters: /\b(?:[efz]?grep|rg|head|tail|awk|sed)\b/.test(text),
  };
}

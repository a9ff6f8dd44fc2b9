import type { Origin } from '@/lib/capture/capture';
import { operands, parseKubectl, type KubectlTarget } from './kubectl-command';
import { parseProgram, type StartedProgram } from './program';

/** One run of a tool whose output can be read. */
export type ToolRun = {
  tool: string;
  args: string[];
  /** How much of the node's sockets it shows: a filter, or running inside a pod, leaves only some. */
  shows: 'all' | 'listen-rows' | 'some';
  /** The numbers in its arguments and pipes, any of which may be a port that it filters on. */
  numbers: number[];
};

export type Command = {
  text: string;
  runs: ToolRun[];
  /** It acts on another machine than the prompt's, as ssh and kubectl do. `host` is that machine, if it is named. */
  remote: boolean;
  host?: string;
  /** It opens a shell on `host`. */
  login: boolean;
  pod?: Origin['pod'];
  kubectl?: KubectlTarget;
  started?: StartedProgram;
  /** Its output goes through grep, head or the like. */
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
const TALOS_OPTION = / (?:-[ne]|--(?:nodes|endpoints|context|cluster|talosconfig))[ =]\S+/g;

const baseName = (word: string) => word.slice(word.lastIndexOf('/') + 1);

function parseRun(pipeline: string): ToolRun[] {
  const [first = '', ...pipes] = pipeline.split('|').map((stage) => stage.trim());
  const talos = /\btalosctl\b/.test(first);
  const words = (talos ? first.replace(TALOS_OPTION, '') : first).replace(/ \d?>.*| #.*/, '').split(' ');
  const at = words.findIndex((word) => TOOLS.has(baseName(word)));
  if (at < 0) return [];
  const cuts = pipes.filter((stage) => !KEEPS_ALL.test(stage));
  const whole = !OTHER_NAMESPACE.test(first) && cuts.every((stage) => KEEPS_LISTENERS.test(stage));
  const shows = !whole ? 'some' : cuts.length ? 'listen-rows' : 'all';
  const args = words.slice(at + 1);
  const numbers =
    [...args, ...cuts]
      .join(' ')
      .match(/(?<![\w.-])\d{2,5}\b(?!\.)|(?<=-i:)\d+/g)
      ?.map(Number) ?? [];
  if (!talos) return [{ tool: baseName(words[at]!), args, shows, numbers }];
  // talosctl's `ss` is another name for its `netstat`. Its -x and -k add columns and hide nothing.
  const flags = args.flatMap((arg) =>
    arg === '--pods' || /^-[xk]+$/.test(arg) ? [] : /^-\w/.test(arg) ? arg.replace(/[xk]/g, '') : arg,
  );
  return [{ tool: words[at] === 'ss' ? 'netstat' : words[at]!, args: flags, shows, numbers }];
}

function target(words: string[]): Pick<Command, 'remote' | 'host' | 'pod' | 'kubectl'> {
  const at = words.findIndex(
    (word) => /^(?:ssh|docker|talosctl)$/.test(word) || KUBECTL.test(baseName(word)) || FAN_OUT.test(word),
  );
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
  if (words[at] === 'talosctl')
    return { remote: true, host: /(?:^| )(?:-n|--nodes)[ =](\S+)/.exec(rest.join(' '))?.[1] };
  if (words[at] === 'docker') {
    // A kind or k3d node is a container.
    const [verb, container] = operands(rest, /^-[euw]$/);
    return verb === 'exec' ? { remote: true, host: container } : { remote: false };
  }
  const kubectl = parseKubectl(rest);
  const { verb, kind, name, namespace } = kubectl;
  if (kind === 'Node' && (verb === 'node-shell' || verb === 'debug')) return { remote: true, host: name };
  const inPod = name && kind === 'Pod' && (verb === 'logs' || verb === 'exec');
  return { remote: true, kubectl, pod: inPod ? { namespace, name } : undefined };
}

/** Quotes are dropped, not parsed: a `|` inside them then looks like a filter, so the listing counts as partial. */
export function parseCommand(typed: string): Command {
  const text = typed.replace(/['"‘’“”]/g, '').replace(/\s+/g, ' ');
  const runs = text.split(/;|&&|\|\|/).flatMap(parseRun);
  const { remote, host, pod, kubectl } = target(text.split(' '));
  const named = host && HOST_NAME.test(host) ? host : undefined;
  const workload = kubectl?.verb === 'logs' && !pod ? kubectl.name : undefined;
  return {
    text,
    runs,
    remote,
    host: named,
    login: named !== undefined && runs.length === 0 && !text.includes('talosctl'),
    pod,
    kubectl,
    started: workload
      ? { program: workload, byPath: false, ports: [] }
      : parseProgram(text.replace(/^ssh (?:-\S+ )*\S+ /, '')),
    filters: /\b(?:[efz]?grep|rg|head|tail|awk|sed)\b/.test(text),
  };
}

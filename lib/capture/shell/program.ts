import type { PortHint } from '@/lib/capture/capture';
import { findEndpoints } from '@/lib/objects/bind-error-endpoints';
import { LAUNCHER } from '@/lib/objects/bind-error-program';
import { operands } from './kubectl-command';

/** The program whose output follows a command, and the ports that the command line gives it. */
export type StartedProgram = { program?: string; byPath: boolean; ports: PortHint[] };

const WRAPPER = /^(?:sudo|env|exec|nohup|time|timeout|strace|nice|setsid|stdbuf|\w+=.*|-.*|\d+s?)$/;
const INTERPRETER = /^(?:python[\d.]*|ruby|node|perl|php|java|dotnet|deno|bun)$/;
const BUILD_TOOL = /^(?:npm|npx|yarn|pnpm|cargo|go|bundle|poetry|uv|mvn|gradle)$/;
const VIEWER = /^(?:cat|zcat|tail|head|less|more|[efz]?grep|rg)$/;
/** An error below one of these was pasted from elsewhere, or is another program's. */
const TOOL =
  /^(?:ss|netstat|lsof|fuser|ps|pgrep|pidof|top|p?kill|killall|ls|ll|cd|pwd|echo|date|uptime|uname|id|whoami|hostname\w*|clear|exit|logout|history|df|du|free|ip|ifconfig|ip6?tables\S*|nft|sysctl|dmesg|curl|wget|ping|dig|nmap|telnet|vim?|nano|sed|awk|find|which|cp|mv|rm|mkdir|chmod|git|su|ssh|scp|apt\S*|yum|dnf|snap|make|watch|for|while|if|export|source|sleep|reboot|getenforce|kubectl\S*|k|oc|stern|helm|\w+ctl|ctr|minikube|kind|microk8s\S*|vagrant|terraform|ansible\S*|pdsh|clush|pssh|docker-compose)$/;
const SYSTEM_LOG =
  /^(?:syslog|messages|daemon|kern|error|errors|out|output|std(?:out|err)|log|logs|debug|current|\d+)$/;
const NAME = /^[a-z][\w.-]{0,63}$/i;

const baseName = (word: string) => word.slice(word.lastIndexOf('/') + 1);
const unitName = (unit?: string) => unit?.replace(/^snap\.microk8s\.daemon-|@.*$|\.service$/g, '');
const operand = (args: string[]) => args.find((arg) => !arg.startsWith('-'));

/** /var/log/nginx/error.log and /var/log/nginx.log are both nginx's. */
function logName(args: string[]): string | undefined {
  const [, folder, file] = /\/log\/(?:([\w-]+)\/)?([\w-]+)(?:\.log|\.err)?(?:\.\d+)?(?: |$)/.exec(args.join(' ')) ?? [];
  const name = folder ?? file;
  return name && !SYSTEM_LOG.test(name) && !/^(?:pods|containers)$/.test(name) ? name : undefined;
}

/** A container's own errors are about the node only if it uses the node's network. */
function containerName([verb, ...args]: string[]): string | undefined {
  if (verb === 'logs') return args.findLast((arg) => NAME.test(arg));
  if (verb !== 'run' || !/--net(?:work)?[ =]host\b/.test(args.join(' '))) return undefined;
  const takesValue = /^(?:-[evuwp]|--(?:name|net|network|env|volume|user|pid|entrypoint|restart|cap-add))$/;
  return baseName(operands(args, takesValue)[0] ?? '').replace(/[:@].*/, '');
}

function programName(command: string, args: string[]): string | undefined {
  const line = args.join(' ');
  if (command === 'journalctl') {
    const units = [...line.matchAll(/(?:^| )(?:-[a-z]*[ut] ?|--(?:unit|identifier)[ =])(\S+)/g)];
    return units.length === 1 ? unitName(units[0]![1]) : undefined;
  }
  if (command === 'systemctl') return unitName(/\b(?:status|start|restart|reload) (?:-\S+ )*(\S+)/.exec(line)?.[1]);
  if (command === 'service') return args[0];
  if (/^(?:docker|podman|nerdctl)$/.test(command)) return containerName(args);
  if (VIEWER.test(command)) return logName(args);
  if (INTERPRETER.test(command))
    return baseName(
      /(?:^| )-(?:m|jar) (\S+)/.exec(line)?.[1] ??
        (/^-[ce]$/.test(args[0] ?? '') ? command : (operand(args) ?? command)),
    );
  if (command === 'go' && args[0] === 'run') return baseName(operand(args.slice(1)) ?? '');
  if (BUILD_TOOL.test(command))
    return command === 'npx' || args[0] === 'exec' ? operand(args.slice(command === 'npx' ? 0 : 1)) : command;
  return TOOL.test(command) ? undefined : command;
}

function portsOf(args: string[]): PortHint[] {
  const line = args.join(' ');
  const flagged = [
    ...line.matchAll(/(?:^| )(?:-[pPl]|-l?[a-z]?p|http\.server|runserver|\S*(?:port|PORT))[ =](\d{2,5})\b(?!\.)/g),
  ];
  const addresses = [...line.matchAll(/(?:^| )(?:-[bBlS]|runserver|\S*(?:listen|bind|addr)[\w.-]*)[ =](\S+)/g)];
  return [
    ...flagged.map(([, port]) => ({ port: Number(port) })),
    ...addresses.flatMap(([, value]) => findEndpoints(` ${value}`).map(({ address, port }) => ({ address, port }))),
  ].filter(({ port }) => port >= 1 && port <= 65535);
}

/** Of a list such as `cd app && ./server`, the last command counts. */
export function parseProgram(text: string): StartedProgram | undefined {
  const words = text.split(/;|&&/).at(-1)!.split('|')[0]!.trim().split(' ');
  const at = words.findIndex((word, index) => !WRAPPER.test(word) && words[index - 1] !== '-u');
  if (at < 0) return undefined;
  const name = programName(baseName(words[at]!), words.slice(at + 1));
  const program = name && /^[a-z]|\./.test(name) && NAME.test(name) && !LAUNCHER.test(name) ? name : undefined;
  return { program, byPath: words[at]!.includes('/'), ports: TOOL.test(baseName(words[at]!)) ? [] : portsOf(words) };
}

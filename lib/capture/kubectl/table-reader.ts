import type { RawObject } from '@/lib/capture/capture';
import type { Line } from '@/lib/capture/lines';
import type { Reader, Source } from '@/lib/capture/reader';

const NAME = String.raw`[a-z\d][a-z\d.-]{0,252}`;
const AGE = String.raw`(?:(?:\d+[smhdy]){1,2}|<invalid>|<unknown>)`;
const IP = String.raw`[\da-f.:]{3,45}`;
const start = (prefix: string) => String.raw`^(?:(?<namespace>${NAME}) )?(?:${prefix}/)?(?<name>${NAME})`;

// Rows are known by their shape, since grep removes the header.
const POD = new RegExp(
  String.raw`${start('pod')} (?<ready>\d+)/(?<total>\d+) (?<status>[A-Z][\w:/]+) (?<restarts>\d+)(?: \(\S+ ago\))? ${AGE}(?: (?:<none>|(?<ip>${IP})) (?:<none>|(?<node>${NAME})))?(?: |$)`,
);
const SERVICE = new RegExp(
  String.raw`${start('(?:service|svc)')} (?<type>ClusterIP|NodePort|LoadBalancer|ExternalName) \S+ (?<external>\S+) (?<ports><none>|\d[\d:/,A-Z]+)(?: |$)`,
);
const NODE = new RegExp(
  String.raw`^(?:node/)?(?<name>${NAME}) (?<status>Ready|NotReady|Unknown)(?<cordoned>,SchedulingDisabled)? (?<roles>\S+) ${AGE} (?<version>v\d\S+)(?: (?<ip>${IP})(?: (?<external>${IP}) )?)?`,
);
/** The last columns of `-o wide`. Only the OS image has spaces, and newer releases add the architecture to the kernel. */
const NODE_VERSIONS = new RegExp(
  String.raw` v\d\S+(?: (?:${IP}|<none>)){1,2} (?<osImage>[^<].{0,99}?) (?<kernelVersion>\d\S+)(?: \(\w+\))? (?<containerRuntimeVersion>[\w-]+://\S+)`,
);
const HEADER = /^(?:NAMESPACE )?NAME (?:READY STATUS RESTARTS|TYPE CLUSTER-IP|STATUS ROLES) /;
const ANY_ROW = /\d\/\d+\s+[A-Z]|ClusterIP|NodePort|LoadBalancer|ExternalName|Ready|Unknown|^NAME/;

type Cells = Record<string, string | undefined>;

function pod({ ready, total, status, restarts, ip, node }: Cells) {
  const running = status === 'Running' || status === 'Terminating';
  const started = running || /^(?:CrashLoopBackOff|Error|OOMKilled)$/.test(status!);
  const state = running ? { running: {} } : { waiting: { reason: status } };
  return {
    spec: { nodeName: node },
    status: {
      phase: started ? 'Running' : /^(?:Completed|Evicted)$/.test(status!) ? 'Succeeded' : 'Pending',
      podIP: ip,
      // With several containers, the row does not say which one its status is about.
      containerStatuses:
        total === '1' ? [{ name: '-', ready: ready === '1', restartCount: Number(restarts), state }] : [],
    },
  };
}

function service({ type, external, ports }: Cells) {
  const entries = Array.from(ports!.matchAll(/(\d+)(?::(\d+))?\/([A-Z]+)/g), ([, port, nodePort, protocol]) => ({
    port: Number(port),
    nodePort: Number(nodePort ?? 0),
    protocol,
  }));
  // A LoadBalancer shows its balancer's address in the same column as externalIPs.
  const externalIPs = /^(?:ClusterIP|NodePort)$/.test(type!) && !external!.startsWith('<') ? external!.split(',') : [];
  return { spec: { type, externalIPs, ports: entries } };
}

function node({ status, cordoned, version, ip, external }: Cells, row: string) {
  return {
    spec: { unschedulable: Boolean(cordoned) },
    status: {
      addresses: [ip, external].flatMap((address) => (address ? { type: 'InternalIP', address } : [])),
      conditions: [{ type: 'Ready', status: status === 'Ready' ? 'True' : 'False' }],
      nodeInfo: { kubeletVersion: version, ...NODE_VERSIONS.exec(row)?.groups },
    },
  };
}

const TABLES = [
  { kind: 'Pod', row: POD, fields: pod },
  { kind: 'Service', row: SERVICE, fields: service },
  { kind: 'Node', row: NODE, fields: node },
];

const roleLabels = (roles = '<none>') =>
  Object.fromEntries(roles === '<none>' ? [] : roles.split(',').map((role) => [`node-role.kubernetes.io/${role}`, '']));

/** Reads the plain tables of `kubectl get pods`, `services` and `nodes`, with or without `-A` and `-o wide`. */
export class TableReader implements Reader {
  constructor(private readonly source: Source) {}

  read(line: Line): boolean {
    if (!ANY_ROW.test(line.head)) return false;
    const { capture, terminal } = this.source;
    const text = line.head.replace(/\s+/g, ' ');
    for (const { kind, row, fields } of TABLES) {
      const cells = row.exec(text)?.groups;
      if (!cells) continue;
      const namespace = kind === 'Node' ? undefined : (cells.namespace ?? terminal.command?.kubectl?.namespace);
      const metadata = { name: cells.name, namespace, labels: roleLabels(cells.roles) };
      const raw: RawObject = { kind, metadata, ...fields(cells, text) };
      capture.objects.push({
        origin: terminal.originOf(line),
        line: line.number,
        raw,
        fromTable: true,
        listsAll: terminal.listsAll,
      });
      return true;
    }
    return HEADER.test(text);
  }
}

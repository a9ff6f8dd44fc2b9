import type { RawObject } from '@/lib/capture/capture';

/** One top-level entry of `kubectl describe`: the text after its colon, and the lines below it. */
export type Field = { value: string; below: { indent: number; text: string }[] };
export type Fields = Map<string, Field>;

const linesOf = (field?: Field) =>
  field ? [field.value, ...field.below.map(({ text }) => text)].filter((text) => text && text !== '<none>') : [];
const pairsOf = (field?: Field) =>
  Object.fromEntries(
    linesOf(field)
      .map((text) => text.split('=', 2))
      .map(([key, value]) => [key, value ?? '']),
  );
const valueIn = (lines: string[], key: RegExp) => lines.find((text) => key.test(text))?.replace(/^[^:]*:\s*/, '');
const portsIn = (text = '') =>
  Array.from(text.matchAll(/\b(\d{1,5})\/(TCP|UDP|SCTP)/g), ([, port, protocol]) => ({ port: Number(port), protocol }));

function node(fields: Fields) {
  const taints = linesOf(fields.get('Taints')).map((text) => {
    const [pair = '', effect] = text.split(':');
    const [key, value] = pair.split('=');
    return { key, value, effect };
  });
  const cellsOf = (key: string) => linesOf(fields.get(key)).map((text) => text.split(/:?\s+/, 2));
  const system = linesOf(fields.get('System Info'));
  return {
    spec: {
      taints,
      unschedulable: fields.get('Unschedulable')?.value === 'true',
      providerID: fields.get('ProviderID')?.value,
    },
    status: {
      addresses: cellsOf('Addresses').map(([type, address]) => ({ type, address })),
      conditions: cellsOf('Conditions').map(([type, status]) => ({ type, status })),
      nodeInfo: {
        kubeletVersion: valueIn(system, /^Kubelet Version:/),
        kernelVersion: valueIn(system, /^Kernel Version:/),
        osImage: valueIn(system, /^OS Image:/),
        containerRuntimeVersion: valueIn(system, /^Container Runtime Version:/),
        bootID: valueIn(system, /^Boot ID:/),
      },
    },
  };
}

function containersOf({ below }: Field) {
  const containers: { name: string; lines: string[] }[] = [];
  let freeTextIndent = Infinity;
  for (const { indent, text } of below) {
    // An argument or a variable may look like one of the container's own fields.
    if (indent > freeTextIndent) continue;
    freeTextIndent = /^(?:Command|Args|Environment|Message):/.test(text) ? indent : Infinity;
    if (indent === below[0]!.indent) containers.push({ name: text.replace(/:$/, ''), lines: [] });
    else containers.at(-1)!.lines.push(text);
  }
  return containers;
}

function pod(fields: Fields, events: RawObject[]) {
  const [nodeName, nodeIP] = fields.get('Node')!.value.replace('<none>', '').split('/');
  const containers = containersOf(fields.get('Containers') ?? { value: '', below: [] });
  const refusal = nodeName ? undefined : events.findLast(({ reason }) => reason === 'FailedScheduling');
  return {
    spec: {
      nodeName: nodeName || undefined,
      // A description has no such field, but a pod on the host's network has its node's address.
      hostNetwork: Boolean(nodeIP) && nodeIP === fields.get('IP')?.value,
      nodeSelector: pairsOf(fields.get('Node-Selectors')),
      containers: containers.map(({ name, lines }) => {
        const hostPorts = portsIn(valueIn(lines, /^Host Ports?:/));
        const ports = portsIn(valueIn(lines, /^Ports?:/)).map(({ port, protocol }, index) => ({
          containerPort: port,
          hostPort: hostPorts[index]?.port || undefined,
          protocol,
        }));
        return { name, image: valueIn(lines, /^Image:/), ports };
      }),
    },
    status: {
      phase: fields.get('Status')?.value,
      conditions: refusal
        ? [{ type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message: refusal.message }]
        : [],
      containerStatuses: containers.map(({ name, lines }) => ({
        name,
        containerID: valueIn(lines, /^Container ID:/),
        ready: valueIn(lines, /^Ready:/) === 'True',
        restartCount: Number(valueIn(lines, /^Restart Count:/)) || 0,
        state:
          valueIn(lines, /^State:/) === 'Running'
            ? { running: {} }
            : { waiting: { reason: valueIn(lines, /^Reason:/) } },
      })),
    },
  };
}

function service(fields: Fields) {
  return {
    spec: {
      type: fields.get('Type')?.value,
      ipFamilies: fields.get('IP Families')?.value.split(','),
      healthCheckNodePort: Number(fields.get('HealthCheck NodePort')?.value) || undefined,
      ports: portsIn(linesOf(fields.get('NodePort')).join(' ')).map(({ port, protocol }) => ({
        nodePort: port,
        protocol,
      })),
    },
  };
}

const NODE_KEYS = ['Taints', 'Unschedulable', 'System Info', 'Allocatable', 'Non-terminated Pods', 'PodCIDR'];

/** Every kind's description begins with a name, so a kind needs fields of its own. `asked` is what the command says. */
export function describedKind(fields: Fields, asked: string | undefined, hasEvents: boolean) {
  if (fields.has('Kind') || fields.has('API Version')) return undefined;
  if (fields.get('Node')?.value) return 'Pod';
  if (fields.has('Selector') && fields.has('Type')) return 'Service';
  if (fields.has('Namespace')) return undefined;
  const hasNodeAddress = fields.get('Addresses')?.below.some(({ text }) => text.startsWith('InternalIP:'));
  if (NODE_KEYS.some((key) => fields.has(key)) || hasNodeAddress || fields.get('Roles')?.value) return 'Node';
  // Early releases give a node a `Role`. A binding's `Role` has a kind and a name below it.
  const isOldNode = fields.get('Role')?.below.length === 0;
  return (asked ? asked === 'Node' : isOldNode || (fields.size === 1 && hasEvents)) ? 'Node' : undefined;
}

/** The object that a description stands for, as far as it shows. */
export function describedObject(kind: 'Node' | 'Pod' | 'Service', fields: Fields, events: RawObject[]): RawObject {
  const [ownerKind, ownerName] = fields.get('Controlled By')?.value.split('/') ?? [];
  const metadata = {
    name: fields.get('Name')?.value,
    namespace: fields.get('Namespace')?.value,
    labels: pairsOf(fields.get('Labels')),
    ownerReferences: ownerName ? [{ kind: ownerKind, name: ownerName, controller: true }] : [],
  };
  return { kind, metadata, ...{ Node: node, Pod: pod, Service: service }[kind](fields, events) };
}

import type { CaptureReport } from '@/lib/model/import';
import type { ClusterFacts, NodeView } from '@/lib/model/node-view';

type Context = { changed: Set<string>; guessed: Set<string>; kinds: Set<string> };

const SOCKETS = 'sudo ss -tulpne';
const hasSockets = ({ listeners, complete }: NodeView) => listeners.length > 0 || complete.tcp;

function hasUnexplainedError({ bindErrors, listeners, outbound, complete }: NodeView): boolean {
  const held = new Set([...listeners, ...outbound].map(({ port }) => port));
  return complete.tcp && bindErrors.some(({ cause, port }) => cause === 'address-in-use' && !held.has(port));
}

const QUESTIONS: { applies(view: NodeView, context: Context): boolean; question: string; command: string }[] = [
  {
    applies: (view) => !hasSockets(view),
    question: 'What listens there? The input shows no listener.',
    command: SOCKETS,
  },
  {
    applies: (view) => hasSockets(view) && !view.complete.tcp,
    question:
      'What else listens there? The TCP listing may be filtered or cut, so it cannot show that a port is free or a component is missing.',
    command: SOCKETS,
  },
  {
    applies: ({ complete }) => complete.tcp && !complete.udp,
    question: 'What listens on UDP? Only TCP is known to be listed in full.',
    command: SOCKETS,
  },
  {
    applies: ({ listeners }) => listeners.some(({ owners, kernel }) => !owners.length && !kernel),
    question: 'Who holds the ports that show no process? Owners need root and -p.',
    command: SOCKETS,
  },
  {
    applies: (view, { changed }) => changed.has(view.name),
    question:
      'Which listing is current? They differ, and the later one was used. If they are from different nodes, put each in a file of its own.',
    command: SOCKETS,
  },
  {
    applies: hasUnexplainedError,
    question: 'Does a connection hold the port that could not be bound? No listener does.',
    command: 'sudo ss -tuanp',
  },
  {
    applies: ({ ephemeralRange, reservedPorts }) => ephemeralRange !== undefined && reservedPorts === undefined,
    question: 'Which ports are reserved? The input gives the ephemeral range alone, so none is taken to be.',
    command: 'sysctl net.ipv4.ip_local_reserved_ports',
  },
  {
    applies: ({ pods, forwarding }) =>
      pods.some(({ hostNetwork }) => !hostNetwork) && (!forwarding || forwarding.partial === true),
    question: "Are the pods' hostPorts really forwarded? There is no whole listing of the NAT rules.",
    command: 'sudo iptables-save -t nat; sudo nft --handle list ruleset',
  },
  {
    applies: ({ forwarding, allPods }) =>
      !allPods && Boolean(forwarding?.rules.some(({ madeBy }) => madeBy === 'portmap')),
    question: "Does every hostPort rule still have its pod? The input does not list all of the node's pods.",
    command: 'kubectl get pods -A -o wide',
  },
  {
    applies: ({ complete }) => !complete.processes,
    question: 'Does a second instance run without a socket? There is no whole process list.',
    command: 'ps -ef',
  },
  {
    applies: ({ name, node }, { guessed }) => guessed.has(name) && !node,
    question:
      "Is this the node's name? It comes from the file's name, so facts about the same node in other files are not joined with it.",
    command: 'hostname',
  },
];

/** What the input leaves open, each with the command that would settle it. */
export function unknownsOf({ nodes }: ClusterFacts, context: Context): CaptureReport['unknowns'] {
  const covered = nodes.filter(({ sight }) => sight !== 'not-covered');
  const unknowns = QUESTIONS.map(({ applies, ...unknown }) => ({
    nodes: covered.filter((view) => applies(view, context)).map(({ name }) => name),
    ...unknown,
  })).filter((unknown) => unknown.nodes.length > 0);

  const missing = ['Nodes', 'Pods', 'Services'].filter((kind) => !context.kinds.has(kind));
  if (missing.length) {
    unknowns.push({
      nodes: [],
      question: `What does the cluster expect of these ports? Pools, hostPorts and NodePorts show only in its objects, and the input has no ${new Intl.ListFormat('en', { type: 'disjunction' }).format(missing)}.`,
      command: `kubectl get ${missing.join(',').toLowerCase()} -A -o json`,
    });
  }
  return unknowns;
}

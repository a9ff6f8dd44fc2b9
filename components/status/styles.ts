// How every state is drawn and named. Each has its own glyph, so that none is told by colour alone.
import {
  Ban,
  Check,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleHelp,
  CircleOff,
  CirclePause,
  CircleSlash,
  ClipboardPaste,
  ClockAlert,
  Contrast,
  Copy,
  CornerDownRight,
  EyeOff,
  FileWarning,
  Ghost,
  HeartCrack,
  Info,
  Layers,
  LogOut,
  OctagonAlert,
  Radio,
  ShieldAlert,
  TriangleAlert,
  Unplug,
  UserX,
  X,
  Zap,
  type LucideIcon,
} from 'lucide-react';
import type { Tone } from '@/components/ui/tone';
import type { Connection } from '@/lib/model/cluster';
import type { Severity } from '@/lib/model/finding';
import type { Cell, CellState, ProbeVerdict } from '@/lib/model/matrix';
import type { Sight } from '@/lib/model/node-view';

export type StatusStyle = { label: string; icon: LucideIcon; tone: Tone; meaning: string };

const style = (label: string, icon: LucideIcon, tone: Tone, meaning: string): StatusStyle => ({
  label,
  icon,
  tone,
  meaning,
});

export const CELL_STYLES: Record<CellState, StatusStyle> = {
  duplicate: style('Duplicate', Copy, 'critical', 'Its component runs more than once on the node.'),
  conflict: style('Conflict', Zap, 'critical', 'Something holds the port that something else needs.'),
  missing: style('Missing', X, 'critical', 'Peers run a component on this port, and this node does not.'),
  'bind-failed': style('Bind failed', Ban, 'warning', 'A program could not bind the port.'),
  'probe-failing': style('Probe failing', HeartCrack, 'warning', 'Its health check fails, or a stranger answers it.'),
  shadowed: style('Shadowed', Layers, 'warning', 'A hostPort, a Service or another rule takes the port’s traffic.'),
  'stale-rule': style('Stale rule', Ghost, 'warning', 'A rule forwards the port to a pod that is gone.'),
  'no-rule': style('No rule', Unplug, 'warning', 'A pod has this hostPort, and no rule forwards it.'),
  stalled: style('Stalled', CirclePause, 'warning', 'The listener has stopped accepting connections.'),
  unexpected: style('Unexpected', ShieldAlert, 'warning', 'No rule of the policy allows it.'),
  'no-data': style('No data', CircleHelp, 'neutral', 'Portlight cannot see whether the port is in use.'),
  declared: style(
    'Declared',
    CircleDashed,
    'neutral',
    'A host-network pod lists the port; nothing is seen to bind it.',
  ),
  forwarded: style(
    'Forwarded',
    CornerDownRight,
    'neutral',
    'A hostPort, a Service or another rule takes the port without a socket.',
  ),
  owned: style('Owned', CircleDot, 'neutral', 'A socket holds the port, and nothing contests it.'),
};

export const cellStyle = ({ state, critical }: Pick<Cell, 'state' | 'critical'>): StatusStyle =>
  critical ? { ...CELL_STYLES[state], tone: 'critical' } : CELL_STYLES[state];

/** How a cell's forward is known, if it has one. */
export function forwardSource({ state, read }: Pick<Cell, 'state' | 'read'>): string | undefined {
  if (read) return 'read from the node’s rules';
  return state === 'forwarded' || state === 'shadowed' ? 'only declared, not read' : undefined;
}

export const SEVERITY_STYLES: Record<Severity, StatusStyle> = {
  critical: style('Critical', OctagonAlert, 'critical', 'A component of the node is impaired.'),
  warning: style('Warning', TriangleAlert, 'warning', 'Something is wrong and needs attention.'),
  info: style('Note', Info, 'neutral', 'Nothing is broken yet.'),
};

export const PROBE_STYLES: Record<ProbeVerdict, StatusStyle> = {
  'wrong-responder': style('Wrong responder', UserX, 'warning', 'The reply is not that of the port’s component.'),
  failing: style('Failing', HeartCrack, 'warning', 'The health check fails.'),
  draining: style('Draining', LogOut, 'neutral', 'The node is being removed, so it turns traffic away.'),
  healthy: style('Healthy', Check, 'ok', 'The health check passes.'),
};

export const SIGHT_STYLES: Record<Sight, StatusStyle> = {
  live: style('Live', Radio, 'ok', 'An agent reports its sockets.'),
  capture: style('Captured', ClipboardPaste, 'neutral', 'Its sockets come from pasted output.'),
  stale: style('Stale', ClockAlert, 'warning', 'The agent went silent. These are the sockets of its last report.'),
  unconfirmed: style(
    'Not current',
    CircleHelp,
    'neutral',
    'Portlight cannot tell whether this node’s last report still holds.',
  ),
  'no-agent': style('No data', EyeOff, 'neutral', 'Nothing reports this node’s sockets.'),
  malformed: style('Malformed', FileWarning, 'warning', 'The node’s SocketTable cannot be read.'),
  'not-covered': style('Not covered', CircleSlash, 'neutral', 'The agent does not run on Windows or virtual nodes.'),
};

export const PARTIAL_STYLE = style(
  'Partly seen',
  Contrast,
  'neutral',
  'The list of sockets is not whole, so a port without a mark may be in use.',
);

export const CONNECTION_STYLES: Record<Connection['state'], StatusStyle> = {
  connecting: style('Connecting', CircleDashed, 'neutral', 'The first lists are loading.'),
  connected: style('Connected', CircleCheck, 'ok', 'Everything is current.'),
  degraded: style('Degraded', TriangleAlert, 'warning', 'Some resources cannot be read.'),
  lost: style('Disconnected', CircleOff, 'critical', 'Nothing is current.'),
};

// How every state is drawn and named. Each has its own glyph, so that none is told by colour alone.
import {
  Ban,
  Check,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleHelp,
  CircleOff,
  CircleSlash,
  ClipboardPaste,
  ClockAlert,
  Contrast,
  Copy,
  CornerDownRight,
  EyeOff,
  FileWarning,
  HeartCrack,
  Info,
  Layers,
  LogOut,
  OctagonAlert,
  Radio,
  TriangleAlert,
  UserX,
  X,
  Zap,
  type LucideIcon,
} from 'lucide-react';
import type { Tone } from '@/components/ui/tone';
import type { Connection } from '@/lib/model/cluster';
import type { Severity } from '@/lib/model/finding';
import type { CellState, ProbeVerdict } from '@/lib/model/matrix';
import type { Sight } from '@/lib/model/node-view';

export type Look = { label: string; icon: LucideIcon; tone: Tone; meaning: string };

const look = (label: string, icon: LucideIcon, tone: Tone, meaning: string): Look => ({ label, icon, tone, meaning });

export const CELL_LOOKS: Record<CellState, Look> = {
  duplicate: look('Duplicate', Copy, 'critical', 'Its component runs more than once on the node.'),
  conflict: look('Conflict', Zap, 'critical', 'Something holds the port that something else needs.'),
  missing: look('Missing', X, 'critical', 'Peers run a component on this port, and this node does not.'),
  'bind-failed': look('Bind failed', Ban, 'warning', 'A program could not bind the port.'),
  'probe-failing': look('Probe failing', HeartCrack, 'warning', 'Its health check fails, or a stranger answers it.'),
  shadowed: look('Shadowed', Layers, 'warning', 'A hostPort, NodePort or external IP takes the listener’s traffic.'),
  'no-data': look('No data', CircleHelp, 'neutral', 'Portlight cannot see whether the port is in use.'),
  declared: look('Declared', CircleDashed, 'neutral', 'A host-network pod lists the port; nothing is seen to bind it.'),
  forwarded: look('Forwarded', CornerDownRight, 'neutral', 'A hostPort or Service takes the port without a socket.'),
  owned: look('Owned', CircleDot, 'neutral', 'A socket holds the port, and nothing contests it.'),
};

export const SEVERITY_LOOKS: Record<Severity, Look> = {
  critical: look('Critical', OctagonAlert, 'critical', 'A component of the node is impaired.'),
  warning: look('Warning', TriangleAlert, 'warning', 'Something is wrong and needs a look.'),
  info: look('Note', Info, 'neutral', 'Nothing is broken yet.'),
};

export const PROBE_LOOKS: Record<ProbeVerdict, Look> = {
  'wrong-responder': look('Wrong responder', UserX, 'warning', 'The reply is not that of the port’s component.'),
  failing: look('Failing', HeartCrack, 'warning', 'The health check fails.'),
  draining: look('Draining', LogOut, 'neutral', 'The node is being removed, so it turns traffic away.'),
  healthy: look('Healthy', Check, 'ok', 'The health check passes.'),
};

export const SIGHT_LOOKS: Record<Sight, Look> = {
  live: look('Live', Radio, 'ok', 'An agent reports its sockets.'),
  capture: look('Captured', ClipboardPaste, 'neutral', 'Its sockets come from pasted output.'),
  stale: look('Stale', ClockAlert, 'warning', 'The agent went silent. These are the sockets of its last report.'),
  'no-agent': look('No data', EyeOff, 'neutral', 'Nothing reports this node’s sockets.'),
  malformed: look('Malformed', FileWarning, 'warning', 'The node’s SocketTable cannot be read.'),
  'not-covered': look('Not covered', CircleSlash, 'neutral', 'The agent does not run on Windows or virtual nodes.'),
};

export const PARTIAL_LOOK = look(
  'Partly seen',
  Contrast,
  'neutral',
  'The list of sockets is not whole, so a port without a mark may be in use.',
);

export const CONNECTION_LOOKS: Record<Connection['state'], Look> = {
  connecting: look('Connecting', CircleDashed, 'neutral', 'The first lists are loading.'),
  connected: look('Connected', CircleCheck, 'ok', 'Everything is current.'),
  degraded: look('Degraded', TriangleAlert, 'warning', 'Some resources cannot be read.'),
  lost: look('Disconnected', CircleOff, 'critical', 'Nothing is current.'),
};

import { ifReadable, readSmall } from '@/lib/agent/read';
import { parseStat } from '@/lib/linux/proc/stat';

function identityOf(pid: number): string | undefined {
  const stat = ifReadable(() => parseStat(readSmall(`/proc/${pid}/stat`)));
  return stat?.running ? `pid-${pid}-started-${stat.startTicks}` : undefined;
}

/** Names this process, so that another agent on the node can see for itself whether it still runs. */
export const ownIdentity = () => identityOf(process.pid) ?? `pid-${process.pid}-at-${Date.now()}`;

export const isRunning = (identity: string) => identityOf(Number(identity.split('-')[1])) === identity;

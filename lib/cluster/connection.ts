import type { KubeError } from '@/lib/kube/client';
import type { Connection, ConnectionProblem } from '@/lib/model/cluster';
import { toTime } from '@/lib/model/primitives';
import { problemOf } from './problem';
import type { Watcher } from './watcher';

export type WatchHealth = {
  server: string;
  /** Why the API server as a whole cannot be used. */
  outage?: KubeError;
  watchers: Pick<Watcher, 'resource' | 'state' | 'heardAt'>[];
  logProblem?: ConnectionProblem;
};

const CATCHING_UP: ConnectionProblem = {
  cause: 'unreachable',
  message: 'The API server answers again. Portlight is catching up with what it missed.',
};

/** The connection as the user should see it, given what was last reported. */
export function connectionOf(
  { server, outage, watchers: all, logProblem }: WatchHealth,
  previous: Connection,
): Connection {
  const watchers = all.filter(
    ({ resource, state }) => !(resource.optional && typeof state === 'object' && state.error.status === 403),
  );
  const lost = (problems: ConnectionProblem[]): Connection => {
    const heardAt = Math.max(...watchers.map((watcher) => watcher.heardAt ?? 0));
    const dataAt = previous.state === 'lost' ? previous.dataAt : heardAt > 0 ? toTime(heardAt) : undefined;
    return { state: 'lost', dataAt, problems };
  };
  if (outage) return lost([problemOf(outage, server)]);
  if (watchers.some(({ state }) => state === 'behind')) {
    return previous.state === 'connecting' ? previous : lost([CATCHING_UP]);
  }

  const failures = watchers.flatMap(({ resource, state }) => (typeof state === 'object' ? { resource, ...state } : []));
  const problems = failures.map(({ resource, verb, error }) => problemOf(error, server, { ...resource, verb }));
  if (failures.length === watchers.length) {
    // Each missing permission needs its own fix, so all are listed. Any other cause that all watches share is listed once.
    const shared = problems.every(({ cause }) => cause === problems[0]!.cause && cause !== 'forbidden');
    return lost(shared ? [problemOf(failures[0]!.error, server)] : problems);
  }
  if (logProblem) problems.push(logProblem);
  return { state: problems.length > 0 ? 'degraded' : 'connected', problems };
}

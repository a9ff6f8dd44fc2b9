import { onTestFinished } from 'vitest';
import { waitFor } from '@/e2e/lab/wait';
import { NAMESPACE } from '@/e2e/lab/control-plane';
import { kubernetesSource, type SourceOptions } from '@/lib/cluster/kubernetes-source';
import { KubeClient } from '@/lib/kube/client';
import type { Change, ChangeSink } from '@/lib/model/change';
import type { Connection } from '@/lib/model/cluster';

/** Keeps all that a source tells it. */
class Follower implements ChangeSink {
  readonly changes: Change[] = [];
  readonly connections: Connection[] = [];
  readonly identities: string[] = [];
  readonly errors: unknown[] = [];

  apply(change: Change) {
    this.changes.push(change);
  }

  connection(connection: Connection) {
    this.connections.push(connection);
  }

  identify(key: string) {
    this.identities.push(key);
  }

  /** The current values of one kind, by key. */
  values(kind: Change['kind']) {
    const latest = new Map(this.changes.filter((each) => each.kind === kind).map(({ key, value }) => [key, value]));
    return Object.fromEntries([...latest].filter(([, value]) => value));
  }

  until(state: Connection['state']) {
    return waitFor(state, () => this.connections.at(-1)?.state === state && this.connections.at(-1));
  }
}

/** Runs a source with short watches until the test ends. */
export function follow(kubeconfig: string, options: Partial<SourceOptions> = {}) {
  const follower = new Follower();
  const client = new KubeClient({ kubeconfig });
  const source = kubernetesSource({
    client,
    namespace: NAMESPACE,
    timing: { watchSeconds: 1, slackMs: 6000 },
    onError: (error) => follower.errors.push(error),
    ...options,
  });
  source.start(follower);
  onTestFinished(() => {
    source.stop();
    client.close();
  });
  return follower;
}

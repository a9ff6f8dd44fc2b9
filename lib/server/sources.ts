import { join } from 'node:path';
import type { Logger } from 'pino';
import { localSource } from '@/lib/agent/local-source';
import { kubernetesSource } from '@/lib/cluster/kubernetes-source';
import { replayDemo } from '@/lib/fleet/demo';
import type { Fleet } from '@/lib/fleet/fleet';
import { suspectNodes } from '@/lib/fleet/suspects';
import type { ChangeSource } from '@/lib/model/change';
import type { ChosenContext } from './contexts';

export type SourceFlags = { namespace: string; readLogs?: string[]; demo?: boolean };

const LOCAL_INTERVAL_MS = 2000;

function logged(source: ChangeSource, log: Logger): ChangeSource {
  return {
    stop: () => source.stop(),
    start: (sink) =>
      source.start({
        apply: (change) => sink.apply(change),
        identify: (key) => sink.identify(key),
        connection(connection) {
          const { state, problems } = connection;
          log[problems.length ? 'warn' : 'info'](
            { state, problems: problems.map(({ message }) => message) },
            'connection',
          );
          sink.connection(connection);
        },
      }),
  };
}

/** Watches the chosen contexts. Without any, it offers this machine and the demo. */
export async function startSources(
  fleet: Fleet,
  contexts: ChosenContext[],
  flags: SourceFlags,
  packageRoot: string,
  log: Logger,
) {
  const onError = (err: unknown) => log.error({ err }, 'watch failed');
  for (const { name, title, client } of contexts) {
    fleet.watch({ name, title, source: 'kubernetes' }, ({ state }) => {
      const logs = flags.readLogs && {
        namespaces: flags.readLogs,
        suspects: () => suspectNodes(state, fleet.settings.catalog),
      };
      return logged(
        kubernetesSource({ client, namespace: flags.namespace, logs, onError }),
        log.child({ cluster: name }),
      );
    });
  }
  if (contexts.length === 0) {
    log.info('no kubeconfig: showing this machine as "local"');
    fleet.watch({ name: 'local', title: 'local', source: 'local' }, () =>
      localSource({ catalog: () => fleet.settings.catalog, intervalMs: LOCAL_INTERVAL_MS }),
    );
  }
  if (flags.demo ?? contexts.length === 0) fleet.add(await replayDemo(join(packageRoot, 'demo'), onError));
}

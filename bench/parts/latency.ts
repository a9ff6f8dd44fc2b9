import { setTimeout as sleep } from 'node:timers/promises';
import { tool } from '@/e2e/lab/tools';
import { openPage, untilDrawn, withBrowser } from '../browser';
import { duration, percentile, sample, timed } from '../measurement';
import { scaled, type Part } from '../part';
import { AGENT_INTERVAL_MS, withRealNode } from '../real-node';
import { CLUSTER, withServer } from '../server';

const FIRST_PORT = 8000;

/** On each signal it moves to the next port, so that no program's start is timed. */
const LISTEN_ON_SIGNAL = `
  use IO::Socket::INET;
  my ($port, $socket) = @ARGV;
  $SIG{USR1} = sub { $socket = IO::Socket::INET->new(LocalPort => $port++, Listen => 1) or die $! };
  $| = 1;
  print "ready\\n";
  sleep while 1;`;

export const latency: Part = (cluster, run) =>
  withRealNode(cluster, (node) =>
    withServer(cluster, (server) =>
      withBrowser(async (browser) => {
        const listener = await node.start([tool('perl'), '-e', LISTEN_ON_SIGNAL, String(FIRST_PORT)]);
        await listener.untilOutput(/ready/);
        const page = await openPage(browser);
        await page.goto(`${server.url}${CLUSTER}?node=${node.name}`);
        await untilDrawn(page, '[role=gridcell]');

        const samples = await sample(scaled(60, run), async (index) => {
          run.progress(`listener ${index + 1}`);
          // At any moment of the agent's cycle.
          await sleep(Math.random() * AGENT_INTERVAL_MS);
          return timed(async () => {
            await listener.signal('SIGUSR1');
            await untilDrawn(page, `[role=gridcell][data-state=owned][aria-label^="tcp/${FIRST_PORT + index} "]`);
          });
        });
        const ms = percentile(samples, 95);
        return [
          {
            measure: 'A new TCP listener, until it is in the browser (p95)',
            value: duration(ms),
            target: `the agent's ${AGENT_INTERVAL_MS / 1000} s plus 1 s`,
            met: ms <= AGENT_INTERVAL_MS + 1000,
          },
        ];
      }),
    ),
  );

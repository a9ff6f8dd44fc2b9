import { join } from 'node:path';
import type { Namespaces } from './namespaces';
import { ROOT } from './root';
import { tool } from './tools';

/** By default TCP on 0.0.0.0, answering every HTTP request with `200 ok`. Port 0 lets the kernel pick. */
export type Listen = {
  port: number;
  address?: string;
  protocol?: 'tcp' | 'udp';
  tls?: boolean;
  status?: number;
  body?: string;
};

/** A program of any name that holds sockets. */
export type Stranger = {
  name: string;
  listen?: Listen[];
  /** An outbound connection. Only a source port that the kernel picks blocks a bind: Node sets SO_REUSEADDR on `from`. */
  connect?: { from?: number; address: string; port: number };
  cgroup?: string;
};

/** Resolves once it holds every socket, and rejects with its output if it cannot. */
export async function startStranger(namespaces: Namespaces, stranger: Stranger, certificate: string) {
  const script = join(ROOT, 'e2e/lab/stranger-program.js');
  const binary = await namespaces.install(process.execPath, stranger.name);
  const command = [binary, '--v8-pool-size=1', script, JSON.stringify({ ...stranger, certificate })];
  const program = await namespaces.start(command, stranger);
  await program.untilOutput(/^ready$/m);
  return program;
}

// Node cannot bind without listening. SO_REUSEADDR gets the bind past TIME_WAIT, and taking it back keeps others out.
export const BIND_ONLY = `use Socket; $| = 1;
  socket(S, AF_INET, SOCK_STREAM, 0); setsockopt(S, SOL_SOCKET, SO_REUSEADDR, 1);
  bind(S, sockaddr_in($ARGV[0], INADDR_ANY)) or die $!; setsockopt(S, SOL_SOCKET, SO_REUSEADDR, 0);
  print "bound"; sleep`;

/** Blocks a TCP port with a socket that has no row in /proc/net/tcp. */
export async function bindWithoutListening(namespaces: Namespaces, port: number) {
  const program = await namespaces.start([tool('perl'), '-e', BIND_ONLY, String(port)]);
  await program.untilOutput(/bound/);
  return program;
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { isatty } from 'node:tty';
import { load } from 'js-yaml';
import type { Access } from './config';
import { authorityOf, type Exec } from './kubeconfig-file';

type Status = { token?: string; clientCertificateData?: string; clientKeyData?: string; expirationTimestamp?: string };

/** As long as a device code lasts. Without a limit, one hung run would cut off the cluster until a restart. */
const TIMEOUT_MS = 15 * 60_000;
const KEPT_STDERR = 1000;

function clusterInfo({ server, cluster }: Access) {
  const authority = authorityOf(cluster);
  return {
    server,
    'tls-server-name': cluster['tls-server-name'],
    'insecure-skip-tls-verify': cluster['insecure-skip-tls-verify'],
    'certificate-authority-data': authority && Buffer.from(authority).toString('base64'),
    'proxy-url': cluster['proxy-url'],
    'disable-compression': cluster['disable-compression'],
    config: cluster.extensions?.find(({ name }) => name === 'client.authentication.k8s.io/exec')?.extension ?? null,
  };
}

function isInteractive({ command, interactiveMode = 'IfAvailable' }: Exec) {
  if (!['Never', 'IfAvailable', 'Always'].includes(interactiveMode))
    throw new Error(`interactiveMode is "${interactiveMode}", but must be Never, IfAvailable or Always`);
  if (interactiveMode === 'Always' && !isatty(0))
    throw new Error(`${command} has interactiveMode: Always, and standard input is not a terminal`);
  return interactiveMode !== 'Never' && isatty(0);
}

function statusOf(output: string): Status | undefined {
  try {
    return (load(output) as { status?: Status }).status;
  } catch {
    // The parser's message would quote the output, which may hold a credential.
    return undefined;
  }
}

async function runPlugin(exec: Exec, cluster?: object): Promise<Status> {
  const { command, args, apiVersion = 'client.authentication.k8s.io/v1beta1' } = exec;
  if (!command) throw new Error("the user's exec has no command");
  const interactive = isInteractive(exec);
  const child = spawn(command, args ?? [], {
    env: {
      ...process.env,
      ...Object.fromEntries((exec.env ?? []).map(({ name, value }) => [name, value])),
      KUBERNETES_EXEC_INFO: JSON.stringify({ kind: 'ExecCredential', apiVersion, spec: { cluster, interactive } }),
    },
    // A prompt needs the terminal itself. Otherwise stderr is copied, so that the dashboard can show why a run failed.
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', interactive ? 'inherit' : 'pipe'],
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  let stderr = '';
  child.stderr?.setEncoding('utf8').on('data', (chunk: string) => {
    process.stderr.write(chunk);
    stderr = (stderr + chunk).slice(-KEPT_STDERR);
  });
  const [output, [code, signal]] = await Promise.all([text(child.stdout!), once(child, 'close')]).catch((error) => {
    if (error.code === 'ENOENT') throw new Error(`${command} is not installed. ${exec.installHint ?? ''}`);
    throw error.code === 'ABORT_ERR' ? new Error(`${command} was stopped after 15 minutes`) : error;
  });
  if (code !== 0) throw new Error(stderr.trim() || `${command} ended with ${signal ?? `exit code ${code}`}`);
  const status = statusOf(output);
  if (status?.token || (status?.clientCertificateData && status.clientKeyData)) return status;
  throw new Error(`${command} printed no ExecCredential with a token, or with a certificate and its key`);
}

/** A kubeconfig's `exec`. It runs once for all who wait, and again only when its credential expires or is rejected. */
export class CredentialPlugin {
  private static readonly all = new Map<string, CredentialPlugin>();
  private running?: Promise<Status>;
  private last?: { status: Status; at: number };

  private constructor(
    private readonly exec: Exec,
    private readonly cluster?: object,
  ) {}

  /** Contexts with the same plugin share it, so that one sign-in serves them all. */
  static for(exec: Exec, access: Access): CredentialPlugin {
    const cluster = exec.provideClusterInfo ? clusterInfo(access) : undefined;
    const key = JSON.stringify([exec, cluster]);
    if (!this.all.has(key)) this.all.set(key, new CredentialPlugin(exec, cluster));
    return this.all.get(key)!;
  }

  get runningCommand() {
    return this.running && this.exec.command;
  }

  async credential(): Promise<Status> {
    const status = this.last?.status;
    if (status && !(new Date(status.expirationTimestamp ?? NaN).getTime() <= Date.now())) return status;
    return (this.running ??= runPlugin(this.exec, this.cluster)
      .then((status) => (this.last = { status, at: performance.now() }).status)
      .finally(() => (this.running = undefined)));
  }

  /** Several requests may be rejected together. A credential that is newer than the request is kept. */
  rejected(sentAt: number) {
    if (this.last && this.last.at <= sentAt) this.last = undefined;
  }
}

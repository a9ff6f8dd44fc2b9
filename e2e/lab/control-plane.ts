import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { AdminClient, type KubeObject } from './admin-client';
import { startEtcd } from './etcd';
import { freePort, retryWhilePortTaken } from './ports';
import { startProgram, type Program } from './program';
import { ROOT } from './root';
import { createServiceAccount, type Rule } from './service-account';
import { started } from './started';
import { scratchFolder } from './tether';
import { KUBERNETES_RELEASE } from './tool-list';
import { tool } from './tools';
import { waitFor } from './wait';

export const NAMESPACE = 'portlight';
/** Where nodes reach the API server. It exists only inside a lab's namespaces. */
export const BRIDGE_ADDRESS = '10.42.0.1';

export type ControlPlaneOptions = {
  /** Whether to install the SocketTable CRD; by default yes. */
  crd?: boolean;
  /** Whether the caller runs kube-controller-manager, as real pods need; by default no. */
  controllers?: boolean;
  /** More flags for kube-apiserver. */
  flags?: string[];
  /** More static tokens, such as that of `system:node:a` in `system:nodes`. */
  users?: { name: string; token: string; groups: string[] }[];
};

/** A real etcd and kube-apiserver on loopback. No controller, scheduler or kubelet runs. */
export class ControlPlane {
  readonly adminToken = randomUUID();
  port = 0;
  api!: AdminClient;
  /** The path of the administrator's kubeconfig, whose context is `lab`. */
  kubeconfig!: string;
  apiServer!: Program;
  etcd?: Awaited<ReturnType<typeof startEtcd>>;
  private readonly scratch = scratchFolder('lab');
  /** Removed when the control plane stops. */
  readonly folder = this.scratch.path;
  readonly certificateFile = join(this.folder, 'apiserver.crt');

  constructor(private readonly options: ControlPlaneOptions) {}

  get server() {
    return `https://127.0.0.1:${this.port}`;
  }

  async start() {
    this.writeCredentials();
    this.etcd = await startEtcd(join(this.folder, 'etcd'));
    await retryWhilePortTaken(async () => {
      this.port = await freePort();
      await this.launchApiServer();
    });
    this.kubeconfig = this.writeKubeconfig();
    await this.api.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE } });
    if (this.options.crd !== false) await this.installCrd();
  }

  async installCrd() {
    const folder = join(ROOT, 'deploy/chart/crds');
    for (const file of readdirSync(folder)) {
      const crd: KubeObject = parse(readFileSync(join(folder, file), 'utf8'));
      const { group, versions, names } = crd.spec as {
        group: string;
        versions: [{ name: string }];
        names: { plural: string };
      };
      await this.api.apply(crd);
      const base = `/apis/${group}/${versions[0].name}`;
      await waitFor(file, () => Promise.all([this.api.get(base), this.api.get(`${base}/${names.plural}`)]));
    }
  }

  /** Gives the path of a new kubeconfig; by default the administrator's. */
  writeKubeconfig({ token = this.adminToken as string, server = this.server, context = 'lab' } = {}): string {
    const path = join(this.folder, `kubeconfig-${randomUUID().slice(0, 8)}`);
    const authority = readFileSync(this.certificateFile, 'base64');
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': context,
      clusters: [{ name: context, cluster: { server, 'certificate-authority-data': authority } }],
      users: [{ name: context, user: { token } }],
      contexts: [{ name: context, context: { cluster: context, user: context } }],
    };
    writeFileSync(path, stringify(config));
    return path;
  }

  serviceAccount(name: string, rules: Rule[]) {
    return createServiceAccount(this.api, NAMESPACE, name, rules);
  }

  async killApiServer() {
    await this.apiServer.kill();
  }

  /** On the same port and with the same data. */
  async restartApiServer() {
    await this.killApiServer();
    await retryWhilePortTaken(() => this.launchApiServer());
  }

  async stop() {
    this.api?.close();
    await Promise.all([this.apiServer?.kill(), this.etcd?.program.kill()]);
    await this.scratch.remove();
  }

  private writeCredentials() {
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    writeFileSync(join(this.folder, 'accounts.key'), privateKey.export({ type: 'sec1', format: 'pem' }));
    const admin = { name: 'admin', token: this.adminToken, groups: ['system:masters'] };
    const rows = [admin, ...(this.options.users ?? [])].map(
      ({ name, token, groups }) => `${token},${name},${name},"${groups.join(',')}"\n`,
    );
    writeFileSync(join(this.folder, 'tokens.csv'), rows.join(''));
  }

  private async launchApiServer() {
    const flags = [
      `--etcd-servers=${this.etcd!.url}`,
      '--bind-address=127.0.0.1',
      `--secure-port=${this.port}`,
      `--advertise-address=${BRIDGE_ADDRESS}`,
      '--endpoint-reconciler-type=none',
      `--cert-dir=${this.folder}`,
      '--token-auth-file=tokens.csv',
      '--authorization-mode=Node,RBAC',
      '--service-account-issuer=https://kubernetes.default.svc',
      '--service-account-key-file=accounts.key',
      '--service-account-signing-key-file=accounts.key',
      '--service-cluster-ip-range=10.96.0.0/16',
      '--allow-privileged',
      // Node-bound tokens are on by default only from 1.31.
      ...(KUBERNETES_RELEASE === '1.30' ? ['--feature-gates=ServiceAccountTokenNodeBinding=true'] : []),
      // Both wait for controllers.
      ...(this.options.controllers ? [] : ['--disable-admission-plugins=ServiceAccount,TaintNodesByCondition']),
      ...(this.options.flags ?? []),
    ];
    this.apiServer = startProgram(tool('kube-apiserver'), flags, { cwd: this.folder });
    await this.apiServer.untilOutput(/Serving securely/);
    this.api?.close();
    this.api = new AdminClient(this.server, readFileSync(this.certificateFile, 'utf8'), this.adminToken);
    await this.apiServer.until('kube-apiserver to be ready', async () => {
      await this.api.get('/readyz');
      return Promise.all(['default', 'kube-system'].map((name) => this.api.get(`/api/v1/namespaces/${name}`)));
    });
  }
}

export function startControlPlane(options: ControlPlaneOptions = {}): Promise<ControlPlane> {
  return started(new ControlPlane(options), (plane) => plane.start());
}

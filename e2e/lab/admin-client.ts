import { Agent, request } from 'node:https';
import { text } from 'node:stream/consumers';

export type KubeObject = {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string; uid?: string; [field: string]: unknown };
  [field: string]: unknown;
};
type Resource = { name: string; kind: string; namespaced: boolean };

/** The lab's own way into the API server. It shares no code with the client under test. */
export class AdminClient {
  private readonly agent: Agent;
  private readonly resources = new Map<string, Resource[]>();

  constructor(
    private readonly server: string,
    certificate: string,
    private readonly token: string,
  ) {
    this.agent = new Agent({ ca: certificate, keepAlive: true, maxSockets: 32 });
  }

  /** Gives parsed JSON, or the text of any other reply. Rejects with an error that has `status`. */
  request<T = KubeObject>(method: string, path: string, body?: unknown, type = 'application/json'): Promise<T> {
    const headers = { authorization: `Bearer ${this.token}`, 'content-type': type };
    return new Promise((resolve, reject) => {
      request(this.server + path, { method, headers, agent: this.agent }, (response) => {
        const status = response.statusCode!;
        text(response).then((reply) => {
          if (status >= 300) reject(Object.assign(new Error(`${method} ${path}: ${status} ${reply}`), { status }));
          else resolve(response.headers['content-type']?.includes('json') ? JSON.parse(reply) : reply);
        }, reject);
      })
        .on('error', reject)
        .end(body === undefined ? undefined : JSON.stringify(body));
    });
  }

  get<T = KubeObject>(path: string) {
    return this.request<T>('GET', path);
  }

  /** A JSON merge patch. */
  async patch(target: string | KubeObject, patch: object) {
    return this.request('PATCH', await this.pathOf(target), patch, 'application/merge-patch+json');
  }

  /** At once, since no kubelet would confirm the end of a pod. */
  async delete(target: string | KubeObject) {
    await this.request('DELETE', `${await this.pathOf(target)}?gracePeriodSeconds=0`);
  }

  /** Creates or updates an object by server-side apply, along with its `status` if it has one. */
  async apply(object: KubeObject): Promise<KubeObject> {
    const path = await this.pathOf(object);
    const query = '?fieldManager=lab&force=true';
    const applied = await this.request('PATCH', path + query, object, 'application/apply-patch+yaml');
    return object.status ? this.patch(`${path}/status`, { status: object.status }) : applied;
  }

  close() {
    this.agent.destroy();
  }

  private async pathOf(target: string | KubeObject): Promise<string> {
    if (typeof target === 'string') return target;
    const { apiVersion, kind, metadata } = target;
    const base = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
    const find = () => this.resources.get(base)?.find((each) => each.kind === kind && !each.name.includes('/'));
    if (!find()) this.resources.set(base, (await this.get<{ resources: Resource[] }>(base)).resources);
    const resource = find();
    if (!resource) throw new Error(`The API server has no ${kind} in ${apiVersion}`);
    const scope = resource.namespaced ? `/namespaces/${metadata.namespace ?? 'default'}` : '';
    return `${base}${scope}/${resource.name}/${metadata.name}`;
  }
}

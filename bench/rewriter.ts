import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import type { KubeObject } from '@/e2e/lab/admin-client';
import type { ControlPlane } from '@/e2e/lab/control-plane';

type Envelope = KubeObject & { metadata: { generation?: number; managedFields: { time: string }[] } };

const base64 = (value: string) => Buffer.from(value).toString('base64');

/**
 * Gives existing objects a new spec, by writing to etcd what the API server would. The API server still lists and
 * streams them to Portlight. Its own work on each write, which in a real cluster falls on other machines, would take
 * more than two cores at the benchmark's rates.
 */
export class Rewriter {
  private readonly envelopes = new Map<string, Envelope>();

  constructor(
    private readonly plane: ControlPlane,
    private readonly place: { apiPath: string; etcdPrefix: string },
  ) {}

  async rewrite(name: string, spec: object) {
    const envelope = this.envelopes.get(name) ?? (await this.read(name));
    const { metadata } = envelope;
    if (metadata.generation) metadata.generation++;
    metadata.managedFields.at(-1)!.time = new Date().toISOString().replace(/\.\d+/, '');
    await this.put(`${this.place.etcdPrefix}/${name}`, JSON.stringify({ ...envelope, spec }));
  }

  private async read(name: string): Promise<Envelope> {
    const { spec, ...envelope } = await this.plane.api.get<Envelope>(`${this.place.apiPath}/${name}`);
    delete envelope.metadata.resourceVersion;
    this.envelopes.set(name, envelope);
    return envelope;
  }

  /** `fetch` costs several times the CPU, which Portlight would have to share. */
  private put(key: string, value: string) {
    return new Promise((resolve, reject) => {
      request(`${this.plane.etcd!.url}/v3/kv/put`, { method: 'POST' }, (reply) => {
        if (reply.statusCode === 200) reply.resume().on('end', resolve);
        else text(reply).then((why) => reject(new Error(`etcd refused ${key}: ${why}`)), reject);
      })
        .on('error', reject)
        .end(JSON.stringify({ key: base64(key), value: base64(value) }));
    });
  }
}

import { LRUCache } from 'lru-cache';
import type { DiagnosisSettings } from '@/lib/diagnosis/diagnose';
import type { Authored, History, ImportRecord } from '@/lib/history/history';
import type { CaptureReport, Import, ImportSummary } from '@/lib/model/import';
import { clusterPath, IMPORT_PREFIX } from '@/lib/model/paths';
import { toTime } from '@/lib/model/primitives';
import type { PortChoice } from '@/lib/model/port';
import { Refusal } from '@/lib/model/refusal';
import type { Workers } from '@/lib/workers/pool';
import type { Cluster } from './cluster';
import { importedCluster } from './imported-cluster';

type Opened = { details: Import; cluster: Cluster; bytes: number };

/** Counted as a worker hands them over. Decoded, they take two to three times as much. */
const MAX_OPENED_BYTES = 32 * 2 ** 20;

/** Stored captures, each browsed as a cluster that stands still. */
export class Imports {
  private readonly opened = new LRUCache<string, Opened, ImportRecord>({
    max: 8,
    maxSize: MAX_OPENED_BYTES,
    // One that is larger still is kept alone, since every request for it would otherwise open it again.
    sizeCalculation: ({ bytes }) => Math.min(bytes, MAX_OPENED_BYTES),
    ttl: 60_000,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    fetchMethod: (_id, _stale, { context }) => this.open(context),
  });

  constructor(
    private readonly history: History,
    private readonly settings: DiagnosisSettings,
    private readonly workers: Workers,
  ) {}

  /** The request's body is a multipart form. It goes to the worker unread, so an upload that waits takes no memory. */
  async create(
    { body, headers }: Request,
    about: Authored & { title?: string; node?: string; ports?: PortChoice[]; repeatKey?: string },
    signal: AbortSignal,
  ) {
    const reader = body?.getReader();
    const { id, defaultTitle, report, packed } = await this.workers.uploads.run(
      'createImport',
      {
        ...this.jobSettings(),
        repeatKey: about.repeatKey,
        contentType: headers.get('content-type') ?? '',
        node: about.node,
        ports: about.ports,
        policy: this.settings.policy?.file,
      },
      { signal, answer: async () => (await reader?.read())?.value },
    );
    const record = { title: about.title ?? defaultTitle, author: about.author, id, createdAt: this.history.now() };
    return this.detail(await this.history.imports.create(record, packed), report);
  }

  /** Reads an upload as `create` does, and stores nothing. */
  preview({ body, headers }: Request, node: string | undefined, signal: AbortSignal) {
    const reader = body?.getReader();
    return this.workers.uploads.run(
      'previewImport',
      { components: this.settings.catalog.components, contentType: headers.get('content-type') ?? '', node },
      { signal, answer: async () => (await reader?.read())?.value },
    );
  }

  async list(): Promise<ImportSummary[]> {
    return (await this.history.imports.list()).map((record) => this.summarize(record));
  }

  async get(id: string): Promise<Opened> {
    // Read each time, since another replica may delete an import.
    const record = await this.history.imports.get(id);
    if (record && Date.parse(this.summarize(record).expiresAt) < this.history.now())
      throw new Refusal('expired', 'This import has expired.');
    const options = { allowStaleOnFetchAbort: true, ignoreFetchAbort: true };
    const opened = record && (await this.opened.fetch(id, { ...options, context: record }));
    if (!opened) throw new Refusal('not-found', 'There is no such import. It has expired or was deleted.');
    return opened;
  }

  async delete(id: string): Promise<boolean> {
    const deleted = await this.history.imports.delete(id);
    this.opened.delete(id);
    return deleted;
  }

  private jobSettings() {
    return { components: this.settings.catalog.components, poolLabel: this.settings.poolLabel };
  }

  private summarize({ id, title, author, createdAt }: ImportRecord): ImportSummary {
    const expiresAt = toTime(createdAt + this.history.status().retentionMs);
    return { id, cluster: IMPORT_PREFIX + id, title, author, createdAt: toTime(createdAt), expiresAt };
  }

  private detail(record: ImportRecord, report: CaptureReport): Import {
    const summary = this.summarize(record);
    return { ...summary, url: clusterPath(summary.cluster), report };
  }

  /** All requests for the import share this, so it goes on when one of them has gone. */
  private async open(record: ImportRecord): Promise<Opened | undefined> {
    const packed = await this.history.imports.packedContent(record.id);
    if (!packed) return undefined;
    const opened = await this.workers.queries.run('openImport', { ...this.jobSettings(), packed });
    const details = this.detail(record, opened.report);
    const slices = [...opened.nodes.slices, ...opened.findings.slices];
    const bytes = slices.reduce((sum, { length }) => sum + length, 1);
    return { details, cluster: await importedCluster(details, opened), bytes };
  }
}

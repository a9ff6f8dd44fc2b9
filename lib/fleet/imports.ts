import { randomBytes } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { diagnoseCluster } from '@/lib/diagnosis/diagnose';
import { poolOf } from '@/lib/diagnosis/peers';
import type { Authored, History, ImportContent, ImportRecord } from '@/lib/history/history';
import type { Import, ImportSummary } from '@/lib/model/import';
import { byName } from '@/lib/model/names';
import { clusterPath, IMPORT_PREFIX } from '@/lib/model/paths';
import { toTime } from '@/lib/model/primitives';
import { Refusal } from '@/lib/model/refusal';
import { nodeRow } from '@/lib/views/node-row';
import { labelsByNode, type Snapshot } from '@/lib/views/snapshot';
import { countState, type Cluster } from './cluster';
import type { DiagnosisSettings } from './node-records';

type Opened = { details: Import; cluster: Cluster };

/** Stored captures, each browsed as a cluster that stands still. */
export class Imports {
  /** Short-lived, since another replica may delete an import. */
  private readonly opened = new LRUCache<string, Opened>({
    max: 8,
    ttl: 30_000,
    ttlAutopurge: true,
    fetchMethod: async (id) => {
      const stored = await this.history.imports.get(id);
      return stored && this.open(stored);
    },
  });

  constructor(
    private readonly history: History,
    private readonly settings: DiagnosisSettings,
  ) {}

  async create(about: Authored & { title: string }, capture: Omit<ImportContent, 'findings'>): Promise<Import> {
    const record = { ...about, id: randomBytes(12).toString('hex'), createdAt: Date.now() };
    const content = { ...capture, findings: diagnoseCluster(IMPORT_PREFIX + record.id, capture.facts, this.settings) };
    await this.history.imports.create(record, content);
    return this.detail({ ...record, ...content });
  }

  async list(): Promise<ImportSummary[]> {
    return (await this.history.imports.list()).map((record) => this.summarize(record));
  }

  async get(id: string): Promise<Opened> {
    const opened = await this.opened.fetch(id, { allowStaleOnFetchAbort: true, ignoreFetchAbort: true });
    if (!opened) throw new Refusal('not-found', 'There is no such import. It has expired or was deleted.');
    if (Date.parse(opened.details.expiresAt) < Date.now()) throw new Refusal('expired', 'This import has expired.');
    return opened;
  }

  async delete(id: string): Promise<boolean> {
    const deleted = await this.history.imports.delete(id);
    this.opened.delete(id);
    return deleted;
  }

  private summarize({ id, title, author, createdAt }: ImportRecord): ImportSummary {
    const expiresAt = toTime(createdAt + this.history.status().retentionMs);
    return { id, cluster: IMPORT_PREFIX + id, title, author, createdAt: toTime(createdAt), expiresAt };
  }

  private detail(stored: ImportRecord & ImportContent): Import {
    const summary = this.summarize(stored);
    return { ...summary, url: clusterPath(summary.cluster), report: stored.report };
  }

  private open(stored: ImportRecord & ImportContent): Opened {
    const { facts, findings } = stored;
    const details = this.detail(stored);
    const { cluster: name, title, createdAt } = details;
    const rows = facts.nodes.map((view) => nodeRow(view, poolOf(view, this.settings.poolLabel), this.settings.catalog));
    const snapshot: Snapshot = {
      moment: { asOf: createdAt, past: false },
      rows: rows.sort(byName),
      findings,
      services: facts.services,
      labels: async () => labelsByNode(facts.nodes),
      async views(nodes) {
        const wanted = nodes && new Set(nodes);
        return facts.nodes.filter((view) => wanted?.has(view.name) ?? true);
      },
    };
    const connection = { state: 'connected' as const, problems: [] };
    const summary = {
      name,
      title,
      source: 'import' as const,
      connection,
      frozenAt: createdAt,
      ...countState(rows, findings),
    };
    return { details, cluster: { name, key: name, summary: () => summary, snapshot: async () => snapshot } };
  }
}

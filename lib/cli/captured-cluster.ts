import { pageOf } from '@/lib/api/paging';
import { filterFindings, findingColumns, filterQuery } from '@/lib/api/routes/findings';
import type { Catalog } from '@/lib/catalog/catalog';
import { loadCatalog } from '@/lib/catalog/catalog-file';
import { diagnoseCapture } from '@/lib/diagnosis/diagnose-capture';
import { plural, someOf } from '@/lib/model/count';
import type { CaptureReport } from '@/lib/model/import';
import { invalid } from '@/lib/model/input-error';
import { nodeFilterSchema } from '@/lib/model/matrix';
import type { NodeView } from '@/lib/model/node-view';
import type { CheckRequest, CheckResult } from '@/lib/model/preflight';
import { isFullySeen } from '@/lib/model/sight';
import type { Policy } from '@/lib/policy/policy';
import { loadPolicy } from '@/lib/policy/policy-file';
import { check } from '@/lib/preflight/check';
import { chosenNodes } from '@/lib/views/chosen-nodes';
import { csvHeader, csvRows } from '@/lib/views/csv';
import { byNode, listGroups, worstFirst } from '@/lib/views/finding-groups';
import { inventory, INVENTORY_COLUMNS, unseenNodes } from '@/lib/views/inventory';
import { commonOf } from '@/lib/views/leads/common';
import { select } from '@/lib/views/selection';
import type { Snapshot } from '@/lib/views/snapshot';
import type { z } from 'zod';
import { readCaptureFiles } from './capture-files';
import { captureSnapshot } from './capture-snapshot';

export type FromFlags = { from?: string[]; catalog?: string; policy?: string; poolLabel?: string };
type NodeChoice = { selector?: string; node?: string; fact?: string };
type Query = Record<string, string | undefined>;

function parsed<T>(schema: z.ZodType<T>, query: Query): T {
  const { data, error } = schema.safeParse(query);
  if (error) throw invalid(error);
  return data;
}

/** What `--from` gives, answering as the server's routes do for a cluster. */
export class CapturedCluster {
  private constructor(
    readonly name: string,
    readonly snapshot: Snapshot,
    private readonly nodes: NodeView[],
    private readonly report: CaptureReport,
    readonly catalog: Catalog,
  ) {}

  static async open({ from = [], poolLabel, ...flags }: FromFlags) {
    const catalog = await loadCatalog(flags.catalog);
    const policy = await loadPolicy(flags.policy);
    const capture = await readCaptureFiles(from, { catalog });
    const { findings, report } = diagnoseCapture('capture', capture, { catalog, poolLabel, policy });
    const { nodes } = capture.facts;
    const snapshot = captureSnapshot(capture.facts, findings, { catalog, poolLabel });
    return new CapturedCluster(someOf(capture.names), snapshot, nodes, report, catalog);
  }

  /** Why the capture as a whole may lack a node, a pod or a Service. */
  get problem(): string | undefined {
    const used = new Set(this.report.read.flatMap(({ file, format }) => (format.endsWith('log lines') ? [] : file)));
    const lost = this.report.notUnderstood.filter(
      ({ file, suspect, reason }) => suspect && (!used.has(file) || /^(?:JSON|YAML)/.test(reason)),
    );
    if (lost.length)
      return `${someOf([...new Set(lost.map(({ file }) => file))])} could not be read: ${lost[0]!.reason}.`;
    return this.nodes.length ? undefined : `There is no node in ${this.name}.`;
  }

  /** The chosen nodes that it does not show whole. */
  async unseen({ selector, node, fact }: NodeChoice): Promise<string[]> {
    const { rows } = await select(this.snapshot, parsed(nodeFilterSchema, { selector, node, fact }));
    return rows.flatMap((row) => (isFullySeen(row) || row.sight === 'not-covered' ? [] : row.name));
  }

  async warnings(choice: NodeChoice): Promise<string[]> {
    const unseen = await this.unseen(choice);
    const partial =
      unseen.length > 0 && `no whole socket listing of ${plural(unseen.length, 'node')}: ${someOf(unseen)}.`;
    return [this.problem, partial].flatMap((warning) => warning || []);
  }

  check(request: CheckRequest, policy?: Policy): CheckResult {
    const result = check(request, { views: this.nodes, services: this.snapshot.services }, this.catalog, policy);
    return { ...result, problem: result.checked.length ? this.problem : undefined };
  }

  leads(group: string) {
    return commonOf(this.snapshot, group);
  }

  async json<T>(route: string, query: Query): Promise<T> {
    const { moment } = this.snapshot;
    if (route === '/nodes') return (await chosenNodes(this.snapshot, parsed(nodeFilterSchema, query))) as T;
    if (route === '/ports') return { ...moment, ...(await this.ports(query)) } as T;
    const findings = await this.findings(query);
    if (route === '/groups') return { ...moment, groups: listGroups(findings) } as T;
    return { ...moment, total: findings.length, findings } as T;
  }

  async text(route: string, query: Query): Promise<string> {
    if (route === '/ports')
      return csvHeader(INVENTORY_COLUMNS) + csvRows(INVENTORY_COLUMNS, (await this.ports(query)).ports);
    const columns = findingColumns(this.snapshot);
    return csvHeader(columns) + csvRows(columns, await this.findings(query));
  }

  private async ports(query: Query) {
    const selection = await select(this.snapshot, parsed(nodeFilterSchema, query));
    return { unseen: unseenNodes(selection), ports: inventory(selection, this.nodes, this.catalog) };
  }

  private async findings(query: Query) {
    const findings = await filterFindings(this.snapshot, parsed(filterQuery, query));
    return pageOf(findings, query.group ? byNode : worstFirst, {}).page;
  }
}

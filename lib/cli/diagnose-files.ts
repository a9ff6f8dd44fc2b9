import { loadCatalog } from '@/lib/catalog/catalog-file';
import { diagnoseCapture } from '@/lib/diagnosis/diagnose-capture';
import { isFault } from '@/lib/model/finding';
import { parsePortChoices } from '@/lib/model/port';
import { loadPolicy } from '@/lib/policy/policy-file';
import { readCaptureFiles } from './capture-files';
import { captureLeads } from './capture-snapshot';
import { printDiagnosis } from './diagnose-report';
import { Page } from './terminal/page';
import { policyNotesOf } from './terminal/policy';
import { safeJson } from './terminal/safe-text';

export type DiagnoseOptions = {
  node?: string;
  port?: string[];
  catalog?: string;
  policy?: string;
  poolLabel?: string;
  output: string;
};

export async function diagnoseFiles(paths: string[], { node, poolLabel, ...options }: DiagnoseOptions) {
  const ports = parsePortChoices(options.port?.join(',') ?? '');
  const catalog = await loadCatalog(options.catalog);
  const policy = await loadPolicy(options.policy);
  const capture = await readCaptureFiles(paths, { catalog, node, ports });
  const { findings, report } = diagnoseCapture('capture', capture, { catalog, poolLabel, policy, ports });
  const diagnosis = {
    nodes: capture.facts.nodes,
    findings,
    report,
    policy: policy && policyNotesOf(capture.facts, policy, catalog),
  };
  process.exitCode = findings.some(isFault) ? 1 : 0;
  if (options.output === 'json') return void process.stdout.write(safeJson(diagnosis));
  const leads = await captureLeads(capture.facts, findings, { catalog, poolLabel });
  process.stdout.write(printDiagnosis(new Page(), diagnosis, leads));
}

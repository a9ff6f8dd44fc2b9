import { readCaptures } from '@/lib/capture/read-captures';
import { loadCatalog } from '@/lib/catalog/catalog-file';
import { diagnoseCluster } from '@/lib/diagnosis/diagnose';
import { isFault } from '@/lib/model/finding';
import { printDiagnosis } from './diagnose-report';
import { readInputFiles } from './input-files';
import { Page } from './terminal/page';
import { safeJson } from './terminal/safe-text';

export type DiagnoseOptions = { node?: string; catalog?: string; poolLabel?: string; output: string };

export async function diagnoseFiles(paths: string[], { node, poolLabel, ...options }: DiagnoseOptions) {
  const catalog = await loadCatalog(options.catalog);
  const { facts, report } = readCaptures(await readInputFiles(paths), { catalog, node });
  const findings = diagnoseCluster('capture', facts, { catalog, poolLabel });
  const diagnosis = { nodes: facts.nodes, findings, report };
  process.exitCode = findings.some(isFault) ? 1 : 0;
  process.stdout.write(options.output === 'json' ? safeJson(diagnosis) : printDiagnosis(new Page(), diagnosis));
}

import { access, constants, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { readScan } from '@/lib/capture/read-captures';
import { loadCatalog } from '@/lib/catalog/catalog-file';
import { diagnoseCapture } from '@/lib/diagnosis/diagnose-capture';
import { formatCount, plural, someOf } from '@/lib/model/count';
import { isFault, type Finding } from '@/lib/model/finding';
import { groupBy } from '@/lib/model/group-by';
import { InputError, messageOf } from '@/lib/model/input-error';
import type { Lead } from '@/lib/model/lead';
import type { NodeView } from '@/lib/model/node-view';
import { loadPolicy } from '@/lib/policy/policy-file';
import { unseenAmong } from '@/lib/scan/script-result';
import { scanScript } from '@/lib/scan/script';
import { sshScan } from '@/lib/scan/ssh-scan';
import { printFaultCount, printUnseen } from './diagnose-report';
import { captureLeads } from './capture-snapshot';
import { kubeSettingsOf, type KubectlFlags } from './kubectl-flags';
import { interruptible, say, scanWithPods } from './scan-terminal';
import { printFindings } from './terminal/findings';
import { Page } from './terminal/page';
import { policyNotesOf, printPolicyNotes, type PolicyNotes } from './terminal/policy';
import { safeJson } from './terminal/safe-text';

export type ScanFlags = KubectlFlags & {
  node?: string[];
  selector?: string;
  ssh?: string[];
  printScript?: boolean;
  namespace?: string;
  image: string;
  yes?: boolean;
  concurrency: number;
  timeout: number;
  save?: string;
  poolLabel?: string;
  catalog?: string;
  policy?: string;
  output: string;
};
type Result = { nodes: NodeView[]; findings: Finding[]; unseen: ReturnType<typeof unseenAmong>; policy?: PolicyNotes };

function printResult({ nodes, findings, unseen, policy }: Result, whole: boolean, leads: Map<string, Lead[]>): string {
  const page = new Page();
  const count = nodes.length - unseen.length;
  const seen = unseen.length
    ? `the scan, which saw ${formatCount(count)} of ${plural(nodes.length, 'node')} whole`
    : `the scan of ${plural(count, 'node')}`;
  if (findings.some(isFault)) printFaultCount(page, findings, seen);
  else if (whole) page.paragraph(`No faults in ${seen}.`, { style: 'ok' });
  else page.paragraph(`No finding in ${seen}. That is no proof of health.`, { style: 'bold' });
  printFindings(page, findings, nodes.length, { leads });
  printPolicyNotes(page, policy);
  printUnseen(page, unseen);

  const unread = nodes.flatMap(({ name, unread = [] }) =>
    unread.map(({ part, reason }) => ({ name, text: `${part}: ${reason}` })),
  );
  if (unread.length) page.heading('Not read');
  for (const [text, alike] of groupBy(unread, ({ text }) => text)) {
    const where =
      alike.length === nodes.length && nodes.length > 1
        ? 'every node'
        : someOf(
            alike.map(({ name }) => name),
            4,
          );
    page.paragraph(`${text} (${where})`, { indent: 2, label: '-' });
  }
  return page.toString();
}

/** Before the scan, which may take minutes. */
async function checkWritable(path: string) {
  const present = await stat(path).catch(() => undefined);
  if (present?.isDirectory()) throw new InputError(`Cannot save to ${path}: it is a folder.`);
  await access(present ? path : dirname(path), constants.W_OK).catch((error) => {
    throw new InputError(`Cannot save to ${path}: ${messageOf(error)}`);
  });
}

export async function scan(flags: ScanFlags) {
  const { ssh: hosts, save, concurrency, timeout: timeoutMs, poolLabel } = flags;
  const catalog = await loadCatalog(flags.catalog);
  if (flags.printScript) return void process.stdout.write(scanScript(catalog));
  const policy = await loadPolicy(flags.policy);
  if (save) await checkWritable(save);

  const kube = kubeSettingsOf(flags);
  const common = { catalog, concurrency, timeoutMs };
  const { scan, warnings } = hosts
    ? await interruptible(new AbortController(), (progress) => {
        // Several prompts at once could not be told apart.
        const mayPrompt = hosts.length === 1 && process.stdin.isTTY;
        return sshScan(
          { ...common, hosts, mayPrompt, kube: flags.kubeconfig || flags.context ? kube : undefined },
          progress,
        );
      })
    : await scanWithPods(
        {
          ...common,
          kube,
          nodes: flags.node,
          selector: flags.selector,
          namespace: flags.namespace,
          image: flags.image,
        },
        flags.yes,
      );

  const capture = readScan(scan, catalog);
  const { nodes } = capture.facts;
  const { findings } = diagnoseCapture('capture', capture, { catalog, poolLabel, policy });
  const notes = policy && policyNotesOf(capture.facts, policy, catalog);
  const result = { nodes, findings, unseen: unseenAmong(nodes), policy: notes };
  const whole = result.unseen.length + warnings.length === 0;
  process.exitCode = findings.some(isFault) ? 1 : whole ? 0 : 3;
  const leads = () => captureLeads(capture.facts, findings, { catalog, poolLabel });
  process.stdout.write(flags.output === 'json' ? safeJson(result) : printResult(result, whole, await leads()));
  warnings.forEach(say);
  if (!save) return;
  await writeFile(save, `${JSON.stringify(scan)}\n`).catch((error) => {
    throw new InputError(`Cannot save to ${save}: ${messageOf(error)}`);
  });
  say(`Saved to ${save}.`);
}

import { InputError } from '@/lib/model/input-error';
import type { PolicyDraft, PolicyReview } from '@/lib/model/policy';
import type { Policy } from '@/lib/policy/policy';
import { draftPolicy, reviewPolicy } from '@/lib/views/policy';
import { CapturedCluster, type FromFlags } from './captured-cluster';
import { COULD_NOT_SEE, Remote, ServerUnseen, type RemoteFlags } from './remote';
import { safeText } from './terminal/safe-text';

export type SourceFlags = RemoteFlags & FromFlags;

/** A capture or a server's cluster, as the `policy` commands ask it. */
type Source = {
  /** Why it may lack nodes, pods or Services. */
  problem?: string;
  draft(): Promise<PolicyDraft>;
  review(policy: Policy, selector?: string): Promise<PolicyReview>;
};

export const warn = (text: string) => void process.stderr.write(`portlight: ${safeText(text)}\n`);

async function openCapture(flags: SourceFlags): Promise<Source> {
  const { snapshot, catalog, problem } = await CapturedCluster.open({ ...flags, policy: undefined });
  if (!snapshot.rows.length) throw new InputError(problem);
  return {
    problem,
    draft: () => draftPolicy(snapshot, catalog, flags.poolLabel),
    review: (policy, selector) => reviewPolicy(snapshot, policy, catalog, selector),
  };
}

async function openServer(flags: SourceFlags): Promise<Source> {
  const remote = await Remote.open(flags);
  const { state, problems } = remote.cluster.connection;
  if (state === 'connecting' || state === 'lost')
    throw new ServerUnseen('The server has no current view of the cluster.');
  const relevant = problems.filter(({ resource }) => !['events', 'pods/log', 'daemonsets'].includes(resource ?? ''));
  return {
    problem: relevant.map(({ message }) => message).join(' ') || undefined,
    draft: () => remote.json('/policy/draft', { poolLabel: flags.poolLabel }),
    review: (policy, selector) => remote.json('/policy/review', {}, { policy: policy.file, selector }),
  };
}

/** A server that gives no answer ends the command with exit code 3 and no output. */
export async function withSource(flags: SourceFlags, work: (source: Source) => Promise<void>) {
  try {
    const source = await (flags.from ? openCapture(flags) : openServer(flags));
    await work(source);
    if (source.problem) throw new ServerUnseen(source.problem);
  } catch (error) {
    if (!(error instanceof ServerUnseen)) throw error;
    warn(error.message);
    process.exitCode = COULD_NOT_SEE;
  }
}

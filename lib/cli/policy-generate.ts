import { plural, someOf } from '@/lib/model/count';
import { warn, withSource, type SourceFlags } from './policy-source';
import { COULD_NOT_SEE } from './remote';
import { safeText } from './terminal/safe-text';

export type GenerateFlags = SourceFlags;

export const generate = (flags: GenerateFlags) =>
  withSource(flags, async (source) => {
    const { policy, leftOut, unseen, seenCount } = await source.draft();
    if (seenCount === 0) {
      warn("No node's sockets were seen, so there is nothing to draft a policy from.");
      process.exitCode = COULD_NOT_SEE;
      return;
    }
    process.stdout.write(policy.split('\n').map(safeText).join('\n'));
    if (leftOut) warn(`${plural(leftOut, 'rule is', 'rules are')} left out for review, as comments at the end.`);
    if (unseen.length) warn(`Rules may be missing, since not all sockets were seen on ${someOf(unseen)}.`);
  });

import { explainBind, inferredPart } from '@/lib/diagnosis/bind-explanation';
import { errorEvidence, evidenceOf, gather, podEvidence, suspectEvidence } from '@/lib/diagnosis/evidence';
import { isDualStackRepeat } from '@/lib/diagnosis/failed-binds';
import { describeFailed } from '@/lib/diagnosis/program';
import type { Rule } from '@/lib/diagnosis/rule';
import { paragraph, sentence } from '@/lib/diagnosis/wording';
import { compareSockets } from '@/lib/ledger/port-use';
import { groupsOf } from '@/lib/model/group-by';

export const bindFailure: Rule = ({ ledger, ...input }) => {
  const open = input.failedBinds.filter((failed) => !failed.resolved && !isDualStackRepeat(failed, ledger));
  return groupsOf(open, ({ program, error }) => `${program.key} ${error.cause}`).map((failedBinds) => {
    const { program, error } = failedBinds.find(({ program }) => !program.unnamed) ?? failedBinds[0];
    const { ports, endpoints, title, why, ...advice } = explainBind(failedBinds, ledger);
    const isInUse = error.cause === 'address-in-use';
    const holders = isInUse ? failedBinds.flatMap(({ own, unowned }) => [...own, ...unowned]) : [];
    return {
      kind: 'bind-failure',
      severity: 'warning',
      cause: error.cause,
      subject: program.key,
      component: program.component?.name,
      ports,
      title: sentence(`${program.unnamed ? 'a program' : program.name} ${title}`),
      summary: paragraph(`${describeFailed(program)} failed to bind ${endpoints}.`, why, inferredPart(failedBinds)),
      ...advice,
      evidence: gather(
        failedBinds.map(errorEvidence),
        holders.sort(compareSockets).map(evidenceOf),
        isInUse && !holders.length ? (ledger.view.boundSuspects ?? []).map(suspectEvidence) : [],
        program.podPort ? [podEvidence(program.podPort.pod, 'needs the port on the node')] : [],
      ),
      needsNoSockets: !holders.length,
      explains: failedBinds,
    };
  });
};

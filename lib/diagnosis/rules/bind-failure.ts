import { explainBind } from '@/lib/diagnosis/bind-explanation';
import { describeClaimant } from '@/lib/diagnosis/claimant';
import { isDualStackEcho } from '@/lib/diagnosis/complaints';
import { compareSockets, errorEvidence, gather, podEvidence, socketEvidence } from '@/lib/diagnosis/evidence';
import { groupsOf } from '@/lib/diagnosis/grouping';
import type { Rule } from '@/lib/diagnosis/leads';
import { paragraph, sentence } from '@/lib/diagnosis/wording';

export const bindFailure: Rule = (scene, leads) => {
  const open = leads.takeComplaints((complaint) => !complaint.settled && !isDualStackEcho(complaint, scene));
  return groupsOf(open, ({ claimant, error }) => `${claimant.key} ${error.cause}`).map((complaints) => {
    const { claimant, error } = complaints.find(({ claimant }) => !claimant.unnamed) ?? complaints[0];
    const errors = complaints.map((complaint) => complaint.error);
    const { ports, endpoints, title, why, ...advice } = explainBind(complaints, scene);
    const who =
      claimant.unnamed && claimant.component ? `a program, probably ${claimant.name},` : describeClaimant(claimant);
    const holders =
      error.cause === 'address-in-use' ? complaints.flatMap(({ own, unowned }) => [...own, ...unowned]) : [];
    leads.explained.add(claimant.key);
    return {
      kind: 'bind-failure',
      severity: 'warning',
      cause: error.cause,
      subject: claimant.key,
      component: claimant.component?.name,
      ports,
      title: sentence(`${claimant.unnamed ? 'a program' : claimant.name} ${title}`),
      summary: paragraph(`${who} failed to bind ${endpoints}.`, why),
      ...advice,
      evidence: gather(
        errors.map(errorEvidence),
        holders.sort(compareSockets).map(socketEvidence),
        claimant.need ? [podEvidence(claimant.need.pod, 'needs the port on the node')] : [],
      ),
      ...(scene.view.sight === 'stale' && holders.length > 0 && { stale: true }),
    };
  });
};

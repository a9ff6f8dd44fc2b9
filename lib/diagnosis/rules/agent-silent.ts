import { showPodsOn } from '@/lib/diagnosis/commands';
import type { Rule } from '@/lib/diagnosis/rule';
import { paragraph } from '@/lib/diagnosis/wording';

export const agentSilent: Rule = ({ ledger }) => {
  const { name, sight, node, heardAt } = ledger.view;
  if (sight !== 'stale' || node?.leaving || (node && node.platform !== 'linux')) return [];
  const notReady = node?.ready === false;
  return [
    {
      kind: 'agent-silent',
      severity: 'warning',
      subject: 'agent',
      ports: [],
      title: 'The agent has gone silent',
      summary: paragraph(
        "The agent's heartbeat stopped, so the ports shown are its last report and may have changed.",
        notReady && 'The Node is not Ready either.',
      ),
      remedy: paragraph(
        notReady && 'Check first that the machine is up and can reach the API server.',
        "Read the agent's log: it renews its Lease only while its scans and its writes to the API server succeed.",
        'Meanwhile, import the output of sudo ss -tulpne from the node.',
      ),
      command: showPodsOn(name),
      evidence: [{ type: 'heartbeat', text: 'The last heartbeat from the agent', at: heardAt }],
      needsNoSockets: true,
    },
  ];
};

import { diagnoseCluster } from '@/lib/diagnosis/diagnose';
import { catalog } from '@/lib/diagnosis/node.fixture';
import { Policy } from './policy';
import { parsePolicy } from './policy-file';

export const TODAY = Date.parse('2027-01-15T12:00:00Z');

export const policyOf = (text: string, now = TODAY) => new Policy(parsePolicy('policy.yaml', Buffer.from(text)), now);

/** Each is the inside of one rule, and is on line 2, 3, … */
export const rulesText = (...rules: string[]) => ['rules:', ...rules.map((rule) => `- { ${rule} }`), ''].join('\n');

export const diagnoseWith = (text: string, nodes, services = []) =>
  diagnoseCluster('test', { nodes: [nodes].flat(), services, pendingPods: [] }, { catalog, policy: policyOf(text) });

export const unexpected = (...input: Parameters<typeof diagnoseWith>) =>
  diagnoseWith(...input).filter(({ kind }) => kind === 'unexpected-listener');

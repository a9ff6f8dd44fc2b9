// Rules as YAML. Names come from processes, so whatever is not a plain word is quoted and escaped.
import type { Exposure } from '@/lib/model/address-exposure';
import type { PolicyRule } from '@/lib/model/policy';
import { formatPolicyPort } from '@/lib/model/policy-port';

export type NewRule = Pick<PolicyRule, 'owner' | 'ports' | 'exposure' | 'nodes'>;

export const EXPOSURE_WORDS: Record<Exposure, string> = {
  loopback: 'loopback',
  private: 'a private address',
  any: 'a wildcard or public address',
};

/** Helm reads values as YAML 1.1, in which these too are not text. */
const KEYWORD = /^(null|true|false|yes|no|on|off|y|n)$/i;

const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

function scalar(text: string): string {
  const isPlain = /^[a-z][\w./@=-]*$/i.test(text) && !KEYWORD.test(text);
  return isPlain ? text : JSON.stringify(text).replace(/[^ -~]/g, escape);
}

const fieldsOf = ({ owner, ports, exposure, nodes }: NewRule) =>
  [
    owner === undefined ? [] : `owner: ${scalar(owner)}`,
    `ports: [${ports.map(formatPolicyPort).join(', ')}]`,
    exposure === 'any' ? [] : `exposure: ${exposure}`,
    nodes === undefined ? [] : `nodes: ${scalar(nodes)}`,
  ].flat();

/** On one line, so that it stays whole in a terminal, an alert and a spreadsheet. */
export const ruleLine = (rule: NewRule) => `- { ${fieldsOf(rule).join(', ')} }`;

export const ruleLines = (rule: NewRule) => fieldsOf(rule).map((field, index) => `${index ? ' ' : '-'} ${field}`);

/** Text that cannot leave its comment line, in YAML or in nftables. */
export const commentText = (text: string) => text.replace(/[\s\p{C}]+/gu, ' ').trim();

/** "kubelet on 10250, 8472/udp". */
export const describePolicyRule = ({ owner = 'any owner', ports }: NewRule) =>
  `${owner} on ${ports.map(formatPolicyPort).join(', ')}`;

import { InputError } from './input-error';
import type { Labels } from './names';

const KEY = String.raw`([\w][\w./-]*)`;
const EXISTS = new RegExp(String.raw`^(!?)\s*${KEY}$`);
const COMPARISON = new RegExp(String.raw`^${KEY}\s*(==|=|!=|<|>)\s*([\w.-]*)$`);
const SET = new RegExp(String.raw`^${KEY}\s+(in|notin)\s*\(([\w.\s,-]*)\)$`);

function parseRequirement(text: string): (labels: Labels) => boolean {
  const [, negated, name] = EXISTS.exec(text) ?? [];
  if (name) return (labels) => Object.hasOwn(labels, name) !== Boolean(negated);

  const [, key, operator, operand = ''] = COMPARISON.exec(text) ?? SET.exec(text) ?? [];
  const numeric = operator === '<' || operator === '>';
  if (!key || (numeric && !/^-?\d+$/.test(operand))) {
    throw new InputError(
      `"${text}" is not a label requirement. Write key=value, key!=value, key in (a,b), key or !key.`,
    );
  }
  if (operator === '<') return (labels) => Number(labels[key] || NaN) < Number(operand);
  if (operator === '>') return (labels) => Number(labels[key] || NaN) > Number(operand);
  const values = new Set<string | undefined>(operand.split(',').map((value) => value.trim()));
  const wanted = operator !== '!=' && operator !== 'notin';
  return (labels) => values.has(labels[key]) === wanted;
}

const requirementsOf = (text: string) =>
  text
    .split(/,(?![^(]*\))/)
    .map((part) => part.trim())
    .filter(Boolean);

/** A label selector as `kubectl -l` takes it. */
export function parseLabelSelector(text: string): (labels: Labels) => boolean {
  const requirements = requirementsOf(text).map(parseRequirement);
  return (labels) => requirements.every((requirement) => requirement(labels));
}

const MOST_LABEL_SETS = 1000;

/** The smallest sets of labels that a selector matches: one for each choice among the values of its `in`. */
export function labelsSelectedBy(text: string): Labels[] {
  const matches = parseLabelSelector(text);
  let sets: Labels[] = [{}];
  for (const requirement of requirementsOf(text)) {
    const [, negated, name] = EXISTS.exec(requirement) ?? [];
    const [, key = name!, operator, operand = ''] = COMPARISON.exec(requirement) ?? SET.exec(requirement) ?? [];
    if (negated || operator === '!=' || operator === 'notin') continue;
    const values = operand.split(',').map((value) => value.trim());
    sets = sets.flatMap((labels) =>
      values.map((value) => (name ? { [key]: '', ...labels } : { ...labels, [key]: value })),
    );
    if (sets.length > MOST_LABEL_SETS) break;
  }
  const selected = sets.filter(matches);
  if (!selected.length || sets.length > MOST_LABEL_SETS)
    throw new InputError(`"${text}" does not spell out a node's labels. Write key=value or key in (a,b).`);
  return selected;
}

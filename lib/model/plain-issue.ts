import type { core } from 'zod';
import { plural } from './count';

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

/** How zod's own messages begin. Any other is one that a schema gives. */
const ZODS_OWN = /^(?:Invalid |Too (?:big|small): |Unrecognized key)/;

const anyOf = (values: string[]) => new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(values);

function allowedValues(issue: core.$ZodIssue): unknown[] {
  if (issue.code === 'invalid_value') return issue.values;
  return issue.code === 'invalid_union' ? issue.errors.flat().flatMap(allowedValues) : [];
}

function whatIsWrong(issue: core.$ZodIssue): string {
  const values = allowedValues(issue);
  if (values.length) return `must be ${anyOf(values.map(String))}`;
  switch (issue.code) {
    case 'invalid_type':
      return issue.message.endsWith('undefined') ? 'is missing' : `must be ${TYPES[issue.expected] ?? issue.expected}`;
    case 'too_big': {
      const most = Number(issue.maximum);
      if (issue.origin === 'string') return `is too long: the limit is ${plural(most, 'character')}`;
      return issue.origin === 'array' ? `is too long: the limit is ${plural(most, 'item')}` : `must be at most ${most}`;
    }
    case 'too_small':
      if (issue.origin !== 'string' && issue.origin !== 'array') return `must be at least ${issue.minimum}`;
      return Number(issue.minimum) > 1 ? 'is too short' : 'must not be empty';
    case 'unrecognized_keys':
      return `has no field named ${anyOf(issue.keys)}`;
    default:
      return 'is not valid';
  }
}

/** What a schema found wrong with a request, in words for the person who made it. */
export function plainIssue(issue: core.$ZodIssue): string {
  const field = issue.path.join('.');
  if (ZODS_OWN.test(issue.message)) return `${field || 'The request'} ${whatIsWrong(issue)}.`;
  return field ? `${field}: ${issue.message}` : issue.message;
}

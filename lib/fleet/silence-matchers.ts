import { RE2JS } from 're2js';
import { FINDING_KINDS, SEVERITIES, type Verdict } from '@/lib/model/finding';
import { InputError, messageOf } from '@/lib/model/input-error';
import type { Labels } from '@/lib/model/names';
import { matchesPortFilter, parsePortFilter, portKey } from '@/lib/model/port';
import { formatMatcher, type Matcher } from '@/lib/model/silence';

/** For one silence's regular expressions together. At worst each instruction costs a microsecond for a node's name. */
const MAX_INSTRUCTIONS = 500;
const LABEL_KEY = /^([a-z0-9][a-z0-9.-]*\/)?[a-z0-9][\w.-]*$/i;

type Subject = Pick<Verdict, 'kind' | 'severity' | 'node' | 'ports' | 'subject' | 'component' | 'holder'>;
export type Matches = (finding: Subject, labels: Labels) => boolean;

const FIELDS = new Map<string, (finding: Subject) => (string | null | undefined)[]>([
  ['kind', ({ kind }) => [kind]],
  ['severity', ({ severity }) => [severity]],
  ['node', ({ node }) => [node]],
  ['port', ({ ports }) => ports.flatMap((port) => [String(port.port), portKey(port)])],
  ['owner', ({ holder, component, subject }) => [holder, component, subject.replace(/^(pod|service) /i, '')]],
]);
const CHOICES = new Map<string, readonly string[]>([
  ['kind', FINDING_KINDS],
  ['severity', SEVERITIES],
]);

/** As in Alertmanager, what a finding lacks counts as the empty string. */
function valuesOf(name: string): (finding: Subject, labels: Labels) => string[] {
  const field = FIELDS.get(name);
  if (field) {
    return (finding) => {
      const values = field(finding).flatMap((value) => value || []);
      return values.length ? values : [''];
    };
  }
  const key = name.replace(/^label:/, '');
  if (!LABEL_KEY.test(key))
    throw new InputError(`"${name}" is not ${[...FIELDS.keys()].join(', ')} or the key of a node label.`);
  return (_, labels) => [Object.hasOwn(labels, key) ? labels[key]! : ''];
}

function compileRegex(matcher: Matcher) {
  try {
    return RE2JS.compile(matcher.value);
  } catch (error) {
    throw new InputError(`${formatMatcher(matcher)} is not in RE2's syntax: ${messageOf(error)}.`);
  }
}

function equals({ name, value }: Matcher): Matches {
  if (name === 'port' && value) {
    const filter = parsePortFilter(value);
    return ({ ports }) => ports.some((port) => matchesPortFilter(filter, port));
  }
  const choices = CHOICES.get(name);
  if (choices && !choices.includes(value))
    throw new InputError(`"${value}" is not a ${name}. There are: ${choices.join(', ')}.`);
  const values = valuesOf(name);
  return (finding, labels) => values(finding, labels).includes(value);
}

/** A test for the findings that all the matchers match. Throws an InputError for a matcher that cannot be used. */
export function compileMatchers(matchers: Matcher[]): Matches {
  let instructions = 0;
  function matchesRegex(matcher: Matcher): Matches {
    const [regex, values] = [compileRegex(matcher), valuesOf(matcher.name)];
    instructions += regex.programSize();
    if (instructions > MAX_INSTRUCTIONS)
      throw new InputError(`${formatMatcher(matcher)} is too complex. Shorten it, or split it over several silences.`);
    // Not `testExact`: the automaton that it builds makes some patterns ten times slower, and takes megabytes.
    return (finding, labels) => values(finding, labels).some((value) => regex.matcher(value).matches());
  }
  const tests = matchers.map((matcher): Matches => {
    const matches = matcher.isRegex ? matchesRegex(matcher) : equals(matcher);
    return (finding, labels) => matches(finding, labels) === matcher.isEqual;
  });
  return (finding, labels) => tests.every((test) => test(finding, labels));
}

const BLANK = { kind: '', severity: '', node: null, ports: [], subject: '' } as unknown as Subject;

/** Alertmanager's guard against a silence that covers everything by accident. */
export function checkMatchers(matchers: Matcher[]) {
  if (compileMatchers(matchers)(BLANK, {}))
    throw new InputError('At least one matcher must require a value. To silence everything, write kind=~".+".');
}

import { expect, test } from 'vitest';
import { choicesWithin, chosenScope } from './incident-scope';

const findings = [
  { group: 'twice', severity: 'critical' },
  { group: 'missing', severity: 'warning' },
  { group: 'overlap', severity: 'info' },
];
const groups = findings.map((example) => ({ id: example.group, example, nodeCount: 3500 }));
const offered = (listing, scope) => choicesWithin(listing, scope).map(({ id }) => id);

test('a node is offered each of its groups once, notes too', () => {
  expect(offered({ findings: [...findings, findings[0]] }, { node: 'a' })).toEqual(['twice', 'missing', 'overlap']);
});

test('a proposed group is offered alone', () => {
  expect(offered({ findings }, { node: 'a', group: 'missing' })).toEqual(['missing']);
  expect(offered({ groups }, { group: 'overlap' })).toEqual(['overlap']);
});

test('a fleet is offered its faults, which is what the server freezes when given no choice', () => {
  expect(offered({ groups }, {})).toEqual(['twice', 'missing']);
});

test('groups are listed once one is proposed or unticked', () => {
  expect(chosenScope({}, groups, [])).toEqual({});
  expect(chosenScope({}, groups, ['twice'])).toEqual({ groups: ['missing', 'overlap'] });
  expect(chosenScope({ node: 'a', group: 'twice' }, [groups[0]], [])).toEqual({ nodes: ['a'], groups: ['twice'] });
});

test('the filters that are set go along, and so does a choice of no findings', () => {
  expect(chosenScope({ filter: { node: 'n1', state: '' } }, groups, [])).toEqual({ filter: { node: 'n1' } });
  expect(chosenScope({ node: 'a' }, [groups[0]], ['twice'])).toEqual({ nodes: ['a'], groups: [] });
});

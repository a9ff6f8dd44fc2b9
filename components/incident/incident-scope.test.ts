import { expect, test } from 'vitest';
import { chosenScope, groupsWithin } from './incident-scope';

const group = (key, ...nodes) => ({
  key,
  example: { severity: 'warning' },
  members: nodes.map((node) => ({ id: `${key}@${node}`, node })),
});
const groups = [group('twice', 'a', 'b'), group('missing', 'b'), group('pending', null)];

test('a node is offered only its own findings', () => {
  expect(groupsWithin(groups, { nodes: ['a'] })).toEqual([group('twice', 'a')]);
});

test('proposed findings are offered alone, whatever else their nodes have', () => {
  expect(groupsWithin(groups, { nodes: ['b'], findings: ['missing@b'] })).toEqual([group('missing', 'b')]);
});

test('a fleet is offered its faults, which is what the server freezes when given no choice', () => {
  const note = { ...group('overlap', 'a'), example: { severity: 'info' } };
  expect(groupsWithin([...groups, note], {})).toEqual(groups);
});

test('ids are listed only once something is unticked', () => {
  expect(chosenScope({}, groups, [])).toEqual({});
  expect(chosenScope({}, groups, ['twice'])).toEqual({ findings: ['missing@b', 'pending@null'] });
});

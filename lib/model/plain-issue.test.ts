import { expect, test } from 'vitest';
import { z } from 'zod';
import { newIncidentSchema } from './incident';
import { invalid } from './input-error';
import { nodeFilterSchema } from './matrix';

const refusal = (schema, input) => invalid(schema.safeParse(input).error).message;

test.each([
  [{ note: 'x'.repeat(100_000) }, /^note is too long: the limit is [\d,]+ characters\.$/],
  [{ title: ' ' }, /^title must not be empty\.$/],
  [{ title: undefined, nodes: 'a' }, /^title is missing\. nodes must be a list\.$/],
  [{ at: 'noon' }, /^at: expected an RFC 3339/],
])('a bad incident is refused in plain words (%#)', (fields, message) => {
  expect(refusal(newIncidentSchema, { cluster: 'c', title: 't', ...fields })).toMatch(message);
});

test('so are filters, numbers, ids and unknown fields', () => {
  expect(refusal(nodeFilterSchema, { state: 'bogus' })).toMatch(
    /^state must be [a-z, -]*healthy[a-z, -]* or [a-z-]+\.$/,
  );
  const schema = z.strictObject({ limit: z.coerce.number().max(9).optional(), id: z.string().regex(/^a$/).optional() });
  expect([{ limit: 'x' }, { limit: 10 }, { id: '!' }, { limt: 1 }].map((input) => refusal(schema, input))).toEqual([
    'limit must be a number.',
    'limit must be at most 9.',
    'id is not valid.',
    'The request has no field named limt.',
  ]);
});

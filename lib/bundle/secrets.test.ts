import { expect, test } from 'vitest';
import { messageOf } from '@/lib/model/input-error';
import { diagnoseBundle, diagnoseInputs, streamed } from './bundle.fixture';
import { BUNDLES, FORMATS, MARKER } from './secrets.fixture';

/** All that an import stores, or its refusal. */
const keptOf = (reading) =>
  reading.then(({ facts, findings, report }) => JSON.stringify([facts, findings, report]), messageOf);
const leaksIn = (kept) => kept.match(new RegExp(`.{0,80}${MARKER}`, 'g')) ?? [];
const pasted = (text) => keptOf(diagnoseInputs([streamed('n1.txt', text)]));

test.each(Object.entries(FORMATS))('no marker is kept of %s', async (format, [text, expected]) => {
  expect(text).toContain(MARKER);
  for (const kept of [await pasted(text), await keptOf(diagnoseBundle({ [`n1/${format}.txt`]: text }))]) {
    expect(kept).toContain(expected);
    expect(leaksIn(kept)).toEqual([]);
  }
});

test.each(Object.entries(FORMATS))('nor of %s that is cut short', async (_, [text]) => {
  for (let tenths = 1; tenths < 10; tenths++)
    expect(leaksIn(await pasted(text.slice(0, (text.length * tenths) / 10)))).toEqual([]);
});

test('nor of all formats in one paste', async () => {
  const kept = await pasted(
    Object.values(FORMATS)
      .map(([text]) => text)
      .join('\n'),
  );
  expect(kept).toContain('port-conflict');
  expect(leaksIn(kept)).toEqual([]);
});

test.each(Object.entries(BUNDLES))('nor of a bundle from %s', async (_, files) => {
  const kept = await keptOf(diagnoseBundle(files));
  expect(kept).toContain('address already in use');
  expect(leaksIn(kept)).toEqual([]);
});

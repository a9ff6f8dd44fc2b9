import { expect, it } from 'vitest';
import { policyOf, rulesText } from '@/lib/policy/policy.fixture';
import { policyCsv, policyMarkdown } from './policy-table';

const { file } = policyOf(
  rulesText('owner: dns, ports: [53, 53/udp], reason: "=1+1 | <b>\\nnext", expires: 2020-01-01'),
);
const rules = file.rules.map((rule) => ({ ...rule, expired: true }));

it('gives a spreadsheet a row for each port, and no formula', () => {
  const csv = policyCsv(rules);
  expect(csv).toContain(`"dns","tcp","53","any",,"'=1+1 | <b>\nnext","2020-01-01","expired",2,,\n`);
  expect(csv).toContain('"dns","udp","53"');
});

it('keeps a reason inside its Markdown cell', () => {
  expect(policyMarkdown({ title: 'Ports', rules, strict: false, warnings: [] })).toContain(
    String.raw`| dns | 53, 53/udp | any | (all) | \=1+1 \| \<b\> next | 2020-01-01 (expired) |`,
  );
});

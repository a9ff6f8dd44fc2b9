import { Command } from 'commander';
import { expect, test } from 'vitest';
import { listOption } from './flags';

test.each([
  [
    ['sre, dev', 'ops'],
    ['sre', 'dev', 'ops'],
  ],
  [[String.raw`cn=sre\,dc=example,ops`], ['cn=sre,dc=example', 'ops']],
  [[String.raw`cn=Ops\\, Night\,dc=example`], [String.raw`cn=Ops\, Night,dc=example`]],
  [[String.raw`CORP\sre`], [String.raw`CORP\sre`]],
])('a list flag reads %j as %j', (values, expected) => {
  const command = new Command().addOption(listOption('--group <name>', ''));
  command.parse(
    values.map((value) => `--group=${value}`),
    { from: 'user' },
  );
  expect(command.opts().group).toEqual(expected);
});

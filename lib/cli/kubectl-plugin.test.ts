import { Command } from 'commander';
import { expect, test } from 'vitest';
import { pluginArguments } from './kubectl-plugin';
import { scanCommand } from './scan';

const program = new Command().addCommand(scanCommand).addCommand(new Command('serve'));

test.each([
  ['', 'scan'],
  ['--context prod -y', 'scan --context prod -y'],
  ['--context prod serve --scan', 'serve --context prod --scan'],
  ['-n serve', 'scan -n serve'],
  ['-n scan -y scan', 'scan -n scan -y'],
  ['--help', '--help'],
])('kubectl portlight %s', (given, meant) => {
  const argv = ['node', '/bin/kubectl-portlight', ...given.split(' ').filter(Boolean)];
  expect(pluginArguments(program, argv).slice(2).join(' ')).toBe(meant);
});

import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { quote } from './commands';

it('hands any name to a shell as one word', () => {
  const names = ['plain-1', 'two words', "it's", '$(echo x)', '`echo x`', 'a;b', '*', '~', '', '\\'];
  const printed = execFileSync('sh', ['-c', `printf '%s\\n' ${names.map(quote).join(' ')}`], { encoding: 'utf8' });
  expect(printed.split('\n').slice(0, -1)).toEqual(names);
});

it('drops control characters', () => {
  expect(quote('a\n\u0003b')).toBe("'ab'");
});

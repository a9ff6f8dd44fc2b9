import { afterEach, expect, test, vi } from 'vitest';
import { runProgram } from './run-program';

afterEach(() => vi.useRealTimers());

test('passes arguments as they are, and leaves out the lines that it is told to', async () => {
  expect(await runProgram(['printf', '%s\\n', '$HOME; x', 'skip me', '*'], /^skip.*\n/gm)).toBe('$HOME; x\n*\n');
});

test.each([
  [['no-such-program'], 'no-such-program is not installed'],
  [['sh', '-c', 'echo "# Warning" >&2; echo denied >&2; exit 4'], 'sh failed: denied'],
  [['yes'], 'yes printed more than 2 MiB'],
])('says why %j gave nothing', async (command, reason) => {
  await expect(runProgram(command)).rejects.toThrow(reason);
});

test('ends a program that hangs', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const running = runProgram(['sleep', '60']);
  vi.advanceTimersByTime(8000);
  await expect(running).rejects.toThrow('sleep ran for over 8 s');
});

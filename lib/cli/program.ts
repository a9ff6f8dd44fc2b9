import type { EventEmitter } from 'node:events';
import { CommanderError, type Command } from 'commander';
import { InputError } from '@/lib/model/input-error';
import { safeText } from './terminal/safe-text';

const BAD_INPUT = 2;

/** By command, the flags whose variable means something else to the other commands, such as the dashboard's own port. */
const WITHOUT_VARIABLE: Record<string, string[]> = {
  diagnose: ['port'],
  scan: ['server', 'token', 'cluster', 'namespace'],
};

/** Gives every other flag its PORTLIGHT_* variable, and turns usage errors into exceptions. */
function prepare(command: Command) {
  command.exitOverride();
  for (const option of command.options) {
    if (option.name() === 'version' || WITHOUT_VARIABLE[command.name()]?.includes(option.name())) continue;
    const variable = `PORTLIGHT_${option.name().replaceAll('-', '_').toUpperCase()}`;
    // Commander switches a flag on for any value at all, "false" included.
    const unset = option.isBoolean() ? /^(|0|false|no|off)$/i : /^$/;
    if (unset.test(process.env[variable] ?? '')) delete process.env[variable];
    option.env(variable);
    // Commander listens for a variable only if the option had one when it was added.
    command.on(`optionEnv:${option.name()}`, (value?: string) => {
      if (value !== undefined) command.showHelpAfterError(`(the value came from ${variable})`);
      (command as unknown as EventEmitter).emit(`option:${option.name()}`, value);
      command.setOptionValueWithSource(option.attributeName(), command.getOptionValue(option.attributeName()), 'env');
      command.showHelpAfterError(false);
    });
  }
  command.commands.forEach(prepare);
}

export async function run(program: Command, argv = process.argv) {
  prepare(program);
  // A reader such as `head` may close the pipe before the output ends.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  try {
    await program.parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : BAD_INPUT);
    if (!(error instanceof InputError)) throw error;
    process.stderr.write(`portlight: ${error.message.split('\n').map(safeText).join('\n')}\n`, () =>
      process.exit(BAD_INPUT),
    );
  }
}

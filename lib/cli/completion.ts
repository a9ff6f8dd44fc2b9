import { Argument, Command } from 'commander';
import { SCRIPTS } from './completion/scripts';

export const completionCommand = new Command('completion')
  .description('print a script that completes commands, flags, clusters, nodes and groups in a shell')
  .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
  .action((shell: keyof typeof SCRIPTS) => void process.stdout.write(SCRIPTS[shell]));

/** What those scripts call. */
export const completeCommand = new Command('__complete')
  .argument('[words...]')
  .action(async (words: string[], _flags, { parent }: Command) => {
    const candidates = await (await import('./completion/candidates')).candidatesFor(parent!, words);
    process.stdout.write(candidates.map((candidate) => `${candidate}\n`).join(''));
  });

import { Command } from 'commander';
import type { DiagnoseOptions } from './diagnose-files';
import { catalogOption, listOption, outputOption, policyOption } from './flags';

export const diagnoseCommand = new Command('diagnose')
  .description('find port faults in saved output of ss, netstat, lsof, ps, kubectl and logs')
  .argument('<capture...>', 'files, folders or archives to read; - is standard input')
  .option('--node <name>', "the node of text that names none (default: the file's name)")
  .addOption(listOption('--port <port>', 'a port that some program needs, such as 179 or udp/53: show what uses it'))
  .option('--pool-label <label>', 'node label whose value makes nodes peers')
  .addOption(catalogOption())
  .addOption(policyOption())
  .addOption(outputOption('text', 'json'))
  .addHelpText('after', '\nExits 1 on a critical or warning finding, 2 on bad input, else 0.')
  .action(async (paths: string[], options: DiagnoseOptions) => {
    // Loaded here, so that the agent does not carry the parsers and the rules.
    const { diagnoseFiles } = await import('./diagnose-files');
    await diagnoseFiles(paths, options);
  });

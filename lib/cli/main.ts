import { Command } from 'commander';
import manifest from '@/package.json';
import { agentCommand } from './agent';
import { checkCommand } from './check';
import { completeCommand, completionCommand } from './completion';
import { copyHistoryCommand } from './copy-history';
import { diagnoseCommand } from './diagnose';
import { diffCommand } from './diff';
import { findingsCommand } from './findings';
import { pluginArguments } from './kubectl-plugin';
import { notifyCommand } from './notify';
import { policyCommand } from './policy';
import { portsCommand } from './ports';
import { run } from './program';
import { rewindHistoryCommand } from './rewind-history';
import { scanCommand } from './scan';
import { serveCommand } from './serve';
import { silenceCommand } from './silence';

const program = new Command('portlight').description(manifest.description).version(manifest.version);
const commands = [
  scanCommand,
  serveCommand,
  agentCommand,
  diagnoseCommand,
  checkCommand,
  policyCommand,
  diffCommand,
  portsCommand,
  findingsCommand,
  notifyCommand,
  silenceCommand,
  copyHistoryCommand,
  rewindHistoryCommand,
  completionCommand,
];
for (const command of commands) program.addCommand(command);
program.addCommand(completeCommand, { hidden: true });
await run(program, pluginArguments(program, process.argv));

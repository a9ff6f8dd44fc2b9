import { Command } from 'commander';
import manifest from '@/package.json';
import { agentCommand } from './agent';
import { diagnoseCommand } from './diagnose';
import { run } from './program';
import { serveCommand } from './serve';

const program = new Command('portlight').description(manifest.description).version(manifest.version);
for (const command of [serveCommand, agentCommand, diagnoseCommand]) program.addCommand(command);
await run(program);

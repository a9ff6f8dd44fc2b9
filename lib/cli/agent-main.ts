import { Command } from 'commander';
import manifest from '@/package.json';
import { agentCommand } from './agent';
import { run } from './program';

await run(new Command('portlight').version(manifest.version).addCommand(agentCommand));

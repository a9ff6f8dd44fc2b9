import { Command } from 'commander';

export const agentCommand = new Command('agent').description("publish this node's socket table");

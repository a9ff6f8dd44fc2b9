import { Command } from 'commander';

export const diagnoseCommand = new Command('diagnose').description('diagnose saved output');

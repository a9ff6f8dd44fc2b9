import { basename } from 'node:path';
import type { Command } from 'commander';

/** As `kubectl portlight`, the command is `scan` unless another is named, and flags may come before it, as in kubectl. */
export function pluginArguments({ commands }: Command, argv: string[]): string[] {
  const [node = '', path = '', ...args] = argv;
  if (!basename(path).startsWith('kubectl-portlight') || /^(-h|--help|help|-V|--version)$/.test(args[0] ?? ''))
    return argv;
  const options = commands.flatMap((command) => command.options);
  const takesValue = (flag?: string) =>
    options.some(({ long, short, required }) => required && flag && [long, short].includes(flag));
  const at = args.findIndex(
    (arg, index) => commands.some((command) => command.name() === arg) && !takesValue(args[index - 1]),
  );
  return [node, path, args[at] ?? 'scan', ...args.filter((_, index) => index !== at)];
}

import type { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import { list, text, type Raw } from '@/lib/objects/raw';

/** These only start the program that follows them. */
const WRAPPER = /^(exec|env|nice|nohup|tini|dumb-init|catatonit|go-runner|\w+=.*|-.*)$/;
const SHELL = /^(ba|a|da)?sh$/;

const fileOf = (word = '') => word.slice(word.lastIndexOf('/') + 1);

function unwrapped(words: string[]): string[] {
  const start = words.findIndex((word) => !WRAPPER.test(word) && !WRAPPER.test(fileOf(word)));
  return start < 0 ? [] : words.slice(start);
}

/** The one command, or each command of a shell script. */
function commandsOf(words: string[]): string[][] {
  const [first, ...rest] = unwrapped(words);
  if (first === undefined || !SHELL.test(fileOf(first))) return [unwrapped(words)];
  const script = rest.find((word) => !word.startsWith('-')) ?? '';
  return script
    .replace(/\\\n/g, ' ')
    .replace(/["']/g, '')
    .split(/[\n;&|]+/)
    .map((line) => unwrapped(line.trim().split(/\s+/)));
}

/** The catalog entry of what a container runs, by its command or else its image, and the arguments that it gets. */
export function programOf(container: Raw, catalog: Catalog): { entry: Component; args: string[] } | undefined {
  const [command = [], args = []] = [container.command, container.args].map((words) => list(words).map(String));
  const ofImage = catalog.entryOfImage(text(container.image) ?? '');
  // Without a command the arguments go to the image's entry point, which may be a wrapper itself.
  const commands = command.length || !args[0]?.startsWith('-') ? commandsOf([...command, ...args]) : [];
  for (const [program, ...rest] of commands) {
    const name = fileOf(program);
    const byName = catalog.components.findLast(({ processes }) => processes.includes(name));
    const entry = ofImage?.commonNames?.includes(name) ? ofImage : byName;
    if (entry && (command.length || ofImage || program?.startsWith('/'))) return { entry, args: rest };
  }
  // One image often has several programs, such as Cilium's agent and its preflight check.
  return ofImage && !command.length ? { entry: ofImage, args } : undefined;
}

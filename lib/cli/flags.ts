import { InvalidArgumentError, Option } from 'commander';
import ms from 'ms';

function parseDuration(text: string): number {
  if (!/^(0|\d+(\.\d+)?(ms|s|m|h|d|w))$/.test(text)) {
    throw new InvalidArgumentError('Write a duration with its unit, such as 500ms, 30s, 12h or 7d.');
  }
  return ms(text as ms.StringValue);
}

/** A flag whose value arrives in milliseconds. */
export const durationOption = (flags: string, description: string, fallback: string, least = '0') =>
  new Option(flags, description).default(parseDuration(fallback), fallback).argParser((text) => {
    const value = parseDuration(text);
    if (value < parseDuration(least)) throw new InvalidArgumentError(`The least is ${least}.`);
    return value;
  });

/** A flag that may be repeated, or given values separated by commas, as its variable must be. `\,` is a comma in a value. */
export const listOption = (flags: string, description: string) =>
  new Option(flags, description).argParser((text, earlier: string[] = []) => [
    ...earlier,
    ...text
      .split(/(?<!\\),/)
      .map((value) => value.replaceAll('\\,', ',').trim())
      .filter(Boolean),
  ]);

export const outputOption = (...formats: [string, ...string[]]) =>
  new Option('-o, --output <format>', 'output format').choices(formats).default(formats[0]);

export const catalogOption = () => new Option('--catalog <file>', 'YAML file that adds or overrides components');

export const policyOption = () => new Option('--policy <file>', 'YAML file of the ports that may be open');

export const integerOption = (flags: string, description: string, fallback: number, least: number, most: number) =>
  new Option(flags, description).default(fallback).argParser((text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Write a whole number from ${least} to ${most}.`);
  });

export function parseUrl(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError('Write a URL that begins with http:// or https://.');
}

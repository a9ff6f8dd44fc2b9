import { InvalidArgumentError } from 'commander';
import { TOP_LEVEL_NAMES } from '@/lib/model/base-path';
import { InputError } from '@/lib/model/input-error';
import { parseUrl } from './flags';

/** Gives `/a/b`, with or without the slashes at either end, and '' for the root. */
export function parseBasePath(text: string): string {
  const parts = text.split('/').filter(Boolean);
  if (!parts.every((part) => /^[\w~-][\w.~-]*$/.test(part)))
    throw new InvalidArgumentError(
      'Write a path of letters, digits, dots, dashes and underscores, such as /portlight.',
    );
  if (TOP_LEVEL_NAMES.includes(parts[0]!))
    throw new InvalidArgumentError(`The path cannot begin with /${parts[0]}, which Portlight itself uses.`);
  return parts.map((part) => `/${part}`).join('');
}

export function parseExternalUrl(text: string): string {
  const url = new URL(parseUrl(text));
  if (url.href !== url.origin + url.pathname)
    throw new InvalidArgumentError('Give only a host and, if need be, a path.');
  return url.origin + parseBasePath(url.pathname);
}

/** Either flag may give the base path. In the result, `externalUrl` ends with it. */
export function publicAddress({ externalUrl, basePath = '' }: { externalUrl?: string; basePath?: string }) {
  if (!externalUrl) return { basePath };
  const { origin } = new URL(externalUrl);
  const path = externalUrl.slice(origin.length) || basePath;
  if (basePath && path !== basePath)
    throw new InputError(
      `--external-url has the path ${path}, but --base-path is ${basePath}. Give one, or the same in both.`,
    );
  return { externalUrl: origin + path, basePath: path };
}

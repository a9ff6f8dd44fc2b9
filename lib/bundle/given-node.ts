// Which inputs take the names that the user gives: one for each input, or `--node` for all that name none.
import { mergeListeners } from '@/lib/capture/merge/listeners';
import { hostsOf } from '@/lib/capture/merge/node-names';
import { PASTE_NAME } from '@/lib/model/file-names';
import { groupBy } from '@/lib/model/group-by';
import { InputError } from '@/lib/model/input-error';
import type { Member } from './collection';
import { hasListing } from './path-labels';
import { looksLikeHost, stemOf, withoutContentWords } from './plain-names';

/** The file, folder or archive that the user gave. */
export const inputOf = ({ name, bundle }: Member) => bundle ?? name;

/** What an input's name says of its node. Of `ss-2.txt` that is `ss-2`, and of `ss.txt` nothing. */
export function nameOfInput(input: string): string {
  const rest = withoutContentWords(input);
  return /^\d+$/.test(rest) ? stemOf(input) : rest;
}

const isPaste = (input: string) => input === PASTE_NAME || input === 'stdin';

function differ(a: Member[], b: Member[]): boolean {
  const listings = [...a, ...b].flatMap(({ capture }) => capture?.listings ?? []);
  const listsProcesses = (files: Member[]) =>
    files.some(({ capture }) => capture?.processLists.some(({ complete }) => complete));
  return mergeListeners(listings).changed || (listsProcesses(a) && listsProcesses(b));
}

/**
 * The names of inputs that keep their own in spite of `--node`. Given to a faulty node's listing and to `healthy-1.txt`
 * alike, it would let one replace the other.
 */
export function namesKeptApart(members: Member[], given: string): Set<string> {
  const takesGiven = (member: Member) => hasListing(member) && (member.bundle || !hostsOf(member.capture!).length);
  const rank = (input: string) =>
    isPaste(input) || nameOfInput(input) === given ? 0 : looksLikeHost(nameOfInput(input)) ? 2 : 1;
  const [first, ...others] = [...groupBy(members.filter(takesGiven), inputOf)].sort(([a], [b]) => rank(a) - rank(b));
  const apart = others.filter(
    ([input, files]) =>
      rank(input) > (isPaste(first![0]) ? 0 : 1) &&
      nameOfInput(input) !== nameOfInput(first![0]) &&
      differ(first![1], files),
  );
  return new Set(apart.map(([input]) => nameOfInput(input)).filter(Boolean));
}

/** Gives all of an input's facts to the node that the user chose for it. */
export function applyChosenNodes(members: Member[], chosen: ReadonlyMap<string, string>) {
  const inputs = groupBy(members, inputOf);
  for (const [input, name] of chosen) {
    if (!inputs.has(input))
      throw new InputError(`A node is named for ${input}, but nothing was read from such a file.`);
    const captures = inputs.get(input)!.flatMap(({ capture }) => capture ?? []);
    const machines = captures.flatMap((capture) => {
      const reported = capture.reports.map(({ report }) => report.host);
      if (!hasListing({ capture })) return reported;
      const origins = capture.listings.map(({ origin }) => origin.host ?? origin.heading);
      const inText = new Set(origins.filter((host) => host !== undefined));
      return [...reported, ...(inText.size > 1 ? inText : [capture.node?.name ?? input])];
    });
    if (new Set(machines).size > 1)
      throw new InputError(`${input} holds the output of several nodes, so it cannot be given to ${name}.`);
    for (const capture of captures) capture.node = { name, always: true, stated: true, chosen: true };
  }
}

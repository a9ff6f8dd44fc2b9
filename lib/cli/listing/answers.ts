import { Absent, COULD_NOT_SEE } from '@/lib/cli/remote';
import type { GroupsResponse, NodeListResponse } from '@/lib/model/api';
import type { Moment } from '@/lib/model/cluster';
import { plural, someOf } from '@/lib/model/count';
import { compareSeverity } from '@/lib/model/finding';
import { nameMatcher } from '@/lib/views/selection';
import { filtersOf, type ListingFlags } from './command';
import { openSources, type Source } from './sources';

export const FOUND = 1;

export type Answer<Body> = { source: Source; body: Body };
export type Outcome<Body> = {
  answers: Answer<Body>[];
  /** For stderr. */
  notes: string[];
  /** The filters chose no node, which one of the notes says. */
  noNode: boolean;
  exitCode: number;
};

const nodeFlags = ({ node, exactNode, selector, fact }: ListingFlags) =>
  Object.entries({ node, 'exact-node': exactNode?.join(','), selector, fact })
    .flatMap(([flag, value]) => (value ? `--${flag} ${value}` : []))
    .join(' ');

/** What the node filters missed, and which of the nodes that they chose are out of sight. */
function judgeNodes(nodes: NodeListResponse['nodes'], where: string, flags: ListingFlags): string[] {
  if (nodes.length === 0)
    return [nodeFlags(flags) ? `No node in ${where} matches ${nodeFlags(flags)}.` : `There is no node in ${where}.`];
  const names =
    filtersOf(flags)
      .node?.split(/[\s,]+/)
      .filter(Boolean) ?? [];
  const missed = names.filter((part) => !nodes.map(({ name }) => name).some(nameMatcher(part)));
  // No agent runs on Windows or virtual nodes, so a cluster with one could never pass. They count where they were asked for.
  const isExempt = ({ name, sight }: (typeof nodes)[number]) =>
    sight === 'not-covered' && !flags.exactNode?.includes(name);
  const judged = nodes.every(isExempt) ? nodes : nodes.filter((node) => !isExempt(node));
  const unseen = flags.failOn ? judged.filter(({ seen }) => !seen).map(({ name }) => name) : [];
  return [
    missed.length > 0 && `No chosen node in ${where} matches ${someOf(missed.map((part) => part.replace(/^=/, '')))}.`,
    unseen.length > 0 && `${plural(unseen.length, 'chosen node')} cannot be seen: ${someOf(unseen)}.`,
  ].flatMap((note) => note || []);
}

async function askOne<Body>(source: Source, flags: ListingFlags, read: (source: Source) => Promise<Body>) {
  const { failOn, at } = flags;
  const [body, chosen, open] = await Promise.all([
    read(source),
    failOn || at || nodeFlags(flags) ? source.nodes() : undefined,
    failOn && source.json<GroupsResponse>('/groups', { state: 'open' }),
  ]);
  const fails = open?.groups.some((group) => compareSeverity(group, { severity: failOn! }) <= 0);
  return { source, body, chosen, fails };
}

const unwatched = ({ past, unwatchedSince }: Moment) =>
  past && unwatchedSince ? [`Portlight was not watching then; this is how it stood at ${unwatchedSince}.`] : [];

/** Asks each chosen cluster once, and works out the exit code. */
export async function ask<Body>(flags: ListingFlags, read: (source: Source) => Promise<Body>): Promise<Outcome<Body>> {
  const sources = await openSources(flags);
  const notes: string[] = [];
  const warn = ({ name }: Source, warnings: string[]) =>
    notes.push(...warnings.map((warning) => `Warning: ${flags.allClusters ? `${name}: ` : ''}${warning}`));
  const results = await Promise.allSettled(sources.map((source) => askOne(source, flags, read)));
  const answers = results.flatMap((result, index) => {
    const source = sources[index]!;
    if (result.status === 'fulfilled') {
      warn(source, [...source.warnings, ...(result.value.chosen ? unwatched(result.value.chosen) : [])]);
      return result.value;
    }
    // One cluster whose history is too short must not hide the others.
    if (!flags.allClusters || !(result.reason instanceof Absent)) throw result.reason;
    warn(source, [result.reason.message]);
    return [];
  });

  const chosen = answers.flatMap((answer) => answer.chosen ?? []);
  const nodes = chosen.flatMap((each) => each.nodes);
  const gaps = chosen.length ? judgeNodes(nodes, someOf(answers.map(({ source }) => source.name)), flags) : [];
  const isBlind = answers.length < sources.length || sources.some((source) => source.isBlind);
  const isUnsure = flags.failOn && (gaps.length > 0 || chosen.some((each) => each.unwatchedSince));
  return {
    answers,
    notes: [...notes, ...gaps],
    noNode: chosen.length > 0 && nodes.length === 0,
    exitCode: answers.some(({ fails }) => fails) ? FOUND : isBlind || isUnsure ? COULD_NOT_SEE : 0,
  };
}

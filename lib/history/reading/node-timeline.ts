import { comparePorts } from '@/lib/model/port';
import { toTime } from '@/lib/model/primitives';
import type { NodeTimeline } from '@/lib/model/timeline';
import { describeRange, toSpan, type StoredCluster } from './gaps';
import { canonicalJson, escapeText, unpack } from '@/lib/history/database/encoding';
import { isShown } from '@/lib/history/recording/spans';
import type { ChangeItem, Span } from '@/lib/history/database/stored-shapes';
import { OPEN } from '@/lib/history/database/tables';

/** The limit applies to ended spans and to open ones separately. */
export const MAX_SPANS = 2000;

type Found = { from: number; to: number; mark: Span['mark'] | ChangeItem };

/** Past the limit, random ports are left out first, and then other ports. */
const dropOrder = ({ mark }: Span) => (mark.type !== 'port' ? 0 : mark.value.random ? 2 : 1);

async function findSpans({ queries, id }: StoredCluster, node: string, from: number, to: number) {
  const subject = escapeText(node);
  // One statement, so that a span that ends meanwhile is seen once: as open or as ended.
  const rows = await queries
    .selectFrom(
      queries
        .selectFrom('node_spans')
        .select(['began_at', 'ended_at', 'value'])
        .where('cluster_id', '=', id)
        .where('subject', '=', subject)
        .where('ended_at', '>', from)
        .where('began_at', '<=', to)
        .orderBy('ended_at', 'desc')
        .limit(MAX_SPANS + 1)
        .as('ended'),
    )
    .selectAll()
    .select(({ lit }) => lit(null).$castTo<Buffer | null>().as('open_spans'))
    .unionAll(
      queries
        .selectFrom('nodes')
        .select(['began_at', 'ended_at', 'subject as value', 'open_spans'])
        .where('cluster_id', '=', id)
        .where('subject', '=', subject),
    )
    .orderBy('ended_at', 'desc')
    .execute();

  const open = rows
    .flatMap(({ open_spans }) => (open_spans ? unpack<Span[]>(open_spans) : []))
    .filter((span) => span.from <= to && isShown(span))
    .sort((a, b) => dropOrder(a) - dropOrder(b))
    .map((span): Found => ({ ...span, to: OPEN }));
  const ended = rows
    .filter(({ open_spans }) => !open_spans)
    .map(({ began_at, ended_at, value }): Found => ({ from: began_at, to: ended_at, mark: JSON.parse(value) }));

  const cut = ended[MAX_SPANS]?.to;
  const narrowed = cut !== undefined && cut < to ? cut : from;
  const spans = [...open.slice(0, MAX_SPANS), ...ended.slice(0, MAX_SPANS)].filter((span) => span.to > narrowed);
  return { spans, from: narrowed, truncated: cut !== undefined || open.length > MAX_SPANS };
}

/** An event that left the view and came back, as when events could not be listed for a while, is still one event. */
function mergeEvents(spans: Found[], from: number): NodeTimeline['events'] {
  const events = new Map<string, { at: number; mark: Extract<Span['mark'], { type: 'event' }> }>();
  for (const { from: at, mark } of spans) {
    if (mark.type !== 'event') continue;
    const first = events.get(mark.value.id);
    if (!first || canonicalJson(first.mark.value) !== canonicalJson(mark.value)) {
      events.set(mark.value.id, { at: first?.at ?? at, mark });
    }
  }
  return [...events.values()]
    .filter(({ mark }) => mark.seenAt >= from)
    .map(({ at, mark }) => ({ ...mark.value, at: toTime(at), seenAt: toTime(mark.seenAt) }));
}

export async function nodeTimeline(
  cluster: StoredCluster,
  node: string,
  since: number,
  to: number,
): Promise<NodeTimeline> {
  const { spans, from, truncated } = await findSpans(cluster, node, since, to);
  spans.sort((a, b) => a.from - b.from);
  const timeline: NodeTimeline = {
    node,
    ...(await describeRange(cluster, from, to)),
    lives: [],
    intervals: [],
    findings: [],
    events: mergeEvents(spans, from),
    ...(truncated && { truncated }),
  };
  for (const { mark, ...times } of spans) {
    const span = toSpan(times.from, times.to);
    if (mark.type === 'port') timeline.intervals.push({ ...span, ...mark.value });
    else if (mark.type === 'finding') timeline.findings.push({ ...span, ...mark.value });
    else if (mark.type === 'life') timeline.lives.push({ ...span, ...mark.value });
    else if (mark.type === 'change') (timeline.changes ??= []).push({ ...mark.value, at: span.from });
    else if (mark.type === 'gap') timeline.gaps.push({ ...span, cause: 'agent' });
  }
  timeline.intervals.sort(comparePorts);
  timeline.gaps.sort((a, b) => Date.parse(a.from) - Date.parse(b.from));
  return timeline;
}

import type { Moment } from '@/lib/model/cluster';
import type { Finding } from '@/lib/model/finding';
import type { NodeRow } from '@/lib/model/matrix';
import { labelsOf, type Labels } from '@/lib/model/names';
import type { FactsVisitor } from '@/lib/model/node-facts';
import type { NodeView } from '@/lib/model/node-view';
import type { Service } from '@/lib/model/objects';

/** A cluster at one moment: live, from history or imported. Every screen is drawn from one. */
export type Snapshot = {
  moment: Moment;
  /** Sorted by `byName`. Snapshots share this array only if they hold the same state. */
  rows: NodeRow[];
  findings: Finding[];
  services: Service[];
  /** By node. Only a selector needs them. */
  labels(): Promise<Map<string, Labels>>;
  /** Given where it is quicker than reading every view. See `forEachFacts`. */
  visitFacts?(visit: FactsVisitor): Promise<void>;
  /** Of all nodes unless some are named. From history they cost far more than rows. */
  views(nodes?: string[]): Promise<NodeView[]>;
};

export const labelsByNode = (views: NodeView[]) => new Map(views.map((view) => [view.name, labelsOf(view)]));

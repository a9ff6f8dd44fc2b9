import type { Change } from '@/lib/model/change';
import { qualifiedName } from '@/lib/model/names';
import type { KubeObject, Projection, Resource } from './resources';

type TrackedProjection = Projection & { revisions: Map<string, string> };

/** Turns one resource's objects into changes. It remembers the revision of what it passed on, never the value. */
export class ChangeDetector {
  private readonly projections: TrackedProjection[];

  constructor(
    private readonly resource: Resource,
    private readonly apply: (change: Change) => void,
  ) {
    this.projections = resource.projections.map((projection) => ({ ...projection, revisions: new Map() }));
  }

  keyOf({ metadata }: KubeObject): string {
    return this.resource.namespace ? metadata.name : qualifiedName(metadata);
  }

  keys(): Set<string> {
    return new Set(this.projections.flatMap(({ revisions }) => [...revisions.keys()]));
  }

  put(object: KubeObject) {
    const key = this.keyOf(object);
    const { uid, resourceVersion } = object.metadata;
    for (const projection of this.projections) {
      // A recreated object, or a rebuilt cluster, counts from the start again.
      const revision = [uid, projection.revision?.(object) ?? resourceVersion].join();
      if (projection.revisions.get(key) === revision) continue;
      const value = projection.trim(object);
      if (value) {
        projection.revisions.set(key, revision);
        this.apply({ kind: projection.kind, key, value } as Change);
      } else this.reportRemoval(projection, key);
    }
  }

  remove(key: string) {
    for (const projection of this.projections) this.reportRemoval(projection, key);
  }

  private reportRemoval({ kind, revisions }: TrackedProjection, key: string) {
    if (revisions.delete(key)) this.apply({ kind, key });
  }
}

import type { Change } from '@/lib/model/change';
import { qualifiedName } from '@/lib/model/objects';
import type { Resource } from './resources';

export type KubeObject = { metadata: { name: string; namespace?: string; uid?: string; resourceVersion: string } };

/** Turns one resource's objects into changes. It remembers the version of what it passed on, never the value. */
export class Mirror {
  private readonly versions = new Map<string, string>();

  constructor(
    private readonly resource: Resource,
    private readonly apply: (change: Change) => void,
  ) {}

  keyOf({ metadata }: KubeObject): string {
    return this.resource.namespace ? metadata.name : qualifiedName(metadata);
  }

  keys(): Set<string> {
    return new Set(this.versions.keys());
  }

  put(object: KubeObject) {
    const key = this.keyOf(object);
    // A rebuilt cluster counts its versions from the start again.
    const version = [object.metadata.uid, object.metadata.resourceVersion].join();
    if (this.versions.get(key) === version) return;
    const value = this.resource.trim(object);
    if (!value) return this.remove(key);
    this.versions.set(key, version);
    this.apply({ kind: this.resource.kind, key, value } as Change);
  }

  remove(key: string) {
    if (this.versions.delete(key)) this.apply({ kind: this.resource.kind, key });
  }
}

import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { KubeClient } from '@/lib/kube/client';
import type { KubeSettings } from '@/lib/kube/config';
import { hasStatus } from '@/lib/kube/kube-error';
import { labels, metadataOf, text } from '@/lib/objects/raw';
import { EXPIRES, podsPath, SCAN_LABEL } from './pod';

const TRIES = 3;

/** False if it may still be there. */
export async function deleteObject(client: KubeClient, path: string): Promise<boolean> {
  for (let tries = 1; ; tries++) {
    try {
      await client.request('DELETE', `${path}?gracePeriodSeconds=0&propagationPolicy=Background`, {
        timeoutMs: 10_000,
      });
      return true;
    } catch (error) {
      if (hasStatus(error, 404)) return true;
      if (tries === TRIES || hasStatus(error, 403)) return false;
      await sleep(1000);
    }
  }
}

/** Deletes the pods that earlier scans left. One that has not expired may belong to a scan that still runs. */
export async function sweep(client: KubeClient, namespace: string) {
  const path = podsPath(namespace);
  const { items } = await client
    .request<{ items?: unknown[] }>('GET', `${path}?labelSelector=${SCAN_LABEL}`)
    .catch(() => ({ items: [] }));
  for (const { name, annotations } of (items ?? []).map(metadataOf))
    if (Date.parse(labels(annotations)[EXPIRES] ?? '') < Date.now())
      await deleteObject(client, `${path}/${text(name)}`);
}

/**
 * The objects that a scan has created and not yet deleted. A process of its own is told of each, and deletes those
 * that remain when its input closes, as it does when this process is killed. See cleanup-main.ts.
 */
export class Leftovers {
  private readonly paths = new Set<string>();
  private readonly cleaner = spawn(process.execPath, [fileURLToPath(new URL('scan-cleanup.js', import.meta.url))], {
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });

  constructor(
    private readonly client: KubeClient,
    settings: KubeSettings,
  ) {
    this.cleaner.on('error', () => {}).unref();
    this.cleaner.stdin.on('error', () => {}).write(`${JSON.stringify(settings)}\n`);
  }

  /** Call it before the object is created. */
  add(path: string) {
    this.paths.add(path);
    this.cleaner.stdin.write(`+${path}\n`);
  }

  forget(path: string) {
    this.paths.delete(path);
    this.cleaner.stdin.write(`-${path}\n`);
  }

  async delete(path: string) {
    if (this.paths.has(path) && (await deleteObject(this.client, path))) this.forget(path);
  }

  /** Gives how many could not be deleted. */
  async close(): Promise<number> {
    await Promise.all(Array.from(this.paths, (path) => this.delete(path)));
    this.cleaner.stdin.end();
    return this.paths.size;
  }
}

import { KubeError } from './kube-error';

/** Delays that double up to a limit. Each is drawn from the upper half of its step, so that clients drift apart. */
export class Backoff {
  private stepMs: number;

  constructor(
    private readonly firstMs: number,
    private readonly maxMs: number,
  ) {
    this.stepMs = firstMs;
  }

  /** Never less than the error's Retry-After, which is jittered too, since every client was told the same. */
  next(error?: unknown): number {
    const step = Math.min(this.stepMs, this.maxMs);
    this.stepMs = step * 2;
    const retryAfterMs = (error instanceof KubeError && error.retryAfterMs) || 0;
    return Math.max(step / 2, retryAfterMs) + (Math.random() * step) / 2;
  }

  reset() {
    this.stepMs = this.firstMs;
  }
}

import { Backoff } from '@/lib/kube/backoff';
import { toTime } from '@/lib/model/primitives';
import type { Outbox } from './outbox';
import { DeliveryError } from './post';
import type { Receiver } from './receivers/receiver';

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;
const REPEAT_MS = 60_000;
/** News that is older than this helps nobody. */
const MAX_AGE_MS = 24 * 3_600_000;

export type DeliveryOptions = {
  now(): number;
  /** The keys of the clusters that this server watches. */
  watched(): string[];
  /** Stores the state, and tells whether this replica may still send. */
  save(): Promise<boolean>;
  /** When the reason changes. Without one, the receiver works again. */
  onFailure(receiver: string, reason: string | undefined): void;
};

/** Takes the messages to one receiver, one at a time and in order, so that its outage holds up no other. */
export class Delivery {
  sent = 0;
  /** Set while it sends. */
  running?: Promise<void>;
  private readonly backoff = new Backoff(FIRST_RETRY_MS, LONGEST_RETRY_MS);
  private notBefore = 0;
  private repeatAt = 0;

  constructor(
    readonly receiver: Receiver,
    private readonly outbox: Outbox,
    private readonly options: DeliveryOptions,
  ) {}

  /** Sends whatever may be sent now. */
  run(): Promise<void> {
    return (this.running ??= this.drain().finally(() => (this.running = undefined)));
  }

  private async drain() {
    const { receiver, outbox } = this;
    const { now, save, watched } = this.options;
    while ((await save()) && now() >= Math.max(this.notBefore, outbox.state.failures[receiver.name]?.retryAt ?? 0)) {
      const [next] = outbox.waitingFor(receiver.name);
      if (next && now() - Date.parse(next.at) > MAX_AGE_MS) outbox.drop(receiver.name, next);
      else if (next) {
        const error = await this.attempt(() => receiver.send(next));
        if (error?.isRefusal) outbox.drop(receiver.name, next);
        if (error) continue;
        outbox.remove(receiver.name, next);
        this.sent++;
      } else {
        const again = receiver.repeat && now() >= this.repeatAt ? outbox.toRepeat(receiver.name, watched(), now()) : [];
        if (again.length === 0) return;
        if (!(await this.attempt(() => receiver.repeat!(again)))) this.repeatAt = now() + REPEAT_MS;
      }
    }
  }

  private async attempt(send: () => Promise<void>): Promise<DeliveryError | undefined> {
    const { name, pauseMs = 0 } = this.receiver;
    const error = await send().then(
      () => undefined,
      // The text of any other error may hold the URL.
      (thrown: unknown) =>
        thrown instanceof DeliveryError ? thrown : new DeliveryError('the request could not be made'),
    );
    const now = this.options.now();
    if (!error) this.backoff.reset();
    this.notBefore = now + (error ? Math.max(pauseMs, this.backoff.next()) : pauseMs);
    if (error?.message !== this.outbox.state.failures[name]?.reason) this.options.onFailure(name, error?.message);
    const retryAt = error?.advice.retryAfterMs && now + error.advice.retryAfterMs;
    this.outbox.setFailure(name, error && { reason: error.message, since: toTime(now), retryAt });
    return error;
  }
}

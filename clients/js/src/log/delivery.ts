// Sends one batch until each of its appends has an answer.

import { routes } from "../api/operations.generated.ts";
import type { BatchResults, Outcome } from "../api/schemas.generated.ts";
import { AnnalsError, refusal } from "../errors.ts";
import { abortable, onAbort, pause } from "../http/abort.ts";
import { badReply, parse } from "../http/reply.ts";
import { backoffMs, mayRetry } from "../http/retry.ts";
import type { Transport } from "../http/transport.ts";
import type { Append } from "./append.ts";
import { SharedRequests } from "./sharing.ts";

const [method, path] = routes.appendBatch;

type Failure = [Append, AnnalsError];

export class Delivery {
  readonly #transport: Transport;
  readonly #onSettled: (append: Append) => void;
  readonly #shared?: SharedRequests;
  /** How many requests in a row the server has taken. */
  #successes = 0;

  /** `onSettled` is told of each append once, when it will not be sent again. */
  constructor(transport: Transport, onSettled: (append: Append) => void) {
    this.#transport = transport;
    this.#onSettled = onSettled;
    if (!transport.shares) return;
    const shared = SharedRequests.join(transport.url, transport.timeoutMs);
    onAbort(transport.destroyed, () => shared.leave());
    this.#shared = shared;
  }

  /** Never rejects: failures go to the appends. */
  async deliver(batch: Append[]): Promise<void> {
    let left = batch;
    for (let failures = 0; ; failures++) {
      left = this.#dropUnwanted(left);
      if (left.length === 0) return;
      let failed: Failure[];
      try {
        failed = this.#acknowledge(left, await this.#send(left));
        this.#successes++;
      } catch (thrown) {
        this.#successes = 0;
        const error: AnnalsError = this.#transport.destroyed.reason ?? thrown;
        // A proxy's limit may be lower than Annals'. Halving finds the append that is at fault.
        if (left.length > 1 && (error.status === 400 || error.status === 413)) {
          const half = left.length >> 1;
          await this.deliver(left.slice(0, half));
          return this.deliver(left.slice(half));
        }
        failed = left.map((append) => [append, error]);
      }
      if (failed.length === 0) return;
      const wait = backoffMs(failures, failed[0][1].retryAfterMs);
      left = this.#keepRetries(failed, performance.now() + wait);
      if (left.length === 0) return;
      // The next round rejects what is left once the client is destroyed.
      await pause(wait, this.#transport.destroyed).catch(() => {});
    }
  }

  #dropUnwanted(batch: Append[]): Append[] {
    const { destroyed } = this.#transport;
    const unwanted = destroyed.aborted;
    return batch.filter((append) => {
      if (!unwanted && !append.signal?.aborted) return true;
      this.#reject(append, destroyed.reason ?? append.signal?.reason);
      return false;
    });
  }

  async #send(batch: Append[]): Promise<Outcome[]> {
    let appends = batch[0].json;
    let { entries } = batch[0];
    for (let at = 1; at < batch.length; at++) {
      appends += `,${batch[at].json}`;
      entries += batch[at].entries;
    }
    const own = { apiKey: this.#transport.apiKey, successes: this.#successes, appends, entries };
    const fits = (results?: Outcome[]): results is Outcome[] =>
      results?.length === batch.length && results.every(isOutcome);
    if (this.#shared?.takes(own)) {
      const results = await abortable(this.#shared.send(own), this.#transport.destroyed);
      if (fits(results)) return results;
      if (results) throw badReply({ status: 200, headers: {}, text: JSON.stringify(results) });
    }
    const reply = await this.#transport.wire.send({
      method,
      path,
      body: `{"appends":[${appends}]}`,
    });
    const results = parse<BatchResults | undefined>(reply)?.results;
    if (!fits(results)) throw badReply(reply);
    return results;
  }

  #acknowledge(batch: Append[], results: Outcome[]): Failure[] {
    const failed: Failure[] = [];
    for (let at = 0; at < batch.length; at++) {
      const result = results[at];
      if ("error" in result) {
        failed.push([batch[at], refusal(result.error)]);
      } else {
        batch[at].resolve(result);
        this.#onSettled(batch[at]);
      }
    }
    return failed;
  }

  /** Rejects the appends that cannot be sent again at `time`, and returns the others. */
  #keepRetries(failed: Failure[], time: number): Append[] {
    const retries: Append[] = [];
    const delayed = new Set<string>();
    for (const [append, error] of failed) {
      if (error instanceof AnnalsError) append.uncertain = error.uncertain ||= append.uncertain;
      // It conflicts only because the append before it is not stored yet.
      const early = error.code === "seq_conflict" && delayed.has(append.docId);
      const inTime = time <= append.calledAt + this.#transport.retryForMs;
      if (early || (inTime && mayRetry(error, append.idempotent))) {
        retries.push(append);
        delayed.add(append.docId);
      } else {
        this.#reject(append, error);
      }
    }
    return retries;
  }

  #reject(append: Append, error: unknown): void {
    append.reject(error);
    this.#onSettled(append);
  }
}

function isOutcome(result: { headSeq?: unknown; error?: { code?: unknown } } | null): boolean {
  return typeof result?.headSeq === "number" || typeof result?.error?.code === "string";
}

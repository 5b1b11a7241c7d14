// Waiting for Annals, for as long as it takes.

import { setTimeout as sleep } from "node:timers/promises";

import { backoffMs } from "../http/retry.ts";
import { AnnalsError } from "../index.ts";
import type { Lease } from "./clients.ts";

export class Patience {
  readonly #signal: AbortSignal;
  readonly #lease: Lease;
  readonly #report: (error: unknown) => void;

  constructor(signal: AbortSignal, lease: Lease, report: (error: unknown) => void) {
    this.#signal = signal;
    this.#lease = lease;
    this.#report = report;
  }

  /** Tries until it works, the error `isFinal`, or the signal aborts. Reports each cause once. */
  async persist<T>(attempt: () => Promise<T>, isFinal = (_error: unknown) => false): Promise<T> {
    let lastFailure: unknown;
    for (let failures = 0; ; failures++) {
      this.#signal.throwIfAborted();
      try {
        await this.#lease.renew(lastFailure);
        return await attempt();
      } catch (error) {
        this.#signal.throwIfAborted();
        if (isFinal(error)) throw error;
        if (String(error) !== String(lastFailure)) this.#report(error);
        lastFailure = error;
        await this.pause(
          backoffMs(failures, error instanceof AnnalsError ? error.retryAfterMs : 0),
        );
      }
    }
  }

  /** Ends early if the signal aborts. */
  async pause(ms = backoffMs(0)): Promise<void> {
    await sleep(ms, undefined, { signal: this.#signal }).catch(() => {});
  }
}

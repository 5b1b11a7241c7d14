// Keeps the panel up with a document while it is edited, across lost connections.

import type { TokenClient } from "../browser/client.ts";
import { AnnalsError } from "../errors.ts";
import { pause } from "../http/abort.ts";

export interface Follower {
  /** Loads everything, as at the start and after a lost connection, and gives the head. */
  load(signal: AbortSignal): Promise<number>;
  /** Takes in new edits. */
  update(signal: AbortSignal): Promise<void>;
  /** Works out the authors' shares, which reads the whole log. */
  measure(signal: AbortSignal): Promise<void>;
  onOpen(): void;
  /** Says whether to try again. */
  onFailure(error: unknown): boolean;
}

const UPDATE_MS = 1000;
const MEASURE_MS = 5000;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 30_000;
/** A stream that ends sooner does not shorten the next wait. */
const STABLE_MS = 10_000;
/** After slow work it rests this many times as long, so that a large document costs no more. */
const REST_FACTOR = 5;

/** Gives a function that asks for `work`. Requests that come during a run or its rest share the next. */
function throttled(
  work: (signal: AbortSignal) => Promise<void>,
  restMs: number,
  connection: AbortController,
): () => void {
  const { signal } = connection;
  let [isWanted, isRunning] = [false, false];
  const run = async () => {
    for (isRunning = true; isWanted; ) {
      isWanted = false;
      const start = performance.now();
      await work(signal);
      await pause(Math.max(restMs, REST_FACTOR * (performance.now() - start)), signal);
    }
    isRunning = false;
  };
  return () => {
    isWanted = true;
    if (!isRunning) run().catch((error) => connection.abort(error));
  };
}

/** Resolves once `signal` is aborted or the follower gives up. */
export async function follow(
  client: TokenClient,
  follower: Follower,
  signal: AbortSignal,
): Promise<void> {
  for (let failures = 0; !signal.aborted; failures++) {
    const connection = new AbortController();
    const both = AbortSignal.any([signal, connection.signal]);
    const update = throttled(follower.update, UPDATE_MS, connection);
    const measure = throttled(follower.measure, MEASURE_MS, connection);
    let openedAt = Infinity;
    try {
      const head = await follower.load(both);
      measure();
      const onOpen = () => {
        openedAt = performance.now();
        follower.onOpen();
      };
      for await (const _ of client.entries(head, both, onOpen)) {
        update();
        measure();
      }
    } catch (error) {
      // Every stream ends at some time, if only with its token. That is no news if the next opens.
      const hasEnded = openedAt < Infinity && error instanceof AnnalsError && error.transient;
      if (signal.aborted || !(hasEnded || follower.onFailure(error))) return;
      if (performance.now() - openedAt > STABLE_MS) failures = 0;
    } finally {
      connection.abort();
    }
    const wait = Math.min(FIRST_WAIT_MS * 2 ** failures, LONGEST_WAIT_MS);
    await pause(wait * (0.5 + Math.random() / 2), signal).catch(() => {});
  }
}

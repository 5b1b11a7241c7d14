// Sends the small batches of all clients of one server in common requests.

import { StringDecoder } from "node:string_decoder";
import { routes } from "../api/operations.generated.ts";
import type { BatchLine, Outcome } from "../api/schemas.generated.ts";
import { type AnnalsError, refusal } from "../errors.ts";
import { badReply } from "../http/reply.ts";
import { Wire } from "../http/wire.ts";

const [method, path] = routes.appendBatches;

/** A larger batch gains nothing from company. Lengths are in UTF-16 units. */
const SMALL = { entries: 32, length: 16_000 };
/** Several requests are then under way at once, and each passes a proxy's usual limit of 1 MiB. */
const REQUEST = { entries: 256, length: 250_000 };

/** After this many batches in a row from one key, its client stops waiting for company. */
const ALONE_AFTER = 8;

export interface Batch {
  apiKey: string;
  /** How many of its client's requests in a row the server has taken. */
  successes: number;
  /** The members of a JSON array. */
  appends: string;
  entries: number;
}

interface Waiting extends Batch {
  resolve(results: Outcome[] | undefined): void;
  reject(error: unknown): void;
}

const all = new Map<string, SharedRequests>();

export class SharedRequests {
  readonly #name: string;
  readonly #wire: Wire;
  #clients = 0;
  #waiting: Waiting[] = [];
  #lastKey = "";
  #batchesOfLastKey = 0;
  /** A proxy has not let the route through. */
  #isRefused = false;

  private constructor(name: string, wire: Wire) {
    this.#name = name;
    this.#wire = wire;
  }

  /** The caller leaves once, when it is closed. */
  static join(url: string | URL, timeoutMs: number): SharedRequests {
    const name = `${timeoutMs} ${url}`;
    // A compressor on the way would hold lines back.
    const shared =
      all.get(name) ?? new SharedRequests(name, new Wire(url, "none", timeoutMs, false));
    all.set(name, shared);
    shared.#clients++;
    return shared;
  }

  async leave(): Promise<void> {
    if (--this.#clients > 0) return;
    all.delete(this.#name);
    await this.#wire.destroy();
  }

  /** A request needs a key that works, so a client that was just refused sends by itself. */
  takes({ apiKey, successes, appends, entries }: Batch): boolean {
    this.#batchesOfLastKey = apiKey === this.#lastKey ? this.#batchesOfLastKey + 1 : 1;
    this.#lastKey = apiKey;
    if (this.#batchesOfLastKey > ALONE_AFTER) return false;
    const isSmall = entries <= SMALL.entries && appends.length <= SMALL.length;
    return this.#clients > 1 && !this.#isRefused && successes > 0 && isSmall;
  }

  /** Resolves with nothing if the batch was not stored and its client is to send it. */
  send({ apiKey, successes, appends, entries }: Batch): Promise<Outcome[] | undefined> {
    if (this.#waiting.length === 0) setImmediate(this.#dispatch);
    return new Promise((resolve, reject) => {
      this.#waiting.push({ apiKey, successes, appends, entries, resolve, reject });
    });
  }

  readonly #dispatch = (): void => {
    let [batches, entries, length] = [[] as Waiting[], 0, 0];
    for (const batch of this.#waiting.splice(0)) {
      if (entries + batch.entries > REQUEST.entries || length > REQUEST.length) {
        this.#request(batches);
        [batches, entries, length] = [[], 0, 0];
      }
      batches.push(batch);
      entries += batch.entries;
      length += batch.appends.length;
    }
    this.#request(batches);
  };

  /** Never rejects. Each batch is settled by its own line, however long the others take. */
  async #request(batches: Waiting[]): Promise<void> {
    if (batches.length === 1) return batches[0].resolve(undefined);
    const { apiKey } = batches.reduce((best, each) =>
      each.successes > best.successes ? each : best,
    );
    const parts = batches.map(
      (each) => `{"key":${JSON.stringify(each.apiKey)},"appends":[${each.appends}]}`,
    );
    const unanswered = new Map(batches.entries());
    const decoder = new StringDecoder();
    let unread = "";
    const onData = (chunk: Buffer) => {
      const lines = (unread + decoder.write(chunk)).split("\n");
      unread = lines.pop() ?? "";
      for (const line of lines) settle(unanswered, line);
    };
    const headers = { authorization: `Bearer ${apiKey}` };
    let failure: AnnalsError;
    try {
      const reply = await this.#wire.send({
        method,
        path,
        headers,
        body: `{"batches":[${parts}]}`,
        onData,
      });
      if (unanswered.size === 0) return;
      failure = badReply({ ...reply, text: unread });
    } catch (thrown) {
      failure = thrown as AnnalsError;
    }
    const { status = 0, problem } = failure;
    if (status === 404 || status === 405) this.#isRefused = true;
    // Annals refuses a whole request only before it stores anything, perhaps for the one key's sake.
    const isUntouched = problem !== undefined || (status >= 400 && status < 500);
    for (const batch of unanswered.values()) {
      if (isUntouched) batch.resolve(undefined);
      else batch.reject(failure);
    }
  }
}

function settle(unanswered: Map<number, Waiting>, text: string): void {
  try {
    const { batch, results, error, retryAfterSeconds }: BatchLine = JSON.parse(text);
    const retryAfterMs = retryAfterSeconds ? retryAfterSeconds * 1000 : undefined;
    if (error) unanswered.get(batch)?.reject(refusal(error, retryAfterMs));
    else if (results) unanswered.get(batch)?.resolve(results);
    else return;
    unanswered.delete(batch);
  } catch {
    // It is not Annals' line. The end of the reply fails the batches that have had none.
  }
}

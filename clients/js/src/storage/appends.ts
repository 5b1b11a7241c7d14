// Sends each of a document's appends with the link that the one before it gave.
//
// So a document has one request in flight. The appends that wait for it then go together.

import { AnnalsClient } from "../api/client.ts";
import { AnnalsError } from "../errors.ts";
import { abortable } from "../http/abort.ts";
import type { CallOptions } from "../http/transport.ts";
import { toJson } from "../input.ts";
import type { Basis } from "./basis.ts";
import type { StoredEntry } from "./types.ts";

const MAX_RUN = 1000;

interface Waiting {
  basis: Basis;
  entry: StoredEntry;
  resolve(): void;
  reject(error: unknown): void;
}

interface Queue {
  waiting: Waiting[];
  /** The last append's answer. */
  last: Promise<void>;
}

export class AppendQueues {
  readonly #client: AnnalsClient;
  readonly #queues = new Map<string, Queue>();

  constructor(client: AnnalsClient) {
    this.#client = client;
  }

  add(docId: string, basis: Basis, given: StoredEntry): Promise<void> {
    const busy = this.#queues.get(docId);
    // The caller may change its objects while the entry waits.
    const entry = !busy && basis.isAt(given.seq - 1) ? given : JSON.parse(toJson(given));
    const waiting = busy?.waiting ?? [];
    const last = new Promise<void>((resolve, reject) => {
      waiting.push({ basis, entry, resolve, reject });
    });
    this.#queues.set(docId, { waiting, last });
    if (!busy) void this.#drain(docId, waiting);
    return last;
  }

  /** Resolves once the appends made so far, to one document or to all, have their answers. */
  async flush(docId?: string): Promise<void> {
    const queues = docId === undefined ? [...this.#queues.values()] : [this.#queues.get(docId)];
    await Promise.allSettled(queues.map((queue) => queue?.last));
  }

  async #drain(docId: string, waiting: Waiting[]): Promise<void> {
    while (waiting.length > 0) await this.#store(docId, waiting.splice(0, runLength(waiting)));
    this.#queues.delete(docId);
  }

  /** Never rejects: failures go to the appends. */
  async #store(docId: string, run: Waiting[]): Promise<void> {
    const { basis } = run[0];
    const before = run[0].entry.seq - 1;
    try {
      const link = basis.isAt(before)
        ? basis.link
        : await basis.linkAt(this.#client, docId, before);
      const entries = run.map(({ entry }) => entry);
      const stored = await this.#client.appendLinked(docId, entries, { uid: basis.uid, link });
      if (before >= 0) basis.advance(before + run.length, stored.link);
      for (const { resolve } of run) resolve();
    } catch (error) {
      if (run.length === 1 || (error instanceof AnnalsError && error.transient)) {
        for (const { reject } of run) reject(error);
      } else {
        // An entry that is refused must not take those before it along.
        for (const each of run) await this.#store(docId, [each]);
      }
    }
  }
}

/** How many of the first appends follow one another in one copy of the document. */
function runLength(waiting: Waiting[]): number {
  const [{ basis, entry }] = waiting;
  const follows = (at: number) =>
    waiting[at]?.basis === basis && waiting[at].entry.seq === entry.seq + at;
  let length = 1;
  while (length < MAX_RUN && follows(length)) length++;
  return length;
}

/** A client whose `flush` and `close` also wait for its storage's appends. */
export class StorageClient extends AnnalsClient {
  readonly queues = new AppendQueues(this);

  override async flush(id?: string, options: CallOptions = {}): Promise<void> {
    await Promise.all([abortable(this.queues.flush(id), options.signal), super.flush(id, options)]);
  }

  override async close(options: CallOptions = {}): Promise<void> {
    try {
      await abortable(this.queues.flush(), options.signal);
    } finally {
      await super.close(options);
    }
  }
}

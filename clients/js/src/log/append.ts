// One call of `append`, written out once and then waiting for its answer.

import type { Appended } from "../api/schemas.generated.ts";
import { AnnalsError, invalid } from "../errors.ts";
import type { CallOptions } from "../http/transport.ts";
import { checkId, toJson } from "../input.ts";

export const MAX_ENTRIES = 10_000;
const MAX_REQUEST_BYTES = 64 * 2 ** 20;

export interface NewEntry {
  /** On `yjs` and `opaque` it may be left out, for the server to choose. That forgoes retries. */
  seq?: number | null;
  clientId: string;
  userId?: string | null;
  /** The program that made it on behalf of `userId`. Give each of its runs one `clientId`. */
  agent?: string | null;
  patches: readonly unknown[];
  /** Up to 4 kB of JSON that a sync server must get back. It must not name a user. */
  meta?: unknown;
}

export interface WriteOptions extends CallOptions {
  /** Write only to this document, not to a later one with its id. */
  uid?: string;
}

export interface LinkOptions extends WriteOptions {
  /** Write only to the history that has this link before the first entry, or at the snapshot. */
  link?: string | null;
}

/** Only these fields are sent, so an entry that was read, with its time, can be appended. */
const submission = ({ seq, clientId, userId, agent, patches, meta }: NewEntry) => ({
  seq,
  clientId,
  userId,
  agent,
  patches,
  meta,
});

export class Append {
  readonly docId: string;
  /** Its part of a batch. The caller may change its objects afterwards. */
  readonly json: string;
  readonly entries: number;
  readonly idempotent: boolean;
  readonly signal?: AbortSignal;
  readonly calledAt = performance.now();
  /** An earlier attempt may have stored it. */
  uncertain = false;
  readonly answer: Promise<Appended>;
  resolve!: (answer: Appended) => void;
  reject!: (error: unknown) => void;

  constructor(docId: string, given: NewEntry | readonly NewEntry[], options?: LinkOptions) {
    checkId("id", docId);
    const entries: readonly NewEntry[] = Array.isArray(given) ? given : [given];
    if (entries.length > MAX_ENTRIES) {
      throw new AnnalsError(
        "too_large",
        `an append holds at most ${MAX_ENTRIES} entries; split it`,
      );
    }
    this.idempotent = true;
    for (const entry of entries) {
      if (typeof entry !== "object" || entry === null) throw invalid("an entry must be an object");
      if (entry.seq === undefined || entry.seq === null) this.idempotent = false;
    }
    this.docId = docId;
    this.entries = Math.max(entries.length, 1);
    this.signal = options?.signal;
    const link = options?.link ?? undefined;
    this.json = toJson({ docId, uid: options?.uid, link, entries: entries.map(submission) });
    if (
      this.json.length * 3 > MAX_REQUEST_BYTES &&
      Buffer.byteLength(this.json) > MAX_REQUEST_BYTES
    ) {
      throw new AnnalsError(
        "too_large",
        `an append holds at most ${MAX_REQUEST_BYTES} bytes; split it`,
      );
    }
    this.answer = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
  }
}

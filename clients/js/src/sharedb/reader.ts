// Reads one document's entries as ShareDB's operations, and its versions as snapshots.

import type { AnnalsClient } from "../api/client.ts";
import type { Entries, Entry } from "../api/schemas.generated.ts";
import { hasCode } from "../authority/failures.ts";
import { DocNotFoundError } from "../errors.ts";
import { type Format, metaOf, toOperation } from "./entries.ts";
import { deltaOf, isEmptyDelta, notShareDbs, replay, type Version } from "./replay.ts";
import { type Metadata, type Operation, RICH_TEXT } from "./types.ts";
import { putUsers } from "./users.ts";
import { formatOf } from "./versions.ts";

/** The `src` of the operations that did not come through ShareDB. */
const FOREIGN_SOURCE = "annals";

/** It remembers which users it has looked up, so make one for each request. */
export class Reader {
  readonly #annals: AnnalsClient;
  readonly #id: string;
  readonly #uid: string;
  readonly #format: Format;
  readonly #users = new Map<number, string | undefined>();

  constructor(annals: AnnalsClient, id: string, { uid, format }: Pick<Entries, "uid" | "format">) {
    this.#annals = annals;
    this.#id = id;
    this.#uid = uid;
    this.#format = formatOf(format);
  }

  /** `entries` follow one another. */
  async operations(entries: readonly Entry[], withMetadata: boolean): Promise<Operation[]> {
    const ops: Operation[] = [];
    for (const [at, entry] of entries.entries()) {
      const op =
        (await this.#own(entry, withMetadata)) ?? (await this.#foreign(entry, entries[at - 1]));
      if (!withMetadata) delete op.m;
      ops.push(op);
    }
    return ops;
  }

  /** The snapshot's `m`, and the users in it with the seq of an entry of each. */
  async metadata({ lastCommit, changedAt }: Version) {
    const users = new Map<string, number>();
    const parts = { m: structuredClone(lastCommit?.meta.m ?? null) as Metadata | null };
    await putUsers(parts, lastCommit?.meta.users ?? [], async (seq = lastCommit?.seq ?? 0) => {
      const userId = await this.#userAt(seq);
      if (userId !== undefined) users.set(userId, seq);
      return userId;
    });
    return { m: changedAt === undefined ? parts.m : { ...parts.m, mtime: changedAt }, users };
  }

  async #own(entry: Entry, withMetadata: boolean): Promise<Operation | undefined> {
    const meta = metaOf(entry);
    if (!meta) return undefined;
    const op = toOperation(this.#format, entry, meta);
    if (!withMetadata) delete op.m;
    await putUsers({ op }, meta.users ?? [], async (seq) =>
      seq === undefined ? (entry.userId ?? undefined) : this.#userAt(seq),
    );
    if (withMetadata && meta.hadData) op.m = { ...op.m, data: await this.#dataAt(entry.seq - 1) };
    return op;
  }

  /** A restore, a revert or another program's edit. If there was no document, it creates one. */
  async #foreign(entry: Entry, previous: Entry | undefined): Promise<Operation> {
    if (this.#format !== "delta") throw notShareDbs();
    const v = entry.seq - 1;
    const before = previous ?? (await this.#entryAt(v));
    const isNew = before ? metaOf(before)?.type === null : isEmptyDelta(await this.#dataAt(v));
    const delta = JSON.parse(JSON.stringify(deltaOf(entry)));
    const content = isNew ? { create: { type: RICH_TEXT, data: delta } } : { op: delta };
    const m = { ts: Date.parse(entry.createdAt) };
    return { src: FOREIGN_SOURCE, seq: entry.seq, v, ...content, m };
  }

  async #dataAt(seq: number): Promise<unknown> {
    const slice = await this.#annals.history(this.#id, { from: seq, to: seq });
    if (slice?.uid !== this.#uid)
      throw new DocNotFoundError("doc_not_found", "the document is gone");
    return JSON.parse(JSON.stringify(replay(this.#format, slice.snapshot, slice.entries)));
  }

  async #userAt(seq: number): Promise<string | undefined> {
    if (!this.#users.has(seq))
      this.#users.set(seq, (await this.#entryAt(seq))?.userId ?? undefined);
    return this.#users.get(seq);
  }

  /** Nothing if it is pruned. */
  async #entryAt(seq: number): Promise<Entry | undefined> {
    if (seq === 0) return undefined;
    const one = this.#annals.listEntries(this.#id, { after: seq - 1, to: seq, uid: this.#uid });
    try {
      return (await one.firstPage()).entries[0];
    } catch (error) {
      if (!hasCode(error, "history_pruned")) throw error;
    }
  }
}

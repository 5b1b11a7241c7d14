// ShareDB's documents in Annals: what the database does, with promises and Annals' ids.

import { randomBytes } from "node:crypto";
import type { AnnalsClient } from "../api/client.ts";
import type { Entry } from "../api/schemas.generated.ts";
import { type AdapterOptions, type ClientFor, clientFor, reporter } from "../authority/clients.ts";
import { callsForReload, hasCode, isErased } from "../authority/failures.ts";
import { invalid } from "../errors.ts";
import { pause } from "../http/abort.ts";
import { backoffMs } from "../http/retry.ts";
import { PAST_THE_END } from "../log/reading.ts";
import { VersionCache } from "./cache.ts";
import { metaOf, toEntry } from "./entries.ts";
import { Reader } from "./reader.ts";
import { dataOf, EMPTY, type Version } from "./replay.ts";
import { type Operation, RICH_TEXT, type Snapshot, uriOf } from "./types.ts";
import { readHead } from "./versions.ts";

export interface StoreOptions extends AdapterOptions {
  /** How many operations lie between the snapshots of types other than `rich-text`. 100 by default. */
  snapshotEvery?: number;
  /** How many characters of JSON the documents in memory may have in all. 32 million by default. */
  cacheSize?: number;
}

/** What a snapshot was made from, which its commit builds on. */
export interface Basis {
  /** Nothing if Annals has no such document. */
  readonly version: Version | undefined;
  /** The users in its metadata, each with the seq of an entry of theirs. */
  readonly users: Map<string, number>;
}

export class Store {
  readonly clientFor: ClientFor;
  readonly report: (error: unknown, id: string) => void;
  readonly #snapshotEvery: number;
  readonly #cache: VersionCache;
  readonly #closing = new AbortController();
  /** Each commit of this store is named by it and a number. */
  readonly #name = `${randomBytes(9).toString("base64url")}.`;
  #commits = 0;

  constructor(options: StoreOptions) {
    const { snapshotEvery = 100, cacheSize = 32_000_000 } = options;
    if (!Number.isSafeInteger(snapshotEvery) || snapshotEvery < 1)
      throw invalid("snapshotEvery must be a whole number, 1 or more");
    if (!(cacheSize >= 0)) throw invalid("cacheSize must be 0 or more");
    this.clientFor = clientFor(options);
    this.report = reporter(options);
    this.#snapshotEvery = snapshotEvery;
    this.#cache = new VersionCache(cacheSize);
  }

  /** Calls no longer wait for Annals to come back. */
  close(): void {
    this.#closing.abort();
  }

  hasWritten(entry: Entry): boolean {
    return metaOf(entry)?.commit.startsWith(this.#name) ?? false;
  }

  snapshot(id: string, withMetadata: boolean): Promise<{ snapshot: Snapshot; basis: Basis }> {
    return this.persist(id, async (annals) => {
      const version = await this.#head(annals, id);
      const { m = null, users = new Map() } =
        version && withMetadata ? await new Reader(annals, id, version).metadata(version) : {};
      const { seq: v = 0, type = null } = version ?? {};
      const data = version && dataOf(version);
      return { snapshot: { v, type, data, m }, basis: { version, users } };
    });
  }

  /** From the version `from` up to, but not including, `to`. */
  operations(id: string, from: number, to: number | undefined, withMetadata: boolean) {
    return this.persist(id, async (annals): Promise<Operation[]> => {
      const pages: Operation[][] = [];
      if (to !== undefined && to <= from) return [];
      try {
        for await (const page of annals.listEntries(id, { after: from, to }).pages())
          pages.push(await new Reader(annals, id, page).operations(page.entries, withMetadata));
      } catch (error) {
        if (from > 0 && to === undefined && isErased(error)) return [{ v: from, del: true }];
        if (from > 0 || !hasCode(error, "doc_not_found")) throw error;
        return [];
      }
      return pages.flat();
    });
  }

  /** The version of the kept operation with that `src` and `seq`. It holds one page at a time. */
  versionOf(id: string, { src, seq }: Operation, to: number): Promise<number | undefined> {
    return this.persist(id, async (annals) => {
      for await (const entry of annals.listEntries(id, { to })) {
        const op = metaOf(entry)?.op;
        if (op && op.src === src && op.seq === seq) return entry.seq - 1;
      }
    });
  }

  /** Gives false, and stores nothing, if `snapshot` is not the log's next version. */
  async commit(id: string, basis: Basis, op: Operation, snapshot: Snapshot, userId?: string) {
    if (snapshot.v !== (basis.version?.seq ?? 0) + 1) return false;
    const isRichText = !!snapshot.type && uriOf(snapshot.type) === RICH_TEXT;
    const version = basis.version ?? (await this.#create(id, isRichText));
    if (!version || snapshot.v !== version.seq + 1 || (op.create && version.type)) return false;
    const { uid, link, format, json: before } = version;
    if (format === "delta" && snapshot.type && !isRichText)
      throw invalid(`${id} was first created as rich-text, and cannot become ${snapshot.type}`);
    const commit = this.#name + (this.#commits++).toString(36);
    const entry = toEntry({ commit, format, op, snapshot, before, userId, others: basis.users });
    try {
      await this.persist(id, (annals) => annals.append(id, entry, { uid, link }));
    } catch (error) {
      if (callsForReload(error)) return false;
      throw error;
    }
    if (format === "opaque") await this.#saveIfDue(id, version);
    return true;
  }

  /** Saves the present version, and appends an operation that does nothing to follow it. */
  async saveSnapshot(id: string): Promise<void> {
    for (;;) {
      const { snapshot, basis } = await this.snapshot(id, true);
      if (!basis.version) throw invalid(`there is no document ${id}`);
      const next = { ...snapshot, v: snapshot.v + 1 };
      if (await this.commit(id, basis, { m: { ts: Date.now() } }, next))
        return this.#save(id, basis.version);
    }
  }

  /** Waits out any outage, since ShareDB's client drops its user's edits if a submit fails. */
  async persist<T>(id: string, attempt: (annals: AnnalsClient) => Promise<T>): Promise<T> {
    const { signal } = this.#closing;
    for (let failures = 0; ; failures++) {
      try {
        return await attempt(await this.clientFor(id));
      } catch (error) {
        const { transient, retryAfterMs } = Object(error);
        if (!transient || signal.aborted) throw error;
        if (failures === 0) this.report(error, id);
        await pause(backoffMs(failures, retryAfterMs), signal).catch(() => Promise.reject(error));
      }
    }
  }

  async #head(annals: AnnalsClient, id: string): Promise<Version | undefined> {
    const version = await readHead(annals, id, this.#cache.get(id));
    this.#cache.set(id, version);
    return version;
  }

  /** An erased id is not used again, or an editor that stayed open could bring its content back. */
  #create(id: string, isRichText: boolean): Promise<Version | undefined> {
    const format = isRichText ? "delta" : "opaque";
    return this.persist(id, async (annals) => {
      try {
        await annals.listEntries(id, { after: PAST_THE_END }).firstPage();
      } catch (error) {
        if (!hasCode(error, "doc_not_found") || isErased(error)) throw error;
        await annals.createDoc(id, EMPTY[format], { format });
      }
      return this.#head(annals, id);
    });
  }

  // It saves the version before the commit. So an entry follows every snapshot, and no prune or
  // erasure of history takes the last one, which has the document's type and metadata.
  async #saveIfDue(id: string, version: Version): Promise<void> {
    const every = this.#snapshotEvery;
    if (Math.floor(version.seq / every) === Math.floor(version.snapshotSeq / every)) return;
    // The operation is stored, and the next one tries again.
    await this.#save(id, version).catch((error) => this.report(error, id));
  }

  async #save(id: string, version: Version): Promise<void> {
    const { uid, seq, link, type } = version;
    const data = type ? dataOf(version) : EMPTY.opaque;
    if (data === undefined) return;
    try {
      await (await this.clientFor(id)).saveSnapshot(id, seq, data, { uid, link, replace: false });
    } catch (error) {
      if (!hasCode(error, "already_exists")) throw error;
    }
    const cached = this.#cache.get(id);
    if (cached?.uid === uid) this.#cache.set(id, { ...cached, snapshotSeq: seq });
  }
}

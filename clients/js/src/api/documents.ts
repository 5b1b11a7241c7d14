// The calls on one document: its log, replay, comments and named versions.

import { abortable } from "../http/abort.ts";
import { type Listing, listing } from "../http/listing.ts";
import { parse, seqOf } from "../http/reply.ts";
import {
  type CallOptions,
  type ClientOptions,
  type Options,
  Transport,
} from "../http/transport.ts";
import { Append, type LinkOptions, type NewEntry, type WriteOptions } from "../log/append.ts";
import { Batcher } from "../log/batcher.ts";
import { type DocEvent, type EventOptions, follow } from "../log/events.ts";
import { EntryListing, type EntryOptions, readSlice, type Slice } from "../log/reading.ts";
import { restore, revert } from "../log/restore.ts";
import type * as Api from "./schemas.generated.ts";

/** What a version holds, and which version that is. */
export interface Content<Form = string> {
  seq: number;
  content: Form;
}

type ContentOptions = Options<"content">;

export class DocumentCalls {
  protected readonly transport: Transport;
  readonly #batcher: Batcher;

  constructor(options: ClientOptions) {
    this.transport = new Transport(options);
    this.#batcher = new Batcher(this.transport);
  }

  /** Waits until the appends made so far, to one document or to all, are stored or refused. */
  flush(id?: string, { signal }: CallOptions = {}): Promise<void> {
    return abortable(this.#batcher.flush(id), signal);
  }

  /**
   * Refuses new calls, ends streams, and waits for the appends and requests under way. Aborting
   * `signal` rejects those instead.
   */
  close({ signal }: CallOptions = {}): Promise<void> {
    this.transport.track(this.#batcher.flush());
    return this.transport.close(signal);
  }

  /** Changes nothing if the document exists. `format` defaults to the tenant's. */
  createDoc(
    id: string,
    snapshot: unknown,
    { format, signal }: { format?: Api.FormatName } & CallOptions = {},
  ): Promise<Api.DocInfo> {
    return this.transport.call("createDoc", { ids: [id], body: { snapshot, format }, signal });
  }

  listDocs({ signal, ...query }: Options<"listDocs"> = {}): Listing<Api.DocInfo> {
    return listing((page) =>
      this.transport.call("listDocs", { query: { ...query, ...page }, signal }),
    );
  }

  /** Resolves with the receipt, or null where there is none. */
  async deleteDoc(id: string, { signal }: CallOptions = {}): Promise<Api.SignedReceipt | null> {
    return (await this.transport.call("deleteDoc", { ids: [id], signal })) ?? null;
  }

  /**
   * Stores the entries together or not at all, and resolves with the log's head once they are
   * durable. Concurrent calls share requests, and those on one document apply in call order.
   */
  append(
    id: string,
    entries: NewEntry | readonly NewEntry[],
    options?: LinkOptions,
  ): Promise<number> {
    return this.appendLinked(id, entries, options).then(({ headSeq }) => headSeq);
  }

  /** As `append`, and also gives the `link` at the last entry, for the next write to name. */
  appendLinked(
    id: string,
    entries: NewEntry | readonly NewEntry[],
    options?: LinkOptions,
  ): Promise<Api.Appended> {
    try {
      this.transport.closing.throwIfAborted();
      return this.#batcher.add(new Append(id, entries, options));
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** With `replace: false`, a different snapshot at that seq is `already_exists`. */
  saveSnapshot(
    id: string,
    seq: number,
    snapshot: unknown,
    { uid, link, replace, signal }: LinkOptions & { replace?: boolean } = {},
  ): Promise<void> {
    const body = { snapshot, uid, link, replace };
    return this.transport.call("saveSnapshot", { ids: [id, seq], body, signal });
  }

  prune(id: string, keepSnapshots: number, { signal }: CallOptions = {}): Promise<Api.Floor> {
    return this.transport.call("prune", { ids: [id], body: { keepSnapshots }, signal });
  }

  /** The latest snapshot and all entries after it, or null if there is no such document. */
  load(id: string, { signal }: CallOptions = {}): Promise<Slice | null> {
    return readSlice(this.transport, "load", id, { signal });
  }

  /** As `load`, from the greatest snapshot at or before `from`, through `to`. */
  history(id: string, options: Options<"history"> = {}): Promise<Slice | null> {
    return readSlice(this.transport, "history", id, options);
  }

  /** With `uid`, another document under that id is `doc_not_found`. */
  listEntries(id: string, options: EntryOptions = {}): EntryListing {
    return new EntryListing(this.transport, id, options);
  }

  /**
   * Follows the document until it is erased or the client is closed. No entry is skipped or
   * repeated, and it throws rather than go on in another history.
   */
  events(id: string, options: EventOptions = {}): AsyncGenerator<DocEvent, void> {
    return follow(this.transport, id, options);
  }

  state(id: string, { signal, ...query }: Options<"state"> = {}): Promise<Api.State> {
    return this.transport.call("state", { ids: [id], query, signal });
  }

  /** The versions that make themselves, newest first. */
  timeline(id: string, { signal }: CallOptions = {}): Listing<Api.TimelineItem> {
    return listing((query) => this.transport.call("timeline", { ids: [id], query, signal }));
  }

  /** A version as text, which is the default, or as Markdown, HTML or its editor's parsed JSON. */
  content(
    id: string,
    options?: ContentOptions & { as?: "text" | "markdown" | "html" },
  ): Promise<Content>;
  content(id: string, options: ContentOptions): Promise<Content<unknown>>;
  async content(id: string, { signal, ...query }: ContentOptions = {}): Promise<Content<unknown>> {
    const reply = await this.transport.exchange("content", { ids: [id], query, signal });
    return { seq: seqOf(reply), content: query.as === "json" ? parse(reply) : reply.text };
  }

  blame(id: string, { signal, ...query }: Options<"blame"> = {}): Promise<Api.Blame> {
    return this.transport.call("blame", { ids: [id], query, signal });
  }

  diff(id: string, { signal, ...query }: Options<"diff"> = {}): Promise<Api.Diff> {
    return this.transport.call("diff", { ids: [id], query, signal });
  }

  listAuthors(id: string, { signal }: CallOptions = {}): Listing<Api.Author> {
    return listing((query) => this.transport.call("listAuthors", { ids: [id], query, signal }));
  }

  /** Appends one entry that brings back the content at a seq, or of `{ version }`. */
  restore(
    id: string,
    target: number | Api.Restore,
    { signal, ...rest }: Omit<Api.Restore, "seq" | "version"> & CallOptions = {},
  ): Promise<Api.Head> {
    const request = typeof target === "object" ? { ...rest, ...target } : { ...rest, seq: target };
    return restore(this.transport, id, request, signal);
  }

  /** Appends one entry that undoes the entries that match `of`, and keeps all others. */
  revert(
    id: string,
    of: Api.EntryFilter,
    { signal, ...rest }: Omit<Api.Revert, "of"> & CallOptions = {},
  ): Promise<Api.Reverted> {
    return revert(this.transport, id, { ...rest, of }, signal);
  }

  /** With `ids: true`, a thread that was saved without its `id` is given it. */
  listComments(
    id: string,
    { signal, ...query }: Options<"listComments"> = {},
  ): Listing<Api.Thread> {
    return listing(async (paging) => {
      const call = { ids: [id], query: { ...query, ...paging }, signal };
      const page = await this.transport.call("listComments", call);
      for (const [at, commentId] of page.ids?.entries() ?? []) page.items[at].id ??= commentId;
      return page;
    });
  }

  async getComment(
    id: string,
    commentId: string,
    { signal }: CallOptions = {},
  ): Promise<{ thread: Api.Thread; etag: string }> {
    const reply = await this.transport.exchange("getComment", { ids: [id, commentId], signal });
    return { thread: parse(reply), etag: reply.headers.etag ?? "" };
  }

  /** With the `etag` that was read as `ifMatch`, a thread that has changed is `version_mismatch`. */
  async saveComment(
    id: string,
    commentId: string,
    thread: Api.Thread,
    { ifMatch, signal }: { ifMatch?: string } & CallOptions = {},
  ): Promise<{ etag: string }> {
    const header = ifMatch === undefined ? undefined : { "If-Match": ifMatch };
    const reply = await this.transport.exchange("saveComment", {
      ids: [id, commentId],
      header,
      body: thread,
      signal,
    });
    parse(reply);
    return { etag: reply.headers.etag ?? "" };
  }

  deleteComment(id: string, commentId: string, { signal }: CallOptions = {}): Promise<void> {
    return this.transport.call("deleteComment", { ids: [id, commentId], signal });
  }

  listVersions(id: string, { signal }: CallOptions = {}): Listing<Api.VersionInfo> {
    return listing((query) => this.transport.call("listVersions", { ids: [id], query, signal }));
  }

  getVersion(id: string, name: string, { signal }: CallOptions = {}): Promise<Api.NamedVersion> {
    return this.transport.call("getVersion", { ids: [id, name], signal });
  }

  saveVersion(
    id: string,
    name: string,
    seq: number,
    { uid, userId, signal }: WriteOptions & { userId?: string } = {},
  ): Promise<Api.VersionInfo> {
    const body = { seq, uid, userId };
    return this.transport.call("saveVersion", { ids: [id, name], body, signal });
  }

  deleteVersion(id: string, name: string, { signal }: CallOptions = {}): Promise<void> {
    return this.transport.call("deleteVersion", { ids: [id, name], signal });
  }
}

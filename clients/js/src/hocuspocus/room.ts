// One document that is open in Hocuspocus: what gets into it, and when it closes.

import { randomUUID } from "node:crypto";
import type { Connection, Document } from "@hocuspocus/server";

import { AnnalsError } from "../index.ts";
import type { Author } from "./authors.ts";
import { Backlog } from "./backlog.ts";
import { isOfAnother } from "./birthmark.ts";
import { type Clients, Lease } from "./clients.ts";
import { Inboxes } from "./inboxes.ts";
import { clocksIn, isUpdate, type Sync } from "./message.ts";
import { Mirror } from "./mirror.ts";
import { openDocument, type Seed } from "./open.ts";
import { Outbox } from "./outbox.ts";
import { Patience } from "./patience.ts";
import { asRefusal, erased, Refusal, reading } from "./refusal.ts";
import { Writer } from "./writer.ts";

export interface RoomOptions {
  clients: Clients;
  /** `clientId` is that of the connection, or else of the server. */
  authorOf(context: unknown, clientId: string): Author;
  report(error: unknown): void;
}

const SERVER_ID = `server-${randomUUID()}`;

export class Room {
  readonly #backlog = new Backlog();
  readonly inboxes = new Inboxes(this.#backlog);
  readonly #document: Document;
  readonly #options: RoomOptions;
  readonly #end = new AbortController();
  readonly #lease: Lease;
  readonly #patience: Patience;
  readonly #mirror: Mirror;
  readonly #writer: Writer;
  readonly #outbox: Outbox;
  /** Whoever changed the document from the server in this tick, and gave no context. */
  #unnamed: Author | undefined;

  constructor(document: Document, options: RoomOptions) {
    this.#document = document;
    this.#options = options;
    this.#lease = new Lease(options.clients, document.name, this.#end.signal);
    this.#patience = new Patience(this.#end.signal, this.#lease, options.report);
    this.#mirror = new Mirror(this.#lease, document, this.#end.signal, {
      onUnstored: (update, origin) => this.#storeFromServer(update, origin),
      onErased: () => this.close(erased(document.name)),
      onError: options.report,
    });
    this.#writer = new Writer(this.#mirror, this.#patience, this.#backlog);
    this.#outbox = new Outbox(document, this.#backlog, this.#end.signal);
    document.on("destroy", () =>
      this.close(new Refusal("unavailable", "The document was unloaded")),
    );
  }

  async open(seed: Seed | undefined): Promise<void> {
    const { name } = this.#document;
    const open = () => openDocument(this.#lease.client, name, seed, this.#end.signal);
    const isFinal = (error: unknown) => !(error instanceof AnnalsError && error.transient);
    this.#mirror.start(await this.#patience.persist(open, isFinal));
    void this.#follow();
  }

  /** Resolves when Hocuspocus may act on an editor's sync step, and throws if it must not. */
  async admit(
    sync: Sync,
    connection: Connection,
    context: unknown,
    origin: unknown,
  ): Promise<void> {
    this.#end.signal.throwIfAborted();
    this.inboxes.add(connection);
    const { name } = this.#document;
    const clocks = reading(() => clocksIn(sync));
    if (isOfAnother(name, this.#document, clocks)) this.#writer.refuse(connection, erased(name));
    const refusal = this.#writer.refusalOf(connection);
    if (refusal) throw refusal;
    if (!isUpdate(sync) || connection.readOnly) return;
    if (this.#backlog.isFull && !this.inboxes.has(connection)) {
      this.#backlog.turnAway(connection);
      throw new Refusal("backlog_full", "Too many edits are waiting for Annals");
    }
    const author = this.#options.authorOf(context, connection.socketId);
    await this.#writer.store({ update: sync.payload, author, sender: connection, origin });
  }

  /** Credits this tick's changes from the server to `context`, and says whether there were any. */
  claim(context: unknown): boolean {
    const author = this.#unnamed;
    this.#unnamed = undefined;
    if (author) Object.assign(author, this.#options.authorOf(context, SERVER_ID));
    return author !== undefined;
  }

  drained(): Promise<void> {
    return this.#writer.drained();
  }

  throwIfClosed(): void {
    this.#end.signal.throwIfAborted();
  }

  close(refusal: Refusal): void {
    if (this.#end.signal.aborted) return;
    this.#end.abort(refusal);
    for (const connection of this.#document.getConnections()) {
      connection.close({ code: 1000, reason: refusal.reason });
    }
  }

  // If Annals refuses this change, the document holds what the log never will, and must start again
  // from the log. No editor has seen the change, so none need drop what it has yet to send.
  #storeFromServer(update: Uint8Array, origin: unknown): void {
    // In version 3 an editor's connection is an origin too, and has a context.
    const context: unknown = Object(origin).source === "local" && Object(origin).context;
    let author = context ? this.#options.authorOf(context, SERVER_ID) : { clientId: SERVER_ID };
    if (!context) {
      author = this.#unnamed ??= author;
      queueMicrotask(() => {
        this.#unnamed = undefined;
      });
    }
    this.#outbox.holdUntil(
      this.#writer.store({ update, author, sender: this, origin: undefined }).catch((error) => {
        this.#options.report(error);
        const refusal = asRefusal(error);
        this.close(
          refusal?.blamesTheEdit === false
            ? refusal
            : new Refusal("internal", String(error), error),
        );
      }),
    );
  }

  async #follow(): Promise<void> {
    const { signal } = this.#end;
    while (!signal.aborted) {
      // Only closing the room makes this throw.
      await this.#patience.persist(() => this.#mirror.follow()).catch(() => {});
      await this.#patience.pause();
    }
  }
}

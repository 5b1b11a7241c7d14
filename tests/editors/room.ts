// Editors that stay open on one document of a real server, while it is restored or reverted.

import type { Driver, Peer } from "./drivers/index.ts";
import { type Entry, type Server, StoredDocument } from "./server.ts";

export class Room {
  /** From seq 1. */
  readonly log: Entry[] = [];
  readonly stored: StoredDocument;
  readonly #peers: Peer[] = [];
  #head: number | undefined;

  constructor(
    server: Server,
    id: string,
    private readonly driver: Driver,
  ) {
    this.stored = new StoredDocument(server, id);
  }

  get editors() {
    return this.#peers.map(({ editor }) => editor);
  }

  join() {
    this.#peers.push(this.driver.join(this.#patches(this.log.length)));
    this.settle();
  }

  /** Logs what the editors have written, and what they write in reply to each other. */
  settle(author: Omit<Entry, "patches"> = {}) {
    const written = this.#peers.map((peer) => peer.take());
    if (written.flat().length === 0) return;
    this.log.push({ ...author, patches: written.flat() });
    for (const [own, peer] of this.#peers.entries()) peer.receive(written.filter((_, index) => index !== own).flat());
    this.settle();
  }

  restore(seq: number) {
    return this.#ask("/restore", { seq });
  }

  revert(of: { agent?: string; from?: number }) {
    return this.#ask("/revert", { of });
  }

  /** What an editor shows that is opened on the version `seq`. */
  shown(seq: number) {
    const { editor } = this.driver.join(this.#patches(seq));
    const json = editor.json();
    editor.close();
    return json;
  }

  close() {
    for (const editor of this.editors) editor.close();
  }

  #patches(seq: number) {
    return this.log.slice(0, seq).flatMap(({ patches }) => patches);
  }

  /** Stores the log, has the server add an entry to it, and gives that to every editor. */
  async #ask(route: string, body: unknown) {
    await this.save();
    const reply: { headSeq: number } = JSON.parse(await this.stored.call("POST", route, body));
    await this.follow();
    return reply;
  }

  async save() {
    if (this.#head === undefined) await this.stored.create(this.driver);
    await this.stored.append(this.#head ?? 0, this.log.slice(this.#head));
    this.#head = this.log.length;
  }

  /** Gives every editor what the server has added. */
  async follow() {
    const added = await this.stored.entriesAfter(this.log.length);
    this.#head = this.log.push(...added);
    for (const { patches } of added) {
      for (const peer of this.#peers) peer.receive(patches);
    }
    this.settle();
  }
}

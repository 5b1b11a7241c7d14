// Editors that stay open on one document of a real server, while it is restored.

import * as Y from "yjs";
import type { Editor, Open } from "../drivers/index.ts";

export interface Server {
  url: string;
  key: string;
}

const REMOTE = Symbol("remote");

export class Room {
  /** The patches of each entry, from seq 1. */
  readonly log: string[][] = [];
  readonly editors: Editor[] = [];
  #docs: Y.Doc[] = [];
  #unsent: string[] = [];
  #stored = 0;

  constructor(
    private readonly server: Server,
    private readonly id: string,
    private readonly open: Open,
  ) {}

  join() {
    const doc = this.#replay(this.log.length);
    doc.on("update", (update, origin) => origin === REMOTE || this.#unsent.push(Buffer.from(update).toString("base64")));
    this.#docs.push(doc);
    this.editors.push(this.open(doc));
    this.settle();
  }

  /** Logs an entry and gives it to every editor. What they write in reply is logged too. */
  receive(patches: string[]) {
    this.log.push(patches);
    for (const doc of this.#docs) {
      for (const patch of patches) Y.applyUpdate(doc, Buffer.from(patch, "base64"), REMOTE);
    }
    this.settle();
  }

  /** Logs what the editors have written. */
  settle() {
    if (this.#unsent.length > 0) this.receive(this.#unsent.splice(0));
  }

  async restore(seq: number) {
    if (this.#stored === 0) await this.#call("PUT", "", { format: "yjs", snapshot: "" });
    const entries = this.log.slice(this.#stored).map((patches) => ({ clientId: "room", patches }));
    if (entries.length > 0) await this.#call("POST", "/entries", { entries });
    await this.#call("POST", "/restore", { seq });
    const restored = await this.#call("GET", `/entries?after=${this.log.length}`);
    this.#stored = this.log.length + 1;
    this.receive(restored.entries[0].patches);
  }

  /** What an editor shows that is opened on the version `seq`. */
  shown(seq: number) {
    const editor = this.open(this.#replay(seq));
    const json = editor.json();
    editor.close();
    return json;
  }

  close() {
    for (const editor of this.editors) editor.close();
  }

  #replay(seq: number) {
    const doc = new Y.Doc();
    for (const patch of this.log.slice(0, seq).flat()) Y.applyUpdate(doc, Buffer.from(patch, "base64"));
    return doc;
  }

  async #call(method: string, route: string, body?: unknown) {
    const headers = { authorization: `Bearer ${this.server.key}`, "content-type": "application/json" };
    const reply = await fetch(`${this.server.url}/v1/docs/${this.id}${route}`, { method, headers, body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(`${method} ${route}: ${await reply.text()}`);
    return (await reply.json()) as { entries: { patches: string[] }[] };
  }
}

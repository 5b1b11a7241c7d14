// Users with an editor each on one document, and the log that a sync server would keep of them.

import { createContext, runInContext } from "node:vm";
import * as Y from "yjs";
import type { Editor, Open } from "../drivers/index.ts";

/** An entry as Annals takes it, with what made it and what the editor showed after it. */
export interface Version {
  userId: string;
  patches: string[];
  action: string;
  text: string;
}

interface Client {
  userId: string;
  doc: Y.Doc;
  editor: Editor;
  unsent: Uint8Array[];
}

const SERVER = Symbol("server");
/** One for all actions, since making a context takes longer than most of them. */
const context = createContext();

/** Quill's editors differ in the empty lines at their ends. */
const trimmed = (text: string) => text.replace(/\n+$/, "");

export class Session {
  readonly versions: Version[] = [];
  #clients: Client[] = [];
  #opened = 0;
  /** The versions after which another editor showed other text, or the `Y.Doc` had half a character. */
  readonly #doubtful = new WeakSet<Version>();

  constructor(
    private readonly open: Open,
    private readonly users: string[],
  ) {
    this.reload(0);
  }

  /** Cuts the log to `length` entries, and has every user open the document anew. */
  reload(length: number) {
    this.close();
    this.versions.length = length;
    const state = this.#replay(length);
    this.#clients = [];
    for (const userId of this.users) {
      const [doc, unsent] = [new Y.Doc(), [] as Uint8Array[]];
      doc.clientID = ++this.#opened;
      Y.applyUpdate(doc, Y.encodeStateAsUpdate(this.#clients[0]?.doc ?? state));
      doc.on("update", (update, origin) => origin === SERVER || unsent.push(update));
      const client = { userId, doc, unsent, editor: this.open(doc) };
      this.#clients.push(client);
      this.#send(client, "open");
    }
  }

  /** The text of the newest version. */
  get text() {
    return this.versions.at(-1)?.text ?? "";
  }

  editor(userId: string) {
    return this.#client(userId).editor;
  }

  /** Logs what `change` does as one entry, and says whether it did anything. */
  act(userId: string, action: string, change: (editor: Editor) => unknown) {
    const length = this.versions.length;
    context.run = () => {
      change(this.editor(userId));
      this.#send(this.#client(userId), action);
    };
    // Quill's table module can loop without end.
    runInContext("run()", context, { timeout: 30_000 });
    return this.versions.length > length;
  }

  /** Whether all users see the same. */
  agrees() {
    return new Set(this.#clients.map(({ editor }) => trimmed(editor.text()))).size === 1;
  }

  /** Whether the `Y.Doc` at version `seq` holds the text that its author's editor showed. */
  isStored(seq: number) {
    const version = this.versions[seq - 1];
    // Opening an editor is slow, so it is done only where bindings are known or seen to go wrong.
    if (!["undo", "redo", "tidy"].includes(version.action) && !this.#doubtful.has(version)) return true;
    const editor = this.open(this.#replay(seq));
    const isSame = editor.storedText ? editor.storedText() === version.text : trimmed(editor.text()) === trimmed(version.text);
    editor.close();
    return isSame;
  }

  close() {
    for (const { editor } of this.#clients.splice(0)) editor.close();
    document.body.replaceChildren();
  }

  #replay(seq: number) {
    const doc = new Y.Doc();
    for (const patch of this.versions.slice(0, seq).flatMap(({ patches }) => patches)) {
      Y.applyUpdate(doc, Buffer.from(patch, "base64"));
    }
    return doc;
  }

  #client(userId: string) {
    return this.#clients[this.users.indexOf(userId)];
  }

  #send(from: Client, action: string, echoes = 0) {
    const updates = from.unsent.splice(0);
    if (updates.length === 0) return;
    if (echoes > 8) throw new Error("the editors answer each other without end");
    const patches = updates.map((update) => Buffer.from(update).toString("base64"));
    const version = { userId: from.userId, patches, action, text: from.editor.text() };
    this.versions.push(version);
    // Yjs turns both halves of a surrogate pair into U+FFFD when an edit lands between them.
    if (Buffer.from(Y.encodeStateAsUpdate(from.doc)).includes("\ufffd")) this.#doubtful.add(version);
    for (const other of this.#clients.filter((client) => client !== from)) {
      for (const update of updates) Y.applyUpdate(other.doc, update, SERVER);
      if (trimmed(other.editor.text()) !== trimmed(version.text)) this.#doubtful.add(version);
      this.#send(other, "tidy", echoes + 1);
    }
  }
}

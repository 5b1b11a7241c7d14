// Users with an editor each on one document, and the log that a sync server would keep of them.

import { createContext, runInContext } from "node:vm";
import type { Driver, Editor, Peer } from "../drivers/index.ts";

/** An entry as Annals takes it, with what made it and what the editor showed after it. */
export interface Version {
  userId: string;
  patches: unknown[];
  action: string;
  text: string;
  json: unknown;
}

interface Client extends Peer {
  userId: string;
}

/** One for all actions, since making a context takes longer than most of them. */
const context = createContext();

/** Quill's editors differ in the empty lines at their ends. */
const trimmed = (text: string) => text.replace(/\n+$/, "");

export class Session {
  readonly versions: Version[] = [];
  #clients: Client[] = [];
  #opened = 0;
  /** The versions after which another editor showed other text, or the document had half a character. */
  readonly #doubtful = new WeakSet<Version>();

  constructor(
    private readonly driver: Driver,
    private readonly users: string[],
  ) {
    this.reload(0);
  }

  /** Cuts the log to `length` entries, and has every user open the document anew. */
  reload(length: number) {
    this.close();
    this.versions.length = length;
    this.#clients = [];
    for (const userId of this.users) {
      const client = { userId, ...this.driver.join(this.#patches(this.versions.length), ++this.#opened) };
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

  /** Whether the log at version `seq` holds the text that its author's editor showed. */
  isStored(seq: number) {
    const version = this.versions[seq - 1];
    // Opening an editor is slow, so it is done only where bindings are known or seen to go wrong.
    if (!["undo", "redo", "tidy"].includes(version.action) && !this.#doubtful.has(version)) return true;
    const { editor } = this.driver.join(this.#patches(seq));
    const isSame = editor.storedText ? editor.storedText() === version.text : trimmed(editor.text()) === trimmed(version.text);
    editor.close();
    return isSame;
  }

  close() {
    for (const { editor } of this.#clients.splice(0)) editor.close();
    document.body.replaceChildren();
  }

  #patches(seq: number) {
    return this.versions.slice(0, seq).flatMap(({ patches }) => patches);
  }

  #client(userId: string) {
    return this.#clients[this.users.indexOf(userId)];
  }

  #send(from: Client, action: string, echoes = 0) {
    const patches = from.take();
    if (patches.length === 0) return;
    if (echoes > 8) throw new Error("the editors answer each other without end");
    const { userId, editor } = from;
    const version = { userId, patches, action, text: editor.text(), json: editor.saved?.() ?? editor.json() };
    this.versions.push(version);
    if (from.hasHalfCharacter?.()) this.#doubtful.add(version);
    for (const other of this.#clients.filter((client) => client !== from)) {
      other.receive(patches);
      if (trimmed(other.editor.text()) !== trimmed(version.text)) this.#doubtful.add(version);
      this.#send(other, "tidy", echoes + 1);
    }
  }
}

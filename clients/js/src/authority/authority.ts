// A central authority for many documents: it puts their editors' updates in order, and stores each
// before any editor hears of it.

import { invalid } from "../errors.ts";
import type { Binding } from "./binding.ts";
import { type AdapterOptions, type ClientFor, clientFor, reporter } from "./clients.ts";
import { hasCode, isErased } from "./failures.ts";
import { DocumentLog } from "./log.ts";
import { asRefusal, parseMessage, type Request } from "./messages.ts";
import { CollabError, type Loaded, type Reply } from "./protocol.ts";
import type { Author } from "./room.ts";
import { Rooms } from "./rooms.ts";

export interface AuthorityOptions extends AdapterOptions {
  /** How long a pull waits for an update before it answers with none. 25 seconds by default. */
  waitMs?: number;
  /** How long a document stays in memory after its last request. 30 seconds by default. */
  idleMs?: number;
}

/** Who sent a message, as your own sign-in says. */
export interface Sender {
  userId?: string | number | null;
  /** The program that edits on behalf of `userId`. */
  agent?: string | null;
  /** Refuses pushes, and creates no document. */
  readOnly?: boolean;
  /** Ends the wait for a reply, as when the editor has hung up. */
  signal?: AbortSignal;
}

/** Editors give a request up after two minutes. */
const MAX_WAIT_MS = 60_000;
const MAX_TIMER_MS = 2 ** 31 - 1;

export function authorOf({ userId, agent }: Sender): Author {
  return { userId: String(userId ?? "") || undefined, agent: agent ?? undefined };
}

export class Authority<Doc, Change> {
  readonly #binding: Binding<Doc, Change>;
  readonly #clientFor: ClientFor;
  readonly #report: (error: unknown, id: string) => void;
  readonly #rooms: Rooms<Doc, Change>;
  readonly #waitMs: number;
  readonly #closing = new AbortController();
  /** All requests that wait on a document fail with one error, which is reported once. */
  readonly #reported = new WeakSet<object>();

  constructor(binding: Binding<Doc, Change>, options: AuthorityOptions) {
    const { waitMs = 25_000, idleMs = 30_000 } = options;
    if (!(waitMs > 0 && waitMs <= MAX_WAIT_MS)) throw invalid(`waitMs must be 1 to ${MAX_WAIT_MS}`);
    if (!(idleMs >= 0 && idleMs <= MAX_TIMER_MS))
      throw invalid(`idleMs must be 0 to ${MAX_TIMER_MS}`);
    this.#binding = binding;
    this.#clientFor = clientFor(options);
    this.#report = reporter(options);
    this.#waitMs = waitMs;
    this.#rooms = new Rooms((id, signal) => this.logOf(id, signal), idleMs);
  }

  /** How many documents are in memory. */
  get openDocuments(): number {
    return this.#rooms.size;
  }

  /** Answers one message from an editor of the document `id`. A refusal too is a reply. */
  async handle(id: string, message: unknown, sender: Sender = {}): Promise<Reply<Change>> {
    try {
      return await this.#answer(id, parseMessage(message), sender);
    } catch (error) {
      const refusal = asRefusal(error);
      const isWanted = !sender.signal?.aborted && !this.#closing.signal.aborted;
      if (isWanted && (refusal?.transient ?? true) && !this.#reported.has(Object(error))) {
        this.#reported.add(Object(error));
        this.#report(error, id);
      }
      const { code = "unavailable", message = "the document cannot be reached just now" } =
        refusal ?? {};
      return { error: { code, message } };
    }
  }

  /** Answers waiting and later messages with `unavailable`. The Annals client stays open. */
  close(): void {
    this.#closing.abort(new CollabError("unavailable", "the authority is closed"));
    this.#rooms.close();
  }

  protected async logOf(id: string, signal = this.#closing.signal) {
    return new DocumentLog(await this.#clientFor(id), id, this.#binding, signal);
  }

  async #answer(id: string, request: Request, sender: Sender): Promise<Reply<Change>> {
    const { readOnly, signal } = sender;
    if (request.type === "load") return this.#load(id, !readOnly);
    if (request.type === "pull")
      return this.#rooms.use(id, (room) => room.pull(request.from, this.#waitMs, signal));
    if (readOnly) throw new CollabError("forbidden", "this user may only read the document");
    const { from, updates } = request;
    const author = authorOf(sender);
    return { accepted: await this.#rooms.use(id, (it) => it.push(from, updates, author, signal)) };
  }

  async #load(id: string, mayCreate: boolean): Promise<Loaded> {
    const load = () => this.#rooms.use(id, (room) => room.load());
    try {
      return await load();
    } catch (error) {
      if (!mayCreate || !hasCode(error, "doc_not_found") || isErased(error)) throw error;
    }
    const snapshot = await this.#binding.firstSnapshot(id);
    const log = await this.logOf(id);
    // A seed takes time, in which another server may have created the document, and a user erased it.
    await log.headSnapshot().catch(async (error) => {
      if (!hasCode(error, "doc_not_found") || isErased(error)) throw error;
      await log.annals.createDoc(id, snapshot, { format: log.binding.format, signal: log.signal });
    });
    return load();
  }
}

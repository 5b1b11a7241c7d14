// In the editor: pushes its updates and pulls the others', through any outage.

import { pause } from "../http/abort.ts";
import { backoffMs } from "../http/retry.ts";
import { ask, type Endpoint } from "./endpoint.ts";
import { CollabError, type Message, type Pulled, type Update } from "./protocol.ts";

export interface ConnectOptions {
  /**
   * Hears of each failure. After one that is not `transient`, the editor sends and receives nothing
   * more. By default `console.error`.
   */
  onError?(error: CollabError): void;
}

/** The revision is part of the editor's state, so it cannot get ahead of the document. */
export interface SyncedEditor<Change> {
  revision(): string;
  /** The first of them, as many as one push takes. */
  unconfirmed(): Update<Change>[];
  receive(pulled: Pulled<Change>): void;
}

export class Sync<Change> {
  readonly #endpoint: Endpoint;
  readonly #editor: SyncedEditor<Change>;
  readonly #report: (error: CollabError) => void;
  readonly #stopping = new AbortController();
  readonly #waiting: (() => void)[] = [];
  /** Only a pull confirms or rebases what was pushed, so each revision gets one push. */
  #pushedAt: string | undefined;

  constructor(endpoint: Endpoint, editor: SyncedEditor<Change>, { onError }: ConnectOptions) {
    this.#endpoint = endpoint;
    this.#editor = editor;
    this.#report = onError ?? ((error) => console.error(error));
    this.#repeat(() => this.#pull());
    this.#repeat(() => this.#push());
  }

  /** Call it whenever the editor's state has changed. */
  update(): void {
    for (const wake of this.#waiting.splice(0)) wake();
  }

  destroy(): void {
    this.#stopping.abort();
    this.update();
  }

  async #pull(): Promise<void> {
    const revision = this.#editor.revision();
    const pulled = await this.#ask<Pulled<Change>>({ type: "pull", revision });
    if (pulled.revision === revision) {
      // A failover may have lost a push that was accepted.
      this.#pushedAt = undefined;
      return this.update();
    }
    this.#editor.receive({
      ...pulled,
      updates: withOwnIds(pulled.updates, this.#editor.unconfirmed()),
    });
    while (this.#editor.revision() === revision) await this.#nextUpdate();
  }

  async #push(): Promise<void> {
    const revision = this.#editor.revision();
    const updates = revision === this.#pushedAt ? [] : this.#editor.unconfirmed();
    if (updates.length === 0) return this.#nextUpdate();
    await this.#ask({ type: "push", revision, updates });
    this.#pushedAt = revision;
  }

  async #ask<T>(message: Message): Promise<T> {
    const reply = await ask<T>(this.#endpoint, message, this.#stopping.signal);
    this.#stopping.signal.throwIfAborted();
    return reply;
  }

  async #nextUpdate(): Promise<void> {
    this.#stopping.signal.throwIfAborted();
    await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  async #repeat(round: () => Promise<void>): Promise<void> {
    const { signal } = this.#stopping;
    // The editor is still being built.
    await Promise.resolve();
    for (let failures = 0; !signal.aborted; ) {
      try {
        await round();
        failures = 0;
      } catch (cause) {
        if (signal.aborted) return;
        const error = cause instanceof CollabError ? cause : cannotApply(cause);
        if (!error.transient) this.destroy();
        this.#report(error);
        await pause(backoffMs(failures++), signal).catch(() => {});
      }
    }
  }
}

/** An erasure takes a user's id off updates that their editor may not have seen confirmed, and would send again. */
function withOwnIds<Change>(pulled: readonly Update<Change>[], unconfirmed: Update<Change>[]) {
  const json = (update: Update<Change>) => JSON.stringify({ ...update, clientID: undefined });
  let isOwn = true;
  return pulled.map((update, index) => {
    const own = unconfirmed.at(index);
    // ProseMirror's one update may have gained steps at its end.
    isOwn &&= update.clientID === "" && !!own && json(own).startsWith(json(update).slice(0, -2));
    return isOwn && own ? { ...update, clientID: own.clientID } : update;
  });
}

function cannotApply(cause: unknown): CollabError {
  const message = `this editor cannot apply an update (${cause}); load the document again`;
  return new CollabError("reload_required", message, { cause });
}

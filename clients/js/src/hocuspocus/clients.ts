// The clients by which documents reach their tenants: one for each key that an open document uses.

import { AnnalsClient, AnnalsError, type ClientOptions } from "../index.ts";
import { Refusal } from "./refusal.ts";

export type KeyFor = (name: string) => string | Promise<string>;

interface Shared {
  readonly apiKey: string;
  readonly client: AnnalsClient;
  users: number;
}

export class Clients {
  readonly #options: Omit<ClientOptions, "apiKey">;
  readonly #keyFor: KeyFor;
  readonly #open = new Map<string, Shared>();
  readonly #closing = new Set<Promise<void>>();

  /** Throws at once for an option that is wrong. */
  constructor({ apiKey, ...options }: Omit<ClientOptions, "apiKey"> & { apiKey: string | KeyFor }) {
    // A room retries by itself, without end, and reports why.
    this.#options = { ...options, retryForMs: 0 };
    this.#keyFor = typeof apiKey === "function" ? apiKey : () => apiKey;
    this.release(this.#share(typeof apiKey === "function" ? "not yet known" : apiKey));
  }

  /** The client for the document `name`. Pass it to `release` when done. */
  async acquire(name: string): Promise<Shared> {
    try {
      return this.#share(await this.#keyFor(name));
    } catch (error) {
      const message = `apiKey(${JSON.stringify(name)}) gave no key: ${error}`;
      throw new Refusal("key_failed", message, error);
    }
  }

  release(shared: Shared): void {
    if (--shared.users > 0) return;
    this.#open.delete(shared.apiKey);
    const closing = shared.client.close().finally(() => this.#closing.delete(closing));
    this.#closing.add(closing);
  }

  /** Resolves once the clients that nobody uses have closed their connections. */
  async closed(): Promise<void> {
    await Promise.all(this.#closing);
  }

  #share(apiKey: string): Shared {
    const shared = this.#open.get(apiKey) ?? {
      apiKey,
      client: new AnnalsClient({ ...this.#options, apiKey }),
      users: 0,
    };
    this.#open.set(apiKey, shared);
    shared.users++;
    return shared;
  }
}

/** One document's use of a client, until `signal` aborts. */
export class Lease {
  readonly #clients: Clients;
  readonly #name: string;
  readonly #signal: AbortSignal;
  #shared: Shared | undefined;

  constructor(clients: Clients, name: string, signal: AbortSignal) {
    this.#clients = clients;
    this.#name = name;
    this.#signal = signal;
    signal.addEventListener("abort", () => this.#replace(undefined));
  }

  get client(): AnnalsClient {
    if (!this.#shared) throw this.#signal.reason;
    return this.#shared.client;
  }

  /** Asks for the key if there is none yet, or if `lastFailure` says that it has stopped working. */
  async renew(lastFailure: unknown): Promise<void> {
    const refused =
      (lastFailure instanceof AnnalsError && lastFailure.code === "unauthenticated") ||
      (lastFailure instanceof Refusal && lastFailure.reason === "key_failed");
    if (this.#shared && !refused) return;
    this.#replace(await this.#clients.acquire(this.#name));
    if (this.#signal.aborted) this.#replace(undefined);
  }

  #replace(shared: Shared | undefined): void {
    if (this.#shared) this.#clients.release(this.#shared);
    this.#shared = shared;
  }
}

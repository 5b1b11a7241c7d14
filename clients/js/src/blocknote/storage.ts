// A document's timeline as BlockNote's `VersionStorage`.

import type { VersionSnapshot, VersionStorage } from "@blocknote/core/extensions";
import type * as Y from "yjs";
import { TokenClient } from "../browser/client.ts";
import type { GetToken } from "../browser/token.ts";
import {
  listNames,
  rename,
  restore,
  timelinePage,
  type Version,
  versionsBefore,
} from "../browser/versions.ts";
import { AnnalsError, HistoryPrunedError, invalid } from "../errors.ts";
import { resultOf } from "./result.ts";
import { arrival, decode } from "./updates.ts";

export interface VersionStorageOptions {
  /** The Annals server. */
  url: string | URL;
  /** The document's id in Annals, which is its name in Hocuspocus. */
  docId: string;
  getToken: GetToken;
  /** The editor's live document. A restore is done once it has arrived there. */
  ydoc: Y.Doc;
  /** Leaves naming and restoring out of the sidebar, for a token that may only read. */
  readOnly?: boolean;
  /** Hears why a call failed, which the sidebar does not say. By default `console.error`. */
  onError?(error: AnnalsError): void;
}

type Storage = VersionStorage<Uint8Array>;

const PAGE = 50;

export class AnnalsVersionStorage implements Storage {
  /** The newest version in Annals is the current one. */
  readonly showCurrentVersion = false;
  readonly create: Storage["create"];
  readonly rename: Storage["rename"];
  readonly remove: Storage["remove"];
  readonly restore: Storage["restore"];
  readonly #client: TokenClient;
  readonly #ydoc: Y.Doc;
  readonly #report: (error: AnnalsError) => void;
  /** Those that were listed, by their ids. */
  readonly #versions = new Map<string, Version>();
  /** The one that the sidebar shows as current. */
  #newest = "";
  #lastRestore = 0;

  constructor({ url, docId, getToken, ydoc, readOnly, onError }: VersionStorageOptions) {
    this.#client = new TokenClient(url, docId, getToken);
    if (typeof ydoc?.transact !== "function") throw invalid("ydoc must be the editor's Y.Doc");
    this.#ydoc = ydoc;
    this.#report = onError ?? ((error) => console.error(`[Annals] ${error}`));
    if (readOnly) return;
    this.create = (_content, name) => this.#attempt(() => this.#nameCurrent(name));
    this.rename = (id, name) =>
      this.#attempt(async () => {
        // Annals cannot name it again, and without its name it would be gone.
        if (this.#listed(id).isPruned)
          throw new AnnalsError("history_pruned", "a version whose history is gone keeps its name");
        await this.#rename(id, name);
      });
    this.remove = (id) => this.#attempt(() => this.#rename(id, undefined));
    this.restore = (id) => this.#attempt(() => this.#restore(id));
  }

  list(signal: AbortSignal, cursor?: string): ReturnType<Storage["list"]> {
    return this.#attempt(async () => {
      const { versions, next } = await timelinePage(this.#client, { limit: PAGE, cursor }, signal);
      if (next === undefined) {
        const names = await listNames(this.#client, signal);
        versions.push(...(await versionsBefore(this.#client, versions.at(-1), names, signal)));
      }
      // The sidebar sorts by time, and a version before the log has only that of its naming, if any.
      let latest = Date.now();
      for (const version of versions) {
        if (version.since === undefined)
          version.at = new Date(Math.min(timeOf(version) || latest, latest)).toISOString();
        latest = timeOf(version);
        this.#versions.set(String(version.seq), version);
      }
      if (cursor === undefined) this.#newest = String(versions[0].seq);
      // One at a time, since each may need a connection.
      const snapshots = [];
      for (const version of versions) snapshots.push(await this.#snapshot(version, signal));
      return { snapshots, nextCursor: next };
    });
  }

  getContent(id: string, signal: AbortSignal): ReturnType<Storage["getContent"]> {
    return this.#attempt(async () => {
      const { seq, names, isPruned } = this.#listed(id);
      const { state } = await (isPruned
        ? this.#client.call("getVersion", { ids: [names[0]], signal })
        : this.#client.call("state", { query: { seq }, signal }));
      return decode(state);
    });
  }

  async #nameCurrent(name: string | undefined): Promise<VersionSnapshot> {
    if (name !== undefined) await this.#rename(this.#newest, name);
    return this.#snapshot(this.#listed(this.#newest));
  }

  async #rename(id: string, name: string | undefined): Promise<void> {
    const version = this.#listed(id);
    await rename(this.#client, version, name);
    const others = version.names.slice(1).filter((other) => other !== name);
    version.names = name === undefined ? others : [name, ...others];
    if (version.isPruned && version.names.length === 0) this.#versions.delete(id);
  }

  async #restore(id: string): Promise<void> {
    // At the head that an earlier restore named, Annals would take this one for its repeat.
    const head = Math.max(Number(this.#newest), this.#lastRestore);
    const seq = await restore(this.#client, this.#listed(id), head);
    this.#lastRestore = seq;
    const { patches } = await this.#client.entry(seq);
    await arrival(this.#ydoc, (patches as unknown[]).map(decode));
  }

  async #snapshot(version: Version, signal?: AbortSignal): Promise<VersionSnapshot> {
    const by = new Set(version.authors.flatMap(({ userId, agent }) => agent ?? userId ?? []));
    return {
      id: String(version.seq),
      createdAt: timeOf(version),
      name: version.names[0],
      by: [...by],
      restoredFrom: await this.#origin(version, signal),
    };
  }

  /** The version that a restore brought back, which may be on a later page, or on none. */
  async #origin({ restoredFrom: seq }: Version, signal?: AbortSignal) {
    if (seq === undefined || seq === null) return undefined;
    const id = String(seq);
    const listed = this.#versions.get(id);
    if (listed) return { id, createdAt: timeOf(listed) };
    if (seq === 0) return undefined;
    try {
      return { id, createdAt: +new Date((await this.#client.entry(seq, signal)).createdAt) };
    } catch (error) {
      if (error instanceof HistoryPrunedError) return undefined;
      throw error;
    }
  }

  #listed(id: string): Version {
    const version = this.#versions.get(id);
    if (!version) throw new AnnalsError("not_found", `no listed version has the id "${id}"`);
    return version;
  }

  #attempt<T>(work: () => Promise<T>) {
    return resultOf(work, this.#report);
  }
}

const timeOf = ({ at = "" }: Version) => Date.parse(at);

// The versions that the panel has loaded so far, newest first.

import type { Author, VersionInfo } from "../api/schemas.generated.ts";
import type { TokenClient } from "../browser/client.ts";
import {
  listAuthors,
  listNames,
  namedVersions,
  timelinePage,
  type Version,
  versionsBefore,
} from "../browser/versions.ts";

const PAGE = 50;
/** New edits change the newest item or two. */
const NEWEST = 5;

export class Timeline {
  versions: Version[] = [];
  names: VersionInfo[] = [];
  /** In the order of their first edits. */
  authors: Author[] = [];
  readonly #client: TokenClient;
  #next: string | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(client: TokenClient) {
    this.#client = client;
  }

  get head(): number {
    return this.versions[0].seq;
  }

  get hasMore(): boolean {
    return this.#next !== undefined;
  }

  /** All that have a name, loaded or not. Each has the changes since the one before it. */
  get named(): Version[] {
    const floor = this.authors.length > 0 ? this.authors[0].firstSeq - 1 : this.head;
    return namedVersions(this.names, floor).map((version, at, all) => {
      const loaded = this.versions.find(({ seq }) => seq === version.seq);
      const since = version.seq > floor ? Math.max(all[at + 1]?.seq ?? 0, floor) : undefined;
      return { ...version, at: loaded?.at ?? version.at, since };
    });
  }

  /** Loads again as far back as before. */
  reload(signal?: AbortSignal): Promise<void> {
    return this.#inTurn(() => this.#reload(signal));
  }

  /** Takes in the edits since the last load. */
  update(signal: AbortSignal): Promise<void> {
    return this.#inTurn(async () => {
      const { versions, next } = await timelinePage(this.#client, { limit: NEWEST }, signal);
      const since = versions.at(-1)?.since ?? 0;
      const rest = this.versions.filter(({ seq }) => seq <= since);
      const joins = next === undefined ? !this.hasMore : rest[0]?.seq === since;
      // After a document's first edits, what its log starts from is listed differently.
      if (joins && this.authors.length > 0) this.versions = [...versions, ...rest];
      else await this.#reload(signal);
    });
  }

  loadMore(): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.hasMore) return;
      const page = await timelinePage(this.#client, { limit: PAGE, cursor: this.#next });
      await this.#adopt([...this.versions, ...page.versions], page.next, this.names);
    });
  }

  async #reload(signal?: AbortSignal): Promise<void> {
    const oldest = this.versions.at(-1)?.seq ?? Infinity;
    const [names, authors] = await Promise.all([
      listNames(this.#client, signal),
      listAuthors(this.#client, signal),
    ]);
    const versions: Version[] = [];
    let cursor: string | undefined;
    do {
      const page = await timelinePage(this.#client, { limit: PAGE, cursor }, signal);
      versions.push(...page.versions);
      cursor = page.next;
    } while (cursor !== undefined && versions[versions.length - 1].seq > oldest);
    await this.#adopt(versions, cursor, names, signal);
    this.authors = authors;
  }

  async #adopt(
    items: Version[],
    next: string | undefined,
    names: VersionInfo[],
    signal?: AbortSignal,
  ): Promise<void> {
    const isWhole = next === undefined;
    const before = isWhole ? await versionsBefore(this.#client, items.at(-1), names, signal) : [];
    [this.versions, this.#next, this.names] = [[...items, ...before], next, names];
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => {});
    return result;
  }
}

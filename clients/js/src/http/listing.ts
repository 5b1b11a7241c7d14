// Lists that the server gives in pages.

/** The most that the server puts on a page. */
export const PAGE = 1000;

/** Fetches each page when the loop reaches it, and starts over for each loop. */
export class Listing<T> implements AsyncIterable<T> {
  readonly #pages: () => AsyncIterable<readonly T[]>;

  constructor(pages: () => AsyncIterable<readonly T[]>) {
    this.#pages = pages;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<T, void> {
    for await (const page of this.#pages()) yield* page;
  }

  async toArray(): Promise<T[]> {
    const all: T[] = [];
    for await (const page of this.#pages()) all.push(...page);
    return all;
  }
}

export function listing<T>(
  fetchPage: (paging: {
    limit: number;
    cursor?: string;
  }) => Promise<{ items: T[]; next: string | null }>,
): Listing<T> {
  return new Listing(async function* () {
    let cursor: string | undefined;
    do {
      const { items, next } = await fetchPage({ limit: PAGE, cursor });
      yield items;
      cursor = next ?? undefined;
    } while (cursor !== undefined);
  });
}

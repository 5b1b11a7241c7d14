// Reads of a log that take more than one reply.

import type { Entries, Entry, History } from "../api/schemas.generated.ts";
import { DocNotFoundError, HistoryDivergedError, HistoryPrunedError } from "../errors.ts";
import { Listing } from "../http/listing.ts";
import { badReply } from "../http/reply.ts";
import type { Options, Transport } from "../http/transport.ts";

/** A snapshot, and every entry that was asked for after it. */
export type Slice = Omit<History, "more">;

export type EntryOptions = Omit<Options<"listEntries">, "link"> & {
  /** Read only this document, not a later one with its id. */
  uid?: string;
  /** Read only the history that has this link at `after`. */
  link?: string | null;
};

/** As `after`, it asks for no entries, but for the document's head and its link. */
export const PAST_THE_END = Number.MAX_SAFE_INTEGER;

/** Only a prune, an erasure or a failover between two pages makes a read start over. */
const MAX_ATTEMPTS = 5;

/** The entries up to the head as the first page saw it, all of one history of one document. */
export class EntryListing extends Listing<Entry> {
  /** The replies as they come. Each has the `link` at its last entry. */
  readonly pages: () => AsyncGenerator<Entries, void>;

  constructor(transport: Transport, id: string, options: EntryOptions) {
    super(async function* () {
      for await (const page of entryPages(transport, id, options)) yield page.entries;
    });
    this.pages = () => entryPages(transport, id, options);
  }

  /** The first of `pages`. */
  async firstPage(): Promise<Entries> {
    return (await this.pages().next()).value as Entries;
  }
}

async function* entryPages(
  transport: Transport,
  id: string,
  { after, to, link, uid, signal }: EntryOptions,
): AsyncGenerator<Entries, void> {
  for (;;) {
    const page = await entryPage(transport, id, { after, to, link, uid, signal });
    ({ uid, link } = page);
    after = page.entries.at(-1)?.seq;
    to = Math.min(to ?? Infinity, page.headSeq);
    yield page;
    if (!page.more || after === undefined || after >= to) return;
  }
}

export async function entryPage(
  transport: Transport,
  id: string,
  { after, to, link, uid, signal }: EntryOptions,
): Promise<Entries> {
  const query = { after, to, link: link ?? undefined, limit: 10_000 };
  const page = await transport
    .call("listEntries", { ids: [id], query, signal })
    .catch(async (error) => {
      // A later document with this id has other links too.
      if (uid && error instanceof HistoryDivergedError)
        await entryPage(transport, id, { after: PAST_THE_END, uid, signal });
      throw error;
    });
  if (uid && page.uid !== uid)
    throw new DocNotFoundError("doc_not_found", "another document has taken the id; load it again");
  return page;
}

export async function readSlice(
  transport: Transport,
  operation: "load" | "history",
  id: string,
  { from, to, signal }: Options<"history">,
): Promise<Slice | null> {
  const query = operation === "history" ? { from, to } : undefined;
  for (let attempt = 1; ; attempt++) {
    const first = await transport
      .call(operation as "history", { ids: [id], query, signal })
      .catch((error) => {
        if (error instanceof DocNotFoundError) return null;
        throw error;
      });
    if (first === null) return null;
    // Another server's JSON must not pass for a document that is empty.
    if (!Array.isArray(first?.entries))
      throw badReply({ status: 200, headers: {}, text: String(JSON.stringify(first)) });
    const { more, ...slice } = first;
    if (!more) return slice;
    const { uid, headSeq, headLink: link } = slice;
    const after = slice.entries.at(-1)?.seq ?? slice.snapshotSeq;
    const rest = { after, to: Math.min(to ?? Infinity, headSeq), uid, signal };
    try {
      for await (const page of entryPages(transport, id, rest)) slice.entries.push(...page.entries);
      // The first page has only the head's link. If the log still has that, no page is of another history.
      if (link) await entryPage(transport, id, { after: headSeq, to: headSeq, link, signal });
      return slice;
    } catch (error) {
      const overtaken = [HistoryPrunedError, HistoryDivergedError, DocNotFoundError].some(
        (kind) => error instanceof kind,
      );
      if (!overtaken || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}

// Reads of a log that take more than one reply.

import type { Entry, History } from "../api/schemas.generated.ts";
import { DocNotFoundError, HistoryPrunedError } from "../errors.ts";
import { badReply } from "../http/reply.ts";
import type { Options, Transport } from "../http/transport.ts";

/** A snapshot, and every entry that was asked for after it. */
export type Slice = Omit<History, "more">;

/** Only a prune or an erasure between two pages makes a read start over. */
const MAX_ATTEMPTS = 5;

/** The entries up to the head as the first page saw it, all of one document. */
export async function* entryPages(
  transport: Transport,
  id: string,
  { after, to, uid, signal }: Options<"listEntries"> & { uid?: string },
): AsyncGenerator<Entry[], void> {
  for (;;) {
    const page = await transport.call("listEntries", {
      ids: [id],
      query: { after, to, limit: 10_000 },
      signal,
    });
    uid ??= page.uid;
    if (page.uid !== uid) {
      throw new DocNotFoundError(
        "doc_not_found",
        "another document has taken the id; load it again",
      );
    }
    yield page.entries;
    after = page.entries.at(-1)?.seq;
    to = Math.min(to ?? Infinity, page.headSeq);
    if (!page.more || after === undefined || after >= to) return;
  }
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
    const after = slice.entries.at(-1)?.seq ?? slice.snapshotSeq;
    const rest = { after, to: Math.min(to ?? Infinity, slice.headSeq), uid: slice.uid, signal };
    try {
      for await (const page of entryPages(transport, id, rest)) slice.entries.push(...page);
      return slice;
    } catch (error) {
      const overtaken = error instanceof HistoryPrunedError || error instanceof DocNotFoundError;
      if (!overtaken || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}

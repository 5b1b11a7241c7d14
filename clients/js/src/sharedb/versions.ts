// Reads a document's head version from Annals.

import type { AnnalsClient } from "../api/client.ts";
import type { Entry, FormatName } from "../api/schemas.generated.ts";
import { callsForReload, hasCode } from "../authority/failures.ts";
import { invalid } from "../errors.ts";
import type { Slice } from "../log/reading.ts";
import { type Format, metaOf } from "./entries.ts";
import { dataOf, describe, EMPTY, lastCommitOf, replay, type Version } from "./replay.ts";

/** A version that is further behind is loaded anew. The search for metadata goes as far back. */
const REACH = 200;

export function formatOf(format: FormatName): Format {
  if (format === "delta" || format === "opaque") return format;
  throw invalid(`the document in Annals has the format ${format}, not delta or opaque`);
}

/** Nothing if there is no such document. `known` is a version that was read before. */
export async function readHead(annals: AnnalsClient, id: string, known: Version | undefined) {
  return (known && (await advance(annals, id, known))) ?? load(annals, id);
}

async function advance(annals: AnnalsClient, id: string, known: Version) {
  const { uid, format, seq: after } = known;
  const page = await annals
    .listEntries(id, { after, to: after + REACH, link: known.link, uid })
    .firstPage()
    .catch((error) => {
      if (!callsForReload(error)) throw error;
    });
  if (page?.headSeq !== after + (page?.entries.length ?? 0)) return undefined;
  const { entries, headSeq: seq, link } = page;
  if (entries.length === 0) return known;
  const data = replay(format, known.type ? dataOf(known) : EMPTY[format], entries);
  const lastCommit = lastCommitOf(entries) ?? known.lastCommit;
  return { ...known, seq, link, lastCommit, ...describe(format, data, entries.at(-1)) };
}

async function load(annals: AnnalsClient, id: string): Promise<Version | undefined> {
  const slice = await annals.load(id);
  if (!slice) return undefined;
  const { uid, snapshotSeq, headSeq: seq, headLink: link } = slice;
  const format = formatOf(slice.format);
  const earlier = lastCommitOf(slice.entries) ? [] : await entriesBefore(annals, id, slice);
  const entries = [...earlier, ...slice.entries];
  const data = replay(format, slice.snapshot, slice.entries);
  const lastCommit = lastCommitOf(entries);
  return {
    uid,
    format,
    seq,
    link,
    snapshotSeq,
    lastCommit,
    ...describe(format, data, entries.at(-1)),
  };
}

/** The adapter's last entry before the snapshot and the very last, as far as they are in reach. */
async function entriesBefore(annals: AnnalsClient, id: string, slice: Slice): Promise<Entry[]> {
  const { uid, snapshotSeq: to, earliestSeq } = slice;
  const after = Math.max(to - REACH, earliestSeq);
  let own: Entry | undefined;
  let last: Entry | undefined;
  try {
    if (after < to)
      for await (last of annals.listEntries(id, { after, to, uid })) if (metaOf(last)) own = last;
  } catch (error) {
    if (!hasCode(error, "history_pruned")) throw error;
  }
  return [own, last].filter((entry) => entry !== undefined);
}

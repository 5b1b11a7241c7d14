// A document as ShareDB has it, worked out from a snapshot and the entries after it.

import type { Entry } from "../api/schemas.generated.ts";
import { invalid } from "../errors.ts";
import { type Format, type Meta, metaOf, type Patch } from "./entries.ts";
import { RICH_TEXT, typeOf } from "./types.ts";

/**
 * The snapshot of a document that is not yet created, or is deleted. Annals can read a string when
 * it compares `opaque` snapshots, where it could not read null.
 */
export const EMPTY = { delta: { ops: [] }, opaque: "" };

export const isEmptyDelta = (delta: unknown) => Object(delta).ops.length === 0;

/** The last entry that the adapter wrote, which has the snapshot's metadata. */
export interface LastCommit {
  readonly seq: number;
  readonly meta: Meta;
}

export interface Version {
  readonly uid: string;
  readonly format: Format;
  /** ShareDB's version too. */
  readonly seq: number;
  readonly link?: string | null;
  /** Null if the document is not yet created, or is deleted. */
  readonly type: string | null;
  /** The JSON of its data. */
  readonly json: string | undefined;
  readonly lastCommit?: LastCommit;
  /** When the entry at `seq` was stored, if it is another program's. */
  readonly changedAt?: number;
  /** The latest snapshot that is known here. */
  readonly snapshotSeq: number;
}

/** A new copy. Some types have documents whose data is undefined. */
export const dataOf = ({ json }: Version): unknown => json && JSON.parse(json);

export const notShareDbs = () =>
  invalid("the document in Annals has entries or a snapshot that are not ShareDB's");

export function lastCommitOf(entries: readonly Entry[]): LastCommit | undefined {
  const entry = entries.findLast(metaOf);
  return entry && { seq: entry.seq, meta: entry.meta as Meta };
}

/** An entry of another program, as one Delta. */
export function deltaOf({ patches }: Entry): unknown {
  return patches.reduce((sum, patch) => typeOf(RICH_TEXT).compose(sum, patch), EMPTY.delta);
}

/** It may change `snapshot` and `entries`, as some types change what they are given. */
export function replay(format: Format, snapshot: unknown, entries: readonly Entry[]): unknown {
  let data = snapshot;
  for (const entry of entries) {
    if (format === "delta") {
      for (const patch of entry.patches) data = typeOf(RICH_TEXT).apply(data, patch);
      continue;
    }
    const meta = metaOf(entry);
    if (!meta) throw notShareDbs();
    const { create, op } = entry.patches[0] as Patch;
    if (!meta.type) data = EMPTY.opaque;
    else if (create) data = typeOf(meta.type).create(create.data);
    else if (op !== undefined) data = typeOf(meta.type).apply(data, op);
  }
  return data;
}

/** What `data`, which is the result of `last`, is to ShareDB. */
export function describe(format: Format, data: unknown, last: Entry | undefined) {
  const meta = last && metaOf(last);
  let type: string | null = null;
  if (meta) type = meta.type === undefined ? RICH_TEXT : meta.type;
  else if (format === "delta" && (last || !isEmptyDelta(data))) type = RICH_TEXT;
  else if (format === "opaque" && (last || data !== EMPTY.opaque)) throw notShareDbs();
  const changedAt = last && !meta ? Date.parse(last.createdAt) : undefined;
  return { type, json: type ? JSON.stringify(data) : undefined, changedAt };
}

// How an operation lies in an entry: its content in the patches, and all else in `meta`.

import type { Entry } from "../api/schemas.generated.ts";
import { invalid } from "../errors.ts";
import { toJson } from "../input.ts";
import type { NewEntry } from "../log/append.ts";
import { type Metadata, type Operation, type Snapshot, uriOf } from "./types.ts";
import { takeUsers, type UserReference } from "./users.ts";

export type Format = "delta" | "opaque";

export interface Meta {
  /** Unique, since Annals would take a second, equal operation for a retry of the first. */
  commit: string;
  /** The document's, after the operation. It is left out on `delta`, unless it is null. */
  type?: string | null;
  /** The operation, less its version and its content. */
  op: Operation;
  /** The snapshot's `m`. */
  m?: Metadata | null;
  /** The operation's `m.data` was the document that it deleted. */
  hadData?: true;
  users?: UserReference[];
}

/** On `opaque` it has one of `create`, `op` and `del`, and on `delta` it has `ops`. */
export interface Patch extends Pick<Operation, "create" | "op" | "del"> {
  ops?: DeltaOp[];
  /** The operation's `m.fixup`: the operations that middleware added to it. */
  fixup?: unknown;
}

interface DeltaOp {
  insert?: unknown;
  delete?: number;
}

export interface Commit {
  commit: string;
  format: Format;
  op: Operation;
  snapshot: Snapshot;
  /** The JSON of the document before the operation. */
  before: string | undefined;
  userId: string | undefined;
  /** The other users that the metadata may name, each with the seq of an entry of theirs. */
  others: Map<string, number>;
}

/** Nothing if the entry is not this adapter's, as a restore is not. */
export function metaOf({ meta }: Entry): Meta | undefined {
  const { commit, op } = Object(meta);
  return typeof commit === "string" && typeof op === "object" && op ? (meta as Meta) : undefined;
}

export function toEntry(given: Commit): NewEntry {
  const { commit, format, snapshot, before, userId } = given;
  const parts: Pick<Meta, "op" | "m"> = JSON.parse(
    toJson({ op: { ...given.op, v: undefined }, m: snapshot.m }),
  );
  const { op } = parts;
  const clientId = clientIdOf(op.src);
  const patch = format === "delta" ? takeDelta(op, before) : takeContent(op);
  const hadData = (op.del && before !== undefined && toJson(op.m?.data) === before) || undefined;
  if (hadData) delete op.m?.data;
  patch.fixup = op.m?.fixup;
  delete op.m?.fixup;
  const known = new Map<string, number | undefined>(given.others);
  if (userId !== undefined) known.set(userId, undefined);
  const users = takeUsers(parts, known);
  const meta: Meta = {
    commit,
    type: snapshot.type ? (format === "delta" ? undefined : uriOf(snapshot.type)) : null,
    ...parts,
    hadData,
    users: users.length > 0 ? users : undefined,
  };
  return { seq: snapshot.v, clientId, userId, patches: [patch], meta };
}

/** Undoes `toEntry`, but for users and `m.data`. */
export function toOperation(format: Format, { seq, patches }: Entry, meta: Meta): Operation {
  const { fixup, ops, ...content } = patches[0] as Patch;
  const op = { ...structuredClone(meta.op), ...content, v: seq - 1 };
  if (format === "delta" && op.create?.data != null) op.create.data = withOps(op.create.data, ops);
  if (format === "delta" && op.op != null) op.op = withOps(op.op, ops);
  if (fixup !== undefined) op.m = { ...op.m, fixup };
  return op;
}

/** A connection chooses its own `src`. It must not pass for Annals' restores, or break the rules of ids. */
function clientIdOf(src: unknown): string {
  const fits = typeof src === "string" && /^(?!annals-|\.\.?$)[ -~]{1,512}$/.test(src);
  return fits ? src : "sharedb";
}

function takeContent(op: Operation): Patch {
  const patch = { create: op.create, op: op.op, del: op.del };
  delete op.create;
  delete op.op;
  return patch;
}

/** A Delta is an array, or an object with `ops`. An empty one of the same kind stays behind. */
function takeDelta(op: Operation, before: string | undefined): Patch {
  if (op.del) {
    const { ops = [] }: Patch = JSON.parse(before ?? "{}");
    const widthOf = ({ insert }: DeltaOp) => (typeof insert === "string" ? insert.length : 1);
    const length = ops.reduce((sum, each) => sum + widthOf(each), 0);
    return { ops: length > 0 ? [{ delete: length }] : [] };
  }
  const delta = op.create ? op.create.data : op.op;
  if (delta === undefined || delta === null) return { ops: [] };
  const { ops, ...rest } = Array.isArray(delta) ? { ops: delta } : Object(delta);
  if (!Array.isArray(ops)) throw invalid("a rich-text operation must be a Delta: [...] or {ops}");
  if (op.create) op.create.data = Array.isArray(delta) ? [] : rest;
  else op.op = Array.isArray(delta) ? [] : rest;
  return { ops };
}

const withOps = (emptied: unknown, ops: Patch["ops"]) =>
  Array.isArray(emptied) ? ops : { ops, ...(emptied as object) };

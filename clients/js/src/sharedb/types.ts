// ShareDB's operations and snapshots, as its database gets and gives them.

import ShareDB from "sharedb";
import { invalid } from "../errors.ts";

export type Metadata = Record<string, unknown>;

/** It has one of `create`, `op` and `del`, or none if middleware has taken `op` away. */
export interface Operation {
  v?: number;
  src?: string;
  seq?: number;
  create?: { type: string; data?: unknown };
  op?: unknown;
  del?: true;
  m?: Metadata | null;
}

export interface Snapshot {
  id?: string;
  v: number;
  type: string | null;
  data: unknown;
  m?: Metadata | null;
}

export const RICH_TEXT = "http://sharejs.org/types/rich-text/v1";

/** By its name or its URI. */
export function typeOf(name: string) {
  const type = ShareDB.types.map[name];
  if (!type) throw invalid(`the type ${name} is unknown; give it to ShareDB.types.register`);
  return type;
}

export const uriOf = (name: string) => typeOf(name).uri ?? name;

/** The id in Annals. No two pairs have the same. */
export const documentId = (collection: string, id: string) =>
  `${collection.replace(/[%/]/g, encodeURIComponent)}/${id}`;

import type { Entry } from "../trace.ts";

/** A place to keep edits. Each call resolves once its write is durable. */
export interface Peer {
  /** Makes a document that has `entries` already, and whose text is then `text`. */
  create(id: string, entries: Entry[], text: string): Promise<unknown>;
  append(id: string, entry: Entry): Promise<unknown>;
  /** Absent where the peer keeps the state by itself. */
  saveSnapshot?(id: string, seq: number, text: string): Promise<unknown>;
  /** The text at the head, from what is stored. */
  read(id: string): Promise<string>;
}

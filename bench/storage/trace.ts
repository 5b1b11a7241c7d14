// The real editing histories, and endless ones made by playing them again and again.

import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

export const SNAPSHOT_EVERY = 200;

export interface Patch {
  at: number;
  delete?: number;
  insert?: string;
}

export interface Entry<P = Patch> {
  seq: number;
  clientId: string;
  userId: string;
  patches: P[];
  createdAt?: string;
}

export function apply(text: string, patches: readonly Patch[]): string {
  let result = text;
  for (const { at, delete: count = 0, insert = "" } of patches) {
    result = result.slice(0, at) + insert + result.slice(at + count);
  }
  return result;
}

export class Trace<P = Patch> {
  readonly entries: Entry<P>[];
  readonly format: string;
  readonly #entryLines: Buffer;

  constructor(readonly name: string) {
    const file = new URL(`../../../shared/traces/${name}.jsonl.gz`, import.meta.url);
    const archive = gunzipSync(readFileSync(file));
    const [document, ...entries] = archive.toString().trimEnd().split("\n");
    this.format = JSON.parse(document).format;
    this.entries = entries.map((line) => JSON.parse(line));
    this.#entryLines = archive.subarray(archive.indexOf("\n"));
  }

  archive(id: string): Buffer {
    const document = JSON.stringify({ type: "document", id, format: this.format, snapshot: "" });
    return Buffer.concat([Buffer.from(document), this.#entryLines]);
  }
}

/** The text at each multiple of `SNAPSHOT_EVERY`, from 0. */
export function snapshots(entries: Entry[]): string[] {
  const texts = [""];
  let text = "";
  for (const { seq, patches } of entries) {
    text = apply(text, patches);
    if (seq % SNAPSHOT_EVERY === 0) texts.push(text);
  }
  return texts;
}

/** The start of a `text` trace, then an entry that deletes it all, then the same again. */
export class Loop {
  readonly #entries: Entry[];
  readonly #snapshots: string[];

  constructor(trace: Trace, length = trace.entries.length) {
    this.#entries = trace.entries.slice(0, length - (length % SNAPSHOT_EVERY) - 1);
    const text = this.#entries.reduce((before, { patches }) => apply(before, patches), "");
    const seq = this.#entries.length + 1;
    this.#entries.push({ ...this.#entries[0], seq, patches: [{ at: 0, delete: text.length }] });
    this.#snapshots = snapshots(this.#entries).slice(0, -1);
  }

  entry(seq: number): Entry {
    const { clientId, userId, patches } = this.#entries[(seq - 1) % this.#entries.length];
    return { seq, clientId, userId, patches };
  }

  entries(first: number, last: number): Entry[] {
    return Array.from({ length: last - first + 1 }, (_, index) => this.entry(first + index));
  }

  text(seq: number): string {
    const start = seq - (seq % SNAPSHOT_EVERY);
    const snapshot = this.#snapshots[(start / SNAPSHOT_EVERY) % this.#snapshots.length];
    return this.entries(start + 1, seq).reduce(
      (text, { patches }) => apply(text, patches),
      snapshot,
    );
  }

  /** An archive of one document with `count` entries, in pieces. */
  *archive(id: string, count: number): Generator<string> {
    const line = (entry: Entry) => `${JSON.stringify({ type: "entry", ...entry })}\n`;
    yield `${JSON.stringify({ type: "document", id, format: "text", snapshot: "" })}\n`;
    for (let first = 1; first <= count; first += 1000) {
      yield this.entries(first, Math.min(first + 999, count))
        .map(line)
        .join("");
    }
  }
}

export const TEXT_TRACES = ["seph-blog1", "clownschool", "json-crdt-patch"];

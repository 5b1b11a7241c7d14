// Which insertions and deletions a log holds, and so which part of an update is new to it.
//
// A `Y.Doc` cannot tell: it hides updates that wait for a missing one, and it cannot take back an
// update that Annals refuses.

import * as Y from "yjs";

import { type Range, Ranges } from "./ranges.ts";

type Decoded = ReturnType<typeof Y.decodeUpdate>;
type Struct = Decoded["structs"][number];

export class Known {
  readonly #inserted = new Ranges();
  readonly #deleted = new Ranges();
  readonly #base: Known | undefined;

  /** Knows all that `base` does, and learns more without changing it. */
  constructor(base?: Known) {
    this.#base = base;
  }

  add(update: Uint8Array): void {
    const decoded = Y.decodeUpdate(update);
    for (const struct of decoded.structs) {
      if (!isSkip(struct)) this.#inserted.add(struct.id.client, rangeOf(struct));
    }
    this.addDeletions(decoded);
  }

  addDeletions({ structs, ds }: Decoded): void {
    for (const struct of structs) {
      // Every copy lists what was collected among its deletions, though this update may not.
      if (struct instanceof Y.GC) this.#deleted.add(struct.id.client, rangeOf(struct));
    }
    for (const [client, runs] of ds.clients) {
      for (const { clock, len } of runs) this.#deleted.add(client, [clock, clock + len]);
    }
  }

  /** `update` from each client's first new insertion on, with its new deletions; or null if nothing is new. */
  newIn(update: Uint8Array): Uint8Array | null {
    const { structs, ds } = Y.decodeUpdate(update);
    const insertions = new Map<number, { start: number; structs: Struct[] }>();
    for (const struct of structs) {
      const { client } = struct.id;
      const run = insertions.get(client);
      if (run) {
        run.structs.push(struct);
      } else if (!isSkip(struct)) {
        const [gap] = this.#missing((known) => known.#inserted, client, rangeOf(struct));
        if (gap) insertions.set(client, { start: gap[0], structs: [struct] });
      }
    }
    const deletions = new Map<number, Range[]>();
    for (const [client, runs] of ds.clients) {
      const gaps = runs.flatMap(({ clock, len }) =>
        this.#missing((known) => known.#deleted, client, [clock, clock + len]),
      );
      if (gaps.length > 0) deletions.set(client, gaps);
    }
    if (insertions.size + deletions.size === 0) return null;

    // In a v1 update every count, client and clock is the same kind of number.
    const encoder = new Y.UpdateEncoderV1();
    const write = (...numbers: number[]) => {
      for (const number of numbers) encoder.writeLen(number);
    };
    write(insertions.size);
    for (const [client, { start, structs }] of insertions) {
      write(structs.length, client, start);
      for (const struct of structs) struct.write(encoder, Math.max(start - struct.id.clock, 0));
    }
    write(deletions.size);
    for (const [client, gaps] of deletions) {
      write(client, gaps.length);
      for (const [start, end] of gaps) write(start, end - start);
    }
    return encoder.toUint8Array();
  }

  #missing(set: (known: Known) => Ranges, client: number, range: Range): Range[] {
    const gaps = this.#base ? this.#base.#missing(set, client, range) : [range];
    return gaps.flatMap((gap) => set(this).missing(client, gap));
  }
}

/** Early versions of Yjs 13.6 do not export its class. */
function isSkip(struct: Struct): boolean {
  return !(struct instanceof Y.Item || struct instanceof Y.GC);
}

function rangeOf({ id, length }: Struct): Range {
  return [id.clock, id.clock + length];
}

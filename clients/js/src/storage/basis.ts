// What a sync server's copy of a document is based on: which document, and which history of it.

import type { AnnalsClient } from "../api/client.ts";
import { AnnalsError } from "../errors.ts";

export class Basis {
  /** Unknown for a document that was neither loaded nor created here. */
  readonly uid: string | undefined;
  /** The last entry that the copy is known to have. */
  seq: number;
  /** At `seq`. Only PostgreSQL gives links. */
  link: string | undefined;

  constructor(uid?: string, seq = 0, link?: string | null) {
    this.uid = uid;
    this.seq = seq;
    this.link = link ?? undefined;
  }

  /** Notes that the copy has the entries through `seq`. */
  advance(seq: number, link?: string | null): void {
    if (seq < this.seq) return;
    this.seq = seq;
    this.link = link ?? undefined;
  }

  /** Whether `link` is what a write on top of `seq` must name, so that nothing has to be read. */
  isAt(seq: number): boolean {
    return this.link === undefined || this.seq === seq;
  }

  /** The link at `seq`. Rejects with `history_diverged` if the log has lost what the copy has. */
  async linkAt(client: AnnalsClient, docId: string, seq: number): Promise<string | undefined> {
    if (this.isAt(seq)) return this.link;
    // The write itself is refused, and says why.
    if (!Number.isSafeInteger(seq) || seq < 0) return undefined;
    const read = (at: number, link?: string) =>
      client
        .listEntries(docId, { after: at, to: at, link, uid: this.uid })
        .firstPage()
        .catch(unlessUnreadable);
    // In this order, a failover between the two reads fails the second, or else the write.
    const page = await read(seq);
    await read(this.seq, this.link);
    return page?.link ?? undefined;
  }
}

/** Nothing can be compared with pruned history, or by a key that may only write. */
export function unlessUnreadable(error: unknown): undefined {
  if (error instanceof AnnalsError && ["history_pruned", "forbidden"].includes(error.code)) return;
  throw error;
}

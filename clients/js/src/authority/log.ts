// One document's log in Annals, read as an editor's documents and updates.

import type { AnnalsClient } from "../api/client.ts";
import type { Entry } from "../api/schemas.generated.ts";
import { PAST_THE_END } from "../log/reading.ts";
import type { Binding } from "./binding.ts";
import { callsForReload } from "./failures.ts";
import { CollabError, MAX_UPDATES, type Pulled, type Update } from "./protocol.ts";
import { type Revision, revisionText } from "./revision.ts";

export type Edit = Pick<Entry, "seq" | "clientId" | "patches">;

export interface Version<Doc> {
  readonly revision: Revision;
  readonly doc: Doc;
}

export class DocumentLog<Doc, Change> {
  constructor(
    readonly annals: AnnalsClient,
    readonly id: string,
    readonly binding: Binding<Doc, Change>,
    readonly signal: AbortSignal,
  ) {}

  /** Reads no entries. If the log is replaced meanwhile, Annals refuses the revision later. */
  async headSnapshot(): Promise<{ revision: Revision; snapshot: unknown }> {
    const { annals, id, binding, signal } = this;
    const head = annals.listEntries(id, { after: PAST_THE_END, signal });
    const { format, uid, headSeq: seq, link } = await head.firstPage();
    if (format !== binding.format) {
      const message = `the document has the format ${format}, not ${binding.format}`;
      throw new CollabError("wrong_format", message);
    }
    return { revision: { uid, seq, link }, snapshot: await this.#snapshotAt(seq) };
  }

  entriesAfter({ uid, seq, link }: Revision, to?: number) {
    return this.annals.listEntries(this.id, { after: seq, link, uid, to, signal: this.signal });
  }

  async replay(from: Doc, edits: readonly Edit[]) {
    const updates: Update<Change>[] = [];
    let doc = from;
    for (const { seq, clientId, patches } of edits) {
      const next = await this.binding.fromPatches(doc, patches, () => this.#docAt(seq));
      updates.push({ clientID: clientId, ...next.change });
      doc = next.doc;
    }
    return { doc, updates };
  }

  /** The first updates after `from`, for an editor that is further behind than memory reaches. */
  async updatesAfter(from: Revision, headSeq: number): Promise<Pulled<Change>> {
    try {
      const to = Math.min(from.seq + MAX_UPDATES, headSeq);
      const { entries, link } = await this.entriesAfter(from, to).firstPage();
      const { updates } = await this.replay(await this.#docAt(from.seq), entries);
      const seq = from.seq + entries.length;
      return { revision: revisionText({ uid: from.uid, seq, link }), updates };
    } catch (cause) {
      // An old version need not fit today's schema.
      if (callsForReload(cause) || cause instanceof CollabError) throw reloadRequired(cause);
      throw cause;
    }
  }

  /** The log's version at the same seq, if it differs only where a redaction has masked it. */
  async masked({ revision: { uid, seq }, doc: own }: Version<Doc>) {
    const { headSeq, link } = await this.entriesAfter({ uid, seq }, seq).firstPage();
    if (headSeq < seq) return undefined;
    const doc = await this.#docAt(seq);
    if (!isMasked(this.binding.toJSON(own), this.binding.toJSON(doc))) return undefined;
    return { revision: { uid, seq, link }, doc };
  }

  async #docAt(seq: number): Promise<Doc> {
    return this.binding.fromSnapshot(await this.#snapshotAt(seq));
  }

  async #snapshotAt(seq: number): Promise<unknown> {
    return (await this.annals.state(this.id, { seq, signal: this.signal })).state;
  }
}

function isMasked(own: unknown, stored: unknown): boolean {
  if (typeof own === "string" && typeof stored === "string") {
    const fits = (unit: string, at: number) => unit === "█" || unit === own[at];
    return own.length === stored.length && stored.split("").every(fits);
  }
  if (!own || !stored || typeof own !== "object" || typeof stored !== "object")
    return own === stored;
  const [owns, others] = [Object.entries(own).flat(), Object.entries(stored).flat()];
  return owns.length === others.length && owns.every((each, at) => isMasked(each, others[at]));
}

export function reloadRequired(cause?: unknown): CollabError {
  const message = "the history no longer goes on from this editor's copy; load the document again";
  return new CollabError("reload_required", message, { cause });
}

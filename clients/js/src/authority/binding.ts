// What an authority needs to know of one kind of editor.

import type { FormatName } from "../api/schemas.generated.ts";

/** A `Doc` is never changed in place. A `Change` is the JSON of one update, less its client. */
export interface Binding<Doc, Change> {
  readonly format: FormatName;
  /** The snapshot that a new document starts from. */
  firstSnapshot(id: string): Promise<unknown>;
  fromSnapshot(snapshot: unknown): Doc;
  /** What an editor loads. */
  toJSON(doc: Doc): unknown;
  /** Throws if editors must not be served at this head. */
  checkHead?(doc: Doc): void;
  /** Throws if what an editor sent is no change that fits `doc`. */
  toPatches(doc: Doc, sent: Record<string, unknown>): { doc: Doc; patches: unknown[] };
  /** `stored` reads Annals' own result, for patches that the editor's library does not take. */
  fromPatches(
    doc: Doc,
    patches: readonly unknown[],
    stored: () => Promise<Doc>,
  ): Promise<{ doc: Doc; change: Change }>;
}

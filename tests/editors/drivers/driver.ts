// How a test connects an editor to a document's log, whatever its format.

import type { Editor } from "./editor.ts";

/** An open editor, as a sync server sees it. */
export interface Peer {
  editor: Editor;
  /** Applies the patches of another's entry. */
  receive(patches: unknown[]): void;
  /** The patches that it has written since the last call. */
  take(): unknown[];
  /** Whether the document has held half of a surrogate pair, where `editor.text()` may not show it. */
  hasHalfCharacter?(): boolean;
}

export interface Driver {
  format: "yjs" | "prosemirror" | "delta" | "slate" | "text";
  /** Of a new document. */
  snapshot: unknown;
  /** Opens an editor on the document that has these patches. In Yjs, `id` is its client. */
  join(patches: unknown[], id?: number): Peer;
  /**
   * Loads each saved document into an editor that is bound to nothing, and gives what that would
   * save. It throws at one that the editor's rules do not allow.
   */
  load(documents: unknown[]): unknown[];
}

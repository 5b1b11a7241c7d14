// What an editor and its authority send each other. All of it is JSON.
//
// Editors name a revision where the collab packages count versions. A count cannot tell one history
// from another after a failover or an erasure, and cannot be made again once the log is pruned.

/** One entry of the log, as an editor sends and receives it. */
export type Update<Change> = Change & { clientID: string | number };

export type Message<Change = unknown> =
  | { type: "load" }
  | { type: "pull"; revision: string }
  | { type: "push"; revision: string; updates: readonly Update<Change>[] };

export interface Loaded {
  revision: string;
  doc: unknown;
}

export interface Pulled<Change> {
  /** After the updates. */
  revision: string;
  updates: Update<Change>[];
}

export interface Pushed {
  /** False if the revision is not the head. The editor pulls, then pushes again. */
  accepted: boolean;
}

export interface Refused {
  error: { code: CollabErrorCode; message: string };
}

export type Reply<Change = unknown> = Loaded | Pulled<Change> | Pushed | Refused;

export type CollabErrorCode =
  | "doc_not_found"
  | "erased"
  | "forbidden"
  | "invalid_patch"
  | "invalid_request"
  | "invalid_snapshot"
  | "reload_required"
  | "schema_mismatch"
  | "too_large"
  | "unavailable"
  | "wrong_format";

/** The most updates in a push, and in the reply to a pull that has to read the log. */
export const MAX_UPDATES = 1000;

export class CollabError extends Error {
  override name = "CollabError";
  readonly code: CollabErrorCode;

  constructor(code: CollabErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }

  /** The same message may succeed later, or on another server. */
  get transient(): boolean {
    return this.code === "unavailable" || this.code === "schema_mismatch";
  }
}

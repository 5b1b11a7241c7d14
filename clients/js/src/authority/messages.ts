// Reads what an editor sent, and words the refusals that it gets.

import { hasCode, isErased } from "./failures.ts";
import { CollabError, type CollabErrorCode, MAX_UPDATES, type Update } from "./protocol.ts";
import { parseRevision, type Revision } from "./revision.ts";

export type Request =
  | { type: "load" }
  | { type: "pull"; from: Revision }
  | { type: "push"; from: Revision; updates: Update<object>[] };

const malformed = (message: string) => new CollabError("invalid_request", message);

export function parseMessage(message: unknown): Request {
  const { type, revision, updates } = Object(message);
  if (type === "load") return { type };
  if (type === "pull") return { type, from: parseRevision(revision) };
  if (type !== "push") throw malformed('a message must have the type "load", "pull" or "push"');
  if (!Array.isArray(updates) || updates.length === 0 || updates.length > MAX_UPDATES)
    throw malformed(`updates must be an array of 1 to ${MAX_UPDATES} updates`);
  for (const update of updates) {
    const clientID: unknown = update?.clientID;
    if (typeof clientID !== "string" && typeof clientID !== "number")
      throw malformed("each update must have a clientID: a string or a number");
    // The history would show its entries as Annals' own restores and reverts.
    if (String(clientID).startsWith("annals-"))
      throw malformed('a clientID must not start with "annals-"');
  }
  return { type, from: parseRevision(revision), updates };
}

/** Nothing if it is the server's own trouble, whose details are not for editors. */
export function asRefusal(error: unknown): CollabError | undefined {
  if (error instanceof CollabError) return error;
  if (isErased(error)) return new CollabError("erased", "the document was erased");
  if (hasCode(error, "doc_not_found", "invalid_patch", "invalid_request", "too_large"))
    return new CollabError(error.code as CollabErrorCode, error.message);
}

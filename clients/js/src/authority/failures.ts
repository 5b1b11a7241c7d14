// Tells the client's errors apart. They go by code, since a program may hold their classes twice:
// by `import` and by `require`.

import type { AnnalsError, DocNotFoundError, ErrorCode } from "../errors.ts";

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is AnnalsError {
  const { code, uncertain } = Object(error);
  return typeof uncertain === "boolean" && codes.includes(code);
}

export const isErased = (error: unknown) =>
  hasCode(error, "doc_not_found") && (error as DocNotFoundError).erased;

/** The log no longer goes on from where the caller's copy ends. */
export const callsForReload = (error: unknown) =>
  hasCode(error, "doc_not_found", "history_diverged", "history_pruned", "seq_conflict");

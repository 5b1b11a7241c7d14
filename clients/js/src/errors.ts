// What calls reject with. An aborted call rejects with its signal's reason instead.

import type { Code, Problem } from "./api/schemas.generated.ts";

/** The server's codes, and four for a call that got no answer from it. */
export type ErrorCode = Code | "connection_failed" | "timeout" | "bad_reply" | "closed";

export interface ErrorDetails {
  status?: number;
  problem?: Problem;
  retryAfterMs?: number;
  uncertain?: boolean;
  cause?: unknown;
}

export class AnnalsError extends Error {
  override name = "AnnalsError";
  readonly code: ErrorCode;
  /** The HTTP status, if there was a reply. */
  readonly status?: number;
  /** The server's refusal as it came. */
  readonly problem?: Problem;
  readonly retryAfterMs?: number;
  /** A write may have taken effect all the same. */
  uncertain: boolean;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message, "cause" in details ? { cause: details.cause } : undefined);
    this.code = code;
    this.status = details.status;
    this.problem = details.problem;
    this.retryAfterMs = details.retryAfterMs;
    this.uncertain = details.uncertain ?? false;
  }

  /** The same call may succeed later. */
  get transient(): boolean {
    if (this.code === "connection_failed" || this.code === "timeout") return true;
    return [408, 429, 502, 503, 504].includes(this.status ?? 0);
  }
}

/** There is no such document, or the one with that `uid` is gone. */
export class DocNotFoundError extends AnnalsError {
  override name = "DocNotFoundError";
  /** A document with that id was erased: close it. */
  readonly erased = this.problem?.erased === true;
}

/** The log moved on. Catch up to `headSeq` and submit again. */
export class SeqConflictError extends AnnalsError {
  override name = "SeqConflictError";
  readonly headSeq = this.problem?.headSeq ?? 0;
}

/** The database has lost entries that the caller has, as in a failover. Load the document again. */
export class HistoryDivergedError extends AnnalsError {
  override name = "HistoryDivergedError";
  readonly headSeq = this.problem?.headSeq ?? 0;
}

/** That history is deleted. Read from `earliestSeq`. */
export class HistoryPrunedError extends AnnalsError {
  override name = "HistoryPrunedError";
  readonly earliestSeq = this.problem?.earliestSeq ?? 0;
}

const classes: Partial<Record<Code, typeof AnnalsError>> = {
  doc_not_found: DocNotFoundError,
  seq_conflict: SeqConflictError,
  history_diverged: HistoryDivergedError,
  history_pruned: HistoryPrunedError,
};

export function refusal(problem: Problem, retryAfterMs?: number): AnnalsError {
  const { code, detail, status } = problem;
  const uncertain = status >= 500 && code !== "needs_postgres";
  return new (classes[code] ?? AnnalsError)(code, detail, {
    status,
    problem,
    retryAfterMs,
    uncertain,
  });
}

export const invalid = (message: string, cause?: unknown) =>
  new AnnalsError("invalid_request", message, cause === undefined ? {} : { cause });

export const closed = () => new AnnalsError("closed", "the client is closed; make a new one");

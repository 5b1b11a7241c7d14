// When a failed request may be sent again, and after how long.

import { AnnalsError } from "../errors.ts";

const FIRST_MS = 50;
const LONGEST_MS = 2000;

/** `idempotent`: carrying the request out twice is the same as once. */
export function mayRetry(error: unknown, idempotent: boolean): error is AnnalsError {
  return error instanceof AnnalsError && error.transient && (idempotent || !error.uncertain);
}

/** Doubles with each failure. Half is random, so that clients do not all come back together. */
export function backoffMs(failures: number, retryAfterMs = 0): number {
  const ceiling = Math.min(FIRST_MS * 2 ** failures, LONGEST_MS);
  return retryAfterMs + (ceiling * (1 + Math.random())) / 2;
}

/** `Retry-After` is a number of seconds or a date. */
export function parseRetryAfter(header: string | undefined): number | undefined {
  if (!header) return undefined;
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}

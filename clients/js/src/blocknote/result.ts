// Annals' errors as the results that BlockNote expects.

import type { VersionError, VersionResult } from "@blocknote/core/extensions";
import { AnnalsError, type ErrorCode } from "../errors.ts";

const TYPES: Partial<Record<ErrorCode, "network" | "forbidden" | "conflict" | "not-found">> = {
  connection_failed: "network",
  unauthenticated: "forbidden",
  forbidden: "forbidden",
  legal_hold: "forbidden",
  already_exists: "conflict",
  seq_conflict: "conflict",
  history_diverged: "conflict",
  doc_not_found: "not-found",
  not_found: "not-found",
  history_pruned: "not-found",
};

function classify({ code, status = 400, uncertain }: AnnalsError): VersionError {
  if (code === "timeout") return { type: "timeout", outcome: uncertain ? "unknown" : "unchanged" };
  const type = TYPES[code];
  return type ? { type } : { type: "server", status };
}

/** Anything but an `AnnalsError` rejects: an abort, or a bug. */
export async function resultOf<T>(
  work: () => Promise<T>,
  report: (error: AnnalsError) => void,
): Promise<VersionResult<T>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    if (!(error instanceof AnnalsError)) throw error;
    report(error);
    return { ok: false, error: classify(error) };
  }
}

// What a reply, or the lack of one, means.

import type { Problem } from "../api/schemas.generated.ts";
import { AnnalsError, invalid, refusal } from "../errors.ts";
import { parseRetryAfter } from "./retry.ts";

export interface Reply {
  status: number;
  headers: Record<string, string | undefined>;
  text: string;
}

/** Not Annals' answer: a proxy's, or that of another server at this URL. */
export function badReply({ status, headers, text }: Reply): AnnalsError {
  const start = JSON.stringify(text.slice(0, 200));
  return new AnnalsError(
    "bad_reply",
    `the reply is not from Annals (HTTP ${status}, ${start}); check the URL and any proxy`,
    {
      status,
      retryAfterMs: parseRetryAfter(headers["retry-after"]),
      uncertain: status < 300 || status >= 500,
    },
  );
}

export function parse<T>(reply: Reply): T {
  if (reply.status === 204) return undefined as T;
  if (!reply.headers["content-type"]?.includes("json")) throw badReply(reply);
  try {
    return JSON.parse(reply.text);
  } catch {
    throw badReply(reply);
  }
}

/** The version whose content a reply has. Any server's page could pass for the content itself. */
export function seqOf(reply: Reply): number {
  const seq = reply.headers["annals-seq"];
  if (seq === undefined) throw badReply(reply);
  return Number(seq);
}

/** The error for a reply that is no success. */
export function failure(reply: Reply): AnnalsError {
  try {
    const problem = parse<Problem>(reply);
    const fits = reply.status !== 413 || problem.code === "too_large";
    if (typeof problem.code === "string" && problem.status === reply.status && fits) {
      return refusal(problem, parseRetryAfter(reply.headers["retry-after"]));
    }
  } catch {
    // Whatever else it holds, it is not Annals' refusal.
  }
  if (reply.status === 413) {
    const message = "a proxy before Annals refused the request as too large; raise its limit";
    return new AnnalsError("too_large", message, { status: 413 });
  }
  return badReply(reply);
}

/** The error for a request that got no whole reply. `sent`: some of it may have left. */
export function interruption(cause: unknown, origin: string, sent: boolean): AnnalsError {
  const { code = "", message } = cause as NodeJS.ErrnoException;
  if (code === "UND_ERR_INVALID_ARG") return invalid(message, cause);
  const details = { cause, uncertain: sent };
  return /^UND_ERR_\w+_TIMEOUT$/.test(code)
    ? new AnnalsError("timeout", `Annals at ${origin} did not answer in time`, details)
    : new AnnalsError(
        "connection_failed",
        `the connection to Annals at ${origin} failed: ${message || code}`,
        details,
      );
}

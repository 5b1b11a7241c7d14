// Restores and reverts. Each names a head, so that it can be sent again after a lost reply.

import type { Head, Restore, Revert, Reverted } from "../api/schemas.generated.ts";
import { AnnalsError } from "../errors.ts";
import type { Transport } from "../http/transport.ts";
import { atHead } from "./head.ts";
import { entryPage, PAST_THE_END } from "./reading.ts";

/** Without `ifHead` it names the present head, so edits that others make first are undone too. */
export async function restore(
  transport: Transport,
  id: string,
  request: Restore,
  signal?: AbortSignal,
): Promise<Head> {
  const send = (ifHead: number) =>
    transport.call("restore", { ids: [id], body: { ...request, ifHead }, signal });
  if (request.ifHead !== undefined && request.ifHead !== null) return send(request.ifHead);
  return atHead(await headOf(transport, id, signal), send);
}

export async function revert(
  transport: Transport,
  id: string,
  request: Revert,
  signal?: AbortSignal,
): Promise<Reverted> {
  const send = (ifHead?: number | null) =>
    transport.call("revert", { ids: [id], body: { ...request, ifHead }, signal });
  if (request.dryRun || (request.ifHead !== undefined && request.ifHead !== null))
    return send(request.ifHead);
  return atHead(await headOf(transport, id, signal), send);
}

/** A key that may not read gets a seq that no head is, and learns the head from the conflict. */
async function headOf(transport: Transport, id: string, signal?: AbortSignal): Promise<number> {
  try {
    return (await entryPage(transport, id, { after: PAST_THE_END, signal })).headSeq;
  } catch (error) {
    if (error instanceof AnnalsError && error.code === "forbidden") return PAST_THE_END;
    throw error;
  }
}

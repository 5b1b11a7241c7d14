// A restore that is carried out once at most, however often it is sent.

import type { Head, Restore } from "../api/schemas.generated.ts";
import { AnnalsError, SeqConflictError } from "../errors.ts";
import type { Transport } from "../http/transport.ts";
import { entryPage, PAST_THE_END } from "./reading.ts";

/** How often a restore that names no head is sent anew because someone else wrote first. */
const MAX_RACES = 20;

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
  let head = await headOf(transport, id, signal);
  for (let races = 0; ; races++) {
    try {
      return await send(head);
    } catch (error) {
      if (!(error instanceof SeqConflictError) || races === MAX_RACES) throw error;
      head = error.headSeq;
    }
  }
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

// The steps of Yjs's sync protocol, as an editor and Hocuspocus exchange them.

import { IncomingMessage, MessageType } from "@hocuspocus/server";
import * as Y from "yjs";

export interface Sync {
  type: number;
  payload: Uint8Array;
}

const STATE_VECTOR = 0;

/** The sync step in a socket's message, if it is one. */
export function syncIn(bytes: Uint8Array): Sync | undefined {
  const message = new IncomingMessage(bytes);
  message.readVarString();
  const kind: MessageType = message.readVarUint();
  if (kind !== MessageType.Sync && kind !== MessageType.SyncReply) return undefined;
  return { type: message.readVarUint(), payload: message.readVarUint8Array() };
}

export function isUpdate({ type }: Sync): boolean {
  return type === 1 || type === 2;
}

/** Whether Hocuspocus sends the step unasked. */
export function isBroadcast({ type }: Sync): boolean {
  return type === 2;
}

/** The clocks that the sender is sure to have reached. Throws if the step cannot be read. */
export function clocksIn({ type, payload }: Sync): Map<number, number> {
  if (type === STATE_VECTOR) return Y.decodeStateVector(payload);
  return new Map(
    Y.decodeUpdate(payload).structs.map(({ id, length }) => [id.client, id.clock + length]),
  );
}

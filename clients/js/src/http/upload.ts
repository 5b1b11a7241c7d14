// Sends a body that the caller may be reading from a file.

import { Readable } from "node:stream";
import type { Request } from "./wire.ts";

/** A source that fails rejects with its own error, which is not the connection's fault. */
export async function upload<T>(
  source: NonNullable<Request["body"]>,
  send: (body: Request["body"]) => Promise<T>,
): Promise<T> {
  if (typeof source === "string" || source instanceof Uint8Array) return send(source);
  // It may fail before the connection is open. Reading it then throws the error.
  const stream = source instanceof Readable ? source.on("error", () => {}) : undefined;
  let fault: unknown;
  const chunks = (async function* () {
    try {
      yield* source;
    } catch (error) {
      fault = error;
      throw error;
    }
  })();
  try {
    return await send(chunks);
  } catch (error) {
    throw fault ?? error;
  } finally {
    stream?.destroy();
  }
}

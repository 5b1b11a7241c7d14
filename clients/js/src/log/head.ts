// A write that is carried out once at most, however often it is sent, because it names the head.

import { SeqConflictError } from "../errors.ts";

/** How often it is sent anew because someone else wrote first. */
const MAX_RACES = 20;

/** Sends it with `head` as `ifHead`, and then with each head that a conflict reports. */
export async function atHead<T>(head: number, send: (ifHead: number) => Promise<T>): Promise<T> {
  for (let races = 0; ; races++) {
    try {
      return await send(head);
    } catch (error) {
      if (!(error instanceof SeqConflictError) || races === MAX_RACES) throw error;
      head = error.headSeq;
    }
  }
}

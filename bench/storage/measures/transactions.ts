// What a busy document's appends cost while something else runs for long.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { AnnalsClient } from "annals-client";
import { type Figure, median, number, timed } from "../report.ts";
import { Stage } from "../stage.ts";

const APPENDS = 8000;
const SAMPLE = 500;

/** The median milliseconds of the last appends. */
async function lastAppends(client: AnnalsClient, id: string): Promise<number> {
  await client.createDoc(id, null);
  const times: number[] = [];
  for (let seq = 1; seq <= APPENDS; seq++)
    times.push(await timed(() => client.append(id, { seq, clientId: "c", patches: [seq] })));
  return median(times.slice(-SAMPLE));
}

export function transactions(): Promise<Figure[]> {
  return Stage.with(async (stage) => {
    const client = stage.client();
    const alone = await lastAppends(client, "alone");

    let [isUploading, sent] = [true, 0];
    async function* twentyKilobytesASecond() {
      yield `${JSON.stringify({ type: "document", id: "slow", snapshot: 0 })}\n`;
      for (; isUploading; await sleep(50))
        yield `${JSON.stringify({ type: "entry", seq: ++sent, clientId: "c", patches: ["x".repeat(940)] })}\n`;
    }
    const upload = stage
      .client(await stage.server.tenant())
      .importArchive(twentyKilobytesASecond());
    const besideUpload = await lastAppends(client, "upload");
    isUploading = false;
    assert.equal((await upload).entries, sent);

    // What pg_dump holds for as long as it runs.
    const dump = await stage.pool.connect();
    await dump.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SELECT 1");
    const besideDump = await lastAppends(client, "dump");
    await dump.query("COMMIT");
    dump.release();

    const figure = (beside: string, ms: number, atMost: number) => ({
      name: `Milliseconds an append after ${number(APPENDS)}, beside ${beside}`,
      annals: number(ms),
      other: `alone ${number(alone)}`,
      ratio: ms / alone,
      atMost,
    });
    return [figure("a slow upload", besideUpload, 1.25), figure("a dump", besideDump, 3)];
  });
}

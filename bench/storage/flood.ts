// A tenant that takes all it can get, in a process of its own. Its parent sends it a number of
// seconds, and it floods for that long and answers with what it got done.

import assert from "node:assert/strict";
import { constants, setPriority } from "node:os";
import { AnnalsClient } from "annals-client";
import type { TestTenant } from "../../clients/js/test/server.ts";
import { annals } from "./peers/annals.ts";
import { apply, Loop, Trace } from "./trace.ts";
import { Writers } from "./writers.ts";

const BATCHED_WRITERS = 1000;
const LONE_WRITERS = 32;
const BLAMES = 8;
const EXPORTS = 4;
const PATIENCE_MS = 300_000;

export interface Flooded {
  appendsPerSecond: number;
  blames: number;
  exports: number;
}

// It stands for other machines, whose work would not take the server's cores.
setPriority(constants.priority.PRIORITY_LOW);
process.once("disconnect", () => process.exit());

const given: TestTenant = JSON.parse(process.argv[2]);
const tenant = { ...given, timeoutMs: PATIENCE_MS, retryForMs: PATIENCE_MS };
const client = new AnnalsClient(tenant);
const trace = new Trace("seph-blog1");
const text = trace.entries.reduce((before, { patches }) => apply(before, patches), "");
await client.importArchive(trace.archive("long"));

// Each peer has a client of its own, which stands for a process of its own.
const peer = () =>
  annals({ tenant, closing: (resource) => resource }, "text", { shareRequests: false });
const loops = [new Loop(new Trace("clownschool"))];
const teams = [await Writers.create(peer(), "batched", BATCHED_WRITERS, loops)];
for (let index = 0; index < LONE_WRITERS; index++) {
  teams.push(await Writers.create(peer(), `lone-${index}`, 1, loops));
}

async function blame(): Promise<void> {
  const { spans } = await client.blame("long");
  assert.equal(spans.map((span) => ("text" in span ? span.text : "")).join(""), text);
}

async function exportDoc(): Promise<void> {
  let end = Buffer.alloc(0);
  for await (const piece of client.exportDoc("long")) {
    end = Buffer.concat([end, piece.subarray(-2000)]).subarray(-2000);
  }
  assert(end.includes('"type":"end"'));
}

/** How many times `work` ran, `width` at a time. */
async function repeat(seconds: number, width: number, work: () => Promise<void>): Promise<number> {
  const end = performance.now() + seconds * 1000;
  let count = 0;
  const worker = async () => {
    for (; performance.now() < end; count++) await work();
  };
  await Promise.all(Array.from({ length: width }, worker));
  return count;
}

process.on("message", async (seconds: number) => {
  const [paces, blames, exports] = await Promise.all([
    Promise.all(teams.map((team) => team.write(seconds))),
    repeat(seconds, BLAMES, blame),
    repeat(seconds, EXPORTS, exportDoc),
  ]);
  for (const team of teams) await team.check();
  const appendsPerSecond = paces.reduce((sum, { perSecond }) => sum + perSecond, 0);
  process.send?.({ appendsPerSecond, blames, exports } satisfies Flooded);
});
process.send?.("ready");

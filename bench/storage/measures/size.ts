// Bytes on disk for each entry of the real histories. Copies make the size of a page negligible.

import assert from "node:assert/strict";
import type { AnnalsClient } from "annals-client";
import { PlainTables } from "../peers/plain.ts";
import { type Figure, number } from "../report.ts";
import { Stage } from "../stage.ts";
import { SNAPSHOT_EVERY, TEXT_TRACES, Trace } from "../trace.ts";

/** About how many entries the copies of one history have together. */
const ENTRIES = 250_000;

export async function size(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const name of [...TEXT_TRACES, "clownschool-yjs"]) {
    const trace = new Trace<unknown>(name);
    const ids = Array.from(
      { length: Math.ceil(ENTRIES / trace.entries.length) },
      (_, copy) => `doc-${copy}`,
    );
    const [ours, theirs] = await Stage.with(async (stage) => {
      const [client, plain] = [stage.client(), await PlainTables.create(stage.pool)];
      const both = () => Promise.all([stage.bytes("annals"), stage.bytes("public")]);
      const before = await both();
      for (const id of ids) await client.importArchive(trace.archive(id));
      const snapshots = await storedSnapshots(client, ids[0], trace.entries.length);
      for (const id of ids) await plain.import(id, trace.entries, snapshots);
      const after = await both();
      return after.map((bytes, side) => (bytes - before[side]) / ids.length / trace.entries.length);
    });
    figures.push({
      name: `Bytes an entry, \`${name}\``,
      annals: number(ours),
      other: `plain tables ${number(theirs)}`,
      ratio: theirs / ours,
      atLeast: 20,
    });
  }
  return figures;
}

/** Both sides then hold the same snapshots. */
async function storedSnapshots(client: AnnalsClient, id: string, head: number): Promise<string[]> {
  const snapshots: string[] = [];
  for (let seq = 0; seq <= head; seq += SNAPSHOT_EVERY) {
    const slice = await client.history(id, { from: seq, to: seq });
    assert.equal(slice?.snapshotSeq, seq);
    snapshots.push(slice.snapshot as string);
  }
  return snapshots;
}

// The server's peak of resident memory.

import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { type Figure, number } from "../report.ts";
import { inParallel, Stage } from "../stage.ts";
import { Loop, Trace } from "../trace.ts";

const DOCUMENTS = 10_000;
const LIMIT_MB = 300;
const ENTRIES = 10_000_000;

export async function memory(): Promise<Figure[]> {
  const loop = new Loop(new Trace("clownschool"));
  const active = await Stage.with((stage) => activeDocuments(stage, loop));
  const [few, many] = [
    await Stage.with((stage) => roundTrip(stage, loop, ENTRIES / 10)),
    await Stage.with((stage) => roundTrip(stage, loop, ENTRIES)),
  ];
  return [
    {
      name: `Memory, ${number(DOCUMENTS)} active \`text\` documents`,
      annals: `${number(active)} MB`,
      other: `${LIMIT_MB} MB`,
      ratio: active / LIMIT_MB,
      atMost: 1,
    },
    ...["import", "export"].map((name, index) => ({
      name: `Memory, ${name} of 10 million entries`,
      annals: `${number(many[index])} MB`,
      other: `1 million: ${number(few[index])} MB`,
      ratio: many[index] / few[index],
      atMost: 1.25,
    })),
  ];
}

/** Each has a text of 10 kB, and all are written at once. */
async function activeDocuments(stage: Stage, loop: Loop): Promise<number> {
  const [client, text] = [stage.client(), loop.text(20_000).slice(0, 10_000)];
  await inParallel(DOCUMENTS, 16, (index) =>
    client.createDoc(`doc-${index}`, text, { format: "text" }),
  );
  await inParallel(DOCUMENTS, DOCUMENTS, async (index) => {
    for (let seq = 1; seq <= 30; seq++) await client.append(`doc-${index}`, loop.entry(seq));
  });
  assert.equal((await client.state("doc-0")).state, loop.text(30) + text);
  return stage.peakMemory();
}

/** The peaks of importing one long document and, after a restart, of exporting it. */
async function roundTrip(stage: Stage, loop: Loop, entries: number): Promise<number[]> {
  const client = stage.client();
  const imported = await client.importArchive(Readable.from(loop.archive("long", entries)));
  assert.equal(imported.entries, entries);
  const peak = stage.peakMemory();
  await stage.server.restart();
  let lines = 0;
  for await (const chunk of client.exportDoc("long")) {
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++;
  }
  assert(lines > entries);
  return [peak, stage.peakMemory()];
}

// Blame and the dashboard's History page, on documents of one size with ten times the history.

import assert from "node:assert/strict";
import { OPERATOR_KEY } from "../../../clients/js/test/server.ts";
import { type Figure, median, number, timed } from "../report.ts";
import { Stage } from "../stage.ts";
import { archive } from "../together.ts";
import { Loop, TEXT_TRACES, Trace } from "../trace.ts";

const ROUNDS = 9;
/** Before each round. Over all rounds, a blame is everywhere between one caching and the next. */
const NEW_EDITS = 1000;

/** The cookie of a new auditor's session. */
async function signIn(stage: Stage): Promise<string> {
  const { url, tenantId } = stage.tenant;
  const invited = await fetch(`${url}/v1/tenants/${tenantId}/invitations`, {
    method: "POST",
    headers: { authorization: `Bearer ${OPERATOR_KEY}`, "content-type": "application/json" },
    body: JSON.stringify({ email: "auditor@example.com", role: "auditor" }),
  });
  const joined = await fetch(((await invited.json()) as { url: string }).url, {
    method: "POST",
    headers: { origin: url },
    body: new URLSearchParams({ password: "the benchmark's password" }),
    redirect: "manual",
  });
  return joined.headers.getSetCookie()[0].split(";")[0];
}

/** Imports all but the last rounds of a history, which ends just before its writers start over. */
async function history(
  stage: Stage,
  cookie: string,
  format: "text" | "yjs",
  [lap, laps]: number[],
) {
  const loops = TEXT_TRACES.map((name) => new Loop(new Trace(name), lap));
  const [client, id, edits] = [
    stage.client(),
    `${format}-${laps}`,
    loops.length * (lap * laps - 1),
  ];
  const lines = String(archive(id, format, edits, loops))
    .trimEnd()
    .split("\n");
  const later = lines.splice(-2 * ROUNDS * NEW_EDITS);
  await client.importArchive(Buffer.from(`${lines.join("\n")}\n`));
  const readers = {
    Blame: () => client.blame(id),
    "The History page": async () => {
      const page = await fetch(`${stage.tenant.url}/t/${stage.tenant.tenantId}/docs/${id}`, {
        headers: { cookie },
      });
      assert.match(await page.text(), /user-2/);
    },
  };
  const times = [];
  for (const [name, read] of Object.entries(readers)) {
    await stage.value("WITH gone AS (DELETE FROM annals.replay_cache) SELECT 1");
    const [first, next] = [await timed(read), [] as number[]];
    for (let round = 0; round < ROUNDS; round++) {
      const entries = later.splice(0, NEW_EDITS).map((line) => {
        const { seq, clientId, userId, patches } = JSON.parse(line);
        return { seq, clientId, userId, patches };
      });
      await client.append(id, entries);
      next.push(await timed(read));
    }
    times.push({ name, edits, first, next: median(next) });
  }
  return times;
}

export function histories(): Promise<Figure[]> {
  return Stage.with(async (stage) => {
    const [cookie, figures] = [await signIn(stage), [] as Figure[]];
    for (const [format, lap, laps] of [
      ["text", 16_600, 2],
      ["yjs", 16_600, 1],
    ] as const) {
      const short = await history(stage, cookie, format, [lap, laps]);
      const long = await history(stage, cookie, format, [lap, 10 * laps]);
      long.forEach(({ name, edits, ...times }, index) => {
        for (const when of ["next", "first"] as const) {
          figures.push({
            name: `${name}, \`${format}\`, ${number(edits)} edits, ms, ${when === "first" ? "the first time" : "again"}`,
            annals: number(times[when]),
            other: `a tenth of the edits ${number(short[index][when])}`,
            ratio: times[when] / short[index][when],
            atMost: 2,
          });
        }
      });
    }
    return figures;
  });
}

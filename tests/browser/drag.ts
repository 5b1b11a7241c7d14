// For the benchmark: drags through a whole history and back, one move a frame, and times the frames.

import assert from "node:assert/strict";

import { type Person, open, run } from "./harness.ts";
import { openHistory, slider, wrongTexts } from "./scrubber.ts";

interface Input {
  person: Person;
  path: string;
  frames: number;
  hashes: Record<string, string>;
}

await run<Input>(async (browser, { person, path, frames, hashes }) => {
  const page = await open(browser, person);
  const wasm = page.waitForResponse("**/*.wasm");
  await openHistory(page, path);
  const wasmBytes = (await (await wasm).request().sizes()).responseBodySize;
  // Offline, a frame can only come from replay.
  await page.context().setOffline(true);
  const dragged = await slider(page).evaluate(async (input: HTMLInputElement, frames) => {
    const [times, shown] = [[] as number[], document.querySelector("input[data-version]") as HTMLInputElement];
    const versions = new Set<string>();
    for (let frame = 0; frame <= frames; frame++) {
      input.valueAsNumber = Math.round(Number(input.max) * Math.abs(1 - (2 * frame) / (frames + 0.5)));
      input.dispatchEvent(new Event("input", { bubbles: true }));
      times.push(await new Promise<number>(requestAnimationFrame));
      // A pointer's moves arrive between frames, not within one.
      await new Promise((resolve) => setTimeout(resolve));
      versions.add(shown.value);
    }
    return { millis: times.slice(1).map((time, index) => time - times[index]), versions: versions.size };
  }, frames);
  assert.deepEqual(await wrongTexts(page, hashes), []);
  return { ...dragged, wasmBytes };
});

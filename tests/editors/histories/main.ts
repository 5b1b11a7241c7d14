// Random histories of one editor, one for each seed.

import type { EditorName } from "../drivers/index.ts";
import { answer } from "../harness.ts";
import { generate } from "./generate.ts";

await answer(async ({ editor, seeds, actions }: { editor: EditorName; seeds: number[]; actions: number }) => {
  const histories = [];
  for (const seed of seeds) histories.push(await generate(editor, seed, actions));
  return histories;
});

// A random history of one editor.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import type { EditorName } from "../drivers/index.ts";
import { answer } from "../harness.ts";
import { generate } from "./generate.ts";

interface Input {
  editor: EditorName;
  seed: number;
  actions: number;
  /** Where histories are kept from one run to the next. */
  folder?: string | null;
}

await answer(async ({ editor, seed, actions, folder }: Input) => {
  const file = folder && `${folder}/${editor}-${seed}-${actions}.json`;
  if (file && existsSync(file)) return JSON.parse(readFileSync(file, "utf8"));
  const history = await generate(editor, seed, actions);
  if (file) writeFileSync(file, JSON.stringify(history));
  return history;
});

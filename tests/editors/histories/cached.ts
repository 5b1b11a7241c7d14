// Histories take long to make, so a run may keep them for the next.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import type { EditorName } from "../drivers/index.ts";
import { generate } from "./generate.ts";

/** As `generate`. They are kept in the folder that `ANNALS_TEST_HISTORIES` names, if it is set. */
export async function history(editor: EditorName, seed: number, actions: number): ReturnType<typeof generate> {
  const folder = process.env.ANNALS_TEST_HISTORIES;
  const file = folder && `${folder}/${editor}-${seed}-${actions}.json`;
  if (file && existsSync(file)) return JSON.parse(readFileSync(file, "utf8"));
  const made = await generate(editor, seed, actions);
  if (file) writeFileSync(file, JSON.stringify(made));
  return made;
}

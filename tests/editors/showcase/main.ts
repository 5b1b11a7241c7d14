// The timetable's history in each of the editors that are asked for, and how that editor draws it.

import { answer } from "../harness.ts";
import { write } from "./story.ts";

await answer(async (editors: ("tiptap" | "lexical")[]) => {
  const documents = [];
  for (const editor of editors) documents.push({ editor, ...(await write(editor)) });
  return documents;
});

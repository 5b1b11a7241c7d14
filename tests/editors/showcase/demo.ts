// Records the timetable in Tiptap as a script of the demo. `npm run demo` runs it.

import { writeFileSync } from "node:fs";
import { write } from "./story.ts";

const { versions } = await write("tiptap");
const sittings = ["13 09:20", "12 14:05", "8 10:40", "6 11:15", "5 16:30"];
let script = "";
for (const [index, { userId, action, patches }] of versions.entries()) {
  const before = versions[index - 1];
  if (userId !== before?.userId) script += `\n\n@ ${userId} ${sittings.shift()}`;
  if (userId !== before?.userId || action !== before.action) script += "\n+";
  script += ` ${patches.join(",")}`;
}
writeFileSync(new URL("../../../server/src/demo/scripts/winter-timetable.txt", import.meta.url), `${script.trim()}\n`);

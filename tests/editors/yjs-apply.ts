// What a real Yjs client shows after each list of updates.

import * as Y from "yjs";
import { answer } from "./harness.ts";
import { content } from "./yjs-content.ts";

await answer((logs: string[][]) =>
  logs.map((updates) => {
    const doc = new Y.Doc();
    for (const update of updates) Y.applyUpdate(doc, Buffer.from(update, "base64"));
    return content(doc);
  }),
);

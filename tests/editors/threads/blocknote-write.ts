// One update, in which BlockNote's thread store puts three threads into a document.

import { DefaultThreadStoreAuth } from "@blocknote/core/comments";
import { YjsThreadStore } from "@blocknote/core/yjs";
import * as Y from "yjs";
import { answer } from "../harness.ts";

const said = (text: string) => ({
  body: [{ id: "b1", type: "paragraph", props: {}, content: [{ type: "text", text, styles: {} }], children: [] }],
});

await answer(async () => {
  const doc = new Y.Doc();
  const as = (user: string) => new YjsThreadStore(user, doc.getMap("threads"), new DefaultThreadStoreAuth(user, "editor"));
  const [gone, ann] = [as("gone-user"), as("ann")];

  const open = await gone.createThread({ initialComment: said("Why <here>?") });
  const withdrawn = await ann.addComment({ threadId: open.id, comment: said("Withdrawn") });
  await ann.deleteComment({ threadId: open.id, commentId: withdrawn.id, softDelete: true });

  const settled = await ann.createThread({ initialComment: said("Settled") });
  await gone.addReaction({ threadId: settled.id, commentId: settled.comments[0].id, emoji: "👍" });
  await ann.resolveThread({ threadId: settled.id });

  await ann.createThread({ initialComment: said("By Ann alone") });
  return Buffer.from(Y.encodeStateAsUpdate(doc)).toString("base64");
});

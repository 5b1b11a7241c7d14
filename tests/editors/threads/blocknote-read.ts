// What BlockNote's own thread stores and editor make of each `[product, thread]`.

import { BlockNoteEditor } from "@blocknote/core";
import { DefaultThreadStoreAuth, type ThreadData, TiptapThreadStore } from "@blocknote/core/comments";
import { YjsThreadStore } from "@blocknote/core/yjs";
import * as Y from "yjs";
import { answer } from "../harness.ts";

const auth = new DefaultThreadStoreAuth("ann", "editor");

/** With its times as numbers, as BlockNote keeps them in a document. */
function toMap(fields: object) {
  const stored = ([key, value]: [string, unknown]) =>
    [key, key.endsWith("At") ? Date.parse(String(value)) : value] as const;
  return new Y.Map(Object.entries(fields).map(stored));
}

function throughYjs(thread: ThreadData) {
  const comments = thread.comments.map(({ reactions, ...comment }) => {
    const each = reactions.flatMap(({ userIds, ...reaction }) =>
      userIds.map((userId) => [`${userId}-${reaction.emoji}`, toMap({ ...reaction, userId })] as const),
    );
    return toMap({ ...comment, reactionsByUser: new Y.Map(each) });
  });
  const threads = new Y.Doc().getMap("threads");
  threads.set(thread.id, toMap({ ...thread, comments: Y.Array.from(comments) }));
  return new YjsThreadStore("ann", threads, auth).getThread(thread.id);
}

function throughTiptap(thread: ThreadData) {
  // The real provider needs Tiptap's service, and reading asks it for nothing but the thread.
  const provider = { getThread: () => thread } as unknown as ConstructorParameters<typeof TiptapThreadStore>[1];
  return new TiptapThreadStore("ann", provider, auth).getThread(thread.id);
}

await answer((cases: [string, ThreadData][]) =>
  cases.map(([product, stored]) => {
    const thread = product === "blocknote" ? throughYjs(stored) : throughTiptap(stored);
    const comments = thread.comments.filter((comment) => !comment.deletedAt).map((comment) => {
      const { doc } = BlockNoteEditor.create({ initialContent: comment.body }).prosemirrorState;
      return {
        by: comment.userId,
        text: doc.textBetween(0, doc.content.size, "\n"),
        reacted: comment.reactions.flatMap((reaction) => reaction.userIds),
        isDated: comment.updatedAt >= comment.createdAt,
      };
    });
    return { resolved: thread.resolved, comments };
  }),
);

// One thread for each product. `gone-user` begins it and reacts, and `ann` answers with a mention.

import type { ThreadDataPlain } from "@liveblocks/core";
import type { ThreadData } from "@blocknote/core/comments";
import type { TCollabThread } from "@hocuspocus/provider";
import { answer } from "../harness.ts";

const date = new Date("2020-01-01T09:00:00.000Z");
const [iso, millis] = [date.toISOString(), date.getTime()];
const gone = { id: "gone-user", name: "Gone User", avatarUrl: "https://example.com/gone.png" };
const text = (text: string) => ({ type: "text", text });
const doc = (...content: object[]) => ({ type: "doc", content: [{ type: "paragraph", content }] });
const blocks = (said: string) => [
  { id: "b1", type: "paragraph", props: {}, content: [{ ...text(said), styles: {} }], children: [] },
];

const tiptapThread = { id: "t", createdAt: millis, updatedAt: millis, deletedAt: null };
const times = { createdAt: iso, updatedAt: iso };
const tiptap: TCollabThread = {
  ...tiptapThread,
  data: { user: gone },
  comments: [
    { id: "1", ...times, data: { user: gone }, content: doc(text("Is it final?")) },
    {
      id: "2",
      ...times,
      data: { user: { id: "ann", name: "Ann" } },
      content: doc(text("Not yet"), { type: "mention", attrs: { id: gone.id, label: gone.name } }),
    },
  ],
  deletedComments: [
    { id: "3", ...times, deletedAt: iso, data: { user: { id: "bo" } }, content: doc(text("Withdrawn")) },
  ],
};

const reactions = [gone.id, "bo"].map((userId) => ({ emoji: "👍", createdAt: millis, userId }));
const blocknoteOnTiptap: TCollabThread = {
  ...tiptapThread,
  data: { userId: gone.id, metadata: {} },
  comments: [
    { id: "1", ...times, data: { userId: gone.id, metadata: {} }, content: blocks("Is it final?") },
    { id: "2", ...times, data: { userId: "ann", metadata: {}, reactions }, content: blocks("Not yet") },
  ],
  deletedComments: [
    { id: "3", ...times, deletedAt: iso, data: { userId: "bo" }, content: blocks("Withdrawn") },
  ],
};

const inRoom = { type: "comment" as const, threadId: "t", roomId: "a", createdAt: iso, attachments: [], metadata: {} };
const liveblocks: ThreadDataPlain = {
  type: "thread",
  id: "t",
  roomId: "a",
  ...times,
  resolved: false,
  visibility: "public",
  metadata: {},
  comments: [
    {
      ...inRoom,
      id: "cm_1",
      userId: gone.id,
      reactions: [],
      body: { version: 1, content: [{ type: "paragraph", children: [{ text: "Is it final?" }] }] },
    },
    {
      ...inRoom,
      id: "cm_2",
      userId: "ann",
      reactions: [{ emoji: "👍", createdAt: iso, users: [{ id: gone.id }, { id: "bo" }] }],
      body: {
        version: 1,
        content: [{ type: "paragraph", children: [{ text: "Not yet" }, { type: "mention", kind: "user", id: gone.id }] }],
      },
    },
    { ...inRoom, id: "cm_3", userId: "bo", reactions: [], deletedAt: iso },
  ],
};

const comment = { type: "comment" as const, createdAt: date, updatedAt: date, metadata: {}, reactions: [] };
const blocknote: ThreadData = {
  type: "thread",
  id: "t",
  createdAt: date,
  updatedAt: date,
  resolved: false,
  resolvedBy: gone.id,
  resolvedUpdatedAt: date,
  metadata: {},
  comments: [
    { ...comment, id: "1", userId: gone.id, body: blocks("Is it final?") },
    {
      ...comment,
      id: "2",
      userId: "ann",
      body: blocks("Not yet"),
      reactions: [{ emoji: "👍", createdAt: date, userIds: [gone.id, "bo"] }],
    },
    { ...comment, id: "3", userId: "bo", deletedAt: date, body: undefined },
  ],
};

await answer(() => ({ tiptap, blocknoteOnTiptap, liveblocks, blocknote }));

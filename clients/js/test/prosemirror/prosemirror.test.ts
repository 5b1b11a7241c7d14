import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { getSchema } from "@tiptap/core";
import {
  joinBackward,
  lift,
  setBlockType,
  splitBlock,
  toggleMark,
  wrapIn,
} from "@tiptap/pm/commands";
import { wrapInList } from "@tiptap/pm/schema-list";
import StarterKit from "@tiptap/starter-kit";
import { type NodeSpec, Schema } from "prosemirror-model";
import { Plugin, TextSelection } from "prosemirror-state";
import type { AnnalsClient } from "../../src/index.ts";
import { ProseMirrorAuthority, type Send, schemaJson } from "../../src/prosemirror/index.ts";
import {
  caller,
  checkBlame,
  closing,
  LETTERS,
  overTheWire,
  sendTo,
  typeThroughACrash,
  USERS,
} from "../authority/stage.ts";
import { setUp } from "../fixture.ts";
import { random } from "../hocuspocus/random.ts";
import { waitFor } from "../server.ts";
import { openEditor, type TestEditor } from "./editor.ts";

const tiptap = getSchema([StarterKit]);

const schemaWith = (nodes: Record<string, NodeSpec> = {}) =>
  new Schema({
    nodes: {
      doc: { content: "block+" },
      p: { content: "text*", group: "block" },
      text: {},
      ...nodes,
    },
  });

const p = (text: string) => ({ type: "p", content: [{ type: "text", text }] });
const node = (type: string, ...content: object[]) => ({ type, content });
const replace = (from: number, to: number, ...content: object[]) => ({
  stepType: "replace",
  from,
  to,
  slice: { content },
});

const start = (t: TestContext, annals: AnnalsClient, schema: Schema, seed?: object) =>
  closing(t, new ProseMirrorAuthority({ annals, schema, seed: () => seed, onError() {} }));

/** Waits until the editors have saved all, and have exactly the stored document. */
async function allShow(annals: AnnalsClient, ...editors: TestEditor[]) {
  await waitFor("all is saved", () => editors.every(({ isSaved }) => isSaved()));
  const { seq, state } = await annals.state("doc");
  const has = ({ state: { doc, schema } }: TestEditor) =>
    doc.eq(schema.nodeFromJSON(Object(state).doc));
  await waitFor("the editors have the stored document", () => editors.every(has));
  return { seq, doc: Object(state).doc };
}

test("a schema's JSON has what decides a step's result, in order", () => {
  const schema = new Schema({
    topNode: "page",
    nodes: {
      page: { content: "(text | image)*", marks: "", toDOM: () => ["div", 0], code: true },
      image: {
        inline: true,
        atom: true,
        attrs: { src: {}, alt: { default: null, validate() {} } },
      },
      text: { group: "inline" },
    },
    marks: { strong: { excludes: "", parseDOM: [{ tag: "b" }] }, em: { group: "font" } },
  });
  const expected = {
    topNode: "page",
    nodes: {
      page: { content: "(text | image)*", marks: "" },
      image: { inline: true, atom: true, attrs: { src: {}, alt: { default: null } } },
      text: { group: "inline" },
    },
    marks: { strong: { excludes: "" }, em: { group: "font" } },
  };
  assert.equal(JSON.stringify(schemaJson(schema)), JSON.stringify(expected));
  assert.deepEqual(schemaJson(new Schema(schemaJson(tiptap))), schemaJson(tiptap));
});

test("an editor whose plugin refuses another's edit says so", async (t) => {
  const { direct } = await setUp(t, []);
  const schema = schemaWith();
  const authority = start(t, direct, schema, node("doc", p("Hi")));
  const limit = new Plugin({ filterTransaction: ({ doc }) => doc.textContent.length < 5 });
  const ann = await openEditor(t, schema, sendTo(authority), [limit]);
  (await openEditor(t, schema, sendTo(authority))).type("Too long. ");
  assert.equal((await waitFor("she is told", () => ann.errors[0])).code, "reload_required");
});

test("steps that break the schema are refused, and no editor can change the schema", async (t) => {
  const { direct } = await setUp(t, []);
  const schema = schemaWith({ pair: { content: "p{2} | p{64}", group: "block" } });
  const ann = caller(start(t, direct, schema, node("doc", p("Hi"))));
  const { revision } = await ann.load();
  const fits = replace(1, 1, { type: "text", text: "!" });
  for (const steps of [
    undefined,
    [],
    [fits, null],
    [fits, { stepType: "teleport" }],
    [fits, replace(9, 9, p("past the end"))],
    [fits, replace(0, 0, node("table"))],
    [fits, replace(0, 5)],
    [fits, replace(0, 0, node("pair", p("alone")))],
    [replace(0, 4, node("p", p("nested")))],
  ]) {
    const { error } = await ann.push(revision, { clientID: 1, steps });
    assert.equal(error?.code, "invalid_patch", JSON.stringify(steps));
  }
  const steps = [{ ...fits, schema: schemaJson(schemaWith()), restoredFrom: 0 }, fits];
  assert.deepEqual(await ann.push(revision, { clientID: 1, steps }), { accepted: true });
  const stored = await direct.listEntries("doc").toArray();
  assert.deepEqual(
    stored.map(({ patches }) => patches),
    [[fits, fits]],
  );

  const seeded = caller(start(t, direct, schema, node("doc", node("pair"))), {}, "other");
  assert.equal((await seeded.load()).error.code, "unavailable");
  assert.equal(await direct.load("other"), null);
});

test("an entry reaches editors even if ProseMirror refuses the document between its steps", async (t) => {
  const { direct } = await setUp(t, []);
  const schema = schemaWith({ pair: { content: "p{2} | p{64}", group: "block" } });
  const seed = node("doc", p("1"), node("pair", p("a"), p("b")), p("2"));
  const authority = start(t, direct, schema, seed);
  const { revision } = await caller(authority).load();
  const editor = await openEditor(t, schema, sendTo(authority));
  await direct.append("doc", {
    seq: 1,
    clientId: "c",
    patches: [replace(7, 10), replace(4, 4, p("c"))],
  });
  await allShow(direct, editor);
  assert.equal(editor.text(), "1ca2");
  const { updates } = await caller(start(t, direct, schema)).pull(revision);
  assert.deepEqual(overTheWire(updates[0].steps), [replace(3, 11, node("pair", p("c"), p("a")))]);
});

test("a document moves to a later schema in one call, and open editors go on", async (t) => {
  const { direct } = await setUp(t, []);
  const first = schemaWith();
  const later = schemaWith({
    p: { content: "text*", group: "block", attrs: { align: { default: "left" } } },
    rule: { group: "block" },
  });
  const [old, next] = [start(t, direct, first), start(t, direct, later)];
  assert.equal(await next.moveToSchema("doc"), false);
  // As a load balancer would, it tries the new server once the old one has refused.
  let send = sendTo(old);
  const balanced: Send = async (message, signal) => {
    const reply = await send(message, signal);
    if (Object(reply).error?.code === "schema_mismatch") send = sendTo(next);
    return reply;
  };
  const ann = await openEditor(t, first, balanced);
  ann.type("a");
  await allShow(direct, ann);
  assert.match((await caller(next).load()).error.message, /in the node p; .* call moveToSchema/);

  const moves = await Promise.all(
    ["ann", "bob"].map((userId) => next.moveToSchema("doc", { userId })),
  );
  assert.deepEqual(moves.sort(), [false, true]);
  ann.type("b");
  const bob = await openEditor(t, later, sendTo(next));
  const { doc } = await allShow(direct, ann, bob);
  assert.deepEqual(doc, node("doc", { ...p("ba"), attrs: { align: "left" } }));
  assert.deepEqual([ann.schemaChanges, bob.schemaChanges], [1, 0]);
  await direct.restore("doc", 1);
  await allShow(direct, ann, bob);
  assert.equal(bob.text(), "a");

  bob.dispatch(bob.state.tr.setNodeAttribute(0, "align", "right"));
  await waitFor("it is saved", bob.isSaved);
  await assert.rejects(old.moveToSchema("doc"), { code: "schema_mismatch", message: /p\.align/ });
  bob.dispatch(bob.state.tr.insert(0, later.node("rule")));
  await waitFor("she must load again", () => ann.errors.at(-1)?.code === "reload_required");
  await assert.rejects(old.moveToSchema("doc"), { code: "schema_mismatch", message: /rule/ });
  assert.deepEqual(Object((await direct.state("doc")).state).schema, schemaJson(later));
});

test("a document that was created with a whole spec opens", async (t) => {
  const { direct } = await setUp(t, []);
  const { nodes, marks } = tiptap.spec;
  const schema = { nodes: nodes.toObject(), marks: marks.toObject() };
  const doc = node("doc", { type: "paragraph" });
  await direct.createDoc("doc", { schema, doc }, { format: "prosemirror" });
  assert.deepEqual((await caller(start(t, direct, tiptap)).load()).doc, doc);
});

test("two editors on two servers converge through a crash, and get a revert and a restore", async (t) => {
  const { direct, client } = await setUp(t, [], { retryForMs: 0 });
  const editors = await Promise.all(
    [direct, client].map((annals, at) =>
      openEditor(t, tiptap, sendTo(start(t, annals, tiptap), { userId: USERS[at] })),
    ),
  );
  const { nodes, marks } = tiptap;
  const bold = toggleMark(marks.bold);
  const commands = [
    splitBlock,
    joinBackward,
    lift,
    bold,
    setBlockType(nodes.heading, { level: 2 }),
    wrapIn(nodes.blockquote),
    wrapInList(nodes.bulletList),
  ];
  const pick = random(3);
  const typed = { ann: 0, bob: 0 };
  await typeThroughACrash(direct, "doc", () => {
    for (const [at, user] of USERS.entries()) {
      const [editor, [first, ...others]] = [editors[at], LETTERS[user]];
      const { doc, tr } = editor.state;
      const { $head } = TextSelection.near(doc.resolve(pick(doc.content.size)));
      const from = pick(2) ? $head.start() : $head.end();
      const text = first + others[pick(others.length)];
      const command = commands[pick(2 * commands.length)];
      // Only the mark gets a range, so that no command deletes text.
      const to = command === bold ? from + text.length : from;
      tr.insertText(text, from);
      editor.dispatch(tr.setSelection(TextSelection.create(tr.doc, from, to)));
      command?.(editor.state, editor.dispatch);
      typed[user]++;
    }
  });
  const { seq, doc } = await allShow(direct, ...editors);
  const text = await checkBlame(direct, "doc");
  assert.equal(text.replaceAll("\n", ""), editors[0].text());
  // Nothing is doubled. prosemirror-collab itself drops a step whose place another user has removed.
  assert.ok(text.split("a").length - 1 <= typed.ann && text.split("U").length - 1 <= typed.bob);
  assert.ok(editors[1].errors.length > 0 && editors[1].errors.every(({ transient }) => transient));

  await direct.revert("doc", { userId: "bob" });
  await allShow(direct, ...editors);
  assert.doesNotMatch(editors[0].text(), /U/);
  await direct.restore("doc", seq);
  assert.deepEqual((await allShow(direct, ...editors)).doc, doc);
});

test("an open editor follows a redaction of its text and of a link's address", async (t) => {
  const { direct } = await setUp(t, []);
  const link = (href: string) => ({
    type: "text",
    text: "here",
    marks: [{ type: "link", attrs: { href } }],
  });
  const seed = node(
    "doc",
    node("paragraph", { type: "text", text: "a secret " }, link("https://a.example/secret")),
  );
  const editor = await openEditor(t, tiptap, sendTo(start(t, direct, tiptap, seed)));
  await direct.erase({ kind: "passage", id: "doc", text: "secret" });
  const { doc } = await allShow(direct, editor);
  assert.equal(editor.state.doc.textContent, "a  here");
  assert.equal(doc.content[0].content[1].marks[0].attrs.href, "https://a.example/");
  assert.deepEqual(editor.errors, []);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { ChangeSet, type ChangeSpec } from "@codemirror/state";
import {
  CodeMirrorAuthority,
  type TextPatch,
  toChangeSet,
  toPatches,
  toText,
} from "../../src/codemirror/index.ts";
import {
  caller,
  checkBlame,
  closing,
  LETTERS,
  sendTo,
  typeThroughACrash,
  USERS,
} from "../authority/stage.ts";
import { range, setUp } from "../fixture.ts";
import { random } from "../hocuspocus/random.ts";
import { waitFor } from "../server.ts";
import { openEditor } from "./editor.ts";

/** The offsets between the text's characters. */
const offsetsOf = (text: string) => [
  0,
  ...[...text.matchAll(/./gsu)].map((it) => it.index + it[0].length),
];

test("changes give the same text in CodeMirror, in Annals, and when read back", async (t) => {
  const { direct } = await setUp(t, []);
  let documents = 0;
  async function check(text: string, spec: ChangeSpec, expected?: TextPatch[]) {
    const doc = toText(text);
    const changes = ChangeSet.of(spec, doc.length);
    const patches = toPatches(changes, doc);
    if (expected) assert.deepEqual(patches, expected);
    const id = `doc-${documents++}`;
    await direct.createDoc(id, text, { format: "text" });
    await direct.append(id, { seq: 1, clientId: "c", patches });
    assert.equal((await direct.state(id)).state, changes.apply(doc).toString());
    assert.ok(toChangeSet(patches, doc.length).apply(doc).eq(changes.apply(doc)));
  }
  await check("Hello", [], []);
  await check("Hello", { from: 1, to: 5, insert: "i" }, [{ at: 1, delete: 4, insert: "i" }]);
  await check(
    "a😀b",
    [
      { from: 0, insert: "xy" },
      { from: 3, to: 4 },
    ],
    [
      { at: 0, insert: "xy" },
      { at: 5, delete: 1 },
    ],
  );
  await check("a\r\nb", { from: 4, insert: "\r\nc" }, [{ at: 4, insert: "\nc" }]);
  await check("a", { from: 1, insert: toText("\r\n\r") }, [{ at: 1, insert: "\r\n\r" }]);
  await check("😀", { from: 1, to: 2, insert: "\ude01" }, [{ at: 0, delete: 2, insert: "😁" }]);
  await check("😀", { from: 1, insert: "\ude01\ud83d" }, [{ at: 0, delete: 2, insert: "😁😀" }]);

  const pick = random(1);
  const words = (most: number) =>
    toText(
      range(1, pick(most))
        .map(() => [..."ab\n\r😀é\0"][pick(7)])
        .join(""),
    );
  for (const _ of range(1, 40)) {
    const text = words(30).toString();
    const offsets = offsetsOf(text);
    const change = () => {
      const at = pick(offsets.length);
      return { from: offsets[at], to: offsets[at + pick(3)], insert: words(4) };
    };
    await check(text, range(0, pick(4)).map(change));
  }
});

test("patches in any order become one change, and those that do not fit are refused", () => {
  const patches = [
    { at: 3, insert: "d" },
    { at: 0, delete: 1 },
    { at: 1, insert: "\n" },
  ];
  assert.deepEqual(toChangeSet(patches, 3).apply(toText("abc")).toJSON(), ["b", "cd"]);
  const many = range(0, 49_999).map((at) => ({ at: 2 * at, insert: "x" }));
  assert.equal(
    `${toChangeSet(many, 50_000).apply(toText("-".repeat(50_000)))}`,
    "x-".repeat(50_000),
  );
  assert.throws(() => toChangeSet([{ at: 2, delete: 2 }], 3), RangeError);
  assert.throws(() => toPatches(ChangeSet.empty(2), toText("abc")), /length of 2, not 3/);
});

test("a stored carriage return keeps its offset, and a seed's becomes a line feed", async (t) => {
  const { direct } = await setUp(t, []);
  const authority = closing(
    t,
    new CodeMirrorAuthority({ annals: direct, seed: () => "a\r\nb\rc", onError() {} }),
  );
  assert.deepEqual((await caller(authority, {}, "seeded").load()).doc, ["a", "b", "c"]);
  await direct.createDoc("doc", "a\r\nb", { format: "text" });
  const editor = await openEditor(t, sendTo(authority));
  editor.change({ from: editor.state.doc.line(2).from, insert: "x" });
  await waitFor("it is saved", editor.isSaved);
  await direct.append("doc", { seq: 2, clientId: "c", patches: [{ at: 5, insert: "\r\ny" }] });
  await waitFor("the editor has it", () => editor.text() === "a\r\nxb\r\ny");
  assert.equal((await direct.state("doc")).state, editor.text());
});

test("what is not a change of this text is refused, with the updates around it", async (t) => {
  const { direct } = await setUp(t, []);
  const ann = caller(closing(t, new CodeMirrorAuthority({ annals: direct, seed: () => "ab" })));
  const { revision } = await ann.load();
  const good = { clientID: "a", changes: [2, [0, "c"]] };
  for (const changes of [
    undefined,
    "x",
    [2],
    [4, [-1, "x"]],
    [1.5, [1.5]],
    [3, [0, "x\ny"]],
    [3, [0, "\ud83d"]],
  ]) {
    const { error } = await ann.push(revision, good, { clientID: "a", changes });
    assert.equal(error?.code, "invalid_patch", JSON.stringify(changes));
  }
  assert.deepEqual(await ann.push(revision, good, { clientID: "a", changes: [3] }), {
    accepted: true,
  });
  assert.deepEqual(await direct.state("doc"), { seq: 2, state: "abc" });
});

test("two editors on two servers converge through a crash, and get a revert and a restore", async (t) => {
  const { direct, client } = await setUp(t, [], { retryForMs: 0 });
  // One server waits for Annals, and the other passes each failure on to its editor.
  const editors = await Promise.all(
    [direct, client].map((annals, at) => {
      const authority = closing(t, new CodeMirrorAuthority({ annals, onError() {} }));
      return openEditor(t, sendTo(authority, { userId: USERS[at] }));
    }),
  );
  const pick = random(2);
  const typed = { ann: 0, bob: 0 };
  await typeThroughACrash(direct, "doc", () => {
    for (const [at, user] of USERS.entries()) {
      const [editor, [kept, ...others]] = [editors[at], LETTERS[user]];
      const offsets = offsetsOf(editor.text());
      const place = pick(offsets.length);
      const [from, to = from] = offsets.slice(place, place + 2);
      // Nobody deletes a user's first letter, so counting it shows an edit that is lost or doubled.
      const mayDelete = !/[aU]/.test(editor.text().slice(from, to));
      const insert = kept + [...others, "\n"][pick(others.length + 1)];
      editor.change({ from, to: mayDelete ? to : from, insert });
      typed[user]++;
    }
  });
  const allShow = async (what: string) => {
    await waitFor("all is saved", () => editors.every(({ isSaved }) => isSaved()));
    const { seq, state } = await direct.state("doc");
    await waitFor(what, () => editors.every(({ text }) => text() === state));
    return { seq, state };
  };
  const { seq, state } = await allShow("they converge");
  const text = await checkBlame(direct, "doc");
  assert.equal(text, state);
  assert.deepEqual({ ann: text.split("a").length - 1, bob: text.split("U").length - 1 }, typed);
  assert.ok(editors[1].errors.length > 0 && editors[1].errors.every(({ transient }) => transient));

  await direct.revert("doc", { userId: "bob" });
  assert.doesNotMatch(String((await allShow("they have the revert")).state), /U/);
  await direct.restore("doc", seq);
  assert.equal((await allShow("they have the restore")).state, state);
});

test("an edit whose user is erased before its confirmation is stored once", async (t) => {
  const { direct } = await setUp(t, []);
  const authority = closing(t, new CodeMirrorAuthority({ annals: direct, idleMs: 100 }));
  const send = sendTo(authority, { userId: "ann" });
  let [isOffline, hasPushed] = [false, false];
  const ann = await openEditor(t, async (message, signal) => {
    if (isOffline) throw new Error("offline");
    if (Object(message).type === "push" && !hasPushed) [isOffline, hasPushed] = [true, true];
    const reply = await send(message, signal);
    if (isOffline) throw new Error("offline");
    return reply;
  });
  ann.change({ from: 0, insert: "Hello" });
  await waitFor("it is stored", async () => (await direct.state("doc")).seq === 1);
  await waitFor("the document is closed", () => authority.openDocuments === 0);
  await direct.erase({ kind: "user", id: "ann" });
  isOffline = false;
  await waitFor("it is confirmed", ann.isSaved);
  assert.deepEqual([ann.text(), (await direct.state("doc")).state], ["Hello", "Hello"]);
});

test("an editor goes on through a redaction that overtakes another", async (t) => {
  const { direct, client, proxy } = await setUp(t, []);
  const authority = closing(t, new CodeMirrorAuthority({ annals: client }));
  const ann = await openEditor(t, sendTo(authority, { userId: "ann" }));
  ann.change({ from: 0, insert: "one secret word" });
  await waitFor("it is stored", ann.isSaved);
  const redact = (text: string) => direct.erase({ kind: "passage", id: "doc", text });
  const later = ["one"];
  proxy.otherwise = async (each) => {
    if (each.path.includes("/state")) await Promise.all(later.splice(0).map(redact));
    return each.forward();
  };
  await redact("secret");
  await waitFor("both are gone", () => ann.text() === "  word");
  assert.deepEqual(ann.errors, []);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import * as Y from "yjs";

import { range } from "../fixture.ts";
import { base64, block, bundle, type Edit, importHistory, setUpPanel, typed } from "./fixture.ts";
import { until } from "./page.ts";

const helper = { agent: "helper", clientId: "run-1" };

/** "Hello, big world" in three versions, of which the last has an agent's edit. */
const THREE = [
  typed(0, "ann", 0, "Hello there"),
  { minute: 10, userId: "bob", patches: [{ at: 6, delete: 5, insert: "world" }] },
  typed(20, "cy", 5, ","),
  { ...typed(21, "ann", 7, "big "), ...helper },
];

test("it is under 30 kB gzipped, and a server can import it", async (t) => {
  const { length } = gzipSync(bundle);
  t.diagnostic(`${length} bytes`);
  assert.ok(length < 30_000, `${length} bytes`);
  assert.equal(
    typeof (await import("../../src/element/index.ts")).AnnalsHistoryElement,
    "function",
  );
});

test("it shows each version's changes, its authors or its text alone", async (t) => {
  const { annals, open } = await setUpPanel(t);
  await importHistory(annals, "text", "", THREE);
  const panel = await open();
  await until(
    () => panel.marks(),
    [
      ["Added by cy", ","],
      ["Added by helper for Ann", "big "],
    ],
  );
  assert.deepEqual(await panel.titles(), ["09:21", "09:10", "09:00"]);
  await panel.sees("2 March 2020");
  await panel.click("Previous change");
  assert.equal(await panel.content.locator(".pointed").textContent(), "big ");

  await panel.rows.nth(1).click();
  await until(
    () => panel.marks(),
    [
      ["Deleted by Bob", "there"],
      ["Added by Bob", "world"],
    ],
  );
  await panel.click("Authors");
  await until(
    () => panel.marks(),
    [
      ["Written by Ann", "Hello "],
      ["Written by Bob", "world"],
    ],
  );
  await panel.click("Clean");
  await until(() => panel.marks(), []);
  await panel.shows("Hello world");
  assert.deepEqual(await panel.heard(), []);
});

test("it gives each author's share, and filters by an agent", async (t) => {
  const { annals, open } = await setUpPanel(t);
  await importHistory(annals, "text", "", THREE);
  const panel = await open();
  const authors = panel.element.locator(".author");
  await until(() => authors.allTextContents(), ["helperAgent25%", "AAnn38%", "BBob31%", "Ccy6%"]);
  await authors.first().click();
  await until(() => panel.marks(), [["Added by helper for Ann", "big "]]);
  assert.deepEqual(await panel.titles(), ["09:21"]);
  await authors.first().click();
  await until(() => panel.rows.count(), 3);
});

test("it loads a long history in pages, and finds an old agent and old names", async (t) => {
  const { annals, open, proxy } = await setUpPanel(t);
  const edits = range(0, 159).map((n) => ({
    ...typed(6 * n, "ann", 0, "x"),
    ...(n === 20 && helper),
  }));
  await importHistory(annals, "text", "Seed", edits);
  await annals.saveVersion("doc", "Early", 2, { userId: "bob" });
  const panel = await open();
  await until(() => panel.rows.count(), 50);
  await panel.element.getByRole("switch").click();
  await until(() => panel.titles(), ["Early"]);
  await panel.shows("xxSeed");
  await panel.sees("Named by Bob");
  const pages = proxy.seen.filter((it) => it.method === "GET" && it.path.includes("/timeline"));
  assert.equal(pages.length, 1);

  await panel.click(/^helper/);
  await until(() => panel.titles(), ["11:00"]);
  assert.equal(await panel.button("Show older versions").count(), 0);
  await panel.click(/^helper/);
  await panel.click("Show older versions");
  await until(() => panel.rows.count(), 161);
  await annals.append("doc", { seq: 161, clientId: "c", patches: [{ at: 0, insert: "!" }] });
  await until(() => panel.rows.count(), 162);
  await panel.rows.filter({ hasText: "Oldest version" }).click();
  await panel.shows("Seed");
});

test("it follows edits, also across a lost connection, until the document is erased", async (t) => {
  const { annals, open, proxy } = await setUpPanel(t);
  const panel = await open();
  await panel.sees("This document has no history yet.");
  await annals.createDoc("doc", "", { format: "text" });
  await panel.sees("This version is empty.");
  const type = (seq: number, userId: string) =>
    annals.append("doc", {
      seq,
      clientId: "c",
      userId,
      patches: [{ at: seq - 1, insert: `${seq}` }],
    });
  await type(1, "ann");
  await until(() => panel.marks(), [["Added by Ann", "1"]]);
  assert.equal(await panel.rows.count(), 1);

  proxy.otherwise = (each) => each.response.destroy();
  for (const { response } of proxy.seen) response.destroy();
  await panel.sees("Reconnecting…");
  await type(2, "bob");
  proxy.otherwise = (each) => each.forward();
  await panel.sees("Live");
  await until(
    () => panel.marks(),
    [
      ["Added by Ann", "1"],
      ["Added by Bob", "2"],
    ],
  );

  await annals.erase({ kind: "user", id: "bob" });
  for (const { response } of proxy.seen) response.destroy();
  await until(async () => (await panel.marks())[1], ["Added by Unknown author", "2"]);
  assert.equal(await panel.element.getByText("Bob").count(), 0);

  await annals.deleteDoc("doc");
  await panel.sees("This document was erased.");
  assert.equal(await panel.content.count(), 0);
});

test("users' text stays text, and rich content keeps its shape", async (t) => {
  const { annals, open } = await setUpPanel(t);
  const words = `<img src=x onerror="alert(1)"> &amp; </ins> {author} $&`;
  const doc = new Y.Doc();
  const links = new Y.XmlText();
  links.insert(0, "safe", { link: { href: "https://example.com/?a=1&b=2" } });
  links.insert(4, "unsafe", { link: { href: "javascript:alert(1)" } });
  doc
    .getXmlFragment("default")
    .push([
      block("paragraph", new Y.XmlText(words)),
      block("bulletList", block("listItem", block("paragraph", links))),
    ]);
  const patches = [base64(Y.encodeStateAsUpdate(doc))];
  await importHistory(annals, "yjs", "", [{ minute: 0, userId: words, agent: words, patches }]);
  await annals.saveVersion("doc", words, 1);
  const panel = await open();
  for (const [mode, verb] of [
    ["Changes", "Added"],
    ["Authors", "Written"],
  ]) {
    await panel.click(mode);
    await until(async () => (await panel.marks())[0], [`${verb} by ${words} for ${words}`, words]);
    const anchors = panel.content.locator("ul > li a");
    assert.deepEqual(
      await anchors.evaluateAll((all) =>
        all.map((it) => [it.textContent, it.getAttribute("href")]),
      ),
      [
        ["safe", "https://example.com/?a=1&b=2"],
        ["unsafe", null],
      ],
    );
  }
  assert.deepEqual(await panel.titles(), [words]);
  assert.equal(await panel.element.locator("img").count(), 0);
});

test("who wrote what is marked exactly, across blocks, breaks and lines of code", async (t) => {
  const { annals, open } = await setUpPanel(t);
  const doc = new Y.Doc();
  const edits: Edit[] = [];
  doc.on("update", (update, userId) =>
    edits.push({ minute: 0, userId, patches: [base64(update)] }),
  );
  const [line, code] = [new Y.XmlText("😀 two"), new Y.XmlText("\na\nb")];
  const blocks = [
    block("paragraph", new Y.XmlText("One"), block("hardBreak"), line),
    block("paragraph"),
    block("codeBlock", code),
  ];
  doc.transact(() => doc.getXmlFragment("default").push(blocks), "ann");
  doc.transact(() => line.insert(2, "!"), "bob");
  doc.transact(() => code.insert(4, "?"), "bob");
  await importHistory(annals, "yjs", "", edits);
  const panel = await open();
  await panel.click("Authors");
  const written = (tag: string, name: string) =>
    panel.content.locator(`${tag} [aria-description="Written by ${name}"]`).allTextContents();
  await until(() => written("p", "Bob"), ["!"]);
  assert.deepEqual(await written("pre", "Bob"), ["?"]);
  assert.deepEqual(await written("p", "Ann"), ["One", "😀", " two"]);
  assert.equal(await panel.content.locator("pre").textContent(), "\na\nb?");
});

test("HTML that Annals would never write builds nothing that runs or loads", async (t) => {
  const { annals, open, proxy } = await setUpPanel(t);
  await importHistory(annals, "text", "", THREE);
  const html = `<script>1</script><a href=" javascript:2" onclick="2" style="top:0">2</a><iframe src="/"></iframe>`;
  const headers = { "access-control-allow-origin": "*", "access-control-expose-headers": "*" };
  proxy.otherwise = (each) =>
    each.method === "GET" && each.path.includes("as=html")
      ? each.answer(200, html, { ...headers, "annals-seq": "4" })
      : each.forward();
  const panel = await open();
  assert.equal(
    await panel.content.innerHTML(),
    '<span>1</span><a target="_blank" rel="noopener noreferrer nofollow">2</a><span></span>',
  );
});

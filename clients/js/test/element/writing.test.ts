import assert from "node:assert/strict";
import { test } from "node:test";
import * as Y from "yjs";

import { AnnalsClient } from "../../src/index.ts";
import { waitFor } from "../server.ts";
import { base64, block, type Edit, importHistory, setUpPanel, typed } from "./fixture.ts";
import { until } from "./page.ts";

const TWO = [typed(0, "ann", 0, "One"), typed(10, "bob", 3, " two")];

test("it names a version, and takes no name from another", async (t) => {
  const { annals, open } = await setUpPanel(t);
  await importHistory(annals, "text", "", TWO);
  const names = async () =>
    (await annals.listVersions("doc").toArray()).map((it) => [it.name, it.seq, it.userId]);
  const panel = await open();
  await panel.name("Draft");
  await panel.name(" Final / 100% ");
  await panel.rows.nth(1).click();
  await panel.click("Name");
  for (const [name, error] of [
    ["Final / 100%", "Another version has this name."],
    ["..", "A version cannot have this name."],
  ]) {
    await panel.element.getByRole("textbox").fill(name);
    await panel.click("Save");
    await panel.sees(error);
  }
  assert.deepEqual(await names(), [["Final / 100%", 2, "ann"]]);

  await panel.rows.first().click();
  await panel.click("Rename");
  await panel.click("Remove name");
  await until(() => panel.titles(), ["09:10", "09:00"]);
  assert.deepEqual(await names(), []);
});

test("a restore whose reply is lost is made once, also of a version that was pruned", async (t) => {
  const { annals, open, proxy, text } = await setUpPanel(t);
  await importHistory(annals, "text", "", [...TWO, typed(20, "bob", 7, " three")]);
  await annals.saveVersion("doc", "Kept", 1);
  await annals.saveSnapshot("doc", 2, "One two");
  await annals.prune("doc", 1);
  const panel = await open();
  await until(() => panel.titles(), ["09:20", "Oldest version", "Kept"]);
  await panel.rows.last().click();
  await panel.shows("One");
  let lost = 0;
  proxy.otherwise = (each) =>
    each.method === "POST" && lost++ < 2 ? each.loseReply() : each.forward();
  await panel.click("Restore");
  await panel.click("Restore version");
  await panel.sees("The version is restored.");
  assert.deepEqual([await text(), (await annals.load("doc"))?.headSeq], ["One", 4]);
  assert.deepEqual(await panel.heard(), [["annals-restore", { seq: 1, headSeq: 4 }]]);
});

test("it previews and reverts one of an agent's runs, as far as it was shown", async (t) => {
  const { annals, open, text } = await setUpPanel(t);
  const run = (clientId: string, edit: Edit) => ({ ...edit, agent: "helper", clientId });
  await importHistory(annals, "text", "Old text", [
    run("first", { minute: 0, userId: "ann", patches: [{ at: 0, delete: 3, insert: "New" }] }),
    run("first", typed(10, "ann", 8, ", longer")),
    run("second", typed(11, "bob", 16, ".")),
    typed(12, "bob", 10, "much "),
  ]);
  const panel = await open();
  await panel.click("Revert…");
  await until(() => panel.marks(), [["Will be removed", "."]]);
  await panel.element.getByRole("combobox").selectOption("1. helper for Ann, 2 Mar 2020, 09:10");
  await until(
    async () => (await panel.marks()).sort(),
    [
      ["Will be removed", ", "],
      ["Will be removed", "New"],
      ["Will be removed", "longer"],
      ["Will come back", "Old"],
    ],
  );
  assert.equal(await text(), "New text, much longer.");

  const { minute: _, ...late } = run("first", typed(0, "ann", 22, "!"));
  await annals.append("doc", { ...late, seq: 5 });
  await panel.click("Revert run");
  await panel.sees("The run is reverted.");
  assert.equal(await text(), "Old textmuch .!");
  const detail = { agent: "helper", clientId: "first", headSeq: 6 };
  assert.deepEqual(await panel.heard(), [["annals-revert", detail]]);

  await annals.revert("doc", { clientId: "second" });
  await panel.rows.filter({ hasText: "09:12" }).click();
  await panel.click("Revert…");
  await panel.sees("Nothing of this run is left to revert.");
  assert.equal(await panel.button("Revert run").getAttribute("aria-disabled"), "true");
});

test("a revert's preview shows blocks that would come back, and a JSON document's values", async (t) => {
  const agent = { minute: 0, userId: "ann", agent: "helper" };
  const doc = new Y.Doc();
  const fragment = doc.getXmlFragment("default");
  for (const words of ["One", "Two", "Three", "Four"])
    fragment.push([block("paragraph", new Y.XmlText(words))]);
  const state = () => base64(Y.encodeStateAsUpdate(doc));
  const before = state();
  for (const at of [3, 1]) fragment.delete(at);
  const cases: [string, unknown, unknown, string][] = [
    ["yjs", before, state(), "One Two Three Four"],
    ["json-patch", { size: 1 }, { op: "replace", path: "/size", value: 2 }, "/size 2 1"],
  ];
  for (const [format, snapshot, patch, shown] of cases) {
    const { annals, open } = await setUpPanel(t);
    await importHistory(annals, format, snapshot, [{ ...agent, patches: [patch] }]);
    const panel = await open();
    await panel.click("Revert…");
    await panel.sees("Will come back");
    assert.equal((await panel.content.innerText()).trim().replace(/\s+/g, " "), shown);
  }
});

test("it asks for one fresh token when its own has ended", async (t) => {
  const { annals, open, tokens, tenant } = await setUpPanel(t);
  await importHistory(annals, "text", "", TWO);
  const { apiKey, keyId } = await annals.createKey({ name: "old", scopes: ["read", "write"] });
  const old = new AnnalsClient({ ...tenant, apiKey });
  t.after(() => old.close());
  const { issue } = tokens;
  tokens.issue = () => old.createToken({ docId: "doc", scopes: ["read"] });
  const panel = await open();
  await panel.sees("Live");
  assert.equal(tokens.count, 1);
  tokens.issue = issue;
  await annals.revokeKey(keyId);
  await waitFor("it has asked again", () => tokens.count > 1);
  await panel.name("Mine");
  assert.deepEqual([tokens.count, await panel.heard()], [2, []]);
});

test("a token that may only read changes nothing, and readonly offers nothing", async (t) => {
  const { annals, open, tokens, text } = await setUpPanel(t);
  await importHistory(annals, "text", "", [TWO[0], { ...TWO[1], agent: "helper" }]);
  const { issue } = tokens;
  tokens.issue = () => issue(["read"]);
  const panel = await open("readonly");
  await panel.sees("helper edited this version.");
  const actions = panel.button(/^(Name|Restore|Revert…)$/);
  assert.equal(await actions.count(), 0);
  await panel.element.evaluate((it) => it.removeAttribute("readonly"));
  await until(() => actions.count(), 2);
  await panel.rows.last().click();
  await panel.click("Restore");
  await panel.click("Restore version");
  await panel.sees("You are not allowed to do this.");
  assert.equal(await text(), "One two");
});

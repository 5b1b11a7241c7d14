import assert from "node:assert/strict";
import { test } from "node:test";

import type { AnnalsHistoryElement as Element } from "../../src/element/index.ts";
import { waitFor } from "../server.ts";
import { importHistory, setUpPanel, typed } from "./fixture.ts";
import { until } from "./page.ts";

const TWO = [typed(0, "ann", 0, "One"), typed(10, "bob", 3, " two")];

test("as a popover it works by keyboard, and is connected only while it is open", async (t) => {
  const { annals, open, proxy, text } = await setUpPanel(t);
  await importHistory(annals, "text", "", TWO);
  const panel = await open("popover");
  async function press(keys: string, focused: string) {
    for (const key of keys.split(" ")) await panel.page.keyboard.press(key);
    await until(() => panel.focused(), focused);
  }
  await panel.page.getByRole("button", { name: "History" }).focus();
  assert.equal(proxy.seen.length, 0);
  await press("Enter", "Versions");
  await panel.shows("One two");
  await press("End ArrowUp ArrowDown", "Versions");
  await panel.shows("One");
  await press("Tab Tab Tab Enter", "Name of this version");
  await press("Escape", "Name");
  await press("Enter", "Name of this version");
  await panel.page.keyboard.type("First");
  await press("Enter", "Rename");
  await press("Tab Enter", "Cancel");
  await press("Tab Enter", "Name");
  assert.equal(await text(), "One");

  const streams = () =>
    proxy.seen.filter((it) => it.path.includes("/events") && !it.response.closed).length;
  await until(streams, 1);
  await panel.page.keyboard.press("Escape");
  await until(streams, 0);
  assert.equal(await panel.page.evaluate("document.activeElement.textContent"), "History");
});

test("in a dialog it has a button that closes it, and opens again on the current version", async (t) => {
  const { annals, open } = await setUpPanel(t);
  await importHistory(annals, "text", "", TWO);
  const panel = await open();
  const dialog = panel.page.locator("dialog");
  const show = () => dialog.evaluate((it: HTMLDialogElement) => it.showModal());
  await panel.element.evaluate((it) => {
    document.body.appendChild(document.createElement("dialog")).append(it);
  });
  await show();
  await panel.rows.last().click();
  await panel.shows("One");
  await panel.click("Restore");
  await panel.click("Close");
  await until(() => panel.element.locator("form").count(), 0);
  assert.equal(await dialog.isVisible(), false);
  await show();
  await panel.shows("One two");
});

test("on a phone it shows the list or a version, and neither is wider than the screen", async (t) => {
  const { annals, open } = await setUpPanel(t);
  const long = "x".repeat(300);
  await importHistory(annals, "text", "", [{ ...typed(0, long, 0, long), agent: long }, TWO[1]]);
  await annals.saveVersion("doc", long, 1);
  const viewport = { width: 320, height: 600 };
  const panel = await open("popover", { viewport, isMobile: true, hasTouch: true });
  const overflowing = () =>
    panel.element
      .locator(".panel, .versions, .each, .paper, .bar, .task")
      .evaluateAll((all) =>
        all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.className),
      );
  await panel.page.getByRole("button", { name: "History" }).tap();
  await panel.sees("Live");
  assert.deepEqual([await panel.content.isVisible(), await overflowing()], [false, []]);
  await panel.rows.last().tap();
  await panel.shows(long);
  assert.deepEqual([await panel.rows.count(), await overflowing()], [0, []]);
  await panel.button("Revert…").tap();
  await panel.sees("Will be removed");
  assert.deepEqual(await overflowing(), []);
  await panel.button("All versions").tap();
  await until(() => panel.rows.count(), 2);
  await panel.button("Close").tap();
  await panel.element.waitFor({ state: "hidden" });
});

test("it takes the page's colour scheme, theme, language and texts", async (t) => {
  const { annals, open } = await setUpPanel(t);
  await importHistory(annals, "text", "", TWO);
  const panel = await open();
  const background = () =>
    panel.element.locator("[part=panel]").evaluate((it) => getComputedStyle(it).backgroundColor);
  await panel.sees("Live");
  assert.equal(await background(), "rgb(255, 255, 255)");
  await panel.page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await background(), "rgb(23, 25, 29)");

  await panel.element.evaluate((it: Element) => {
    document.body.style.setProperty("--annals-background", "rgb(1, 2, 3)");
    document.body.style.setProperty("--annals-author-1", "rgb(4, 5, 6)");
    it.lang = "de";
    it.strings = { title: "Verlauf", added: "Von {author} eingefügt" };
    it.getUsers = (ids) =>
      ids.map((id) => (id === "bob" ? { name: "Robert", color: "red" } : null));
    it.reload();
  });
  await until(() => panel.marks(), [["Von Robert eingefügt", " two"]]);
  await Promise.all([panel.sees("Verlauf"), panel.sees("2. März 2020")]);
  assert.deepEqual(
    [await background(), await panel.colourOf("ann"), await panel.colourOf("Robert")],
    ["rgb(1, 2, 3)", "rgb(4, 5, 6)", "rgb(255, 0, 0)"],
  );
});

test("a wrong setting gets an error that says what is wrong", async (t) => {
  const { annals, open, tokens, tenant } = await setUpPanel(t);
  await importHistory(annals, "text", "", TWO);
  const { issue } = tokens;
  tokens.issue = async () => tenant.apiKey;
  const panel = await open();
  const hears = (message: RegExp) =>
    waitFor(`it reports ${message}`, async () => message.test(`${await panel.heard()}`));
  const set = (values: object) =>
    panel.element.evaluate((it, values) => void Object.assign(it, values), values);
  await hears(/getToken must give a token from POST \/v1\/tokens, and never an API key/);

  tokens.issue = issue;
  await panel.element.evaluate((it: Element) => {
    it.getUsers = () => [];
  });
  await panel.click("Try again");
  await hears(/getUsers must give an array with an item for each id/);
  await until(() => panel.marks(), [["Added by bob", " two"]]);

  await assert.rejects(set({ strings: { titel: "Verlauf" } }), /unknown key: titel/);
  await assert.rejects(set({ getToken: "a token" }), /getToken must be a function/);
  await set({ doc: "another" });
  await panel.sees("You are not allowed to do this.");
  await set({ url: "localhost:7420" });
  await panel.sees("url must look like https://HOST or http://HOST:PORT/PATH");
  await set({ url: "" });
  await panel.sees("Set url, doc and getToken on this element.");
});

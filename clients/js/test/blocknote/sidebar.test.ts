import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import type { Page } from "playwright-core";

import { launch, screenshot, serve } from "../chromium.ts";
import { until } from "../element/page.ts";
import { setUp } from "../fixture.ts";
import { Stage } from "../hocuspocus/stage.ts";

test("BlockNote's own sidebar lists, names, previews and restores from Annals", async (t) => {
  const [browser, { direct: annals, tenant }, { outputFiles }] = await Promise.all([
    launch(),
    setUp(t, []),
    build({
      entryPoints: { editor: "./editor.ts", style: "@blocknote/mantine/style.css" },
      absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
      bundle: true,
      minify: true,
      format: "esm",
      outdir: "/",
      write: false,
    }),
  ]);
  t.after(() => browser.close());
  const stage = new Stage(t, tenant);
  const sync = `ws://127.0.0.1:${(await stage.hocuspocus()).address.port}`;
  const docId = stage.name;
  const site = await serve(t, async ({ url = "" }, response) => {
    const [path, userId] = url.split("?");
    const file = outputFiles.find((each) => each.path === path);
    if (path === "/token") {
      response.end((await annals.createToken({ docId, userId, scopes: ["read", "write"] })).token);
    } else if (file) {
      response.setHeader("content-type", path.endsWith("css") ? "text/css" : "text/javascript");
      response.end(file.contents);
    } else {
      response.setHeader("content-type", "text/html; charset=utf-8");
      response.end(`<!doctype html><link rel="stylesheet" href="style.css">
        <script type="module" src="editor.js"></script>`);
    }
  });
  const faults: unknown[] = [];
  async function open(user: string) {
    const page = await browser.newPage();
    page.on("pageerror", (error) => faults.push(error));
    await page.goto(`${site}/?${new URLSearchParams({ url: tenant.url, sync, doc: docId, user })}`);
    return page;
  }
  const shows = (page: Page, text: string) =>
    until(() => page.locator(".bn-editor").textContent(), text);

  const [ann, bob] = await Promise.all([open("ann"), open("bob")]);
  const rows = ann.locator(".bn-snapshot");
  const labels = () =>
    rows.evaluateAll((all) => all.map((it) => it.ariaLabel?.replace(/, .*, /, " by ")));
  await ann.locator(".bn-inline-content").click();
  await ann.keyboard.type("# Plan\nShip it");
  await shows(bob, "PlanShip it");
  await ann.getByRole("button", { name: "History" }).click();
  await ann.getByRole("textbox", { name: "Version name" }).fill("Draft");
  await ann.keyboard.press("Enter");
  const names = async () =>
    (await annals.listVersions(docId).toArray()).map((it) => [it.name, it.userId]);
  await until(names, [["Draft", "ann"]]);
  await ann.getByRole("button", { name: "Close" }).click();

  await bob.locator(".bn-editor").evaluate((it) => Object(it).editor.commands.focus("end"));
  await bob.locator(".bn-editor:focus").waitFor();
  await bob.keyboard.type(" later");
  await shows(ann, "PlanShip it later");
  await ann.getByRole("button", { name: "History" }).click();
  await until(labels, ["Current version by BOB", "Draft by ANN"]);
  await rows.last().click();
  await shows(ann, "PlanShip it");
  assert.equal(await ann.locator(".bn-editor h1").textContent(), "Plan");
  await shows(bob, "PlanShip it later");
  await screenshot(ann, "blocknote-sidebar");

  await rows.last().getByRole("button", { name: "More actions" }).click();
  await ann.getByRole("menuitem", { name: "Restore" }).click();
  await shows(bob, "PlanShip it");
  await ann.getByRole("button", { name: "History" }).click();
  await rows
    .first()
    .getByText(/^Restored from/)
    .waitFor();
  assert.deepEqual([(await labels())[0], await rows.count()], ["Current version by ANN", 3]);
  await ann.getByRole("button", { name: "Close" }).click();
  await shows(ann, "PlanShip it");
  assert.deepEqual(faults, []);
});

// Runs the recipes of docs/guides/editors.md as they are written, with the editors in Chromium.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, readFile, symlink, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { after, type TestContext, test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import type { Page } from "playwright-core";
import { launch } from "../chromium.ts";
import { server, setUp } from "../fixture.ts";
import { type TestTenant, waitFor } from "../server.ts";
import { checkBlame, LETTERS, typeThroughACrash, USERS } from "./stage.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));
const home = join(server.folder, "reader");

const RECIPES = [
  { editor: "prosemirror", backend: "prosemirror", id: "essay", format: "prosemirror" },
  { editor: "tiptap", backend: "prosemirror", id: "essay", format: "prosemirror" },
  { editor: "codemirror", backend: "codemirror", id: "essay", format: "text" },
  { editor: "quill", backend: "quill", id: "docs/essay", format: "delta" },
];

/** What the guide leaves to the reader. */
const AUTH = "export const userOf = async ({ headers }) => /user=(\\w+)/.exec(headers.cookie)[1];";
const PAGE = `<!doctype html><meta charset="utf-8"><div id="editor" style="white-space: pre-wrap"></div>
<script type="module" src="editor.js"></script>`;

/** Stands in for `npm install`, which `package.test.ts` tries. */
async function install() {
  const own = join(home, "node_modules/annals-client");
  const folders = [".", "prosemirror", "codemirror", "sharedb"];
  await build({
    entryPoints: folders.map((folder) => join(root, "src", folder, "index.ts")),
    outdir: own,
    bundle: true,
    format: "esm",
    packages: "external",
  });
  const exports = { ".": "./index.js", "./*": "./*/index.js" };
  await writeFile(join(own, "package.json"), JSON.stringify({ type: "module", exports }));
  await symlink(join(root, "node_modules"), join(home, "../node_modules"));
  await writeFile(join(home, "package.json"), '{"type": "module"}');
}

async function freePort(): Promise<string> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return String(port);
}

/** Writes the guide's files, starts a recipe's server, and gives the address of its page. */
async function serve(t: TestContext, recipe: (typeof RECIPES)[number], tenant: TestTenant) {
  const [cwd, port] = [join(home, recipe.editor), await freePort()];
  await mkdir(join(cwd, "public"), { recursive: true });
  const guide = await readFile(join(root, "../../docs/guides/editors.md"), "utf8");
  for (const [, file, code] of guide.matchAll(/`([\w.-]+)`:\n\n```js\n(.*?)```/gs))
    await writeFile(join(cwd, file), code.replace("3000", port));
  await writeFile(join(cwd, "auth.js"), AUTH);
  await writeFile(join(cwd, "public/index.html"), PAGE);
  const env = { ANNALS_URL: tenant.url, ANNALS_API_KEY: tenant.apiKey };
  const child = spawn(process.execPath, [`${recipe.backend}-server.js`], { cwd, env });
  t.after(() => child.kill());
  let log = "";
  child.stderr.on("data", (text) => {
    log += text;
  });
  await build({
    entryPoints: [join(cwd, `${recipe.editor}-editor.js`)],
    outfile: join(cwd, "public/editor.js"),
    bundle: true,
    format: "esm",
  });
  const url = `http://127.0.0.1:${port}`;
  await waitFor("the server listens", () => {
    assert.equal(child.exitCode, null, log);
    return fetch(url).catch(() => {});
  });
  return url;
}

await install();
const browser = await launch();
after(() => browser.close());

const editorOf = (page: Page) => page.locator("#editor [contenteditable=true]").first();

for (const recipe of RECIPES) {
  test(`${recipe.editor}: two users type through a crash, blame is right, and a restore shows`, async (t) => {
    const { tenant, direct } = await setUp(t, []);
    const url = await serve(t, recipe, tenant);
    const faults: Error[] = [];
    const pages = await Promise.all(
      USERS.map(async (user) => {
        const context = await browser.newContext();
        t.after(() => context.close());
        await context.addCookies([{ name: "user", value: user, url }]);
        const page = await context.newPage();
        page.on("pageerror", (error) => faults.push(error));
        await page.goto(url);
        await waitFor("the editor opens", async () => faults[0] ?? (await editorOf(page).count()));
        assert.ifError(faults[0]);
        await editorOf(page).focus();
        return page;
      }),
    );
    const allShow = (text: string) =>
      waitFor(`both show ${text}`, async () => {
        const shown = await Promise.all(pages.map((page) => editorOf(page).textContent()));
        return shown.every((each) => each === text);
      });

    const typed: string[] = [];
    await typeThroughACrash(direct, recipe.id, () => {
      const letters = USERS.map((user) => LETTERS[user][(typed.length / 2) % 4]);
      typed.push(...letters);
      return Promise.all(pages.map((page, at) => page.keyboard.type(letters[at])));
    });
    const stored = async () =>
      (await direct.blame(recipe.id)).spans.map(({ text }) => text).join("");
    await waitFor("all is stored", async () => (await stored()).length >= typed.length);
    const text = await checkBlame(direct, recipe.id);
    assert.deepEqual([...text].sort(), typed.sort());
    await allShow(text);

    const { spans } = await direct.blame(recipe.id, { seq: 5 });
    await direct.restore(recipe.id, 5);
    await allShow(spans.map(({ text }) => text).join(""));
    assert.deepEqual([(await direct.load(recipe.id))?.format, faults], [recipe.format, []]);
  });
}

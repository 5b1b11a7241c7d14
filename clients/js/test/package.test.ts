import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cp, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { server } from "./fixture.ts";

const root = fileURLToPath(new URL("..", import.meta.url));

async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  const ran = await promisify(execFile)(program, args, { cwd }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return ran.stdout;
}

test("the packed package works outside the checkout", async (t) => {
  const home = await mkdtemp(join(tmpdir(), "annals-consumer-"));
  t.after(() => rm(home, { recursive: true }));
  await run(root, "npm", "pack", "--pack-destination", home);
  const [tarball] = await readdir(home);
  await writeFile(join(home, "package.json"), "{}");
  await run(home, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", `./${tarball}`);
  const installed = await readdir(join(home, "node_modules/annals-client"));
  assert.deepEqual(installed.sort(), [
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "README.md",
    "dist",
    "package.json",
  ]);
  assert.ok(!(await readdir(join(home, "node_modules"))).includes("yjs"), "peers are optional");

  for (const [type, typeOfRequire] of [
    ["module", "undefined"],
    ["commonjs", "function"],
  ]) {
    await t.test(`its types and the contract, from a ${type} program`, async () => {
      const program = join(home, type);
      await cp(join(root, "test/consumer"), program, { recursive: true });
      await writeFile(join(program, "package.json"), JSON.stringify({ type }));
      const flags = ["--strict", "--module", "node16", "--target", "es2022", "--lib", "es2022"];
      const nodeTypes = ["--types", "node", "--typeRoots", join(root, "node_modules/@types")];
      await run(program, join(root, "node_modules/.bin/tsc"), ...flags, ...nodeTypes, "main.ts");
      const { url, apiKey } = await server.tenant();
      const printed = await run(program, process.execPath, "main.js", url, apiKey);
      assert.equal(printed, `${typeOfRequire} invalid_request true true\n`);
    });
  }
});

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cp, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import manifest from "../package.json" with { type: "json" };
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
  const install = (...packages: string[]) =>
    run(home, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", ...packages);
  await install(`./${tarball}`);
  const installed = await readdir(join(home, "node_modules/annals-client"));
  assert.deepEqual(installed.sort(), [
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "README.md",
    "dist",
    "package.json",
  ]);
  assert.ok(!(await readdir(join(home, "node_modules"))).includes("yjs"), "peers are optional");

  /** Compiles and runs `name` in a package of that `type`, and gives what it printed. */
  async function use(type: string, name: string, ...flags: string[]): Promise<string> {
    const program = join(home, type);
    await cp(join(root, "test/consumer"), program, { recursive: true });
    await writeFile(join(program, "package.json"), JSON.stringify({ type }));
    flags.push("--strict", "--target", "es2022", "--lib", "es2022", "--types", "node");
    flags.push("--typeRoots", join(root, "node_modules/@types"));
    await run(program, join(root, "node_modules/.bin/tsc"), ...flags, `${name}.ts`);
    const { url, apiKey } = await server.tenant();
    return run(program, process.execPath, `${name}.js`, url, apiKey);
  }

  await t.test("its types and the contract, by import and by require", async () => {
    const node16 = ["--module", "node16"];
    assert.equal(await use("module", "main", ...node16), "undefined invalid_request true true\n");
    assert.equal(await use("commonjs", "main", ...node16), "function invalid_request true true\n");
  });

  await t.test("the Hocuspocus extension, by import and by require", async () => {
    await install(
      ...(["@hocuspocus/server", "yjs"] as const).map(
        (peer) => `${peer}@${manifest.devDependencies[peer]}`,
      ),
    );
    // Hocuspocus' own declarations are not under test.
    const flags = ["--module", "nodenext", "--skipLibCheck"];
    for (const type of ["module", "commonjs"])
      assert.equal(await use(type, "sync", ...flags), "yjs\n");
  });

  await t.test("the panel and BlockNote's storage, in a page's bundle", async () => {
    const program = join(home, "module");
    const flags = ["--strict", "--noEmit", "--skipLibCheck", "--lib", "es2022,dom"];
    await run(program, join(root, "node_modules/.bin/tsc"), ...flags, "page.ts");
    const entryPoints = [join(program, "page.ts")];
    const { outputFiles } = await build({ entryPoints, bundle: true, write: false });
    assert.match(outputFiles[0].text, /customElements\.define\("annals-history"/);
  });
});

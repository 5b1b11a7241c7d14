// Runs the README's first commands and the walk-through as they are written. A command that is
// followed by `# TEXT` must print that text.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdir, readFile, symlink, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import { server } from "./fixture.ts";
import { binary, OPERATOR_KEY } from "./server.ts";

const root = fileURLToPath(new URL("..", import.meta.url));

/** The blocks that the test does for itself: starting the server, installing, and choosing a key. */
const PREPARED = /^scripts\/run|npm ci|openssl rand/;

const PRELUDE = `set -euo pipefail
trap 'kill $(jobs -p) 2>/dev/null || true' EXIT
prints() { [[ $1 == "$2" ]] || { echo "the manual says '$2', but it printed '$1'" >&2; exit 1; }; }
`;

/** Each block of code, with the name of a file if the sentence before it ends with one. */
async function blocksOf(page: string) {
  const text = await readFile(join(root, "../..", page), "utf8");
  const blocks = text.matchAll(/(?:`([\w.]+)`:\n\n)?```\w+\n(.*?)```/gs);
  return [...blocks].map(([, file, code = ""]) => ({ file, code }));
}

async function freePort(): Promise<string> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return String(port);
}

/** Stands in for `npm install`, which `package.test.ts` tries. */
async function install(home: string) {
  const own = join(home, "node_modules/annals-client");
  await build({
    entryPoints: [join(root, "src/hocuspocus/index.ts")],
    outfile: join(own, "index.mjs"),
    bundle: true,
    format: "esm",
    packages: "external",
  });
  await writeFile(join(own, "package.json"), '{"exports": {"./hocuspocus": "./index.mjs"}}');
  await symlink(join(root, "node_modules"), join(home, "../node_modules"));
  await mkdir(join(home, "bin"));
  await symlink(binary, join(home, "bin/annals"));
}

test("the first run and the walk-through do what they say", async () => {
  const home = join(server.folder, "reader");
  await install(home);
  const port = await freePort();
  const pages = ["README.md", "docs/guides/walkthrough.md"];
  const blocks = (await Promise.all(pages.map(blocksOf))).flat();
  let script = "";
  for (const { file, code } of blocks) {
    if (file) await writeFile(join(home, file), code.replace("1234", port));
    else if (!PREPARED.test(code)) script += code;
  }
  script = script.replace(/^(.+?) +# (.+)$/gm, `prints "$($1)" '$2'`);
  assert.match(script, /^prints /m);
  await writeFile(join(home, "script.sh"), PRELUDE + script);

  const { url, apiKey } = await server.tenant();
  const { stdout } = await promisify(execFile)("bash", ["script.sh"], {
    cwd: home,
    env: {
      PATH: join(home, "bin") + delimiter + process.env.PATH,
      ANNALS_URL: url,
      ANNALS_API_KEY: apiKey,
      ANNALS_OPERATOR_KEY: OPERATOR_KEY,
    },
  });
  assert.doesNotMatch(stdout, /"code":/, "a request was refused");
  assert.match(await readFile(join(home, "ann.html"), "utf8"), /Hello/);
});

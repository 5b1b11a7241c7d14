// For each `[product, thread]`, what the compiler says against it as the product's published type.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { answer } from "../harness.ts";

const TYPES = {
  tiptap: 'import("@hocuspocus/provider").TCollabThread',
  blocknoteOnTiptap: 'import("@hocuspocus/provider").TCollabThread<unknown, { userId: string; [key: string]: unknown }>',
  liveblocks: 'import("@liveblocks/core").ThreadDataPlain',
  blocknote: 'import("@blocknote/core/comments").ThreadData',
};
type Case = [keyof typeof TYPES, unknown];

/** JSON has neither the dates of BlockNote's type, nor the `undefined` body of a deleted comment. */
function revived(json: string) {
  return json
    .replace(/"deletedAt":"[^"]*"/g, '$&,"body":undefined')
    .replace(/("\w+At"):("[^"]*")/g, "$1:new Date($2)");
}

function line([product, thread]: Case) {
  const json = JSON.stringify(thread);
  return `(${product === "blocknote" ? revived(json) : json}) satisfies ${TYPES[product]};`;
}

await answer((cases: Case[]) => {
  const folder = mkdtempSync(join(tmpdir(), "annals-types-"));
  try {
    symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
    writeFileSync(join(folder, "cases.ts"), cases.map(line).join("\n"));
    const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: "preserve", types: [] };
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["cases.ts"] }));
    const args = [resolve("node_modules/typescript/bin/tsc"), "--pretty", "false"];
    const ran = spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
    const errors = ran.stdout.split(/\n(?=\S)/).filter((error) => error.trim());
    if (errors.some((error) => !error.startsWith("cases.ts(")) || (ran.status !== 0 && !errors.length)) {
      throw new Error(ran.stdout + ran.stderr);
    }
    return cases.map((_, index) => errors.filter((error) => error.startsWith(`cases.ts(${index + 1},`)));
  } finally {
    rmSync(folder, { recursive: true });
  }
});

// Compiles `src` twice, as ES modules and as CommonJS, and fetches the licences for the pack.

import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync, writeFileSync } from "node:fs";

const compile = (...flags: string[]) =>
  execFileSync("tsc", ["--project", "tsconfig.build.json", ...flags], { stdio: "inherit" });

rmSync("dist", { recursive: true, force: true });
compile();
compile("--module", "commonjs", "--moduleResolution", "bundler", "--outDir", "dist/cjs");
writeFileSync("dist/cjs/package.json", '{ "type": "commonjs" }\n');
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../../${licence}`, licence);

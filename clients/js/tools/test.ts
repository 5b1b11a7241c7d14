// Runs the test files whose paths contain the argument, or all. Node 20 takes no globs.

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";

const filter = process.argv[2] ?? "";
const files = readdirSync("test", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".test.ts") && file.includes(filter))
  .map((file) => `test/${file}`);
if (files.length === 0) throw new Error(`no test file has "${filter}" in its path`);

const flags = ["--import=tsx", "--test", "--test-reporter=spec", "--test-concurrency=2"];
const run = spawnSync(process.execPath, [...flags, "--test-timeout=180000", ...files], {
  stdio: "inherit",
});
process.exitCode = run.status ?? 1;

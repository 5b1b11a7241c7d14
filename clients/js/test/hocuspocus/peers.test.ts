import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import * as oldest from "yjs-oldest";

test("the oldest Yjs that the package admits exports all that the extension uses", () => {
  const { peerDependencies, devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  assert.equal(devDependencies["yjs-oldest"], peerDependencies.yjs.replace("^", "npm:yjs@"));
  const used = readdirSync("src/hocuspocus").flatMap(
    (file) => readFileSync(`src/hocuspocus/${file}`, "utf8").match(/(?<=\bY\.)\w+/g) ?? [],
  );
  assert.ok(used.includes("applyUpdate"));
  const lacking = used.filter((name) => !(name in oldest));
  assert.deepEqual(lacking, []);
});

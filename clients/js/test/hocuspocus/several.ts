// A Hocuspocus server with an extension for each of several tenants, which opens one document.

import { setImmediate } from "node:timers/promises";
import { Hocuspocus } from "@hocuspocus/server";
import { Hocuspocus as Hocuspocus4 } from "hocuspocus-4";

import { AnnalsExtension } from "../../src/hocuspocus/index.ts";
import type { TestTenant } from "../server.ts";

const [major, tenants, survive] = process.argv.slice(2);
if (survive) process.on("unhandledRejection", () => {});
const version = major === "3" ? Hocuspocus : (Hocuspocus4 as unknown as typeof Hocuspocus);
const hocuspocus = new version({
  extensions: JSON.parse(tenants).map((tenant: TestTenant) => new AnnalsExtension(tenant)),
});
await setImmediate();
await hocuspocus.openDirectConnection("notes").then(
  () => console.log("opened"),
  (error) => console.log(`refused: ${error}`),
);
process.exit();

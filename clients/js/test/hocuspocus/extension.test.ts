import { after, before, describe } from "node:test";
import { Server } from "@hocuspocus/server";
import { Server as Server4 } from "hocuspocus-4";

import { TestServer, type TestTenant } from "../server.ts";
import { failing } from "./failing.cases.ts";
import { lifetime } from "./lifetime.cases.ts";
import { Stage, type Stager } from "./stage.ts";
import { storing } from "./storing.cases.ts";
import { tenants } from "./tenants.cases.ts";

let annals: TestServer;
before(async () => {
  annals = await TestServer.start();
});
after(() => annals.stop());

for (const [major, version] of [
  [3, Server],
  [4, Server4 as unknown as typeof Server],
] as const) {
  describe(`Hocuspocus ${major}`, () => {
    let tenant: TestTenant;
    before(async () => {
      tenant = await annals.tenant();
    });
    const stageFor: Stager = (t) => new Stage(t, tenant, version);
    storing(stageFor, major);
    failing(stageFor, major);
    lifetime(stageFor);
    tenants(async (t) => new Stage(t, await annals.tenant(), version), major);
  });
}

import { after, before, describe, type TestContext } from "node:test";
import { Server } from "@hocuspocus/server";
import { Server as Server4 } from "hocuspocus-4";

import { backUp } from "../backup.ts";
import { TestServer, type TestTenant } from "../server.ts";
import { agents } from "./agents.cases.ts";
import { failing } from "./failing.cases.ts";
import { failover } from "./failover.cases.ts";
import { lifetime } from "./lifetime.cases.ts";
import { serverside } from "./serverside.cases.ts";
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
    serverside(stageFor);
    agents(stageFor);
    failing(stageFor, major);
    lifetime(stageFor);
    const aloneFor = async (t: TestContext) => new Stage(t, await annals.tenant(), version);
    tenants(aloneFor, major);
    failover(aloneFor, ({ tenant }) => backUp(annals, tenant));
  });
}

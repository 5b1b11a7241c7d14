// A Hocuspocus process for a test to kill. It prints its address.

import { Server } from "@hocuspocus/server";

import { AnnalsExtension } from "../../src/hocuspocus/index.ts";

const { ANNALS_URL: url = "", ANNALS_API_KEY: apiKey = "", PORT } = process.env;
const server = new Server({
  extensions: [new AnnalsExtension({ url, apiKey, onError: () => {} })],
  onAuthenticate: async ({ token }) => ({ userId: token }),
});
server.httpServer.listen(Number(PORT), "127.0.0.1", () =>
  console.log(`127.0.0.1:${server.address.port}`),
);

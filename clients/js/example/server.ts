// A Hocuspocus server that keeps its documents in Annals, and serves the editor's page.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Server } from "@hocuspocus/server";
import { buildSync } from "esbuild";

// In your own project: "annals-client/hocuspocus".
import { AnnalsExtension } from "../src/hocuspocus/index.ts";

const { ANNALS_URL: url, ANNALS_API_KEY: apiKey, PORT = "1234" } = process.env;
if (!url || !apiKey) {
  console.error("Set ANNALS_URL and ANNALS_API_KEY, as Annals printed them at its first start.");
  process.exit(1);
}

const path = (file: string) => fileURLToPath(new URL(file, import.meta.url));
const page = readFileSync(path("index.html"));
const script = buildSync({
  entryPoints: [path("editor.ts")],
  bundle: true,
  format: "esm",
  write: false,
});

const server = new Server({
  extensions: [new AnnalsExtension({ url, apiKey })],

  // This believes whatever name it is given. Check a real token here.
  async onAuthenticate({ token }) {
    return { userId: token };
  },

  async onRequest({ request, response }) {
    if (request.url === "/editor.js") {
      response.setHeader("content-type", "text/javascript").end(script.outputFiles[0]?.contents);
    } else {
      response.setHeader("content-type", "text/html").end(page);
    }
    // This is how a hook tells Hocuspocus that it has answered.
    return Promise.reject();
  },
});

// `server.listen()` would listen on every interface, and anyone may edit here.
server.httpServer.listen(Number(PORT), "127.0.0.1", () => {
  console.log(`Open http://127.0.0.1:${server.address.port}/?user=ann`);
});

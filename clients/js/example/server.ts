// A Hocuspocus server that keeps its documents in Annals, and serves the editor's page and its tokens.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Server } from "@hocuspocus/server";
import { buildSync } from "esbuild";

// In your own project: "annals-client/hocuspocus" and "annals-client".
import { AnnalsExtension } from "../src/hocuspocus/index.ts";
import { AnnalsClient } from "../src/index.ts";
import { assist } from "./assistant.ts";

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
  define: { ANNALS_URL: JSON.stringify(url) },
  write: false,
});

const annals = new AnnalsClient({ url, apiKey });

// This too believes whatever it is given. Check here who is signed in, and what they may open.
async function tokenFor(query: URLSearchParams): Promise<string> {
  const [docId, userId] = [query.get("doc") || "tiptap-example", query.get("user") || "ann"];
  return (await annals.createToken({ docId, userId, scopes: ["read", "write"] })).token;
}

const server: Server = new Server({
  extensions: [new AnnalsExtension({ url, apiKey })],

  // This believes whatever name it is given. Check a real token here.
  async onAuthenticate({ token }) {
    return { userId: token };
  },

  async onStateless({ documentName, connection }) {
    await assist(server.hocuspocus, documentName, connection.context.userId).catch(console.error);
  },

  async onRequest({ request, response }) {
    const { pathname, searchParams } = new URL(request.url ?? "/", "http://localhost");
    if (pathname === "/token") {
      await tokenFor(searchParams).then(
        (token) => response.setHeader("cache-control", "no-store").end(token),
        (error) => response.writeHead(500, { "content-type": "text/plain" }).end(String(error)),
      );
    } else if (pathname === "/editor.js") {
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

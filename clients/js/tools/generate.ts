// Writes the API's types again, from the server under test.

import { writeFileSync } from "node:fs";
import { TestServer } from "../test/server.ts";
import { generate } from "./openapi.ts";

const server = await TestServer.start({ STORAGE: "memory" });
try {
  for (const [file, source] of await generate(server.url)) writeFileSync(file, source);
} finally {
  await server.stop();
}

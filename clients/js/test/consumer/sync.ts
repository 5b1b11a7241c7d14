// A user's Hocuspocus server, which opens one document. It too is compiled and run both ways.

import { Hocuspocus } from "@hocuspocus/server";
import { AnnalsClient } from "annals-client";
import { AnnalsExtension } from "annals-client/hocuspocus";

async function main(url: string, apiKey: string): Promise<void> {
  const hocuspocus = new Hocuspocus({ extensions: [new AnnalsExtension({ url, apiKey })] });
  await hocuspocus.openDirectConnection("notes");
  console.log((await new AnnalsClient({ url, apiKey }).load("notes"))?.format);
  process.exit();
}

main(process.argv[2], process.argv[3]);

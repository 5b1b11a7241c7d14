// A user's program. It is compiled and run twice: as an ES module and as CommonJS.

import { AnnalsStorage, type Api, runStorageContract, SeqConflictError } from "annals-client";
import * as contract from "annals-client/contract";
import { start } from "./editor.js";

async function main(url: string, apiKey: string): Promise<void> {
  const storage = new AnnalsStorage({ url, apiKey });
  await start({ storage });
  await runStorageContract(storage);

  const { id }: Api.DocInfo = await storage.client.createDoc("doc", null);
  // @ts-expect-error: there is no such format.
  const misspelt = storage.client.createDoc(id, "", { format: "txet" });
  const code = await misspelt.catch((error) => error.code);
  const conflict = await storage
    .append(id, { seq: 5, clientId: "c", patches: [] })
    .catch((error) => error);
  await storage.close();
  console.log(
    typeof require,
    code,
    conflict instanceof SeqConflictError,
    contract.runStorageContract === runStorageContract,
  );
}

main(process.argv[2], process.argv[3]);

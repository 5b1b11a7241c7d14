// Annals, through the `CollabStorage` adapter of `annals-client`.

import assert from "node:assert/strict";
import { AnnalsStorage, type ClientOptions } from "annals-client";
import type { Stage } from "../stage.ts";
import { apply, type Patch } from "../trace.ts";
import type { Peer } from "./peer.ts";

export function annals(
  stage: Pick<Stage, "tenant" | "closing">,
  format: "opaque" | "text",
  options: Partial<ClientOptions> = {},
): Peer {
  const storage = stage.closing(
    new AnnalsStorage<string, Patch>({ ...stage.tenant, ...options, format }),
  );
  return {
    async create(id, entries) {
      await storage.createDoc(id, "");
      if (entries.length > 0) await storage.client.append(id, entries);
    },
    append: (id, entry) => storage.append(id, entry),
    saveSnapshot:
      format === "opaque" ? (id, seq, text) => storage.saveSnapshot(id, seq, text) : undefined,
    async read(id) {
      const stored = await storage.load(id);
      assert(stored);
      return stored.entries.reduce((text, { patches }) => apply(text, patches), stored.snapshot);
    },
  };
}

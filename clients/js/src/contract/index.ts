// The contract suite, for any JavaScript adapter and any test runner.

import { randomUUID } from "node:crypto";
import type { CollabStorage } from "../storage/types.ts";
import { cases } from "./cases.ts";

export type {
  CollabStorage,
  CommentThread,
  DocRecord,
  HistorySlice,
  StoredEntry,
} from "../storage/types.ts";

export interface ContractOptions {
  /** Leaves out the cases that need `prune` to delete, for an adapter that keeps everything. */
  keepsAllHistory?: boolean;
}

/**
 * Rejects with an `AggregateError` that names every case which `storage` fails. Call `init` before
 * and `close` after. It works on documents with random ids, and deletes them.
 */
export async function runStorageContract(
  storage: CollabStorage,
  options: ContractOptions = {},
): Promise<void> {
  const failures: Error[] = [];
  for (const { name, prunes, run } of cases) {
    if (prunes && options.keepsAllHistory) continue;
    const prefix = `contract-${randomUUID()}-`;
    const ids = new Set<string>();
    const id = (suffix = "doc") => {
      ids.add(prefix + suffix);
      return prefix + suffix;
    };
    const fail = (cause: unknown) => {
      failures.push(
        new Error(`${name}: ${cause instanceof Error ? cause.message : cause}`, { cause }),
      );
    };
    await run(storage, id).catch(fail);
    await (async () => {
      for (const each of ids) await storage.deleteDoc(each);
    })().catch(fail);
  }
  if (failures.length > 0) {
    const list = failures.map(({ message }) => `\n- ${message}`).join("");
    throw new AggregateError(failures, `the storage breaks the contract:${list}`);
  }
}

// How an adapter reaches the tenant that has a document.

import type { AnnalsClient } from "../api/client.ts";
import { invalid } from "../errors.ts";

export type ClientFor = (id: string) => AnnalsClient | Promise<AnnalsClient>;

export interface AdapterOptions {
  /** A tenant's client, or a function that gives the client of the tenant that has the document. */
  annals: AnnalsClient | ClientFor;
  /** Hears of failures that are not an editor's fault. By default `console.error`. */
  onError?(error: unknown, id: string): void;
}

export function clientFor({ annals }: AdapterOptions): ClientFor {
  if (typeof annals === "function") return annals;
  if (typeof annals?.appendLinked === "function") return () => annals;
  throw invalid("annals must be an AnnalsClient, or a function from a document's id to one");
}

export function reporter({ onError }: AdapterOptions): (error: unknown, id: string) => void {
  return onError ?? ((error, id) => console.error(`[Annals] ${JSON.stringify(id)}: ${error}`));
}

// Keeps a ShareDB server's documents in Annals.

export { AnnalsDB, type AnnalsDBOptions } from "./db.ts";
export { documentId } from "./types.ts";

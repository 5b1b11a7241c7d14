// Gives BlockNote's version history sidebar the history that Annals keeps.

export type { GetToken } from "../browser/token.ts";
export { AnnalsVersionStorage, type VersionStorageOptions } from "./storage.ts";

// Keeps a Hocuspocus server's documents in Annals.

export { AnnalsExtension, type AnnalsExtensionOptions } from "./extension.ts";
export { Refusal } from "./refusal.ts";

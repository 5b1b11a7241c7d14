// Keeps ProseMirror documents in Annals, as `prosemirror`.

export * from "../authority/index.ts";
export { ProseMirrorAuthority, type ProseMirrorAuthorityOptions } from "./authority.ts";
export type { Steps } from "./binding.ts";
export { type ConnectOptions, connect } from "./connect.ts";
export { type SchemaJson, schemaJson } from "./schema.ts";

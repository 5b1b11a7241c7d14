// Keeps CodeMirror 6 documents in Annals, as `text`.

export * from "../authority/index.ts";
export type { ConnectOptions } from "../authority/sync.ts";
export { type Changes, CodeMirrorAuthority, type CodeMirrorAuthorityOptions } from "./authority.ts";
export { connect } from "./connect.ts";
export { type TextPatch, toChangeSet, toPatches, toText } from "./patches.ts";

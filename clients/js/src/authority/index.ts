// What the entry points for ProseMirror and CodeMirror both export. They load in browsers too, so
// nothing in this folder may import Node's modules or the client's transport.

export type { AuthorityOptions, Sender } from "./authority.ts";
export type { Endpoint, Send } from "./endpoint.ts";
export { CollabError, type CollabErrorCode, type Message, type Reply } from "./protocol.ts";

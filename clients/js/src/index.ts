export type { ChangesPage } from "./api/application.ts";
export { AnnalsClient } from "./api/client.ts";
export type { Content } from "./api/documents.ts";
export type { Download } from "./api/governance.ts";
export type * as Api from "./api/schemas.generated.ts";
export { type ContractOptions, runStorageContract } from "./contract/index.ts";
export {
  AnnalsError,
  DocNotFoundError,
  type ErrorCode,
  HistoryDivergedError,
  HistoryPrunedError,
  SeqConflictError,
} from "./errors.ts";
export type { Listing } from "./http/listing.ts";
export type { CallOptions, ClientOptions } from "./http/transport.ts";
export type { LinkOptions, NewEntry, WriteOptions } from "./log/append.ts";
export type { DocEvent, EventOptions } from "./log/events.ts";
export type { EntryListing, Slice } from "./log/reading.ts";
export { AnnalsStorage, type StorageOptions } from "./storage/annals.ts";
export type {
  CollabStorage,
  CommentThread,
  DocRecord,
  HistorySlice,
  StoredEntry,
} from "./storage/types.ts";

// Written by `npm run generate` from /openapi.json.

/** Something that changes access or policy, destroys data or reads the past. */
export type Action = "document.read" | "document.search" | "document.export" | "document.import" | "document.restore" | "document.revert" | "document.prune" | "snapshot.replace" | "snapshot.rebuild" | "version.delete" | "version.move" | "comment.replace" | "comment.delete" | "document.erase" | "history.erase" | "passage.erase" | "user.erase.start" | "user.erase" | "user.export" | "erasure.replay" | "hold.place" | "hold.release" | "hold.confirm" | "hold.export" | "settings.change" | "retention.run" | "key.create" | "key.revoke" | "webhook.create" | "webhook.delete" | "member.invite" | "invitation.withdraw" | "member.join" | "member.change" | "member.remove" | "account.signin" | "account.password" | "account.secondfactor" | "session.end" | "signin.change" | "account.recover" | "account.erase" | "operator.signin" | "operator.join" | "operator.leave" | "tenant.create" | "tenant.change" | "tenant.export" | "tenant.erase" | "encryption.change" | "encryption.finish" | "secret.rotate" | "request";

export type Against = {
  /** As it was given earlier. */
  checkpoint?: SignedCheckpoint | null;
};

/** 1 to 512 bytes of UTF-8 with no control characters; not `.` or `..`. */
export type AgentId = string;

export type Appended = {
  headSeq: Seq;
  /** The hash chain's link at the last of the entries. Only PostgreSQL keeps a chain. */
  link?: Hash | null;
};

export type AuditFault = "altered" | "missing" | "cut_short" | "head_altered" | "rolled_back";

export type AuditProblem = {
  /** The same for people. */
  detail: string;
  kind: AuditFault;
  /** The row at which it shows. */
  number: number;
};

/** One act, or one refused attempt at it. */
export type AuditRow = {
  action: Action;
  /** `key:ID`, `member:ID`, `operator` or `system`. */
  actor: string;
  /** The key's name until it is revoked, or the member's email until their account is erased. */
  actorName?: string | null;
  at: Timestamp;
  /** An object, whose fields depend on the action. */
  details: Json;
  /** Stands for the document's id for good. It is the `subject` of its receipts. */
  docHash?: Hash | null;
  /** Null once the document is erased. */
  docId?: DocId | null;
  /** Counts the tenant's rows from 1, with no gaps. */
  number: number;
  /** The `code` that a refused attempt was answered with. Null for what was done. */
  refusal?: string | null;
  /** Stands for the user's id for good. It is the `subject` of their receipts. */
  userHash?: Hash | null;
  /** Null once the tenant holds no entry or message of the user. */
  userId?: UserId | null;
};

/** Whether the audit log is as Annals wrote it. */
export type AuditVerdict = {
  /** The chain after those rows. Kept outside Annals, it lets a later check show a rollback. */
  link: Hash;
  ok: boolean;
  /** The first that was found. */
  problem?: AuditProblem | null;
  /** How many rows are intact, from the first. */
  rows: number;
};

/** One person's share of the entries that a document keeps. */
export type Author = {
  /** What a program made on the user's behalf is listed apart from what they made themselves. */
  agent?: AgentId | null;
  entries: number;
  firstAt: Timestamp;
  firstSeq: Seq;
  lastAt: Timestamp;
  lastSeq: Seq;
  /** Null for all anonymous and erased authors together. */
  userId?: UserId | null;
};

export type Batch = {
  appends: BatchAppend[];
};

export type BatchAppend = {
  docId: DocId;
  entries: Submission[];
  /** Write only to the history that has this link before the first entry. It needs seqs. */
  link?: Hash | null;
  uid?: Uid | null;
};

/** How one batch ended. It has either `results` or `error`. */
export type BatchLine = {
  /** Its place in the request, counted from 0. */
  batch: number;
  /** What `/v1/batch` would have answered in place of results. */
  error?: Problem | null;
  /** One for each append, in their order. */
  results?: Outcome[] | null;
  /** With `error`, in place of the header `Retry-After`. */
  retryAfterSeconds?: number | null;
};

export type BatchResults = {
  /** One for each append, in their order. */
  results: Outcome[];
};

export type Batches = {
  batches: KeyedBatch[];
};

/** Who wrote each part of the version `seq`. */
export type Blame = {
  seq: Seq;
  spans: Span[];
};

/** What happened to a run of text, or to one value of a JSON document, between two versions. */
export type Change = {
  after?: Json | null;
  /** The program that did it on behalf of `userId`. */
  agent?: AgentId;
  before?: Json | null;
  /** As a span's. */
  candidates?: UserId[];
  /** Moved text is a `delete` and an `insert`, both with this. */
  moved?: boolean;
  op: Op;
  /** A JSON Pointer, in place of `text` on `json-patch`. */
  path?: string | null;
  text?: string | null;
  /** Who inserted, deleted or moved. Null on `keep`, and where they are anonymous or erased. */
  userId?: UserId | null;
};

/** The extent of a verification that found no fault. */
export type Checked = {
  /** Absent unless a checkpoint was given. */
  checkpoint?: Comparison | null;
  earliestSeq: Seq;
  entries: number;
  headSeq: Seq;
  /** With `redacted`: the receipt of that redaction. */
  receiptId?: ReceiptId | null;
  snapshots: number;
  versions: number;
};

/** A document's head at one moment. Kept outside Annals, it shows a later rollback. */
export type Checkpoint = {
  docId: DocId;
  /** Rises with each prune, erasure and replaced snapshot, so that undoing one shows too. */
  epoch: number;
  /** The hash chain at `seq`. */
  hash: Hash;
  issuedAt: Timestamp;
  seq: Seq;
  tenantId: TenantId;
  uid: Uid;
};

/** An editor's connection. Empty in replies where the user was erased. */
export type ClientId = string;

/** What went wrong, for programs. A code never changes its meaning. */
export type Code = "invalid_request" | "unauthenticated" | "forbidden" | "tenant_suspended" | "quota_exceeded" | "doc_not_found" | "not_found" | "method_not_allowed" | "seq_conflict" | "history_diverged" | "legal_hold" | "already_exists" | "not_suspended" | "history_pruned" | "version_mismatch" | "too_large" | "invalid_patch" | "invalid_snapshot" | "not_replayable" | "rate_limited" | "internal" | "corrupt_data" | "needs_postgres" | "unavailable" | "key_unavailable";

/** What erasing a user does to their messages: they lose their author, or go altogether. */
export type CommentFate = "anonymize" | "delete";

/** 1 to 512 bytes of UTF-8 with no control characters; not `.` or `..`. */
export type CommentId = string;

/** What a compaction did. */
export type Compacted = {
  /** Documents whose stored data is corrupt. They are left as they are. */
  corruptDocuments: number;
  /** How many had something to seal. */
  documents: number;
  /** By how much `storedBytes` fell. */
  freedBytes: number;
};

/** How a sound history stands to a checkpoint. */
export type Comparison = "matches" | "pruned" | "redacted";

/** One person's part in one document. */
export type Contribution = {
  entries: number;
  firstAt?: Timestamp | null;
  /** Of their kept entries, as are the times. Null if they only commented. */
  firstSeq?: Seq | null;
  format: FormatName;
  id: DocId;
  lastAt?: Timestamp | null;
  lastSeq?: Seq | null;
  messages: number;
  uid: Uid;
};

/** Someone who has a kept entry, or whom a comment thread names. */
export type Contributor = {
  /** In how many documents. */
  documents: number;
  userId: UserId;
};

/** A key in the transit engine of Vault or OpenBao. */
export type CustomerKey = {
  /** Such as `https://vault.example.com:8200`. */
  address: string;
  /** Where the engine is mounted. The default is `transit`. */
  mount?: string;
  name: string;
  namespace?: string | null;
  /** It may encrypt and decrypt with that key. It is stored encrypted, and never shown. */
  token: string;
};

/** A customer's key, without its token. */
export type CustomerKeyInfo = {
  address: string;
  mount: string;
  name: string;
  namespace?: string | null;
};

/** One event on its way to one webhook. */
export type Delivery = {
  attempts: number;
  data: Json;
  /** Sent as the header `webhook-id`, the same at each attempt. */
  deliveryId: DeliveryId;
  lastAttemptAt?: Timestamp | null;
  /** What the last attempt met with, such as `HTTP 200`. */
  lastOutcome?: string | null;
  nextAttemptAt?: Timestamp | null;
  status: DeliveryStatus;
  /** When the event happened. */
  timestamp: Timestamp;
  type: EventType;
};

/** A random id. */
export type DeliveryId = string;

export type DeliveryStatus = "pending" | "delivered" | "failed";

/** What turned the version `from` into the version `to`. */
export type Diff = {
  changes: Change[];
  from: Seq;
  /** What changed besides text, in reading order. */
  properties?: Property[];
  to: Seq;
};

/** One item of the feed. */
export type DocChange = {
  at: Timestamp;
  /** The thread that was saved or deleted. */
  commentId?: CommentId | null;
  /** Absent on `document.erased`. */
  docId?: DocId | null;
  headSeq: Seq;
  /** The version that was named or restored. */
  seq?: Seq | null;
  /** On `document.erased`: the `subject` of its receipt. */
  subject?: Hash | null;
  type: EventType;
  uid: Uid;
};

/** 1 to 512 bytes of UTF-8 with no control characters; not `.` or `..`. */
export type DocId = string;

/** A document at one moment. `earliest_seq ≤ latest snapshot ≤ head_seq` always holds. */
export type DocInfo = {
  createdAt: Timestamp;
  /** The retention floor: the oldest version that can be read. It always has a snapshot. */
  earliestSeq: Seq;
  format: FormatName;
  headSeq: Seq;
  id: DocId;
  uid: Uid;
  /** The time of the entry at the head, or of creation while there is none. */
  updatedAt: Timestamp;
};

export type DocOutcome = RetentionOutcome & {
  id: DocId;
};

/** A tenant's present data key, and how much is under it. */
export type Encryption = {
  /** What wraps the data key. Null for the server's secret. */
  customerKey?: CustomerKeyInfo | null;
  /** Counts the tenant's data keys from 1. */
  dataKey: number;
  dataKeyCreatedAt: Timestamp;
  documents: number;
  /** Whether every document is under this data key, and the earlier ones are deleted. */
  done: boolean;
  /** Those that are not yet wholly under this data key. */
  pendingDocuments: number;
  /** Why this node cannot use the tenant's keys. Null while it can. */
  problem?: string | null;
};

export type EncryptionChange = {
  /** Null goes back to the server's secret. */
  customerKey: CustomerKey | null;
};

export type Entries = {
  createdAt: Timestamp;
  earliestSeq: Seq;
  entries: Entry[];
  format: FormatName;
  headSeq: Seq;
  /** The hash chain's link at the last entry or, with none, at `after`. Only PostgreSQL keeps one. */
  link?: Hash | null;
  /** The reply is full. Ask again after its last entry. */
  more: boolean;
  /** Changes if the document was erased and created again between two replies. */
  uid: Uid;
  /** The time of the entry at the head, or of creation while there is none. */
  updatedAt: Timestamp;
};

/** One stored edit. */
export type Entry = {
  /** The program that made it on behalf of `userId`. */
  agent?: AgentId | null;
  clientId: ClientId;
  /** Never runs backwards within a document. */
  createdAt: Timestamp;
  /** What the sync server stored with it. */
  meta?: Json | null;
  patches: Patches;
  seq: Seq;
  /** Absent where the author was anonymous or has been erased. */
  userId?: UserId | null;
};

/** The entries that meet every condition given. */
export type EntryFilter = {
  agent?: AgentId | null;
  /** One connection, or one run of an agent. */
  clientId?: ClientId | null;
  /** After this seq. The default is `earliestSeq`. */
  from?: Seq | null;
  /** Up to and including this seq. The default is the head. */
  to?: Seq | null;
  /** Made by this user, or by an agent on their behalf. */
  userId?: UserId | null;
};

/** How much an erasure touched, and what it left. */
export type ErasureCounts = {
  /** Threads that were deleted or, for a user, changed. */
  comments: number;
  documents: number;
  /** Deleted or, for a user, made anonymous. */
  entries: number;
  /** For a user: documents that still name them, because a hold covers those. */
  held: number;
  /** For a history: entries that stay, because no snapshot follows them. */
  kept: number;
  /** For a user: their messages in those threads. */
  messages: number;
  /** For a user: threads that still have their id. Left out if there are none. */
  remaining?: number;
  snapshots: number;
  /** Named versions. */
  versions: number;
};

/** What an erasure removes. */
export type ErasureKind = "document" | "history" | "user" | "tenant" | "passage";

/** A receipt or, for a dry run, a preview. */
export type ErasureOutcome = SignedReceipt | ErasurePreview;

/** The counts that an erasure would have now. It is not signed, so it cannot pass for a receipt. */
export type ErasurePreview = {
  counts: ErasureCounts;
  /** Always true. */
  dryRun: boolean;
  /** For a passage: whether a new entry deletes it, or what is left of it, from the latest version. */
  editsPresent?: boolean | null;
  kind: ErasureKind;
  /** For a passage: the first 100 places where it stands or stood. */
  places?: Place[];
  /** As on a receipt. */
  remains?: Remainder[];
  subject: string;
  /** For a passage: what the redaction cannot reach. */
  unreachable?: string | null;
};

/** An erasure as a caller asks for it. */
export type ErasureRequest = {
  /** For a user only. The default is `anonymize`. */
  comments?: CommentFate | null;
  /** Count, and change nothing. */
  dryRun?: boolean;
  /** Of the document or the user. */
  id: string;
  /** `document`, `history`, `user` or `passage`. */
  kind: ErasureKind;
  /** Up to 1,000 bytes. It stays on the receipt for good, so give a case number, not a name. */
  reason?: string | null;
  /** For a passage only: its text, which is never stored or logged. */
  text?: string | null;
};

/** What happened. The feed has all but the last two, which come from the audit log. */
export type EventType = "document.created" | "document.updated" | "document.restored" | "document.erased" | "version.named" | "comment.saved" | "comment.deleted" | "erasure.completed" | "audit.recorded";

/** A fault, and where it lies. */
export type Finding = {
  detail: string;
  /** The fault lies at or after this seq. */
  firstSeq?: Seq | null;
  kind: FindingKind;
  /** The fault lies at or before this seq. */
  lastSeq?: Seq | null;
  /** The named version at fault. */
  version?: VersionName | null;
};

export type FindingKind = "head_changed" | "entries_changed" | "entries_missing" | "entries_added" | "author_changed" | "snapshot_changed" | "version_changed" | "rolled_back" | "history_differs" | "invalid_checkpoint" | "other_document";

export type Floor = {
  earliestSeq: Seq;
};

/** What a document's snapshots and patches mean. */
export type FormatName = "opaque" | "text" | "slate" | "json-patch" | "yjs" | "delta" | "prosemirror";

/** A document that has the passage, or had it. */
export type Found = {
  docId: DocId;
  /** The first version that had it. Null if only threads do. */
  firstSeq?: Seq | null;
  lastSeq?: Seq | null;
  /** The first 100. */
  places: Place[];
  /** Whether the latest version or a thread has it. */
  present: boolean;
  /** Who made the version `firstSeq`. */
  userId?: UserId | null;
};

/** A SHA-256 digest in hex. */
export type Hash = string;

export type Head = {
  headSeq: Seq;
};

export type Health = {
  /** Always `ok`. */
  status: string;
};

/** A snapshot and the entries after it. */
export type History = {
  createdAt: Timestamp;
  earliestSeq: Seq;
  entries: Entry[];
  format: FormatName;
  /** The hash chain's link at `headSeq`. Only PostgreSQL keeps a chain. */
  headLink?: Hash | null;
  headSeq: Seq;
  /** The reply is full. Go on with `entries?after=`. */
  more: boolean;
  snapshot: Json;
  snapshotSeq: Seq;
  uid: Uid;
  /** The time of the entry at the head, or of creation while there is none. */
  updatedAt: Timestamp;
};

export type Hold = {
  createdAt: Timestamp;
  holdId: HoldId;
  /** Null for the tenant. */
  id: string | null;
  kind: HoldKind;
  reason: string;
};

/** A random id. */
export type HoldId = string;

/** What a hold's `id` names. */
export type HoldKind = "document" | "prefix" | "user" | "tenant";

/** What an import did. */
export type Imported = {
  /** Exports whose lines are not those that their `end` line covers. They are imported as they are, and no longer verify. Absent if none. */
  changedExports?: number;
  /** Documents that were created or extended. */
  documents: number;
  /** Entries that were stored. */
  entries: number;
  /** Those of them that were left out because their ids have been erased. Absent if none. */
  erased?: number;
  /** Entries that were already stored, or have been pruned or erased since. */
  skipped: number;
  /** Documents to which the archive added nothing. */
  skippedDocuments: number;
};

export type InvitationLink = {
  /** Works once, for seven days. Annals sends no mail, so pass it on yourself. */
  url: string;
};

export type InvitationRequest = {
  email: string;
  role: Role;
};

/** A new key with its secret, which is shown only here. */
export type IssuedKey = Key & {
  apiKey: string;
};

/** A token for a browser. */
export type IssuedToken = {
  expiresAt: Timestamp;
  token: string;
};

/** A new webhook with its secret, which is shown only here. */
export type IssuedWebhook = Webhook & {
  /** Verifies deliveries, as Standard Webhooks specifies. */
  secret: string;
};

/** Any JSON. It comes back byte for byte, less white space. */
export type Json = unknown;

export type Keep = {
  /** How many of the newest snapshots stay. Below 1, nothing is deleted. */
  keepSnapshots: number;
};

/** A key, without its secret. */
export type Key = {
  createdAt: Timestamp;
  expiresAt?: Timestamp | null;
  keyId: KeyId;
  /** To the minute. */
  lastUsedAt?: Timestamp | null;
  name: KeyName;
  /** It opens only the documents whose ids start with this. */
  prefix?: DocId | null;
  scopes: Scopes;
};

/** A random id. */
export type KeyId = string;

/** 1 to 512 bytes of UTF-8 with no control characters; not `.` or `..`. */
export type KeyName = string;

export type KeyedBatch = {
  appends: BatchAppend[];
  /** The API key that this batch is written with. The default is the request's. */
  key?: string | null;
};

/** A document, and where to start in it, as for its own `events`. */
export type KeyedStream = {
  after?: Seq | null;
  docId: DocId;
  /** The API key that it is read with. The default is the request's. */
  key?: string | null;
  link?: Hash | null;
  uid?: Uid | null;
};

/** One page of a list. */
export type ListAuditRow = {
  items: {
    action: Action;
    /** `key:ID`, `member:ID`, `operator` or `system`. */
    actor: string;
    /** The key's name until it is revoked, or the member's email until their account is erased. */
    actorName?: string | null;
    at: Timestamp;
    /** An object, whose fields depend on the action. */
    details: Json;
    /** Stands for the document's id for good. It is the `subject` of its receipts. */
    docHash?: Hash | null;
    /** Null once the document is erased. */
    docId?: DocId | null;
    /** Counts the tenant's rows from 1, with no gaps. */
    number: number;
    /** The `code` that a refused attempt was answered with. Null for what was done. */
    refusal?: string | null;
    /** Stands for the user's id for good. It is the `subject` of their receipts. */
    userHash?: Hash | null;
    /** Null once the tenant holds no entry or message of the user. */
    userId?: UserId | null;
  }[];
  /** The `cursor` for the following page; null on the last. */
  next: string | null;
};

/** One page of a list. */
export type ListAuthor = {
  items: {
    /** What a program made on the user's behalf is listed apart from what they made themselves. */
    agent?: AgentId | null;
    entries: number;
    firstAt: Timestamp;
    firstSeq: Seq;
    lastAt: Timestamp;
    lastSeq: Seq;
    /** Null for all anonymous and erased authors together. */
    userId?: UserId | null;
  }[];
  /** The `cursor` for the following page; null on the last. */
  next: string | null;
};

/** One page of a list. */
export type ListContributor = {
  items: {
    /** In how many documents. */
    documents: number;
    userId: UserId;
  }[];
  /** The `cursor` for the following page; null on the last. */
  next: string | null;
};

/** One page of a list. */
export type ListDelivery = {
  items: {
    attempts: number;
    data: Json;
    /** Sent as the header `webhook-id`, the same at each attempt. */
    deliveryId: DeliveryId;
    lastAttemptAt?: Timestamp | null;
    /** What the last attempt met with, such as `HTTP 200`. */
    lastOutcome?: string | null;
    nextAttemptAt?: Timestamp | null;
    status: DeliveryStatus;
    /** When the event happened. */
    timestamp: Timestamp;
    type: EventType;
  }[];
  /** The `cursor` for the following page; null on the last. */
  next: string | null;
};

/** One page of a list. */
export type ListDocChange = {
  items: {
    at: Timestamp;
    /** The thread that was saved or deleted. */
    commentId?: CommentId | null;
    /** Absent on `document.erased`. */
    docId?: DocId | null;
    headSeq: Seq;
    /** The version that was named or restored. */
    seq?: Seq | null;
    /** On `document.erased`: the `subject` of its receipt. */
    subject?: Hash | null;
    type: EventType;
    uid: Uid;
  }[];
  /** The `cursor` for the following page; null on the last. */
  next: string | null;
};

/** One page of a list. */
export type ListDocInfo = {
  items: {
    createdAt: Timestamp;
    /** The retention floor: the oldest version that can be read. It always has a snapshot. */
    earliestSeq: Seq;
    format: FormatName;
    headSeq: Seq;
    id: DocId;
    uid: Uid;
    /** The time of the entry at the head, or of creation while there is none. */
    updatedAt: Timestamp;
  }[];
  /** The `cursor` for the following page; null on the last. */
  next: string | null;
};

/** One page of a list. */
export type ListHold = {
  items: {
    createdAt: Timestamp;
    holdId: HoldId;
    /** Null for the tenant. */
    id: string | null;
    kind: HoldKind;
    reason: string;
  }[];
  /** The `cursor` for the following page; null on the last. */
  next: string | null;
};

/** One page of a list. */
export type ListKey = {
  items: {
    createdAt: Timestamp;
    expiresAt?: Timestamp | null;
    keyId: KeyId;
    /** To the minute. */
    lastUsedAt?: Timestamp | null;
    name: KeyName;
    /** It opens only the documents whose ids start with this. */
    prefix?: DocId | null;
    scopes: Scopes;
  }[];
  /** The `cursor` for the following page; null on the last. */
  next: string | null;
};

/** One page of a list. */
export type ListSignedReceipt = {
  items: ({
    /** For a user: what became of their messages. */
    comments?: CommentFate | null;
    counts: ErasureCounts;
    /** For a user, what they had written by then is covered. */
    erasedAt: Timestamp;
    kind: ErasureKind;
    /** For a history: the chain at `seq`. It tells that history from one that went another way. For a passage: the new chain at `seq`. A later redaction takes it out. */
    link?: Hash | null;
    reason?: string | null;
    receiptId: ReceiptId;
    /** For a passage. */
    redaction?: Redaction | null;
    /** For a user: the first 100 documents whose threads still have their id. */
    remains?: Remainder[];
    /** For a history: the version where it now starts. For a passage: the head afterwards. */
    seq?: Seq | null;
    /** A keyed hash of the id. */
    subject: string;
    tenantId: TenantId;
    /** For a document, a history or a passage: which of the documents that have had that id. */
    uid?: Uid | null;
  } & {
    /** Names the key that signed. */
    keyId: string;
    /** Ed25519, in base64. */
    signature: string;
  })[];
  /** The `cursor` for the following page; null on the last. */
  next: string | null;
};

/** One page of a list. */
export type ListTenant = {
  items: {
    createdAt: Timestamp;
    /** Its erasure has begun, and has not finished yet. */
    erasing: boolean;
    name: TenantName;
    quota: Quota;
    /** It can read, export and erase, but not write. */
    suspended: boolean;
    tenantId: TenantId;
  }[];
  /** The `cursor` for the following page; null on the last. */
  next: string | null;
};

/** One page of a list. */
export type ListTimelineItem = {
  items: {
    /** All who made its entries, in the order of their first ones. */
    authors: TimelineAuthor[];
    firstAt: Timestamp;
    fromSeq: Seq;
    lastAt: Timestamp;
    /** The names of the version `toSeq`. */
    names: VersionName[];
    /** Where it is a restore: the version that it brought back. */
    restoredFrom?: Seq;
    toSeq: Seq;
  }[];
  /** The `cursor` for the following page; null on the last. */
  next: string | null;
};

/** One page of a list. */
export type ListVersionInfo = {
  items: {
    /** When the name was given to this seq. */
    createdAt: Timestamp;
    name: VersionName;
    seq: Seq;
    /** Who gave it. Absent where they were anonymous or have been erased. */
    userId?: UserId | null;
  }[];
  /** The `cursor` for the following page; null on the last. */
  next: string | null;
};

/** One page of a list. */
export type ListWebhook = {
  items: {
    createdAt: Timestamp;
    events: EventType[];
    url: string;
    webhookId: WebhookId;
  }[];
  /** The `cursor` for the following page; null on the last. */
  next: string | null;
};

/** A document's whole state after the entry `seq`, which may have been pruned since. */
export type NamedVersion = {
  /** When the name was given to this seq. */
  createdAt: Timestamp;
  name: VersionName;
  seq: Seq;
  /** In the shape of the format's snapshots. */
  state: Json;
  /** Who gave it. Absent where they were anonymous or have been erased. */
  userId?: UserId | null;
};

export type Naming = {
  seq: Seq;
  /** The document that is meant, should its id have been used again. */
  uid?: Uid | null;
  /** Who gives the name. */
  userId?: UserId | null;
};

export type NewDocument = {
  /** Fixed for the document's life. The default is the tenant's `defaultFormat`, or `opaque`. */
  format?: FormatName | null;
  snapshot: Json;
};

export type NewEntries = {
  entries: Submission[];
  /** Write only to the history that has this link before the first entry. It needs seqs. */
  link?: Hash | null;
  /** Write only to this document, not to a later one with its id. */
  uid?: Uid | null;
};

/** A request for a hold. What it names need not exist yet. */
export type NewHold = {
  /** The document's id, the prefix or the user's id. Left out for the tenant. */
  id?: string | null;
  kind: HoldKind;
  /** Such as the name of a case. Up to 2,000 characters. */
  reason: string;
};

export type NewKey = {
  expiresAt?: Timestamp | null;
  name: KeyName;
  /** It opens only the documents whose ids start with this. Such a key cannot have `admin`. */
  prefix?: DocId | null;
  scopes: Scopes;
};

export type NewSnapshot = {
  /** Write only to the history that has this link at the snapshot's seq. */
  link?: Hash | null;
  /** With `false`, a different snapshot at that seq stays, whatever the key may do. */
  replace?: boolean | null;
  snapshot: Json;
  /** Write only to this document, not to a later one with its id. */
  uid?: Uid | null;
};

/** A tenant with its first key, which has every scope and is shown only here. */
export type NewTenant = {
  apiKey: string;
  name: TenantName;
  tenantId: TenantId;
};

/** What a token for a browser is to open. Give `docId` or `prefix`. */
export type NewToken = {
  docId?: DocId | null;
  /** An hour by default, and a day at most. */
  expiresInSeconds?: number | null;
  /** Every document whose id starts with this. */
  prefix?: string | null;
  /** `read`, and `write` to name, restore and revert versions. */
  scopes: Scopes;
  /** Who it is for. What it writes bears this id, and the audit log names it. */
  userId?: UserId | null;
};

/** Where to send which events. */
export type NewWebhook = {
  events: EventType[];
  /** An `https` or `http` URL with a public address. */
  url: string;
};

export type Op = "keep" | "insert" | "delete";

export type Outcome = {
  headSeq: Seq;
  /** The hash chain's link at the last of the entries. Only PostgreSQL keeps a chain. */
  link?: Hash | null;
} | {
  error: Problem;
};

export type Patches = unknown[];

export type PersonCounts = {
  documents: number;
  entries: number;
  messages: number;
};

/** One place where the passage stands or stood. */
export type Place = {
  after: string;
  before: string;
  text: string;
} & {
  /** Null for a thread. */
  firstSeq?: Seq | null;
  kind: PlaceKind;
  lastSeq?: Seq | null;
  /** Of the named version, or the thread's id. */
  name?: string | null;
  present: boolean;
  /** Who made the version `firstSeq`. */
  userId?: UserId | null;
};

export type PlaceKind = "text" | "value" | "version" | "thread";

/** Who moved, pasted, restored or rewrote text that someone else wrote, and their last such entry. */
export type Placed = {
  seq: Seq;
  userId?: UserId | null;
};

/** A failure, as RFC 9457 describes it. */
export type Problem = {
  /** With `history_pruned`: the oldest version that can be read. */
  earliestSeq?: Seq | null;
  /** With `doc_not_found`: true if a document with that id was erased. */
  erased?: boolean | null;
  /** With `seq_conflict` and `history_diverged`: where the log ends. */
  headSeq?: Seq | null;
  /** With `too_large`: the greatest amount allowed. */
  limit?: number | null;
  /** From an import: the line at fault, counted from 1. */
  line?: number | null;
  /** With `quota_exceeded`: `documents` or `storedBytes`. */
  quota?: string | null;
  /** With `forbidden`: the scope that the key lacks. */
  scope?: Scope | null;
  /** With `invalid_patch`: the entry that does not apply. */
  seq?: Seq | null;
} & {
  code: Code;
  /** The cause and the caller's next move, for people. */
  detail: string;
  status: number;
  /** The name of the HTTP status. */
  title: string;
};

export type Profile = {
  /** Over all their documents, whichever page of them is shown. */
  counts: PersonCounts;
  /** The times of their first and last kept entries. Null if they only commented. */
  firstAt?: Timestamp | null;
  lastAt?: Timestamp | null;
  userId: UserId;
} & {
  /** One page, by id. */
  documents: Contribution[];
  /** The `cursor` for the following documents; null on the last page. */
  next: string | null;
};

/** A change of a mark, a block's type, an attribute, an embedded object or a map's value. */
export type Property = {
  after: Json;
  /** The program that did it on behalf of `userId`. */
  agent?: AgentId;
  /** Null where there was none. */
  before: Json;
  /** As a span's. */
  candidates?: UserId[];
  /** `type` for a block's type, and else the name of the mark, attribute, object or key. */
  name: string;
  /** The passage that it applies to, or the path of a map. */
  text: string;
  userId?: UserId | null;
};

/** Null means no limit. */
export type Quota = {
  documents?: number | null;
  /** On each node. A second's worth may come at once. */
  requestsPerSecond?: number | null;
  storedBytes?: number | null;
};

/** A limit that is left out stays, and null lifts it. */
export type QuotaChange = {
  documents?: number | null;
  requestsPerSecond?: number | null;
  storedBytes?: number | null;
};

/** How many stored states were replaced with what the log gives. */
export type Rebuilt = {
  snapshots: number;
  /** Named versions. */
  versions: number;
};

/** What was erased, without naming it. It is also all that erasing it again after a restore takes. */
export type Receipt = {
  /** For a user: what became of their messages. */
  comments?: CommentFate | null;
  counts: ErasureCounts;
  /** For a user, what they had written by then is covered. */
  erasedAt: Timestamp;
  kind: ErasureKind;
  /** For a history: the chain at `seq`. It tells that history from one that went another way. For a passage: the new chain at `seq`. A later redaction takes it out. */
  link?: Hash | null;
  reason?: string | null;
  receiptId: ReceiptId;
  /** For a passage. */
  redaction?: Redaction | null;
  /** For a user: the first 100 documents whose threads still have their id. */
  remains?: Remainder[];
  /** For a history: the version where it now starts. For a passage: the head afterwards. */
  seq?: Seq | null;
  /** A keyed hash of the id. */
  subject: string;
  tenantId: TenantId;
  /** For a document, a history or a passage: which of the documents that have had that id. */
  uid?: Uid | null;
};

/** A random id. */
export type ReceiptId = string;

/** What a redaction changed, and how to find its passage again in a backup. */
export type Redaction = {
  /** The document's epoch afterwards. Checkpoints with a lower one are from before the redaction. */
  epoch: number;
  /** A hash of the passage and the receipt's id, keyed by the server's secret. */
  fingerprint: Hash;
  /** The chain is another from this seq on. Null if the log is as it was. */
  firstSeq?: Seq | null;
  /** The last entry that was changed. */
  lastSeq?: Seq | null;
  /** In characters. */
  length: number;
  /** The first version that had the whole passage. */
  stoodAt?: Seq | null;
};

/** Threads of one document that have a user's id where an erasure does not reach it. */
export type Remainder = {
  /** Only in a dry run: a receipt is kept for good, and so names no document. */
  docId?: DocId;
  /** Stored threads that have it in a text, or in a field that denotes no person. */
  threads: number;
  /** Threads that the editor keeps in the document itself, and that only it can change. */
  threadsInDocument: number;
  uid: Uid;
};

export type Restore = {
  /** Restore only while this is the head. A repeat of a request that succeeded answers as the first did, and appends nothing. */
  ifHead?: Seq | null;
  /** On `yjs`: the roots to bring back. The default is all, except comment threads. */
  roots?: string[] | null;
  /** The version to bring back. */
  seq?: Seq | null;
  /** Write only to this document, not to a later one with its id. */
  uid?: Uid | null;
  /** The author of the new entry. */
  userId?: UserId | null;
  /** In place of `seq`: a named version, even one whose history was pruned. */
  version?: VersionName | null;
};

/** Rules with distinct prefixes. A document that matches none is kept forever. */
export type Retention = Rule[];

/** What became of a document that had something to lose. */
export type RetentionOutcome = {
  earliestSeq: Seq;
  entries: number;
  outcome: "cut";
  snapshots: number;
} | {
  entries: number;
  outcome: "erased";
  snapshots: number;
} | {
  outcome: "held";
} | {
  outcome: "failed";
  reason: string;
};

/** A preview and the run that follows it give the same report. */
export type RetentionReport = {
  /** Documents that were cut or erased. */
  documents: number;
  entries: number;
  /** Those of `documents` that were erased as idle. */
  erased: number;
  failed: number;
  /** Documents that only a hold has spared. */
  held: number;
  /** The first 1,000 of all these documents, in the order in which they were stored. */
  outcomes: DocOutcome[];
  snapshots: number;
};

export type RetentionRun = {
  /** Reports what would go, and changes nothing. */
  dryRun?: boolean;
  /** Rules to preview in place of the tenant's. Needs `dryRun`. */
  retention?: Retention | null;
};

/** The key of a secret that has been rotated out. */
export type RetiredKey = {
  keyId: string;
  publicKey: string;
  retiredAt: Timestamp;
};

/** A request to undo some entries. End a literal with `..Default::default()`. */
export type Revert = {
  /** Say what would change, and change nothing. */
  dryRun?: boolean;
  /** Revert only while this is the head. A repeat of a request that succeeded answers as the first did, and appends nothing. */
  ifHead?: Seq | null;
  of: EntryFilter;
  /** Write only to this document, not to a later one with its id. */
  uid?: Uid | null;
  /** The author of the new entry. */
  userId?: UserId | null;
};

/** What a revert did, or would do. */
export type Reverted = {
  /** As a diff across the new entry gives them. Empty with nothing left to undo. */
  changes: Change[];
  /** The new entry's seq. After a dry run, or with nothing left to undo, the head as it was. */
  headSeq: Seq;
  /** That diff's changes of formatting, objects and values. */
  properties: Property[];
};

/** What a member may do in one tenant. */
export type Role = "admin" | "auditor";

/** How long the documents under one prefix keep their past. Each cap deletes on its own. */
export type Rule = {
  /** Erases a document whose last entry is older than this. */
  eraseIdleAfterDays?: number | null;
  /** No cap and no prune drops an entry younger than this. */
  keepAtLeastDays?: number | null;
  /** Drops the history before this many newest snapshots. */
  keepSnapshots?: number | null;
  /** Drops the entries older than this. */
  maxAgeDays?: number | null;
  /** The start of the documents' ids. `""` matches all. */
  prefix: string;
};

/** One kind of thing that a key may do. No scope implies another. */
export type Scope = "read" | "write" | "prune" | "erase" | "admin";

/** A set of scopes. */
export type Scopes = Scope[];

/** The documents that one bounded step of a search found. It may have none, and still a `next`. */
export type SearchPage = {
  items: Found[];
  /** The `cursor` for the following page; null on the last. */
  next: string | null;
  /** How many documents this page covered. */
  searched: number;
  /** Those among them that could not be searched. */
  skipped?: Skipped[];
};

/** One page of a search. End a literal with `..Default::default()`. */
export type SearchRequest = {
  /** The `next` of the page before. */
  cursor?: string | null;
  /** Also search every kept version, and the named ones. */
  history?: boolean;
  /** Only the documents whose ids start with this. */
  prefix?: string;
  /** Case, Unicode normalization and the kind and amount of white space make no difference. */
  text: string;
};

/** A position in a document's log. */
export type Seq = number;

/** The settings in force: the tenant's own, and the server's defaults for the rest. */
export type Settings = {
  /** The format of a new document that names none. */
  defaultFormat: FormatName;
  retention: Retention;
  /** Entries between the snapshots that the server takes. */
  snapshotEvery: number;
};

/** A field that is left out, or null, keeps its value. */
export type SettingsChange = {
  defaultFormat?: FormatName | null;
  /** Replaces all rules. `[]` keeps everything forever. */
  retention?: Retention | null;
  snapshotEvery?: number | null;
};

/** A statement with its signature. */
export type SignedCheckpoint = {
  docId: DocId;
  /** Rises with each prune, erasure and replaced snapshot, so that undoing one shows too. */
  epoch: number;
  /** The hash chain at `seq`. */
  hash: Hash;
  issuedAt: Timestamp;
  seq: Seq;
  tenantId: TenantId;
  uid: Uid;
} & {
  /** Names the key that signed. */
  keyId: string;
  /** Ed25519, in base64. */
  signature: string;
};

/** A statement with its signature. */
export type SignedReceipt = {
  /** For a user: what became of their messages. */
  comments?: CommentFate | null;
  counts: ErasureCounts;
  /** For a user, what they had written by then is covered. */
  erasedAt: Timestamp;
  kind: ErasureKind;
  /** For a history: the chain at `seq`. It tells that history from one that went another way. For a passage: the new chain at `seq`. A later redaction takes it out. */
  link?: Hash | null;
  reason?: string | null;
  receiptId: ReceiptId;
  /** For a passage. */
  redaction?: Redaction | null;
  /** For a user: the first 100 documents whose threads still have their id. */
  remains?: Remainder[];
  /** For a history: the version where it now starts. For a passage: the head afterwards. */
  seq?: Seq | null;
  /** A keyed hash of the id. */
  subject: string;
  tenantId: TenantId;
  /** For a document, a history or a passage: which of the documents that have had that id. */
  uid?: Uid | null;
} & {
  /** Names the key that signed. */
  keyId: string;
  /** Ed25519, in base64. */
  signature: string;
};

/** The key that signs now, and those that signed before. */
export type SigningKeys = {
  keyId: string;
  /** Ed25519, in base64. */
  publicKey: string;
  /** Oldest first. */
  retired: RetiredKey[];
};

export type Skipped = {
  docId: DocId;
  reason: string;
};

/** A run of text by one author, or one leaf of a JSON document. */
export type Span = {
  /** The program that did it on behalf of `userId`. */
  agent?: AgentId;
  /** On `opaque`, where several users made the entries between two snapshots: those users. */
  candidates?: UserId[];
  firstSeq: Seq;
  lastSeq: Seq;
  /** A JSON Pointer, in place of `text` on `json-patch`. */
  path?: string | null;
  /** Present where another user's entry put the text in its present place. */
  placed?: Placed;
  text?: string | null;
  /** Who wrote it. Null where they are anonymous or erased, or the log does not tell. */
  userId?: UserId | null;
};

/** A document's content after the entry `seq`. */
export type State = {
  /** On `yjs`: the readable content. */
  json?: Json | null;
  seq: Seq;
  /** In the shape of the format's snapshots. */
  state: Json;
};

export type Streams = {
  streams: KeyedStream[];
};

/** An edit on its way to the log. */
export type Submission = {
  /** The program that made it on behalf of `userId`. One run of it is one `clientId`. */
  agent?: AgentId | null;
  clientId: ClientId;
  /** Up to 4 kB of JSON that the sync server must get back. It must not name a user. */
  meta?: Json | null;
  patches: Patches;
  /** Where the edit belongs. Without it, the edit takes the next seq. */
  seq?: Seq | null;
  userId?: UserId | null;
};

export type Tenant = {
  createdAt: Timestamp;
  /** Its erasure has begun, and has not finished yet. */
  erasing: boolean;
  name: TenantName;
  quota: Quota;
  /** It can read, export and erase, but not write. */
  suspended: boolean;
  tenantId: TenantId;
};

/** A field that is left out keeps its value. */
export type TenantChange = {
  name?: TenantName;
  /** Null lifts every limit. */
  quota?: QuotaChange | null;
  suspended?: boolean;
};

/** A random id. */
export type TenantId = string;

/** 1 to 512 bytes of UTF-8 with no control characters; not `.` or `..`. */
export type TenantName = string;

export type TenantRequest = {
  /** Unique among tenants. */
  name: TenantName;
};

/** A comment thread: any object with a `createdAt`. */
export type Thread = { id?: string; createdAt: string | number; [field: string]: unknown };

export type Threads = {
  /** With `ids=true`: the id of each item, in their order. */
  ids?: CommentId[] | null;
  items: Thread[];
  /** The `cursor` for the following page; null on the last. */
  next: string | null;
};

/** A user, or an agent on a user's behalf. */
export type TimelineAuthor = {
  agent?: AgentId;
  /** Null for all anonymous and erased authors together. */
  userId?: UserId | null;
};

/** The entries after `fromSeq`, up to and including `toSeq`. */
export type TimelineItem = {
  /** All who made its entries, in the order of their first ones. */
  authors: TimelineAuthor[];
  firstAt: Timestamp;
  fromSeq: Seq;
  lastAt: Timestamp;
  /** The names of the version `toSeq`. */
  names: VersionName[];
  /** Where it is a restore: the version that it brought back. */
  restoredFrom?: Seq;
  toSeq: Seq;
};

/** RFC 3339. Requests may also give epoch milliseconds. */
export type Timestamp = string;

/** A random id. */
export type Uid = string;

/** What a tenant stores now, against what it may. */
export type Usage = {
  /** Oldest first, up to today, with none left out. */
  days: UsageDay[];
  documents: number;
  entries: number;
  quota: Quota;
  /** Of entries, snapshots, named versions and comments, after compression. */
  storedBytes: number;
  suspended: boolean;
};

export type UsageDay = {
  /** In UTC, such as 2024-05-01. */
  date: string;
  /** Appended or imported on that day. */
  entries: number;
  /** At the end of that day. */
  storedBytes: number;
};

/** 1 to 512 bytes of UTF-8 with no control characters; not `.` or `..`. */
export type UserId = string;

/** The outcome of verifying a document. */
export type Verification = {
  /** What was found sound, where all of it was. */
  checked?: Checked | null;
  /** A limit of this outcome that its reader should know. */
  note?: string | null;
  ok: boolean;
  /** The first fault that was found. */
  problem?: Finding | null;
};

/** A named version without its state. */
export type VersionInfo = {
  /** When the name was given to this seq. */
  createdAt: Timestamp;
  name: VersionName;
  seq: Seq;
  /** Who gave it. Absent where they were anonymous or have been erased. */
  userId?: UserId | null;
};

/** 1 to 512 bytes of UTF-8 with no control characters; not `.` or `..`. */
export type VersionName = string;

/** A webhook, without its secret. */
export type Webhook = {
  createdAt: Timestamp;
  events: EventType[];
  url: string;
  webhookId: WebhookId;
};

/** A random id. */
export type WebhookId = string;

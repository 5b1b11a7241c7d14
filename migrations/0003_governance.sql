-- The audit log, legal holds and erasures.

-- It names documents and users by keyed hashes, so an erasure need not touch it.
CREATE TABLE annals.audit (
    tenant_id uuid NOT NULL REFERENCES annals.tenants ON DELETE CASCADE,
    number    bigint NOT NULL,
    at        timestamptz NOT NULL, -- never before that of the row before
    actor     text NOT NULL,
    action    text NOT NULL,
    refusal   text,   -- the code of the error, for an attempt that was refused
    doc_key   bigint, -- gives the document's id for as long as it exists
    doc_hash  bytea,
    user_hash bytea,
    user_clue bigint, -- the user's tag, masked; it gives their id for as long as they exist
    details   text NOT NULL,
    link      bytea NOT NULL,
    PRIMARY KEY (tenant_id, number)
);
CREATE INDEX audit_by_time ON annals.audit (tenant_id, at, number);
CREATE INDEX audit_by_actor ON annals.audit (tenant_id, actor, at, number);
CREATE INDEX audit_by_action ON annals.audit (tenant_id, action, at, number);
CREATE INDEX audit_by_doc ON annals.audit (tenant_id, doc_hash, at, number) WHERE doc_hash IS NOT NULL;
CREATE INDEX audit_by_user ON annals.audit (tenant_id, user_hash, at, number) WHERE user_hash IS NOT NULL;
CREATE INDEX audit_refusals ON annals.audit (tenant_id, at, number) WHERE refusal IS NOT NULL;
CALL annals.isolate('annals.audit');

-- Apart from tenants, whose row is locked for holds.
CREATE TABLE annals.audit_heads (
    tenant_id uuid PRIMARY KEY REFERENCES annals.tenants ON DELETE CASCADE,
    number    bigint NOT NULL,
    at        timestamptz NOT NULL,
    link      bytea NOT NULL,
    broken_at bigint,
    mac       bytea NOT NULL
);
CALL annals.isolate('annals.audit_heads');

-- A released hold is deleted, so that its id can be erased.
CREATE TABLE annals.holds (
    tenant_id  uuid NOT NULL REFERENCES annals.tenants,
    hold_id    uuid NOT NULL,
    created_at timestamptz NOT NULL,
    kind       text NOT NULL CHECK (kind IN ('document', 'prefix', 'user', 'tenant')),
    id         text COLLATE "C" NOT NULL, -- empty for the tenant
    reason     text NOT NULL,
    PRIMARY KEY (tenant_id, hold_id)
);
CREATE INDEX holds_by_subject ON annals.holds (tenant_id, kind, id);
CREATE INDEX holds_by_age ON annals.holds (tenant_id, created_at, hold_id);
ALTER TABLE annals.holds ALTER id SET STATISTICS 0, ALTER reason SET STATISTICS 0;
CALL annals.isolate('annals.holds');

-- A thread as it was before it was overwritten or deleted under a hold. Only a held document has
-- any: releasing its last hold deletes them in the same transaction.
CREATE TABLE annals.kept_threads (
    tenant_id  uuid NOT NULL,
    doc_key    bigint NOT NULL,
    revision   bigint NOT NULL, -- the document's comment_revision before the change
    kept_at    timestamptz NOT NULL,
    is_deleted boolean NOT NULL,
    comment_id text COLLATE "C" NOT NULL,
    thread     bytea NOT NULL,
    PRIMARY KEY (tenant_id, doc_key, revision),
    FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents ON DELETE CASCADE
);
ALTER TABLE annals.kept_threads ALTER comment_id SET STATISTICS 0, ALTER thread SET STATISTICS 0;
CALL annals.isolate('annals.kept_threads');

-- Whom a document's kept threads name, so that deleting a message does not lift its author's hold.
CREATE TABLE annals.kept_commenters (
    tenant_id uuid NOT NULL,
    doc_key   bigint NOT NULL,
    user_id   text COLLATE "C" NOT NULL,
    PRIMARY KEY (tenant_id, doc_key, user_id),
    FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents ON DELETE CASCADE
);
CREATE INDEX kept_commenters_by_user ON annals.kept_commenters (tenant_id, user_id, doc_key);
ALTER TABLE annals.kept_commenters ALTER user_id SET STATISTICS 0;
CALL annals.isolate('annals.kept_commenters');

-- It names its subject by a keyed hash. There is no foreign key, because receipts outlive their tenant.
CREATE TABLE annals.receipts (
    tenant_id  uuid NOT NULL,
    receipt_id uuid NOT NULL,
    erased_at  timestamptz NOT NULL,
    kind       text NOT NULL,
    subject    bytea NOT NULL,
    receipt    text NOT NULL, -- the signed JSON; the other columns only find it
    PRIMARY KEY (tenant_id, receipt_id)
);
CREATE INDEX receipts_by_age ON annals.receipts (tenant_id, erased_at, receipt_id);
CREATE INDEX receipts_by_subject ON annals.receipts (tenant_id, subject, kind);
CALL annals.isolate('annals.receipts');
CREATE POLICY operator ON annals.receipts FOR SELECT USING (annals.is_operator());

-- One erasure of a user, from its start: what to keep out of threads and imports.
CREATE TABLE annals.erased_users (
    tenant_id        uuid NOT NULL REFERENCES annals.tenants ON DELETE CASCADE,
    receipt_id       uuid NOT NULL,
    erased_at        timestamptz NOT NULL,
    deletes_messages boolean NOT NULL,
    subject          bytea NOT NULL,
    ahead            timestamptz[] NOT NULL, -- the times of erased messages, if after erased_at
    progress         text, -- signed JSON that names the user, until the receipt is issued
    PRIMARY KEY (tenant_id, subject, receipt_id)
);
CREATE UNIQUE INDEX erased_users_one_at_a_time ON annals.erased_users (tenant_id, subject)
    WHERE progress IS NOT NULL;
ALTER TABLE annals.erased_users ALTER progress SET STATISTICS 0;
CALL annals.isolate('annals.erased_users');

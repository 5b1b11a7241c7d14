-- Legal holds. A released hold is deleted, so that its id can be erased.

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

-- Whom each thread names. Someone who only began or resolved it has 0 messages.
CREATE TABLE annals.commenters (
    tenant_id  uuid NOT NULL,
    doc_key    bigint NOT NULL,
    messages   integer NOT NULL,
    comment_id text COLLATE "C" NOT NULL,
    user_id    text COLLATE "C" NOT NULL,
    user_tag   bigint GENERATED ALWAYS AS (annals.user_tag(user_id)) STORED,
    PRIMARY KEY (tenant_id, doc_key, comment_id, user_id),
    FOREIGN KEY (tenant_id, doc_key, comment_id) REFERENCES annals.comments ON DELETE CASCADE
);
CREATE INDEX commenters_by_user ON annals.commenters (tenant_id, user_id, doc_key);
CREATE INDEX commenters_by_tag ON annals.commenters (tenant_id, user_tag);
ALTER TABLE annals.commenters
    ALTER comment_id SET STATISTICS 0, ALTER user_id SET STATISTICS 0, ALTER user_tag SET STATISTICS 0;
CALL annals.isolate('annals.commenters');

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

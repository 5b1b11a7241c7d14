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
ALTER TABLE annals.holds ALTER id SET STATISTICS 0, ALTER reason SET STATISTICS 0;
CALL annals.isolate('annals.holds');

-- Who has messages in which thread.
CREATE TABLE annals.commenters (
    tenant_id  uuid NOT NULL,
    doc_key    bigint NOT NULL,
    messages   integer NOT NULL,
    comment_id text COLLATE "C" NOT NULL,
    user_id    text COLLATE "C" NOT NULL,
    PRIMARY KEY (tenant_id, doc_key, comment_id, user_id),
    FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents ON DELETE CASCADE
);
CREATE INDEX commenters_by_user ON annals.commenters (tenant_id, user_id, doc_key);
ALTER TABLE annals.commenters ALTER comment_id SET STATISTICS 0, ALTER user_id SET STATISTICS 0;
CALL annals.isolate('annals.commenters');

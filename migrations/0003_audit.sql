-- The audit log. It names documents and users by keyed hashes, so an erasure need not touch it.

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

-- Erasures. They name their subjects by keyed hashes.

-- There is no foreign key, because receipts outlive their tenant.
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

-- A receipt names a document by its uid.
CREATE INDEX documents_by_uid ON annals.documents (tenant_id, uid) WHERE uid IS NOT NULL;

-- These tell what a user's receipt covers from what came later. The times of entries and messages
-- cannot, since an import or an editor chooses those.
ALTER TABLE annals.actors ADD enrolled_at timestamptz NOT NULL DEFAULT now();
ALTER TABLE annals.comments ADD saved_at timestamptz NOT NULL DEFAULT now();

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

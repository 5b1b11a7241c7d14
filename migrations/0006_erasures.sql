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
CREATE INDEX documents_by_uid ON annals.documents (tenant_id, uid);

-- Tells the actors that a user's receipt covers from later ones. The times of their entries
-- cannot, since an import chooses those.
ALTER TABLE annals.actors ADD enrolled_at timestamptz NOT NULL DEFAULT now();

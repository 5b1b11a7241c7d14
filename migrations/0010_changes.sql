-- The timeline, who named a version, the feed of changes, and webhooks.

DO $migration$ BEGIN

-- On Citus, functions and tables change together only over one connection to each worker.
SET LOCAL citus.multi_shard_modify_mode = 'sequential';

CREATE OR REPLACE PROCEDURE annals.isolate(tenant_table regclass) LANGUAGE plpgsql AS $$
BEGIN
    -- First, because Citus looks whether the table is empty, and the policy would ask for a tenant.
    IF annals.is_distributed() THEN
        PERFORM create_distributed_table(tenant_table, 'tenant_id', colocate_with => 'annals.tenants');
    END IF;
    EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', tenant_table);
    EXECUTE format('ALTER TABLE %s FORCE ROW LEVEL SECURITY', tenant_table);
    EXECUTE format('CREATE POLICY tenant ON %s USING (tenant_id = annals.tenant())', tenant_table);
END
$$;

-- Where its entries pause and which actors made them, so that a timeline need not decode it. It is
-- null in a segment that was a tail, and in one of release 0.1.0 until it is sealed again.
ALTER TABLE annals.segments ADD COLUMN summary bytea;

-- Who gave the name. An actor with a negative number stands for a user who made no entry with it.
ALTER TABLE annals.versions ADD COLUMN actor integer;

-- A tenant's feed. Any transaction adds rows with no number, and a later one numbers those that have
-- been committed. So a reader who goes by the numbers misses none, however late it was committed.
CREATE TABLE annals.changes (
    tenant_id  uuid NOT NULL REFERENCES annals.tenants ON DELETE CASCADE,
    change_key bigserial,
    number     bigint,
    -- Null for the erasure of a document, which takes its other rows along.
    doc_key    bigint,
    head_seq   bigint NOT NULL,
    seq        bigint,
    at         timestamptz NOT NULL,
    uid        uuid NOT NULL,
    -- A document has one row of the type document.updated, which loses its number at each change.
    is_update  boolean NOT NULL,
    type       text NOT NULL,
    comment_id text,
    subject    bytea,
    PRIMARY KEY (tenant_id, change_key),
    FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents ON DELETE CASCADE
);
ALTER TABLE annals.changes ALTER tenant_id SET (n_distinct = 1), ALTER comment_id SET STATISTICS 0;
CREATE INDEX changes_in_order ON annals.changes (tenant_id, number) WHERE number IS NOT NULL;
CREATE INDEX changes_to_number ON annals.changes (tenant_id, at, change_key) WHERE number IS NULL;
CREATE INDEX changes_of_document ON annals.changes (tenant_id, doc_key) WHERE doc_key IS NOT NULL;
CREATE UNIQUE INDEX changes_of_head ON annals.changes (tenant_id, doc_key) WHERE is_update;
CALL annals.isolate('annals.changes');

-- The content of an opaque document is its last snapshot, so a new one is a change.
DROP FUNCTION annals.add_snapshot;

CREATE FUNCTION annals.add_snapshot(
    _tenant uuid, _role text, _key uuid, _doc bigint, _seen_mac bytea, _seq bigint, _mac bytea,
    _data bytea
) RETURNS text LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off
AS $$
DECLARE
    doc annals.documents;
    verdict text := annals.enter(_tenant, _role, _key);
BEGIN
    SELECT * INTO doc FROM annals.documents
    WHERE tenant_id = _tenant AND doc_key = _doc AND mac = _seen_mac
    FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;
    IF _seq <= (
        SELECT seqs[cardinality(seqs)] FROM annals.snapshots
        WHERE tenant_id = _tenant AND doc_key = _doc
        ORDER BY first_seq DESC
        LIMIT 1
    ) THEN
        RETURN NULL;
    END IF;
    verdict := annals.admission(_tenant, 0, length(_data));
    IF verdict <> 'admitted' THEN
        RETURN verdict;
    END IF;

    INSERT INTO annals.snapshots (tenant_id, doc_key, first_seq, seqs, mac, data)
    VALUES (_tenant, _doc, _seq, ARRAY[_seq], _mac, _data);
    UPDATE annals.documents
    SET stored_bytes = stored_bytes + length(_data), sealed_seq = least(sealed_seq, _seq - 1)
    WHERE tenant_id = _tenant AND doc_key = _doc;
    IF doc.sealed_seq = doc.head_seq THEN
        INSERT INTO annals.unsealed (tenant_id, doc_key) VALUES (_tenant, _doc) ON CONFLICT DO NOTHING;
    END IF;
    IF doc.format = 'opaque' THEN
        INSERT INTO annals.changes (tenant_id, doc_key, head_seq, at, uid, is_update, type)
        VALUES (_tenant, _doc, doc.head_seq, date_trunc('milliseconds', now()), doc.uid, true, 'document.updated')
        ON CONFLICT (tenant_id, doc_key) WHERE is_update DO UPDATE
        SET number = NULL, head_seq = excluded.head_seq, at = excluded.at;
    END IF;
    PERFORM annals.meter(_tenant, 0, 0, length(_data), 0);
    RETURN verdict;
END
$$;

DO $$
BEGIN
    IF annals.is_distributed() THEN
        ALTER FUNCTION annals.add_snapshot RESET plan_cache_mode;
        PERFORM create_distributed_function('annals.add_snapshot'::regproc::oid::regprocedure, '_tenant', 'annals.tenants');
    END IF;
END
$$;

-- A webhook's secret is derived from ANNALS_SECRET, and stored nowhere.
CREATE TABLE annals.webhooks (
    tenant_id    uuid NOT NULL REFERENCES annals.tenants ON DELETE CASCADE,
    webhook_id   uuid NOT NULL,
    created_at   timestamptz NOT NULL,
    -- The last row of the audit log that it has seen. Null if it follows none.
    audit_number bigint,
    url          text NOT NULL,
    events       text[] NOT NULL,
    PRIMARY KEY (tenant_id, webhook_id)
);
ALTER TABLE annals.webhooks ALTER url SET STATISTICS 0;
CALL annals.isolate('annals.webhooks');

CREATE TABLE annals.deliveries (
    tenant_id       uuid NOT NULL,
    webhook_id      uuid NOT NULL,
    delivery_id     uuid NOT NULL,
    -- The document's id is read when the delivery is sent, so its erasure takes that along.
    doc_key         bigint,
    at              timestamptz NOT NULL,
    created_at      timestamptz NOT NULL DEFAULT now(),
    -- Null once it is delivered or given up. While a node sends it, this is when its claim runs out.
    due_at          timestamptz,
    last_attempt_at timestamptz,
    attempts        integer NOT NULL DEFAULT 0,
    is_delivered    boolean NOT NULL DEFAULT false,
    -- A document.updated that waits for typing to pause, and takes in later ones meanwhile.
    is_open         boolean NOT NULL,
    type            text NOT NULL,
    data            text NOT NULL,
    last_outcome    text,
    PRIMARY KEY (tenant_id, delivery_id),
    FOREIGN KEY (tenant_id, webhook_id) REFERENCES annals.webhooks ON DELETE CASCADE,
    FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents ON DELETE CASCADE
);
ALTER TABLE annals.deliveries ALTER tenant_id SET (n_distinct = 1), ALTER data SET STATISTICS 0;
CREATE INDEX deliveries_by_age ON annals.deliveries (tenant_id, webhook_id, created_at, delivery_id);
CREATE INDEX deliveries_due ON annals.deliveries (tenant_id, webhook_id, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX deliveries_of_document ON annals.deliveries (tenant_id, doc_key) WHERE doc_key IS NOT NULL;
CREATE UNIQUE INDEX deliveries_open ON annals.deliveries (tenant_id, webhook_id, doc_key) WHERE is_open;
CALL annals.isolate('annals.deliveries');

-- A node looks in these for the webhooks that have something to send.
CREATE POLICY scheduler ON annals.changes FOR SELECT
    USING (current_setting('annals.scheduler', true) = 'on');
CREATE POLICY scheduler ON annals.webhooks FOR SELECT
    USING (current_setting('annals.scheduler', true) = 'on');
CREATE POLICY scheduler ON annals.deliveries FOR SELECT
    USING (current_setting('annals.scheduler', true) = 'on');
CREATE POLICY scheduler ON annals.audit_heads FOR SELECT
    USING (current_setting('annals.scheduler', true) = 'on');

-- Each tenant's long documents are sealed again. Only within this transaction does the owner see every
-- tenant, and each has a job for retention.
ALTER TABLE annals.jobs NO FORCE ROW LEVEL SECURITY;
INSERT INTO annals.jobs (tenant_id, name, due_at, failures, job)
SELECT tenant_id, 'resealing', now(), 0, '{"kind":"resealing"}' FROM annals.jobs WHERE name = 'retention';
ALTER TABLE annals.jobs FORCE ROW LEVEL SECURITY;

-- What a replay of the log up to seq has found out. It is a cache, and counts in no quota.
CREATE TABLE annals.replay_cache (
    tenant_id uuid NOT NULL,
    doc_key   bigint NOT NULL,
    seq       bigint NOT NULL,
    stored_at timestamptz NOT NULL DEFAULT now(),
    kind      smallint NOT NULL,
    data      bytea NOT NULL,
    PRIMARY KEY (tenant_id, doc_key, kind, seq),
    FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents ON DELETE CASCADE
);
ALTER TABLE annals.replay_cache ALTER data SET STATISTICS 0;
CALL annals.isolate('annals.replay_cache');

END $migration$;

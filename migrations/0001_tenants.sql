-- Tenants with their keys, settings, usage and jobs, and the row-level security that keeps them apart.
--
-- So that the same schema can be distributed by Citus, every key of a tenant's table starts with
-- tenant_id, and there are no triggers or identity columns.

-- The tenant of this transaction. The setting reads as '' on a connection that had one before.
CREATE FUNCTION annals.tenant() RETURNS uuid LANGUAGE sql STABLE AS $$
    SELECT NULLIF(current_setting('annals.tenant', true), '')::uuid
$$;

-- Whether this transaction works for the operator, who may list tenants but sees no content.
CREATE FUNCTION annals.is_operator() RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT current_setting('annals.operator', true) = 'on'
$$;

CREATE FUNCTION annals.is_distributed() RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF to_regclass('pg_catalog.pg_dist_partition') IS NULL THEN
        RETURN false;
    END IF;
    RETURN EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = to_regclass('annals.tenants'));
END
$$;

-- Called for every table that has a tenant_id, by the migration that creates it.
CREATE PROCEDURE annals.isolate(tenant_table regclass) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', tenant_table);
    EXECUTE format('ALTER TABLE %s FORCE ROW LEVEL SECURITY', tenant_table);
    EXECUTE format('CREATE POLICY tenant ON %s USING (tenant_id = annals.tenant())', tenant_table);
    IF annals.is_distributed() THEN
        PERFORM create_distributed_table(tenant_table, 'tenant_id', colocate_with => 'annals.tenants');
    END IF;
END
$$;

-- Which secret the database is on. The secret itself is never stored.
CREATE TABLE annals.keyring (
    only_row     boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    public_key   bytea NOT NULL,
    previous_key bytea, -- while a rotation is under way
    vault        bytea NOT NULL
);

-- A transaction that writes holds this lock, so none outlasts the key that it makes MACs with.
-- An advisory lock, because a lock on the row would be written to disk. On Citus it is the
-- coordinator's, through which every transaction goes.
CREATE FUNCTION annals.read_keyring(_writes boolean) RETURNS SETOF annals.keyring
LANGUAGE plpgsql AS $$
BEGIN
    IF _writes THEN
        PERFORM pg_advisory_xact_lock_shared(hashtext('annals.keyring'));
    END IF;
    RETURN QUERY SELECT * FROM annals.keyring;
END
$$;

CREATE FUNCTION annals.replace_keyring(_seen bytea, _public bytea, _previous bytea, _vault bytea)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    SET LOCAL lock_timeout = '500ms';
    SET LOCAL synchronous_commit = on;
    PERFORM pg_advisory_xact_lock(hashtext('annals.keyring'));
    UPDATE annals.keyring
    SET public_key = _public, previous_key = _previous, vault = _vault
    WHERE vault = _seen;
END
$$;

CREATE TABLE annals.tenants (
    tenant_id  uuid PRIMARY KEY,
    created_at timestamptz NOT NULL,
    suspended  boolean NOT NULL DEFAULT false,
    erasing    boolean NOT NULL DEFAULT false CHECK (suspended OR NOT erasing),
    erased_so_far text, -- JSON: the counts that its receipt will have
    -- The quota. Null means no limit.
    max_stored_bytes        bigint CHECK (max_stored_bytes >= 0),
    max_documents           bigint CHECK (max_documents >= 0),
    max_requests_per_second bigint CHECK (max_requests_per_second > 0),
    -- Its settings, here because checking a key reads this row anyway. Null means the default.
    snapshot_every bigint CHECK (snapshot_every > 0),
    default_format text,
    -- Whether it has a row in retention. If not, a snapshot need not look for one.
    has_rules      boolean NOT NULL DEFAULT false
);
CALL annals.isolate('annals.tenants');
CREATE POLICY operator ON annals.tenants FOR SELECT USING (annals.is_operator());

-- Apart from tenants, because a distributed table cannot keep a column unique across tenants.
CREATE TABLE annals.tenant_names (
    name      text COLLATE "C" PRIMARY KEY,
    tenant_id uuid NOT NULL UNIQUE
);
CALL annals.isolate('annals.tenant_names');
CREATE POLICY operator ON annals.tenant_names FOR SELECT USING (annals.is_operator());

CREATE TABLE annals.keys (
    tenant_id    uuid NOT NULL REFERENCES annals.tenants ON DELETE CASCADE,
    key_id       uuid NOT NULL,
    name         text NOT NULL,
    scopes       text[] NOT NULL,
    hash         bytea NOT NULL, -- SHA-256 of the key, which is random and so needs no slow hash
    mac          bytea NOT NULL,
    created_at   timestamptz NOT NULL,
    expires_at   timestamptz,
    last_used_at timestamptz,
    PRIMARY KEY (tenant_id, key_id),
    UNIQUE (tenant_id, hash)
);
CREATE INDEX keys_by_age ON annals.keys (tenant_id, created_at, key_id);
CALL annals.isolate('annals.keys');

-- A tenant with no row has the server's default. A row changes only under the tenant's lock.
CREATE TABLE annals.retention (
    tenant_id uuid PRIMARY KEY REFERENCES annals.tenants ON DELETE CASCADE,
    rules     text NOT NULL -- JSON
);
ALTER TABLE annals.retention ALTER rules SET STATISTICS 0;
CALL annals.isolate('annals.retention');

-- Background work.
CREATE TABLE annals.jobs (
    tenant_id uuid NOT NULL REFERENCES annals.tenants ON DELETE CASCADE,
    name      text COLLATE "C" NOT NULL,
    -- While a node works on the job, this is when its lease runs out.
    due_at    timestamptz NOT NULL,
    lease     uuid,
    failures  integer NOT NULL, -- since the last step that succeeded
    job       text NOT NULL,    -- JSON: the kind of job, and how far it has come
    PRIMARY KEY (tenant_id, name)
);
CREATE INDEX jobs_by_due_time ON annals.jobs (due_at);
ALTER TABLE annals.jobs ALTER job SET STATISTICS 0;
CALL annals.isolate('annals.jobs');
CREATE POLICY scheduler ON annals.jobs FOR SELECT
    USING (current_setting('annals.scheduler', true) = 'on');

-- A tenant's usage is the sum of its meters. A writer takes one that is free, or adds one, so
-- writers never wait for each other and there are as many as have ever committed at once.
CREATE TABLE annals.meters (
    tenant_id    uuid NOT NULL REFERENCES annals.tenants ON DELETE CASCADE,
    meter        bigserial,
    documents    bigint NOT NULL DEFAULT 0,
    entries      bigint NOT NULL DEFAULT 0,
    stored_bytes bigint NOT NULL DEFAULT 0,
    -- On its last day of use, in UTC: the entries written, and the change in stored_bytes.
    day_entries  bigint NOT NULL DEFAULT 0,
    day_bytes    bigint NOT NULL DEFAULT 0,
    day          date NOT NULL,
    PRIMARY KEY (tenant_id, meter)
) WITH (fillfactor = 20);
CALL annals.isolate('annals.meters');
CREATE POLICY operator ON annals.meters FOR SELECT USING (annals.is_operator());

-- A meter's earlier days.
CREATE TABLE annals.meter_days (
    tenant_id   uuid NOT NULL REFERENCES annals.tenants ON DELETE CASCADE,
    meter       bigint NOT NULL,
    day_entries bigint NOT NULL,
    day_bytes   bigint NOT NULL,
    day         date NOT NULL,
    PRIMARY KEY (tenant_id, day, meter)
);
CALL annals.isolate('annals.meter_days');

CREATE FUNCTION annals.utc_day(at timestamptz) RETURNS date LANGUAGE sql IMMUTABLE AS $$
    SELECT (at AT TIME ZONE 'UTC')::date
$$;

-- Counts a change. _written is the entries that are new, and _entries that less those dropped.
CREATE FUNCTION annals.meter(
    _tenant uuid, _documents bigint, _entries bigint, _bytes bigint, _written bigint
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    today CONSTANT date := annals.utc_day(clock_timestamp());
    free annals.meters;
BEGIN
    SELECT * INTO free FROM annals.meters WHERE tenant_id = _tenant LIMIT 1 FOR UPDATE SKIP LOCKED;
    IF NOT FOUND THEN
        INSERT INTO annals.meters (tenant_id, day) VALUES (_tenant, today) RETURNING * INTO free;
    ELSIF free.day < today THEN
        INSERT INTO annals.meter_days (tenant_id, meter, day_entries, day_bytes, day)
        VALUES (_tenant, free.meter, free.day_entries, free.day_bytes, free.day);
        free.day := today;
        free.day_entries := 0;
        free.day_bytes := 0;
    END IF;

    UPDATE annals.meters
    SET documents = documents + _documents,
        entries = entries + _entries,
        stored_bytes = stored_bytes + _bytes,
        day = free.day,
        day_entries = free.day_entries + _written,
        day_bytes = free.day_bytes + _bytes
    WHERE tenant_id = _tenant AND meter = free.meter;
END
$$;

-- Whether the tenant may write what adds this much: 'admitted', or the reason against it.
CREATE FUNCTION annals.admission(_tenant uuid, _documents bigint, _bytes bigint)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    tenant annals.tenants;
BEGIN
    SELECT * INTO tenant FROM annals.tenants WHERE tenant_id = _tenant;
    IF NOT FOUND OR tenant.suspended THEN
        RETURN 'suspended';
    END IF;
    IF _documents > 0 AND tenant.max_documents IS NOT NULL THEN
        IF _documents + (SELECT coalesce(sum(documents), 0) FROM annals.meters WHERE tenant_id = _tenant)
            > tenant.max_documents
        THEN
            RETURN 'documents';
        END IF;
    END IF;
    IF _bytes > 0 AND tenant.max_stored_bytes IS NOT NULL THEN
        IF _bytes + (SELECT coalesce(sum(stored_bytes), 0) FROM annals.meters WHERE tenant_id = _tenant)
            > tenant.max_stored_bytes
        THEN
            RETURN 'storedBytes';
        END IF;
    END IF;
    RETURN 'admitted';
END
$$;

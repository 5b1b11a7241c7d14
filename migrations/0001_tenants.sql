-- Tenants, their keys, and the row-level security that keeps them apart.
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

-- Called for every table that has a tenant_id.
CREATE PROCEDURE annals.isolate(tenant_table regclass) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', tenant_table);
    EXECUTE format('ALTER TABLE %s FORCE ROW LEVEL SECURITY', tenant_table);
    EXECUTE format('CREATE POLICY tenant ON %s USING (tenant_id = annals.tenant())', tenant_table);
END
$$;

-- Binds the transaction to a tenant, for functions that are a whole request in one round trip.
-- _key is one that the node only remembers to be valid, or null.
CREATE FUNCTION annals.enter(_tenant uuid, _role text, _key uuid) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    -- An assignment is several times quicker than PERFORM.
    settings text := set_config('role', _role, true)
        || set_config('annals.tenant', _tenant::text, true)
        || set_config('lock_timeout', '10s', true);
BEGIN
    IF current_setting('synchronous_commit') = 'off' THEN
        settings := set_config('synchronous_commit', 'on', true);
    END IF;
    IF _key IS NOT NULL THEN
        settings := annals.require_key(_tenant, _key);
    END IF;
    RETURN settings;
END
$$;

CREATE FUNCTION annals.require_key(_tenant uuid, _key uuid) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    PERFORM FROM annals.keys WHERE tenant_id = _tenant AND key_id = _key;
    IF NOT FOUND THEN
        RAISE 'the API key has been revoked' USING ERRCODE = 'AN401';
    END IF;
    RETURN '';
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
-- An advisory lock, because a lock on the row would be written to disk.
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
    max_requests_per_second bigint CHECK (max_requests_per_second > 0)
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

-- Finds an unexpired key with its tenant, and records its use at most once a minute.
CREATE FUNCTION annals.authenticate(_tenant uuid, _role text, _hash bytea, _now timestamptz)
RETURNS TABLE (key annals.keys, tenant annals.tenants) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM annals.enter(_tenant, _role, NULL);

    SELECT * INTO key
    FROM annals.keys
    WHERE tenant_id = _tenant AND hash = _hash AND (expires_at IS NULL OR expires_at > _now);
    IF NOT FOUND THEN
        RETURN;
    END IF;

    IF key.last_used_at IS NULL OR key.last_used_at < _now - interval '1 minute' THEN
        UPDATE annals.keys
        SET last_used_at = _now
        WHERE tenant_id = _tenant AND hash = _hash
          AND last_used_at IS NOT DISTINCT FROM key.last_used_at;
    END IF;

    SELECT * INTO tenant FROM annals.tenants WHERE tenant_id = _tenant;
    RETURN NEXT;
END
$$;

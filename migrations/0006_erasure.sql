-- An erasure also reaches the appends that are under way.

DO $migration$ BEGIN

-- On Citus, functions and tables change together only over one connection to each worker.
SET LOCAL citus.multi_shard_modify_mode = 'sequential';

CREATE INDEX erased_users_by_age ON annals.erased_users (tenant_id, erased_at);

-- Null unless a replay has stored the receipt of a passage. Then it tells whether a replay has masked the passage.
ALTER TABLE annals.receipts ADD COLUMN is_replayed boolean;

-- When the tenant's latest erasure of a user began. No other begins before the caller commits. It
-- never waits: while one is beginning, it answers 'infinity'.
CREATE FUNCTION annals.last_user_erasure(_tenant uuid) RETURNS timestamptz LANGUAGE plpgsql AS $$
BEGIN
    IF NOT (
        SELECT pg_try_advisory_xact_lock_shared(uuid_hash_extended(_tenant, 1))
        FROM annals.tenants WHERE tenant_id = _tenant
    ) THEN
        RETURN 'infinity';
    END IF;
    RETURN (SELECT max(erased_at) FROM annals.erased_users WHERE tenant_id = _tenant);
END
$$;

-- Both appends gain _received, the time when the node took the write. They pass over a write that
-- adds an actor if the erasure of a user has begun since then. Only the node can tell whether the
-- actor is that user, so it sends such a write again in a transaction.
DROP FUNCTION annals.append, annals.append_one;

CREATE FUNCTION annals.append(
    _tenant uuid, _role text, _key uuid, _bytes bigint,
    _docs bigint[], _seen_macs bytea[], _macs bytea[], _counts integer[], _heads bigint[],
    _links bytea[], _times timestamptz[], _next_actors integer[], _records bytea[],
    _actor_writes integer[], _actors integer[], _client_ids text[], _user_ids text[], _salts bytea[],
    _received timestamptz[],
    OUT verdict text, OUT appended integer[]
) LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off
AS $$
DECLARE
    locked tid[];
    done record;
    full_doc bigint;
    last_erasure timestamptz;
    place integer;
BEGIN
    verdict := annals.enter(_tenant, _role, _key);
    verdict := annals.admission(_tenant, 0, _bytes);
    IF verdict <> 'admitted' THEN
        RETURN;
    END IF;
    IF cardinality(_actors) > 0 THEN
        last_erasure := annals.last_user_erasure(_tenant);
        FOREACH place IN ARRAY _actor_writes LOOP
            IF _received[place] <= last_erasure THEN
                _seen_macs[place] := NULL;
            END IF;
        END LOOP;
    END IF;
    locked := ARRAY(
        SELECT (
            SELECT ctid FROM annals.documents
            WHERE tenant_id = _tenant AND doc_key = write.doc AND mac = write.mac
            FOR NO KEY UPDATE SKIP LOCKED
        )
        FROM unnest(_docs, _seen_macs) AS write (doc, mac)
    );
    done := annals.extend(
        _tenant, locked, _docs, _macs, _counts, _heads, _links, _times, _next_actors, _records
    );
    IF done.appended IS NULL THEN
        RETURN;
    END IF;
    appended := done.appended;
    IF cardinality(_actors) > 0 THEN
        INSERT INTO annals.actors (tenant_id, doc_key, actor, client_id, user_id, salt)
        SELECT tenant_id, _docs[write], actor, client_id, user_id, salt
        FROM annals.tenants,
             unnest(_actor_writes, _actors, _client_ids, _user_ids, _salts)
                 AS new (write, actor, client_id, user_id, salt)
        WHERE tenant_id = _tenant AND write = ANY(appended);
    END IF;
    IF done.were_sealed IS NOT NULL THEN
        INSERT INTO annals.unsealed (tenant_id, doc_key)
        SELECT tenant_id, doc FROM annals.tenants, unnest(done.were_sealed) AS doc
        WHERE tenant_id = _tenant
        ON CONFLICT DO NOTHING;
    END IF;
    FOREACH full_doc IN ARRAY coalesce(done.are_full, '{}') LOOP
        PERFORM annals.spill(_tenant, full_doc);
    END LOOP;
    PERFORM annals.meter(_tenant, 0, done.entries, done.bytes, done.entries);
END
$$;

CREATE FUNCTION annals.append_one(
    _tenant uuid, _role text, _key uuid, _waits boolean,
    _doc bigint, _seen_mac bytea, _mac bytea, _count integer, _head bigint,
    _link bytea, _time timestamptz, _next_actor integer, _records bytea,
    _client_ids text[], _user_ids text[], _salts bytea[], _received timestamptz
) RETURNS text LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off
AS $$
DECLARE
    verdict text := annals.enter(_tenant, _role, _key);
    old record;
    bytes integer;
BEGIN
    IF _waits THEN
        PERFORM FROM annals.documents WHERE tenant_id = _tenant AND doc_key = _doc FOR NO KEY UPDATE;
    END IF;
    SELECT sealed_seq, length(tail) AS tail_bytes INTO old FROM annals.documents
    WHERE tenant_id = _tenant AND doc_key = _doc AND mac = _seen_mac
    FOR NO KEY UPDATE SKIP LOCKED;
    -- This comes first: a stale writer may be retrying stored entries, and must not hear them refused.
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;
    IF cardinality(_salts) > 0 THEN
        IF _received <= annals.last_user_erasure(_tenant) THEN
            RETURN NULL;
        END IF;
    END IF;
    bytes := length(_records) - least(old.tail_bytes, 1);
    verdict := annals.admission(_tenant, 0, bytes);
    IF verdict <> 'admitted' THEN
        RETURN verdict;
    END IF;

    UPDATE annals.documents
    SET mac = _mac,
        head_seq = _head,
        head_link = _link,
        updated_at = _time,
        next_actor = _next_actor,
        tail = _records || substr(tail, 2),
        tail_entries = tail_entries + _count,
        stored_bytes = stored_bytes + bytes
    WHERE tenant_id = _tenant AND doc_key = _doc;
    FOR i IN 1..cardinality(_salts) LOOP
        INSERT INTO annals.actors (tenant_id, doc_key, actor, client_id, user_id, salt)
        VALUES (
            _tenant, _doc, _next_actor - cardinality(_salts) + i - 1, _client_ids[i], _user_ids[i], _salts[i]
        );
    END LOOP;
    IF old.sealed_seq = _head - _count THEN
        INSERT INTO annals.unsealed (tenant_id, doc_key) VALUES (_tenant, _doc) ON CONFLICT DO NOTHING;
    END IF;
    IF old.tail_bytes + bytes > annals.longest_tail() THEN
        PERFORM annals.spill(_tenant, _doc);
    END IF;
    PERFORM annals.meter(_tenant, 0, _count, bytes, _count);
    RETURN verdict;
END
$$;

-- On Citus, the same as for the functions that were there when the database was distributed.
DO $$
BEGIN
    IF annals.is_distributed() THEN
        PERFORM create_distributed_function('annals.last_user_erasure(uuid)');
        ALTER FUNCTION annals.append RESET plan_cache_mode;
        ALTER FUNCTION annals.append_one RESET plan_cache_mode;
        PERFORM create_distributed_function(name::regprocedure, '_tenant', 'annals.tenants')
        FROM unnest('{annals.append, annals.append_one}'::regproc[]::oid[]) AS name;
    END IF;
END
$$;

END $migration$;

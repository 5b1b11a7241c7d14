--
-- PostgreSQL database dump
--



SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: annals; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA annals;


--
-- Name: actor; Type: TYPE; Schema: annals; Owner: -
--

CREATE TYPE annals.actor AS (
	actor integer,
	client_id text,
	user_id text,
	salt bytea,
	digest bytea,
	mac bytea
);


--
-- Name: pack; Type: TYPE; Schema: annals; Owner: -
--

CREATE TYPE annals.pack AS (
	first_seq bigint,
	seqs bigint[],
	mac bytea,
	data bytea
);


--
-- Name: segment; Type: TYPE; Schema: annals; Owner: -
--

CREATE TYPE annals.segment AS (
	first_seq bigint,
	last_seq bigint,
	last_at timestamp with time zone,
	size integer,
	link bytea,
	data bytea
);


--
-- Name: add_snapshot(uuid, text, uuid, bigint, bytea, bigint, bytea, bytea); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.add_snapshot(_tenant uuid, _role text, _key uuid, _doc bigint, _seen_mac bytea, _seq bigint, _mac bytea, _data bytea) RETURNS text
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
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


--
-- Name: admission(uuid, bigint, bigint); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.admission(_tenant uuid, _documents bigint, _bytes bigint) RETURNS text
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: append(uuid, text, uuid, bigint, bigint[], bytea[], bytea[], integer[], bigint[], bytea[], timestamp with time zone[], integer[], bytea[], integer[], integer[], text[], text[], bytea[], timestamp with time zone[]); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.append(_tenant uuid, _role text, _key uuid, _bytes bigint, _docs bigint[], _seen_macs bytea[], _macs bytea[], _counts integer[], _heads bigint[], _links bytea[], _times timestamp with time zone[], _next_actors integer[], _records bytea[], _actor_writes integer[], _actors integer[], _client_ids text[], _user_ids text[], _salts bytea[], _received timestamp with time zone[], OUT verdict text, OUT appended integer[]) RETURNS record
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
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


--
-- Name: append_many(text, uuid[], uuid[], bigint[], bytea[], bytea[], integer[], bigint[], bytea[], timestamp with time zone[], integer[], bytea[], integer[], integer[], text[], text[], bytea[], timestamp with time zone[]); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.append_many(_role text, _tenants uuid[], _keys uuid[], _docs bigint[], _seen_macs bytea[], _macs bytea[], _counts integer[], _heads bigint[], _links bytea[], _times timestamp with time zone[], _next_actors integer[], _records bytea[], _actor_writes integer[], _actors integer[], _client_ids text[], _user_ids text[], _salts bytea[], _received timestamp with time zone[]) RETURNS integer[]
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    today CONSTANT date := annals.utc_day(clock_timestamp());
    -- The writes go on one by one after any real wait for a lock.
    settings text := annals.enter(NULL, _role, NULL)
        || set_config('lock_timeout', '100ms', true)
        || set_config('annals.tenants', ARRAY(SELECT DISTINCT unnest(_tenants))::text, true);
    admitted uuid[];
    locked tid[];
    free_meters tid[];
    done record;
    place integer;
BEGIN
    -- The rules of `require_key` and `admission`.
    admitted := ARRAY(
        SELECT asked.tenant
        FROM (
            SELECT tenant, key, sum(length(records)) AS bytes
            FROM unnest(_tenants, _keys, _records) AS write (tenant, key, records)
            GROUP BY tenant, key
        ) AS asked
        GROUP BY asked.tenant
        HAVING bool_and(asked.key IS NULL OR (
            SELECT true FROM annals.keys WHERE tenant_id = asked.tenant AND key_id = asked.key
        ) IS NOT NULL) AND (
            SELECT NOT suspended AND (max_stored_bytes IS NULL OR max_stored_bytes >= sum(asked.bytes) + (
                SELECT coalesce(sum(stored_bytes), 0) FROM annals.meters WHERE tenant_id = asked.tenant
            ))
            FROM annals.tenants WHERE tenant_id = asked.tenant
        )
    );
    settings := set_config('annals.tenants', admitted::text, true);

    FOREACH place IN ARRAY _actor_writes LOOP
        settings := set_config('annals.tenant', _tenants[place]::text, true);
        IF _received[place] <= annals.last_user_erasure(_tenants[place]) THEN
            _seen_macs[place] := NULL;
        END IF;
    END LOOP;
    settings := set_config('annals.tenant', '', true);

    locked := ARRAY(
        SELECT CASE WHEN write.tenant IN (SELECT unnest(admitted)) THEN (
            SELECT ctid FROM annals.documents
            WHERE tenant_id = write.tenant AND doc_key = write.doc AND mac = write.mac
            FOR NO KEY UPDATE SKIP LOCKED
        ) END
        FROM unnest(_tenants, _docs, _seen_macs) AS write (tenant, doc, mac)
    );

    -- So that the updates go by the rows' places, whatever size the tables had when they were planned.
    settings := set_config('enable_indexscan', 'off', true);
    WITH extended AS (
        UPDATE annals.documents AS doc
        SET mac = given.mac,
            head_seq = given.head,
            head_link = given.link,
            updated_at = given.time,
            next_actor = given.next_actor,
            -- Both start with the codec byte.
            tail = given.records || substr(doc.tail, 2),
            tail_entries = doc.tail_entries + given.count,
            stored_bytes = doc.stored_bytes + length(given.records) - least(doc.tail_entries, 1)
        FROM unnest(locked, _docs, _macs, _counts, _heads, _links, _times, _next_actors, _records)
            WITH ORDINALITY AS given (row, doc, mac, count, head, link, time, next_actor, records, number)
        WHERE doc.ctid = given.row AND doc.doc_key = given.doc
        RETURNING given.number::integer, given.count, doc.tenant_id,
            length(given.records) - least(doc.tail_entries - given.count, 1) AS growth,
            doc.sealed_seq = given.head - given.count AS was_sealed,
            length(doc.tail) > annals.longest_tail() AS is_full
    )
    SELECT * INTO done
    FROM (
        SELECT coalesce(array_agg(number), '{}') AS appended,
               coalesce(array_agg(number) FILTER (WHERE was_sealed), '{}') AS were_sealed,
               coalesce(array_agg(number) FILTER (WHERE is_full), '{}') AS are_full
        FROM extended
    ) AS writes, (
        SELECT array_agg(tenant_id) AS tenants, array_agg(entries) AS entries, array_agg(bytes) AS bytes
        FROM (
            SELECT tenant_id, sum(count) AS entries, sum(growth) AS bytes FROM extended GROUP BY tenant_id
        ) AS each_tenant
    ) AS growth;

    settings := set_config('enable_indexscan', 'on', true);
    free_meters := ARRAY(
        SELECT (
            SELECT ctid FROM annals.meters WHERE tenant_id = tenant AND day >= today
            LIMIT 1 FOR UPDATE SKIP LOCKED
        )
        FROM unnest(done.tenants) AS tenant
    );
    settings := set_config('enable_indexscan', 'off', true);
    UPDATE annals.meters
    SET entries = meters.entries + given.entries,
        stored_bytes = stored_bytes + given.bytes,
        day_entries = day_entries + given.entries,
        day_bytes = day_bytes + given.bytes
    FROM unnest(free_meters, done.entries, done.bytes) AS given (row, entries, bytes)
    WHERE meters.ctid = given.row;
    settings := set_config('enable_indexscan', 'on', true) || set_config('annals.tenants', '', true);

    -- The rest is seldom needed, and is done as one tenant at a time.
    FOREACH place IN ARRAY array_positions(free_meters, NULL) LOOP
        settings := set_config('annals.tenant', done.tenants[place]::text, true);
        PERFORM annals.meter(
            done.tenants[place], 0, done.entries[place], done.bytes[place], done.entries[place]
        );
    END LOOP;
    FOR i IN 1..cardinality(_actors) LOOP
        place := _actor_writes[i];
        CONTINUE WHEN place <> ALL(done.appended);
        settings := set_config('annals.tenant', _tenants[place]::text, true);
        INSERT INTO annals.actors (tenant_id, doc_key, actor, client_id, user_id, salt)
        VALUES (_tenants[place], _docs[place], _actors[i], _client_ids[i], _user_ids[i], _salts[i]);
    END LOOP;
    FOREACH place IN ARRAY done.were_sealed LOOP
        settings := set_config('annals.tenant', _tenants[place]::text, true);
        INSERT INTO annals.unsealed (tenant_id, doc_key) VALUES (_tenants[place], _docs[place])
        ON CONFLICT DO NOTHING;
    END LOOP;
    FOREACH place IN ARRAY done.are_full LOOP
        settings := set_config('annals.tenant', _tenants[place]::text, true);
        PERFORM annals.spill(_tenants[place], _docs[place]);
    END LOOP;
    RETURN done.appended;
END
$$;


--
-- Name: append_one(uuid, text, uuid, boolean, bigint, bytea, bytea, integer, bigint, bytea, timestamp with time zone, integer, bytea, text[], text[], bytea[], timestamp with time zone); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.append_one(_tenant uuid, _role text, _key uuid, _waits boolean, _doc bigint, _seen_mac bytea, _mac bytea, _count integer, _head bigint, _link bytea, _time timestamp with time zone, _next_actor integer, _records bytea, _client_ids text[], _user_ids text[], _salts bytea[], _received timestamp with time zone) RETURNS text
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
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


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: keys; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.keys (
    tenant_id uuid NOT NULL,
    key_id uuid NOT NULL,
    name text NOT NULL,
    scopes text[] NOT NULL,
    hash bytea NOT NULL,
    mac bytea NOT NULL,
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone,
    last_used_at timestamp with time zone,
    ending text,
    prefix text COLLATE pg_catalog."C"
);
ALTER TABLE ONLY annals.keys ALTER COLUMN prefix SET STATISTICS 0;

ALTER TABLE ONLY annals.keys FORCE ROW LEVEL SECURITY;


--
-- Name: tenants; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.tenants (
    tenant_id uuid NOT NULL,
    created_at timestamp with time zone NOT NULL,
    suspended boolean DEFAULT false NOT NULL,
    erasing boolean DEFAULT false NOT NULL,
    erased_so_far text,
    max_stored_bytes bigint,
    max_documents bigint,
    max_requests_per_second bigint,
    snapshot_every bigint,
    default_format text,
    has_rules boolean DEFAULT false NOT NULL,
    CONSTRAINT tenants_check CHECK ((suspended OR (NOT erasing))),
    CONSTRAINT tenants_max_documents_check CHECK ((max_documents >= 0)),
    CONSTRAINT tenants_max_requests_per_second_check CHECK ((max_requests_per_second > 0)),
    CONSTRAINT tenants_max_stored_bytes_check CHECK ((max_stored_bytes >= 0)),
    CONSTRAINT tenants_snapshot_every_check CHECK ((snapshot_every > 0))
);

ALTER TABLE ONLY annals.tenants FORCE ROW LEVEL SECURITY;


--
-- Name: authenticate(uuid, text, bytea, timestamp with time zone); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.authenticate(_tenant uuid, _role text, _hash bytea, _now timestamp with time zone) RETURNS TABLE(key annals.keys, tenant annals.tenants)
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: create_document(uuid, text, uuid, bytea, bytea, integer, text, uuid, text, timestamp with time zone, bigint, bytea, bytea, bytea, bytea); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.create_document(_tenant uuid, _role text, _key uuid, _vault bytea, _wrapped bytea, _data_key integer, _id text, _uid uuid, _format text, _time timestamp with time zone, _seq bigint, _link bytea, _mac bytea, _pack_mac bytea, _pack bytea) RETURNS text
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    settings text := annals.enter(_tenant, _role, _key);
    doc bigint;
BEGIN
    IF (SELECT vault = _vault AND data_keys[cardinality(data_keys)] = _wrapped
        FROM annals.read_keys(_tenant, true)) IS NOT TRUE
    THEN
        RETURN NULL;
    END IF;
    -- A refusal is left to the caller too, because a document that exists is no cause for one.
    PERFORM FROM annals.tenants WHERE tenant_id = _tenant AND max_documents IS NULL;
    IF NOT FOUND OR annals.admission(_tenant, 1, length(_pack)) <> 'admitted' THEN
        RETURN NULL;
    END IF;
    INSERT INTO annals.documents (
        tenant_id, id, uid, format, created_at, updated_at,
        earliest_seq, head_seq, tallied_seq, sealed_seq, floor_link, head_link,
        epoch, next_actor, stored_bytes, comment_revision, mac, data_key
    )
    VALUES (
        _tenant, _id, _uid, _format, _time, _time, _seq, _seq, _seq, _seq, _link, _link,
        0, 0, length(_pack), 0, _mac, _data_key
    )
    ON CONFLICT (tenant_id, id) WHERE id IS NOT NULL DO NOTHING
    RETURNING doc_key INTO doc;
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;
    INSERT INTO annals.snapshots (tenant_id, doc_key, first_seq, seqs, mac, data)
    VALUES (_tenant, doc, _seq, ARRAY[_seq], _pack_mac, _pack);
    INSERT INTO annals.changes (tenant_id, doc_key, head_seq, at, uid, is_update, type)
    VALUES (_tenant, doc, _seq, _time, _uid, false, 'document.created');
    PERFORM annals.meter(_tenant, 1, 0, length(_pack), 0);
    RETURN 'admitted';
END
$$;


--
-- Name: enter(uuid, text, uuid); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.enter(_tenant uuid, _role text, _key uuid) RETURNS text
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: extend(uuid, tid[], bigint[], bytea[], integer[], bigint[], bytea[], timestamp with time zone[], integer[], bytea[]); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.extend(_tenant uuid, _rows tid[], _docs bigint[], _macs bytea[], _counts integer[], _heads bigint[], _links bytea[], _times timestamp with time zone[], _next_actors integer[], _records bytea[], OUT appended integer[], OUT entries bigint, OUT bytes bigint, OUT were_sealed bigint[], OUT are_full bigint[]) RETURNS record
    LANGUAGE plpgsql
    SET enable_indexscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    AS $$
BEGIN
    WITH extended AS (
        UPDATE annals.documents AS doc
        SET mac = given.mac,
            head_seq = given.head,
            head_link = given.link,
            updated_at = given.time,
            next_actor = given.next_actor,
            -- Both start with the codec byte.
            tail = given.records || substr(doc.tail, 2),
            tail_entries = doc.tail_entries + given.count,
            stored_bytes = doc.stored_bytes + length(given.records) - least(doc.tail_entries, 1)
        FROM unnest(_rows, _docs, _macs, _counts, _heads, _links, _times, _next_actors, _records)
            WITH ORDINALITY AS given (row, doc, mac, count, head, link, time, next_actor, records, number)
        WHERE doc.tenant_id = _tenant AND doc.ctid = given.row AND doc.doc_key = given.doc
        RETURNING given.number, given.count, doc.doc_key,
            length(given.records) - least(doc.tail_entries - given.count, 1) AS growth,
            doc.sealed_seq = given.head - given.count AS was_sealed,
            length(doc.tail) > annals.longest_tail() AS is_full
    )
    SELECT array_agg(number::integer), sum(count), sum(growth),
           array_agg(doc_key) FILTER (WHERE was_sealed), array_agg(doc_key) FILTER (WHERE is_full)
    INTO appended, entries, bytes, were_sealed, are_full
    FROM extended;
END
$$;


--
-- Name: is_distributed(); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.is_distributed() RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    IF to_regclass('pg_catalog.pg_dist_partition') IS NULL THEN
        RETURN false;
    END IF;
    RETURN EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = to_regclass('annals.tenants'));
END
$$;


--
-- Name: is_operator(); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.is_operator() RETURNS boolean
    LANGUAGE sql STABLE
    AS $$
    SELECT current_setting('annals.operator', true) = 'on'
$$;


--
-- Name: isolate(regclass); Type: PROCEDURE; Schema: annals; Owner: -
--

CREATE PROCEDURE annals.isolate(IN tenant_table regclass)
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: last_user_erasure(uuid); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.last_user_erasure(_tenant uuid) RETURNS timestamp with time zone
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: longest_tail(); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.longest_tail() RETURNS integer
    LANGUAGE sql IMMUTABLE
    RETURN 1000;


--
-- Name: meter(uuid, bigint, bigint, bigint, bigint); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.meter(_tenant uuid, _documents bigint, _entries bigint, _bytes bigint, _written bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: poll(text, uuid[], uuid[], text[]); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.poll(_role text, _tenants uuid[], _keys uuid[], _ids text[]) RETURNS bytea[]
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    settings text := annals.enter(NULL, _role, NULL)
        || set_config('annals.tenants', ARRAY(SELECT DISTINCT unnest(_tenants))::text, true);
BEGIN
    RETURN ARRAY(
        SELECT CASE WHEN (
            SELECT expires_at IS NULL OR expires_at > now() FROM annals.keys
            WHERE tenant_id = followed.tenant AND key_id = followed.key
        ) THEN (
            SELECT mac || int8send(comment_revision) FROM annals.documents
            WHERE tenant_id = followed.tenant AND id = followed.id
        ) END
        FROM unnest(_tenants, _keys, _ids) AS followed (tenant, key, id)
    );
END
$$;


--
-- Name: read_keys(uuid, boolean); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.read_keys(_tenant uuid, _writes boolean, OUT public_key bytea, OUT previous_key bytea, OUT vault bytea, OUT data_keys bytea[]) RETURNS record
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF _writes THEN
        PERFORM pg_advisory_xact_lock_shared(hashtext('annals.keyring'));
    END IF;
    SELECT ring.public_key, ring.previous_key, ring.vault INTO public_key, previous_key, vault
    FROM annals.keyring AS ring WHERE only_row;
    IF _tenant IS NOT NULL THEN
        data_keys := ARRAY(SELECT wrapped FROM annals.data_keys WHERE tenant_id = _tenant ORDER BY number);
    END IF;
END
$$;


--
-- Name: documents; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.documents (
    tenant_id uuid NOT NULL,
    doc_key bigint NOT NULL,
    uid uuid NOT NULL,
    epoch bigint NOT NULL,
    earliest_seq bigint NOT NULL,
    tallied_seq bigint NOT NULL,
    sealed_seq bigint NOT NULL,
    comment_revision bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    floor_at timestamp with time zone,
    updated_slot timestamp with time zone GENERATED ALWAYS AS (date_bin('00:10:00'::interval, updated_at, '0001-01-01 00:00:00+00'::timestamp with time zone)) STORED,
    next_actor integer NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    format text NOT NULL,
    floor_link bytea NOT NULL,
    head_seq bigint NOT NULL,
    stored_bytes bigint NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    tail_entries integer DEFAULT 0 NOT NULL,
    head_link bytea NOT NULL,
    mac bytea NOT NULL,
    tail bytea DEFAULT '\x'::bytea NOT NULL,
    data_key integer
)
WITH (fillfactor='70', toast_tuple_target='8160');
ALTER TABLE ONLY annals.documents ALTER COLUMN tenant_id SET (n_distinct=1);
ALTER TABLE ONLY annals.documents ALTER COLUMN id SET STATISTICS 0;
ALTER TABLE ONLY annals.documents ALTER COLUMN tail SET STATISTICS 0;
ALTER TABLE ONLY annals.documents ALTER COLUMN tail SET STORAGE PLAIN;

ALTER TABLE ONLY annals.documents FORCE ROW LEVEL SECURITY;


--
-- Name: keyring; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.keyring (
    only_row boolean DEFAULT true NOT NULL,
    public_key bytea NOT NULL,
    previous_key bytea,
    vault bytea NOT NULL,
    CONSTRAINT keyring_only_row_check CHECK (only_row)
);


--
-- Name: read_slice(uuid, text, uuid, text, integer, bigint, bigint, integer); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.read_slice(_tenant uuid, _role text, _key uuid, _id text, _actors integer, _from bigint, _to bigint, _entries integer) RETURNS TABLE(doc annals.documents, keyring annals.keyring, data_keys bytea[], actors annals.actor[], pack annals.pack, segments annals.segment[])
    LANGUAGE plpgsql STABLE
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    AS $$
DECLARE
    large CONSTANT integer := 1 << 20;
    entered text := annals.enter(_tenant, _role, _key);
    start bigint;
BEGIN
    SELECT * INTO doc FROM annals.documents WHERE tenant_id = _tenant AND id = _id;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    SELECT * INTO keyring FROM annals.keyring WHERE only_row;
    data_keys := ARRAY(SELECT wrapped FROM annals.data_keys WHERE tenant_id = _tenant ORDER BY number);
    IF _actors > 0 THEN
        actors := ARRAY(
            SELECT (actor, client_id, user_id, salt, digest, mac)::annals.actor FROM annals.actors
            WHERE tenant_id = _tenant AND doc_key = doc.doc_key AND actor >= doc.next_actor - _actors
            ORDER BY actor
        );
    END IF;
    IF _from IS NOT NULL THEN
        _from := least(greatest(_from, doc.earliest_seq), doc.head_seq);
        SELECT first_seq, seqs, mac, CASE WHEN length(data) <= large THEN data END INTO pack
        FROM annals.snapshots
        WHERE tenant_id = _tenant AND doc_key = doc.doc_key AND first_seq <= _from
        ORDER BY first_seq DESC
        LIMIT 1;
        IF pack.data IS NOT NULL THEN
            start := (SELECT max(seq) FROM unnest(pack.seqs) AS seq WHERE seq <= _from);
        END IF;
        _to := least(_to, doc.head_seq - doc.tail_entries, start + _entries);
    END IF;
    IF start IS NULL THEN
        pack := NULL;
    ELSIF start < _to THEN
        DECLARE
            segment annals.segment;
            bytes bigint := 0;
        BEGIN
            WHILE start < _to LOOP
                SELECT first_seq, last_seq, last_at, size, link, data INTO segment
                FROM annals.segments
                WHERE tenant_id = _tenant AND doc_key = doc.doc_key AND last_seq > start
                ORDER BY last_seq
                LIMIT 1;
                bytes := bytes + segment.size;
                EXIT WHEN NOT FOUND OR bytes > large;
                segments := segments || segment;
                start := segment.last_seq;
            END LOOP;
        END;
    END IF;
    RETURN NEXT;
END
$$;


--
-- Name: recheck_keys(text, uuid[], uuid[]); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.recheck_keys(_role text, _tenants uuid[], _keys uuid[]) RETURNS text[]
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    settings text := annals.enter(NULL, _role, NULL)
        || set_config('annals.tenants', ARRAY(SELECT DISTINCT unnest(_tenants))::text, true);
BEGIN
    RETURN ARRAY(
        SELECT (
            SELECT ROW(mac, snapshot_every, default_format, has_rules, max_requests_per_second)::text
            FROM annals.keys, annals.tenants
            WHERE keys.tenant_id = known.tenant AND key_id = known.key
              AND tenants.tenant_id = known.tenant
        )
        FROM unnest(_tenants, _keys) AS known (tenant, key)
    );
END
$$;


--
-- Name: replace_keyring(bytea, bytea, bytea, bytea); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.replace_keyring(_seen bytea, _public bytea, _previous bytea, _vault bytea) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    SET LOCAL lock_timeout = '500ms';
    SET LOCAL synchronous_commit = on;
    PERFORM pg_advisory_xact_lock(hashtext('annals.keyring'));
    UPDATE annals.keyring
    SET public_key = _public, previous_key = _previous, vault = _vault
    WHERE vault = _seen;
END
$$;


--
-- Name: require_key(uuid, uuid); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.require_key(_tenant uuid, _key uuid) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    PERFORM FROM annals.keys WHERE tenant_id = _tenant AND key_id = _key;
    IF NOT FOUND THEN
        RAISE 'the API key has been revoked' USING ERRCODE = 'AN401';
    END IF;
    RETURN '';
END
$$;


--
-- Name: retention_rules(uuid, text, uuid); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.retention_rules(_tenant uuid, _role text, _key uuid) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    entered text := annals.enter(_tenant, _role, _key);
BEGIN
    RETURN (SELECT rules FROM annals.retention WHERE tenant_id = _tenant);
END
$$;


--
-- Name: served_tenants(); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.served_tenants() RETURNS uuid[]
    LANGUAGE sql STABLE
    AS $$
    SELECT NULLIF(current_setting('annals.tenants', true), '')::uuid[]
$$;


--
-- Name: serves_many(); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.serves_many() RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT coalesce(current_setting('annals.tenants', true), '') <> ''
$$;


--
-- Name: spill(uuid, bigint); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.spill(_tenant uuid, _doc bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    backlog CONSTANT bigint := 4096;
    doc annals.documents;
BEGIN
    SELECT * INTO doc FROM annals.documents WHERE tenant_id = _tenant AND doc_key = _doc;
    IF doc.tail_entries = 0 THEN
        RETURN;
    END IF;
    INSERT INTO annals.segments (tenant_id, doc_key, first_seq, last_seq, last_at, size, link, data)
    VALUES (
        _tenant, _doc, doc.head_seq - doc.tail_entries + 1, doc.head_seq, doc.updated_at,
        length(doc.tail), doc.head_link, doc.tail
    );
    UPDATE annals.documents SET tail = '', tail_entries = 0
    WHERE tenant_id = _tenant AND doc_key = _doc;
    IF doc.head_seq - doc.sealed_seq BETWEEN backlog AND backlog + doc.tail_entries - 1 THEN
        UPDATE annals.unsealed SET due_at = now() WHERE tenant_id = _tenant AND doc_key = _doc;
    END IF;
END
$$;


--
-- Name: tenant(); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.tenant() RETURNS uuid
    LANGUAGE sql STABLE
    AS $$
    SELECT NULLIF(current_setting('annals.tenant', true), '')::uuid
$$;


--
-- Name: user_tag(text); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.user_tag(user_id text) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN ((('x'::text || "left"(encode(sha256(decode(replace(user_id, '\'::text, '\\'::text), 'escape'::text)), 'hex'::text), 16)))::bit(64))::bigint;


--
-- Name: utc_day(timestamp with time zone); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.utc_day(at timestamp with time zone) RETURNS date
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT (at AT TIME ZONE 'UTC')::date
$$;


--
-- Name: accounts; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.accounts (
    member_id uuid NOT NULL,
    created_at timestamp with time zone NOT NULL,
    epoch integer DEFAULT 0 NOT NULL,
    email text NOT NULL COLLATE pg_catalog."C",
    password text NOT NULL,
    recovery_hash bytea,
    recovery_expires_at timestamp with time zone,
    invited_to uuid,
    issuer text COLLATE pg_catalog."C",
    subject text COLLATE pg_catalog."C",
    second_factor bytea,
    mac bytea DEFAULT '\x'::bytea NOT NULL
);
ALTER TABLE ONLY annals.accounts ALTER COLUMN email SET STATISTICS 0;
ALTER TABLE ONLY annals.accounts ALTER COLUMN password SET STATISTICS 0;
ALTER TABLE ONLY annals.accounts ALTER COLUMN subject SET STATISTICS 0;
ALTER TABLE ONLY annals.accounts ALTER COLUMN second_factor SET STATISTICS 0;


--
-- Name: actors; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.actors (
    tenant_id uuid NOT NULL,
    doc_key bigint NOT NULL,
    actor integer NOT NULL,
    client_id text NOT NULL,
    user_id text COLLATE pg_catalog."C",
    salt bytea,
    digest bytea,
    mac bytea,
    entries bigint DEFAULT 0 NOT NULL,
    first_seq bigint,
    last_seq bigint,
    first_at timestamp with time zone,
    last_at timestamp with time zone,
    enrolled_at timestamp with time zone DEFAULT now() NOT NULL,
    user_tag bigint GENERATED ALWAYS AS (annals.user_tag(user_id)) STORED,
    CONSTRAINT actors_check CHECK (((salt IS NULL) <> (digest IS NULL)))
);
ALTER TABLE ONLY annals.actors ALTER COLUMN client_id SET STATISTICS 0;
ALTER TABLE ONLY annals.actors ALTER COLUMN user_id SET STATISTICS 0;
ALTER TABLE ONLY annals.actors ALTER COLUMN user_tag SET STATISTICS 0;

ALTER TABLE ONLY annals.actors FORCE ROW LEVEL SECURITY;


--
-- Name: audit; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.audit (
    tenant_id uuid NOT NULL,
    number bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    refusal text,
    doc_key bigint,
    doc_hash bytea,
    user_hash bytea,
    user_clue bigint,
    details text NOT NULL,
    link bytea NOT NULL
);

ALTER TABLE ONLY annals.audit FORCE ROW LEVEL SECURITY;


--
-- Name: audit_heads; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.audit_heads (
    tenant_id uuid NOT NULL,
    number bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    link bytea NOT NULL,
    broken_at bigint,
    mac bytea NOT NULL
);

ALTER TABLE ONLY annals.audit_heads FORCE ROW LEVEL SECURITY;


--
-- Name: changes; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.changes (
    tenant_id uuid NOT NULL,
    change_key bigint NOT NULL,
    number bigint,
    doc_key bigint,
    head_seq bigint NOT NULL,
    seq bigint,
    at timestamp with time zone NOT NULL,
    uid uuid NOT NULL,
    is_update boolean NOT NULL,
    type text NOT NULL,
    comment_id text,
    subject bytea
);
ALTER TABLE ONLY annals.changes ALTER COLUMN tenant_id SET (n_distinct=1);
ALTER TABLE ONLY annals.changes ALTER COLUMN comment_id SET STATISTICS 0;

ALTER TABLE ONLY annals.changes FORCE ROW LEVEL SECURITY;


--
-- Name: changes_change_key_seq; Type: SEQUENCE; Schema: annals; Owner: -
--

CREATE SEQUENCE annals.changes_change_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: changes_change_key_seq; Type: SEQUENCE OWNED BY; Schema: annals; Owner: -
--

ALTER SEQUENCE annals.changes_change_key_seq OWNED BY annals.changes.change_key;


--
-- Name: commenters; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.commenters (
    tenant_id uuid NOT NULL,
    doc_key bigint NOT NULL,
    messages integer NOT NULL,
    comment_id text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL COLLATE pg_catalog."C",
    user_tag bigint GENERATED ALWAYS AS (annals.user_tag(user_id)) STORED
);
ALTER TABLE ONLY annals.commenters ALTER COLUMN comment_id SET STATISTICS 0;
ALTER TABLE ONLY annals.commenters ALTER COLUMN user_id SET STATISTICS 0;
ALTER TABLE ONLY annals.commenters ALTER COLUMN user_tag SET STATISTICS 0;

ALTER TABLE ONLY annals.commenters FORCE ROW LEVEL SECURITY;


--
-- Name: comments; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.comments (
    tenant_id uuid NOT NULL,
    doc_key bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    saved_at timestamp with time zone DEFAULT now() NOT NULL,
    is_resolved boolean NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    thread bytea NOT NULL,
    is_indexed boolean DEFAULT false NOT NULL
);
ALTER TABLE ONLY annals.comments ALTER COLUMN id SET STATISTICS 0;
ALTER TABLE ONLY annals.comments ALTER COLUMN thread SET STATISTICS 0;

ALTER TABLE ONLY annals.comments FORCE ROW LEVEL SECURITY;


--
-- Name: data_keys; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.data_keys (
    tenant_id uuid NOT NULL,
    number integer NOT NULL,
    wrapped bytea NOT NULL
);
ALTER TABLE ONLY annals.data_keys ALTER COLUMN wrapped SET STATISTICS 0;

ALTER TABLE ONLY annals.data_keys FORCE ROW LEVEL SECURITY;


--
-- Name: deliveries; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.deliveries (
    tenant_id uuid NOT NULL,
    webhook_id uuid NOT NULL,
    delivery_id uuid NOT NULL,
    doc_key bigint,
    at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone,
    last_attempt_at timestamp with time zone,
    attempts integer DEFAULT 0 NOT NULL,
    is_delivered boolean DEFAULT false NOT NULL,
    is_open boolean NOT NULL,
    type text NOT NULL,
    data text NOT NULL,
    last_outcome text
);
ALTER TABLE ONLY annals.deliveries ALTER COLUMN tenant_id SET (n_distinct=1);
ALTER TABLE ONLY annals.deliveries ALTER COLUMN data SET STATISTICS 0;

ALTER TABLE ONLY annals.deliveries FORCE ROW LEVEL SECURITY;


--
-- Name: documents_doc_key_seq; Type: SEQUENCE; Schema: annals; Owner: -
--

CREATE SEQUENCE annals.documents_doc_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: documents_doc_key_seq; Type: SEQUENCE OWNED BY; Schema: annals; Owner: -
--

ALTER SEQUENCE annals.documents_doc_key_seq OWNED BY annals.documents.doc_key;


--
-- Name: erased_users; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.erased_users (
    tenant_id uuid NOT NULL,
    receipt_id uuid NOT NULL,
    erased_at timestamp with time zone NOT NULL,
    deletes_messages boolean NOT NULL,
    subject bytea NOT NULL,
    ahead timestamp with time zone[] NOT NULL,
    progress text
);
ALTER TABLE ONLY annals.erased_users ALTER COLUMN progress SET STATISTICS 0;

ALTER TABLE ONLY annals.erased_users FORCE ROW LEVEL SECURITY;


--
-- Name: holds; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.holds (
    tenant_id uuid NOT NULL,
    hold_id uuid NOT NULL,
    created_at timestamp with time zone NOT NULL,
    kind text NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL,
    CONSTRAINT holds_kind_check CHECK ((kind = ANY (ARRAY['document'::text, 'prefix'::text, 'user'::text, 'tenant'::text])))
);
ALTER TABLE ONLY annals.holds ALTER COLUMN id SET STATISTICS 0;
ALTER TABLE ONLY annals.holds ALTER COLUMN reason SET STATISTICS 0;

ALTER TABLE ONLY annals.holds FORCE ROW LEVEL SECURITY;


--
-- Name: invitations; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.invitations (
    tenant_id uuid NOT NULL,
    invitation_id uuid NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    invited_by text NOT NULL,
    email text COLLATE pg_catalog."C",
    role text NOT NULL,
    token_hash bytea NOT NULL,
    mac bytea DEFAULT '\x'::bytea NOT NULL,
    CONSTRAINT invitations_role_check CHECK ((role = ANY (ARRAY['admin'::text, 'auditor'::text])))
);
ALTER TABLE ONLY annals.invitations ALTER COLUMN email SET STATISTICS 0;

ALTER TABLE ONLY annals.invitations FORCE ROW LEVEL SECURITY;


--
-- Name: jobs; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.jobs (
    tenant_id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    due_at timestamp with time zone NOT NULL,
    lease uuid,
    failures integer NOT NULL,
    job text NOT NULL
);
ALTER TABLE ONLY annals.jobs ALTER COLUMN job SET STATISTICS 0;

ALTER TABLE ONLY annals.jobs FORCE ROW LEVEL SECURITY;


--
-- Name: kept_commenters; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.kept_commenters (
    tenant_id uuid NOT NULL,
    doc_key bigint NOT NULL,
    user_id text NOT NULL COLLATE pg_catalog."C"
);
ALTER TABLE ONLY annals.kept_commenters ALTER COLUMN user_id SET STATISTICS 0;

ALTER TABLE ONLY annals.kept_commenters FORCE ROW LEVEL SECURITY;


--
-- Name: kept_threads; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.kept_threads (
    tenant_id uuid NOT NULL,
    doc_key bigint NOT NULL,
    revision bigint NOT NULL,
    kept_at timestamp with time zone NOT NULL,
    is_deleted boolean NOT NULL,
    comment_id text NOT NULL COLLATE pg_catalog."C",
    thread bytea NOT NULL,
    is_indexed boolean DEFAULT false NOT NULL
);
ALTER TABLE ONLY annals.kept_threads ALTER COLUMN comment_id SET STATISTICS 0;
ALTER TABLE ONLY annals.kept_threads ALTER COLUMN thread SET STATISTICS 0;

ALTER TABLE ONLY annals.kept_threads FORCE ROW LEVEL SECURITY;


--
-- Name: members; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.members (
    tenant_id uuid NOT NULL,
    member_id uuid NOT NULL,
    joined_at timestamp with time zone NOT NULL,
    role text,
    is_by_claim boolean DEFAULT false NOT NULL,
    mac bytea DEFAULT '\x'::bytea NOT NULL,
    CONSTRAINT members_role_check CHECK ((role = ANY (ARRAY['admin'::text, 'auditor'::text])))
);

ALTER TABLE ONLY annals.members FORCE ROW LEVEL SECURITY;


--
-- Name: meter_days; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.meter_days (
    tenant_id uuid NOT NULL,
    meter bigint NOT NULL,
    day_entries bigint NOT NULL,
    day_bytes bigint NOT NULL,
    day date NOT NULL
);

ALTER TABLE ONLY annals.meter_days FORCE ROW LEVEL SECURITY;


--
-- Name: meters; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.meters (
    tenant_id uuid NOT NULL,
    meter bigint NOT NULL,
    documents bigint DEFAULT 0 NOT NULL,
    entries bigint DEFAULT 0 NOT NULL,
    stored_bytes bigint DEFAULT 0 NOT NULL,
    day_entries bigint DEFAULT 0 NOT NULL,
    day_bytes bigint DEFAULT 0 NOT NULL,
    day date NOT NULL
)
WITH (fillfactor='20');

ALTER TABLE ONLY annals.meters FORCE ROW LEVEL SECURITY;


--
-- Name: meters_meter_seq; Type: SEQUENCE; Schema: annals; Owner: -
--

CREATE SEQUENCE annals.meters_meter_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: meters_meter_seq; Type: SEQUENCE OWNED BY; Schema: annals; Owner: -
--

ALTER SEQUENCE annals.meters_meter_seq OWNED BY annals.meters.meter;


--
-- Name: migrations; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);


--
-- Name: protected; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.protected (
    tenant_id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    value bytea NOT NULL
);
ALTER TABLE ONLY annals.protected ALTER COLUMN value SET STATISTICS 0;

ALTER TABLE ONLY annals.protected FORCE ROW LEVEL SECURITY;


--
-- Name: receipts; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.receipts (
    tenant_id uuid NOT NULL,
    receipt_id uuid NOT NULL,
    erased_at timestamp with time zone NOT NULL,
    kind text NOT NULL,
    subject bytea NOT NULL,
    receipt text NOT NULL,
    is_replayed boolean
);

ALTER TABLE ONLY annals.receipts FORCE ROW LEVEL SECURITY;


--
-- Name: replay_cache; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.replay_cache (
    tenant_id uuid NOT NULL,
    doc_key bigint NOT NULL,
    seq bigint NOT NULL,
    stored_at timestamp with time zone DEFAULT now() NOT NULL,
    kind smallint NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY annals.replay_cache ALTER COLUMN data SET STATISTICS 0;

ALTER TABLE ONLY annals.replay_cache FORCE ROW LEVEL SECURITY;


--
-- Name: retention; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.retention (
    tenant_id uuid NOT NULL,
    rules text NOT NULL
);
ALTER TABLE ONLY annals.retention ALTER COLUMN rules SET STATISTICS 0;

ALTER TABLE ONLY annals.retention FORCE ROW LEVEL SECURITY;


--
-- Name: segments; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.segments (
    tenant_id uuid NOT NULL,
    doc_key bigint NOT NULL,
    first_seq bigint NOT NULL,
    last_seq bigint NOT NULL,
    last_at timestamp with time zone NOT NULL,
    size integer NOT NULL,
    link bytea NOT NULL,
    data bytea NOT NULL,
    summary bytea
);
ALTER TABLE ONLY annals.segments ALTER COLUMN data SET STATISTICS 0;
ALTER TABLE ONLY annals.segments ALTER COLUMN data SET STORAGE EXTERNAL;
ALTER TABLE ONLY annals.segments ALTER COLUMN summary SET STATISTICS 0;

ALTER TABLE ONLY annals.segments FORCE ROW LEVEL SECURITY;


--
-- Name: sessions; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.sessions (
    id_hash bytea NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    data bytea NOT NULL,
    member_id uuid
);


--
-- Name: sign_in_attempts; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.sign_in_attempts (
    name_hash bytea NOT NULL,
    since timestamp with time zone NOT NULL,
    attempts integer NOT NULL
);


--
-- Name: snapshots; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.snapshots (
    tenant_id uuid NOT NULL,
    doc_key bigint NOT NULL,
    first_seq bigint NOT NULL,
    seqs bigint[] NOT NULL,
    mac bytea NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY annals.snapshots ALTER COLUMN data SET STATISTICS 0;
ALTER TABLE ONLY annals.snapshots ALTER COLUMN data SET STORAGE EXTERNAL;

ALTER TABLE ONLY annals.snapshots FORCE ROW LEVEL SECURITY;


--
-- Name: submissions; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.submissions (
    id bytea NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    outcome bytea
);


--
-- Name: tenant_names; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.tenant_names (
    name text NOT NULL COLLATE pg_catalog."C",
    tenant_id uuid NOT NULL
);

ALTER TABLE ONLY annals.tenant_names FORCE ROW LEVEL SECURITY;


--
-- Name: unsealed; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.unsealed (
    tenant_id uuid NOT NULL,
    doc_key bigint NOT NULL,
    due_at timestamp with time zone DEFAULT (now() + '00:05:00'::interval) NOT NULL
);

ALTER TABLE ONLY annals.unsealed FORCE ROW LEVEL SECURITY;


--
-- Name: versions; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.versions (
    tenant_id uuid NOT NULL,
    doc_key bigint NOT NULL,
    seq bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    mac bytea NOT NULL,
    data bytea NOT NULL,
    actor integer
);
ALTER TABLE ONLY annals.versions ALTER COLUMN name SET STATISTICS 0;
ALTER TABLE ONLY annals.versions ALTER COLUMN data SET STATISTICS 0;
ALTER TABLE ONLY annals.versions ALTER COLUMN data SET STORAGE EXTERNAL;

ALTER TABLE ONLY annals.versions FORCE ROW LEVEL SECURITY;


--
-- Name: webhooks; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.webhooks (
    tenant_id uuid NOT NULL,
    webhook_id uuid NOT NULL,
    created_at timestamp with time zone NOT NULL,
    audit_number bigint,
    url text NOT NULL,
    events text[] NOT NULL
);
ALTER TABLE ONLY annals.webhooks ALTER COLUMN url SET STATISTICS 0;

ALTER TABLE ONLY annals.webhooks FORCE ROW LEVEL SECURITY;


--
-- Name: changes change_key; Type: DEFAULT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.changes ALTER COLUMN change_key SET DEFAULT nextval('annals.changes_change_key_seq'::regclass);


--
-- Name: documents doc_key; Type: DEFAULT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.documents ALTER COLUMN doc_key SET DEFAULT nextval('annals.documents_doc_key_seq'::regclass);


--
-- Name: meters meter; Type: DEFAULT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.meters ALTER COLUMN meter SET DEFAULT nextval('annals.meters_meter_seq'::regclass);


--
-- Data for Name: accounts; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.accounts (member_id, created_at, epoch, email, password, recovery_hash, recovery_expires_at, invited_to, issuer, subject, second_factor, mac) FROM stdin;
8124d3f6-4040-4c9c-a09a-d1702f7b3c7c	2027-01-01 07:13:20.957+00	0	harbourmaster@example.com	$argon2id$v=19$m=19456,t=2,p=1$8a4NGj6Tlv+6oPmtnChuYw$uJukmY0e3v9UUp1Y/qxcckkGixDOr3dOxOjkwwYP+Hw	\N	\N	5df1ab5b-b659-4e62-bae8-e1df869d14da	\N	\N	\N	\\xb846b8e8b7d5d8ef6419c6d0986af454218032ca
0ae0bd26-6fd8-4049-b4b0-383eaccb2494	2027-01-01 07:13:21.065+00	1	pilot@example.com	$argon2id$v=19$m=19456,t=2,p=1$IYzFyx7A8PZjfT5lVGtltA$6ovJg3l77CsDOMAAY3PHkJ5T6CRAGnnpzVBzq/FgzDI	\N	\N	5df1ab5b-b659-4e62-bae8-e1df869d14da	\N	\N	\\x37de4609b455fea1b22ab4a584daae05309186d682d19013bc7cc1652022899a1eb69d5311be012a4f5f18bf2739c11b61747231daefef6ce0869058bcdc25fdf0c23661d59ede5b02125156e502d0821c162d427312f11abfcb8e88284c771dbde2fd304b5330d0c61a2ac5cdaab05ab67ae03c2f070c648e02fd03af1f8a7269dbecc008bd355aa72276848bfe12e7409dc60539d7fe43eaeb5bcc557f2946b90d1983064466e3857351fe9da78691589fb1b8d9a770f357825c511f231824e243f46ef3bd4c53005b769ac156403a690ea53df467ae26157826e82ae6559371859f57ff2fe62ed72881c89d98020ef2ae117c486d627def823bc94981e00c2fe06a0945556ab7905cf9260fea1f7ca92276e18514e516a77b9abe6b2004c930edb6887da998eff41f8afa7c2e441a7205c9a5f1c818075f2804cf9c5577f06997a02c400b1a0182dedd9f4e24ddee7f5cc42ac56031a0a806cd404c0d7d37dc8806d848e043ef0800d3e11ae2cf4a821f3a5d68e64daf5bf2ba3fc372e7de186ac0ded0d37fd395fdfb924a054b289b211518330f1e5e2a82f8c3c0f079e4eab9e38f8c916352c9281f1db8662e5be3d846bd3a534880eac15dc667d8be75a495463dec989762813efc163e3483f935ab6f7ed4309792887ec16129b1c98974224c0b08527805c2b89617f7ff43ef52f18306c5a9151c200471f46544ea3d7af9ae5830e5cec85c050d99320d4e427d3fc66d301897301d06c8810595c213071aa7ab4f59a5b20126afa12b5f28bd636b714ab6af9374e1c6ecfd2f53ba619081f1a29f18906e656cf9bbb37e35bcf769f2b30a4696515abb8df5b3f34e91fbf10a66edfdcd2a026c8bc0ccc1d2ced329d6169886c4d43a267317829b6479adce4d44bb785e9514149c4dafa30b5e50ba5284781d7a03a67f39d541c4bb3ad085c4313c5834bbd5ceaf2aaa725897caf616132c67074df4086e83d19b591ef6dceaf73283dc9a90fe679092fdad59226df1f019d85e3e729f61597df81c69ebcd304afa3d93a65473ccd42b9813e82381572f45f15da08e3acbfd5e2707c96b0abb01cac738fef716b96c2e62332d60fb9c969a	\\xb846b8e8c7df031e09d1302fb3856e08a8924138
e0538116-a8e4-4ab6-ae6f-63cfab07c44a	2027-01-01 07:13:23.305+00	0	5b26779f6928@example.com	$argon2id$v=19$m=19456,t=2,p=1$eX2NYX2hVu1ZFf0mFAxrzA$SqLEUC/4753wMCqVOIThwKytB52bmp4LDHHknJLzQt8	\N	\N	5df1ab5b-b659-4e62-bae8-e1df869d14da	\N	\N	\N	\\xb846b8e8ef285cd54c8ff020176ee7a38157d24a
\.


--
-- Data for Name: actors; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.actors (tenant_id, doc_key, actor, client_id, user_id, salt, digest, mac, entries, first_seq, last_seq, first_at, last_at, enrolled_at) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	5	1		\N	\N	\\x45a7c2798372c46eaf3c92da7a13f1bfa39e30fb39b400e16fb7cc97223a16f5	\\xb846b8e8c060dc8ed0bf46bd706548f2eb9236eb	6	2	17	2027-01-01 07:13:15.79+00	2027-01-01 07:13:18.076+00	2027-01-01 07:13:15.790861+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	9	0	c	ann	\\x4224cf0df525c8074c34d808e0f99989	\N	\N	4	7	10	2027-01-01 07:13:15.968+00	2027-01-01 07:13:15.968+00	2027-01-01 07:13:15.969482+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	6	0	tab-1	bo	\\x2b88fef8df0bc2bc3722c52e8905288b	\N	\N	4	1	10	2027-01-01 07:13:15.855+00	2027-01-01 07:13:18.098+00	2027-01-01 07:13:15.856944+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	1	0	tab-1	bo	\\xf0dc5d7e3dec33f61f56939ed036a1e8	\N	\N	4	1	10	2027-01-01 07:13:15.607+00	2027-01-01 07:13:18.001+00	2027-01-01 07:13:15.608864+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	15	0	c	ann	\\xfc7d977512cf9903c5bfa647b1f5fd6f	\N	\N	6	1	6	2027-01-01 07:13:19.721+00	2027-01-01 07:13:19.721+00	2027-01-01 07:13:19.727461+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	0	c	ann	\\xd339c3e5af89145c72ad240639a34457	\N	\N	40	1	40	2027-01-01 07:13:18.837+00	2027-01-01 07:13:18.837+00	2027-01-01 07:13:18.851346+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	1	3	tab-0	\N	\\x8f95c731a47b96bd33c072745a43f9aa	\N	\N	1	6	6	2027-01-01 07:13:15.623+00	2027-01-01 07:13:15.623+00	2027-01-01 07:13:15.623657+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	1	1		\N	\N	\\xf5eaf12b58d77c71a2dedbfaf02908379856ddf42440fcbcbc745572d2459f86	\\xb846b8e8c8a69dbca5a3bef51928ca9b0d6b7e35	4	2	11	2027-01-01 07:13:15.613+00	2027-01-01 07:13:18.01+00	2027-01-01 07:13:15.613276+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	2	0	tab-1	bo	\\x16f6287f5b0fa471b3d65d37668bb166	\N	\N	5	1	13	2027-01-01 07:13:15.655+00	2027-01-01 07:13:18.033+00	2027-01-01 07:13:15.656204+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	2	2	tab-0	ann	\\x446b9bf21e973b68df3508fabea96bff	\N	\N	4	3	15	2027-01-01 07:13:15.66+00	2027-01-01 07:13:18.546+00	2027-01-01 07:13:15.661048+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	2	3	tab-0	\N	\\x803fa1de6ac01e2baa07479981403e16	\N	\N	1	6	6	2027-01-01 07:13:15.668+00	2027-01-01 07:13:15.668+00	2027-01-01 07:13:15.668802+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	2	1		\N	\N	\\x8ee62fd16d0ecf31908365e3c31883c6b044e38210373016ae8d42a82656c8dc	\\xb846b8e837344941ce9a2c5d6d374ad91debc9c8	5	2	14	2027-01-01 07:13:15.658+00	2027-01-01 07:13:18.037+00	2027-01-01 07:13:15.658871+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	3	0	tab-1	bo	\\x1cebd3e190b046f6d0bde097268f3667	\N	\N	4	1	10	2027-01-01 07:13:15.703+00	2027-01-01 07:13:18.049+00	2027-01-01 07:13:15.704883+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	6	3	tab-0	\N	\\x185f5c5d1551aa6fc3daf23f335c6acb	\N	\N	1	6	6	2027-01-01 07:13:15.871+00	2027-01-01 07:13:15.871+00	2027-01-01 07:13:15.872038+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	5	4	tab-2	cy	\\x6a2819045437d39d452313720d06529a	\N	\N	1	20	20	2027-01-01 07:13:18.61+00	2027-01-01 07:13:18.61+00	2027-01-01 07:13:18.613469+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	3	3	tab-0	\N	\\x36ce8155ff3f57bd3c66716d1df5b024	\N	\N	1	6	6	2027-01-01 07:13:15.718+00	2027-01-01 07:13:15.718+00	2027-01-01 07:13:15.718954+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	3	1		\N	\N	\\x166a7a32085a2cb445bcf9e8b75e900a25ef7dad8bcd2ce5c3f6d6f2533606ac	\\xb846b8e82ce9bb63801baa4dad1cda0961135b06	4	2	11	2027-01-01 07:13:15.707+00	2027-01-01 07:13:18.052+00	2027-01-01 07:13:15.708003+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	6	1		\N	\N	\\x91bab4ebc6d1d4de947b2ed69e56efd75c15dd6c0edc19931e438122e7922e95	\\xb846b8e871ac9e152584022e63991d8602a60f26	4	2	11	2027-01-01 07:13:15.859+00	2027-01-01 07:13:18.101+00	2027-01-01 07:13:15.86006+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	4	2	tab-0	ann	\\x6400ba9281abcc836984e7a3918c4b00	\N	\N	4	3	15	2027-01-01 07:13:15.744+00	2027-01-01 07:13:18.067+00	2027-01-01 07:13:15.74486+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	4	3	tab-0	\N	\\x8204c803d7c7e9099ed8da6f6b66e2a6	\N	\N	1	6	6	2027-01-01 07:13:15.753+00	2027-01-01 07:13:15.753+00	2027-01-01 07:13:15.753509+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	4	1		\N	\N	\\xb0471fcc7654898b1399beac912f21c7bd3558aa056ac99b30774e9cc8857164	\\xb846b8e89d10d00d0901d51a254079d703bf1af1	5	2	14	2027-01-01 07:13:15.741+00	2027-01-01 07:13:18.063+00	2027-01-01 07:13:15.741823+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	5	0	tab-1	bo	\\x2cb52e6407fad37b0dbd441085ab7982	\N	\N	7	1	19	2027-01-01 07:13:15.787+00	2027-01-01 07:13:18.087+00	2027-01-01 07:13:15.788095+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	6	2	tab-0	ann	\\x92516e89e9df319ed00be9aad3d3966e	\N	\N	3	3	12	2027-01-01 07:13:15.862+00	2027-01-01 07:13:18.633+00	2027-01-01 07:13:15.862584+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	5	2	tab-0	ann	\\xb017759700788d1ebb37ba5125a02478	\N	\N	5	3	18	2027-01-01 07:13:15.792+00	2027-01-01 07:13:18.081+00	2027-01-01 07:13:15.793693+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	5	3	tab-0	\N	\\x12d6e1ec9a9c696e36b30b8d140dc2bb	\N	\N	1	6	6	2027-01-01 07:13:15.801+00	2027-01-01 07:13:15.801+00	2027-01-01 07:13:15.801941+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	7	0	tab-1	bo	\\x7f0a2a45e81212cad608165b710a1c72	\N	\N	4	1	10	2027-01-01 07:13:15.894+00	2027-01-01 07:13:18.113+00	2027-01-01 07:13:15.894968+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	3	2	tab-0	ann	\\xf91d7e6dc379aef7e1a3eb2e309849b4	\N	\N	3	3	12	2027-01-01 07:13:15.709+00	2027-01-01 07:13:18.569+00	2027-01-01 07:13:15.710337+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	7	3	tab-0	\N	\\x95ae5a1503972df99332a58ae6fb5acc	\N	\N	1	6	6	2027-01-01 07:13:15.909+00	2027-01-01 07:13:15.909+00	2027-01-01 07:13:15.910002+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	7	1		\N	\N	\\x021dd8f978004a5bdb989eef5ffb0afe5bd2be6b90bbcc45c2f54f468efa40d3	\\xb846b8e884b560156eeeaefb6dfe9d274a3820e9	4	2	11	2027-01-01 07:13:15.897+00	2027-01-01 07:13:18.117+00	2027-01-01 07:13:15.898195+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	12	-734130802		bo	\\x1626299e68daee08cdf916b4fee0f8a8	\N	\N	0	\N	\N	\N	\N	2027-01-01 07:13:18.69586+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	8	0	pen	ann	\\x001301eea074c572d3ee1948d0dcb9c5	\N	\N	1	4000000001	4000000001	1969-12-31 23:59:59.25+00	1969-12-31 23:59:59.25+00	2027-01-01 07:13:15.946275+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	8	1		\N	\\xd0d211ecd534417652b5c91c793647b1	\N	\N	1	4000000002	4000000002	2024-05-01 12:00:00+00	2024-05-01 12:00:00+00	2027-01-01 07:13:15.946275+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	1	2	tab-0	ann	\\x45e72d74c881254f0e12aad4313580af	\N	\N	3	3	12	2027-01-01 07:13:15.616+00	2027-01-01 07:13:18.526+00	2027-01-01 07:13:15.61722+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	7	2	tab-0	ann	\\x1ab71e958756398bd1d5ea354d56e9b8	\N	\N	3	3	12	2027-01-01 07:13:15.9+00	2027-01-01 07:13:18.647+00	2027-01-01 07:13:15.901261+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	12	0	c	ann	\\xb7bb6b58197f91c563a78c5af95e5623	\N	\N	11	1	11	2027-01-01 07:13:18.675+00	2027-01-01 07:13:18.675+00	2027-01-01 07:13:18.677908+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	12	1	bot\tproofreader	bo	\\xde3714c7e3b412edf22f2536afe8f1fe	\N	\N	1	12	12	2027-01-01 07:13:18.687+00	2027-01-01 07:13:18.687+00	2027-01-01 07:13:18.688937+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	12	2	annals-redaction	\N	\\x3771d3aecefd84d3997c88fd30645744	\N	\N	1	13	13	2027-01-01 07:13:18.725+00	2027-01-01 07:13:18.725+00	2027-01-01 07:13:18.707973+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	12	3	annals-revert	ann	\\x705ff4d43bdfbfa2cd712a91534f4edb	\N	\N	1	14	14	2027-01-01 07:13:18.809+00	2027-01-01 07:13:18.809+00	2027-01-01 07:13:18.809209+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	4	0	tab-1	bo	\\x74d6fb4c393f3d1f8c8de3c4862de8b0	\N	\N	6	1	16	2027-01-01 07:13:15.737+00	2027-01-01 07:13:18.581+00	2027-01-01 07:13:15.73889+00
7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9	17	0	c	ann	\\xce356f9eceb0e49713d35f756d1a0102	\N	\N	0	\N	\N	\N	\N	2027-01-01 07:13:24.361053+00
\.


--
-- Data for Name: audit; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.audit (tenant_id, number, at, actor, action, refusal, doc_key, doc_hash, user_hash, user_clue, details, link) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	1	2027-01-01 07:13:15.025+00	operator	tenant.create	\N	\N	\N	\N	\N	{}	\\x09162e3b7d58a67555c8e7f9d47c44937d49e46716a96051e67e464f3fb8b6c8
5df1ab5b-b659-4e62-bae8-e1df869d14da	2	2027-01-01 07:13:15.029+00	operator	key.create	\N	\N	\N	\N	\N	{"expiresAt":null,"keyId":"c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a","scopes":["read","write","prune","erase","admin"]}	\\x7882db20b8fc3d9fadb93f05c69f9c23cdf87c21070d913fa92248d59733a122
5df1ab5b-b659-4e62-bae8-e1df869d14da	3	2027-01-01 07:13:15.08+00	key:c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a	settings.change	\N	\N	\N	\N	\N	{"snapshotEvery":3}	\\x58d72be5c87cdbde70cc3a042b4224744c2ea4e89124cb2ca135d9413ec6ac3e
5df1ab5b-b659-4e62-bae8-e1df869d14da	4	2027-01-01 07:13:15.957+00	key:c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a	document.import	\N	8	\\x7e7a57d16582054a6697d0497bfbf327304b5d6a7b940fac6a4026e1d6adef46	\N	\N	{"created":true,"entries":2,"headSeq":4000000002}	\\xcd93b7c5163d0fdd8cfaa481dc63a83fa19f9e2a6fa129672319037b4ccf9b40
5df1ab5b-b659-4e62-bae8-e1df869d14da	5	2027-01-01 07:13:16.037+00	key:c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a	document.prune	\N	9	\\xa7bbf8d9e28a9148394bd72f9bf9b0e4f38a2481c739090d6d0f33995f86455a	\N	\N	{"earliestSeq":6,"entries":6,"snapshots":2}	\\x144a38769c4223bbec2b6bb551e8c3eaf3c53efaa3acc9f61f818c7906ee1e40
5df1ab5b-b659-4e62-bae8-e1df869d14da	6	2027-01-01 07:13:16.054+00	key:c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a	history.erase	\N	10	\\x4caffa875580701cf75783ccbadd8e167614d8d23abeaa4e0a80a054c7a48636	\N	\N	{"counts":{"comments":0,"documents":1,"entries":10,"held":0,"kept":0,"messages":0,"snapshots":4,"versions":0},"receiptId":"496f15d4-eb7b-414f-b32b-728eec4912af","seq":10}	\\xb6976ab49af9892d2fc0e95d636d3bdb32e3091206d66e4dff4e95ba0687e290
5df1ab5b-b659-4e62-bae8-e1df869d14da	7	2027-01-01 07:13:16.135+00	key:c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a	document.erase	\N	\N	\\x32cbba2704750429ad8d8dd9151718d02c7a3e0845b77ae34f0675cf9f5d35a6	\N	\N	{"counts":{"comments":0,"documents":1,"entries":10,"held":0,"kept":0,"messages":0,"snapshots":4,"versions":0},"receiptId":"b6952dd0-8e9f-473b-984d-fca613fdaad7"}	\\xf4b2cfe08eae41031937100c9c448e01b15771a60e0eaa7e816890963feac510
5df1ab5b-b659-4e62-bae8-e1df869d14da	8	2027-01-01 07:13:16.427+00	system	secret.rotate	\N	\N	\N	\N	\N	{"keyId":"b846b8e8"}	\\xa00fb64a0eb1cc27ce6b1c605d0fce122da919e533b66fa116ef638e54b4b497
5df1ab5b-b659-4e62-bae8-e1df869d14da	9	2027-01-01 07:13:16.629+00	operator	encryption.change	\N	\N	\N	\N	\N	{"customerKey":null,"dataKey":2,"newDataKey":true}	\\x8118b47f5e12a6b5ec2eb12894cf6e1d31c9ad5ab9b5444656e9d25e75ffe306
5df1ab5b-b659-4e62-bae8-e1df869d14da	10	2027-01-01 07:13:17.957+00	system	encryption.finish	\N	\N	\N	\N	\N	{"dataKey":2,"documents":10}	\\x6f7cf4e56ee1dedd5a2155ca5620fc09860c4889b3d990a2529007c019ab1831
5df1ab5b-b659-4e62-bae8-e1df869d14da	11	2027-01-01 07:13:18.189+00	key:c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a	user.erase.start	\N	\N	\N	\\x9ceeaf91d7cc8e7d0b5ee9d9c60e3924309874ef660a1198db21014360e74378	-5758355198940419282	{"receiptId":"0ba6d71b-5367-47ec-8a05-692a6f35f04e"}	\\x7e50e598ac63697f71e054f29ecfd9b4ef27e722ff8eb85dd579c5edc307b714
5df1ab5b-b659-4e62-bae8-e1df869d14da	12	2027-01-01 07:13:18.508+00	key:c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a	user.erase	\N	\N	\N	\\x9ceeaf91d7cc8e7d0b5ee9d9c60e3924309874ef660a1198db21014360e74378	-5758355198940419282	{"counts":{"comments":1,"documents":7,"entries":32,"held":0,"kept":0,"messages":1,"snapshots":0,"versions":0},"receiptId":"0ba6d71b-5367-47ec-8a05-692a6f35f04e"}	\\xafd947d4ffaf1070fd3aa718fc0416f7ddac34da890af0b8895c6e5b2eed8816
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	2027-01-01 07:13:18.763+00	key:c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a	passage.erase	\N	12	\\xbdc2497a138564e60a76b96c00bb7ec7f9dfea4b3bdc50d09b533ab57bd0b5fd	\N	\N	{"counts":{"comments":0,"documents":1,"entries":7,"held":0,"kept":0,"messages":0,"snapshots":3,"versions":1},"receiptId":"7135f9ca-85e1-44b7-8d75-3fc4e769bf25"}	\\x391a05c95d66c78929cad3d8ce546599b93935bc67f29331e96759d5454b2bdb
5df1ab5b-b659-4e62-bae8-e1df869d14da	14	2027-01-01 07:13:18.822+00	key:c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a	document.revert	\N	12	\\xbdc2497a138564e60a76b96c00bb7ec7f9dfea4b3bdc50d09b533ab57bd0b5fd	\N	\N	{"headSeq":14,"seq":11}	\\xdbfeee2e4cbc68d5fa650a15a13cb048352e27167e68436dc56889ad4784c826
5df1ab5b-b659-4e62-bae8-e1df869d14da	15	2027-01-01 07:13:19.192+00	key:c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a	key.create	\N	\N	\N	\N	\N	{"expiresAt":null,"keyId":"402a83ba-89d1-4174-862d-d5b6dfb0df9d","prefixBytes":10,"scopes":["read"]}	\\xa32b48fe94c3eb770f292511860803f7755c8046fd43472fd8daf2342671d021
5df1ab5b-b659-4e62-bae8-e1df869d14da	16	2027-01-01 07:13:19.206+00	key:c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a	webhook.create	\N	\N	\N	\N	\N	{"events":["document.created"],"webhookId":"4b5e021f-da28-4dd6-94d5-65ac532cc602"}	\\xa0398998f1fe596295773117efe781819cd781dd28587dc4e8b176f3aa4d15a2
5df1ab5b-b659-4e62-bae8-e1df869d14da	17	2027-01-01 07:13:19.808+00	key:c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a	hold.place	\N	\N	\N	\N	\N	{"holdId":"7e7933f4-eeb4-40fc-b9ae-f30ca1febbe9","kind":"prefix"}	\\x86a5c1e794c1606e47109d5621d0b7eb0412885b30cfb5edb146679eebad6006
5df1ab5b-b659-4e62-bae8-e1df869d14da	18	2027-01-01 07:13:19.872+00	key:c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a	comment.replace	\N	15	\\xdd000d73293051bd4ba895aae488f2db2e03798214da4ecded061d09fca4327c	\N	\N	{"threadCreatedAt":"2024-05-01T12:00:00.000Z"}	\\x1dabe020284d7de6777e8c076df4590c93e1827577918b9bf0fb2b6269db58ce
5df1ab5b-b659-4e62-bae8-e1df869d14da	19	2027-01-01 07:13:19.912+00	key:c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a	document.erase	legal_hold	15	\\xdd000d73293051bd4ba895aae488f2db2e03798214da4ecded061d09fca4327c	\N	\N	{}	\\x5c01a4b36f07caae33120a5fbc35431ef32441727cc87bb86d0d8b5e99cb238e
5df1ab5b-b659-4e62-bae8-e1df869d14da	20	2027-01-01 07:13:19.955+00	key:c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a	settings.change	\N	\N	\N	\N	\N	{"changedRules":[{"after":{"keepSnapshots":100,"prefixBytes":0},"before":null,"prefixHash":"124b6f5aab3a81efa507ad649df192cb740753bdd348d74a8e870eec7110b023"},{"after":{"eraseIdleAfterDays":90,"keepAtLeastDays":7,"maxAgeDays":30,"prefixBytes":8},"before":null,"prefixHash":"a21c8ab538ddc684be607fb4c8bc5694301d887864b2bfb616ecc4b0234dcd73"}],"defaultFormat":"text","retention":[{"keepSnapshots":100,"prefixBytes":0},{"eraseIdleAfterDays":90,"keepAtLeastDays":7,"maxAgeDays":30,"prefixBytes":8}]}	\\xebb38aa94369274c8396b4ed7e67ce27890f1b642ed5c02ff0dece950fe29a6a
5df1ab5b-b659-4e62-bae8-e1df869d14da	21	2027-01-01 07:13:20.606+00	operator	tenant.change	\N	\N	\N	\N	\N	{"previousQuota":{"documents":null,"requestsPerSecond":null,"storedBytes":null},"quota":{"documents":500,"requestsPerSecond":null,"storedBytes":1000000000}}	\\x5cae52a93ec741898eabcfe470421486f50d84c903b552dc10fb46c6dce038af
5df1ab5b-b659-4e62-bae8-e1df869d14da	22	2027-01-01 07:13:20.673+00	key:c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a	key.create	\N	\N	\N	\N	\N	{"expiresAt":"2999-01-01T00:00:00.000Z","keyId":"7a52ac82-ad52-4a1e-acab-00563df7e40d","scopes":["read"]}	\\x9e1d555f982eae592744963441534077c0b656292d68e71bf45655ea9e3d7618
5df1ab5b-b659-4e62-bae8-e1df869d14da	23	2027-01-01 07:13:20.841+00	key:c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a	user.export	\N	\N	\N	\\xb0f74ba36ac590d3aca11ff92eb31cb73751d1ae7c3407d40a4cf90d1da4187d	6972171495131880503	{"format":"json"}	\\xb06a20f8a96a3051f888b5a188bd6cb403cbd0976506a1095c342160d5e63ebb
5df1ab5b-b659-4e62-bae8-e1df869d14da	24	2027-01-01 07:13:20.918+00	operator	member.invite	\N	\N	\N	\N	\N	{"invitationId":"6180de75-e9c6-4549-8ad4-21c1e1390712","role":"admin"}	\\x592434d97b39cb6b1fbe92584a95243172f7001d5ebfa5abbcb99dae882ecd8f
5df1ab5b-b659-4e62-bae8-e1df869d14da	25	2027-01-01 07:13:21.016+00	member:8124d3f6-4040-4c9c-a09a-d1702f7b3c7c	member.join	\N	\N	\N	\N	\N	{"invitationId":"6180de75-e9c6-4549-8ad4-21c1e1390712","role":"admin"}	\\xac4605892a75f699a2767be3076329fa86155a5fe5a94ef414f7ca868e2d4f8d
5df1ab5b-b659-4e62-bae8-e1df869d14da	26	2027-01-01 07:13:21.034+00	operator	member.invite	\N	\N	\N	\N	\N	{"invitationId":"b22b77d6-b489-40b2-b517-9f212577aa4f","role":"auditor"}	\\xc7e9d660e75724269f1b9f83b68bb999bea6ec5dabfd9a622f77cbf792c502cf
5df1ab5b-b659-4e62-bae8-e1df869d14da	27	2027-01-01 07:13:21.068+00	member:0ae0bd26-6fd8-4049-b4b0-383eaccb2494	member.join	\N	\N	\N	\N	\N	{"invitationId":"b22b77d6-b489-40b2-b517-9f212577aa4f","role":"auditor"}	\\xb3dfc1309547b837a159fe004e208b03ebfbb87fe2df59609466bdacac72ea7f
5df1ab5b-b659-4e62-bae8-e1df869d14da	28	2027-01-01 07:13:21.099+00	member:0ae0bd26-6fd8-4049-b4b0-383eaccb2494	account.secondfactor	\N	\N	\N	\N	\N	{"secondFactor":"enabled"}	\\x88050cc93e4f838b0671e54c20b752de18cddd597db793fb29aec407bfdef1ec
5df1ab5b-b659-4e62-bae8-e1df869d14da	29	2027-01-01 07:13:23.203+00	operator	member.invite	\N	\N	\N	\N	\N	{"invitationId":"e74e9172-a518-471a-8b47-8144b8020131","role":"admin"}	\\x667eb21573ce212bf464c4df28497d5d9adcd7d7b88711cebbba16636e9138eb
5df1ab5b-b659-4e62-bae8-e1df869d14da	30	2027-01-01 07:13:23.315+00	member:e0538116-a8e4-4ab6-ae6f-63cfab07c44a	member.join	\N	\N	\N	\N	\N	{"invitationId":"e74e9172-a518-471a-8b47-8144b8020131","role":"admin"}	\\x8b2293ab1dcf7e94af36b8ca7e58423373764c032808f362957a6d08c624f171
5df1ab5b-b659-4e62-bae8-e1df869d14da	31	2027-01-01 07:13:23.445+00	member:e0538116-a8e4-4ab6-ae6f-63cfab07c44a	signin.change	\N	\N	\N	\N	\N	{"issuer":"http://127.0.0.1:45815","requiresSecondFactor":false,"requiresSingleSignOn":false,"roleClaim":{"admin":["owners"],"auditor":["staff","legal"],"name":"groups"}}	\\xe4d0512639fb7d7003290ea5a383591c3a8bd86936eb4fbe920448921bf254ff
7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9	1	2027-01-01 07:13:24.315+00	operator	tenant.create	\N	\N	\N	\N	\N	{}	\\x5ab551d5e7a5bd27fe5efa9a3ca1dd8501f6be40ef049b5f9c779fdc31b3667c
5df1ab5b-b659-4e62-bae8-e1df869d14da	32	2027-01-01 07:13:23.917+00	key:c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a	tenant.export	\N	\N	\N	\N	\N	{}	\\x530a3437deefc0f560b73f22401b60232d3b7c5e186c2c7454eea0060b4cccdd
7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9	2	2027-01-01 07:13:24.316+00	operator	key.create	\N	\N	\N	\N	\N	{"expiresAt":null,"keyId":"f2f6a5db-d454-44d6-9754-d06d16bd802a","scopes":["read","write","prune","erase","admin"]}	\\x89b66473c6ff1a691186a8fab312cb9f377be57f5c006f563b3b10c6c410da74
7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9	3	2027-01-01 07:13:24.426+00	key:f2f6a5db-d454-44d6-9754-d06d16bd802a	user.erase.start	\N	\N	\N	\\x7cf96a8a944c42d58b6e2fa623ccae8be728697572ef63eef997615b7a4d9724	-5667121826160633848	{"receiptId":"189ba683-d81a-450a-9dde-ecae52ee77a4"}	\\x76c1369d8953f4ee604d640199be2ad3fa8ec8fd7651d4b050354ba9074bdcbd
\.


--
-- Data for Name: audit_heads; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.audit_heads (tenant_id, number, at, link, broken_at, mac) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	32	2027-01-01 07:13:23.917+00	\\x530a3437deefc0f560b73f22401b60232d3b7c5e186c2c7454eea0060b4cccdd	\N	\\xb846b8e84872a8426dfaa6f964d968cadec0480a
7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9	3	2027-01-01 07:13:24.426+00	\\x76c1369d8953f4ee604d640199be2ad3fa8ec8fd7651d4b050354ba9074bdcbd	\N	\\xb846b8e80d3fac51d2ff74a354462bf1c5797c58
\.


--
-- Data for Name: changes; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.changes (tenant_id, change_key, number, doc_key, head_seq, seq, at, uid, is_update, type, comment_id, subject) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	1	1798787599201457	1	0	\N	2027-01-01 07:13:15.596+00	0b0e81ae-f442-4191-a0b3-d58cf5e0d59d	f	document.created	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	3	1798787599201458	1	8	5	2027-01-01 07:13:15.644+00	0b0e81ae-f442-4191-a0b3-d58cf5e0d59d	f	version.named	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	4	1798787599201459	2	0	\N	2027-01-01 07:13:15.65+00	ce09d528-3253-4330-abf3-56f4dc4adbd2	f	document.created	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	5	1798787599201460	2	11	5	2027-01-01 07:13:15.691+00	ce09d528-3253-4330-abf3-56f4dc4adbd2	f	version.named	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	6	1798787599201461	3	0	\N	2027-01-01 07:13:15.699+00	6ffcd78c-c84e-46e6-9fd3-00dd42ea29ec	f	document.created	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	7	1798787599201462	3	8	5	2027-01-01 07:13:15.731+00	6ffcd78c-c84e-46e6-9fd3-00dd42ea29ec	f	version.named	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	8	1798787599201463	4	0	\N	2027-01-01 07:13:15.733+00	c557efb7-7d27-43da-8f93-0a7bdf0be3b8	f	document.created	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	9	1798787599201464	4	12	5	2027-01-01 07:13:15.778+00	c557efb7-7d27-43da-8f93-0a7bdf0be3b8	f	version.named	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	10	1798787599201465	5	0	\N	2027-01-01 07:13:15.781+00	65467ffb-2b27-4c22-ba78-aed04b995f26	f	document.created	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	11	1798787599201466	5	16	5	2027-01-01 07:13:15.845+00	65467ffb-2b27-4c22-ba78-aed04b995f26	f	version.named	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	12	1798787599201467	6	0	\N	2027-01-01 07:13:15.85+00	a49b686d-1532-44c6-a933-9d55c6551bc4	f	document.created	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	1798787599201468	6	8	5	2027-01-01 07:13:15.886+00	a49b686d-1532-44c6-a933-9d55c6551bc4	f	version.named	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	14	1798787599201469	7	0	\N	2027-01-01 07:13:15.89+00	01e52712-9840-401e-ad9b-e444efa8d29d	f	document.created	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	15	1798787599201470	7	8	5	2027-01-01 07:13:15.927+00	01e52712-9840-401e-ad9b-e444efa8d29d	f	version.named	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	16	1798787599201471	4	12	\N	2027-01-01 07:13:15.939+00	c557efb7-7d27-43da-8f93-0a7bdf0be3b8	f	comment.saved	t1	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	17	1798787599201472	8	4000000000	\N	2027-01-01 07:13:15.947+00	a6fc775c-4b9a-4a95-91f1-25fe953decaa	f	document.created	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	18	1798787599201473	8	4000000002	\N	2027-01-01 07:13:15.955+00	a6fc775c-4b9a-4a95-91f1-25fe953decaa	t	document.updated	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	19	1798787599201474	9	0	\N	2027-01-01 07:13:15.964+00	240099b6-efd1-4ce6-b239-ef16e4cce956	f	document.created	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	20	1798787599201476	10	0	\N	2027-01-01 07:13:15.973+00	1d5b27aa-1889-4fcf-9c65-62a03aafbe67	f	document.created	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	89	1798787600662983	15	6	\N	2027-01-01 07:13:19.77+00	4b99384e-436a-4613-9d02-8bf8b2f3d8a6	f	comment.saved	t1	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	90	1798787600662984	15	6	\N	2027-01-01 07:13:19.871+00	4b99384e-436a-4613-9d02-8bf8b2f3d8a6	f	comment.saved	t1	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	91	1798787600662982	15	6	\N	2027-01-01 07:13:19.721+00	4b99384e-436a-4613-9d02-8bf8b2f3d8a6	t	document.updated	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	22	1798787599201478	9	10	2	2027-01-01 07:13:16.008+00	240099b6-efd1-4ce6-b239-ef16e4cce956	f	version.named	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	23	1798787599201477	10	10	\N	2027-01-01 07:13:15.976+00	1d5b27aa-1889-4fcf-9c65-62a03aafbe67	t	document.updated	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	31	1798787599201475	9	10	\N	2027-01-01 07:13:15.968+00	240099b6-efd1-4ce6-b239-ef16e4cce956	t	document.updated	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	33	1798787599201479	\N	10	\N	2027-01-01 07:13:16.133+00	8c99b9c1-6198-4820-8d04-c6359d0cd001	f	document.erased	\N	\\x32cbba2704750429ad8d8dd9151718d02c7a3e0845b77ae34f0675cf9f5d35a6
5df1ab5b-b659-4e62-bae8-e1df869d14da	34	1798787599201480	4	15	\N	2027-01-01 07:13:18.407+00	c557efb7-7d27-43da-8f93-0a7bdf0be3b8	f	comment.saved	t1	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	35	1798787599201488	12	0	\N	2027-01-01 07:13:18.654+00	ad513fe8-1d4c-4463-8168-a500238a8844	f	document.created	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	36	1798787599201489	12	12	12	2027-01-01 07:13:18.7+00	ad513fe8-1d4c-4463-8168-a500238a8844	f	version.named	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	38	1798787599201491	13	0	\N	2027-01-01 07:13:18.83+00	ad906c70-c545-4189-8d8c-d330052a958d	f	document.created	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	39	1798787599201492	13	40	\N	2027-01-01 07:13:19.136+00	ad906c70-c545-4189-8d8c-d330052a958d	t	document.updated	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	2	1798787599201481	1	12	\N	2027-01-01 07:13:18.526+00	0b0e81ae-f442-4191-a0b3-d58cf5e0d59d	t	document.updated	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	25	1798787599201482	2	15	\N	2027-01-01 07:13:18.546+00	ce09d528-3253-4330-abf3-56f4dc4adbd2	t	document.updated	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	26	1798787599201483	3	12	\N	2027-01-01 07:13:18.569+00	6ffcd78c-c84e-46e6-9fd3-00dd42ea29ec	t	document.updated	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	27	1798787599201484	4	16	\N	2027-01-01 07:13:18.581+00	c557efb7-7d27-43da-8f93-0a7bdf0be3b8	t	document.updated	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	28	1798787599201485	5	20	\N	2027-01-01 07:13:18.61+00	65467ffb-2b27-4c22-ba78-aed04b995f26	t	document.updated	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	29	1798787599201486	6	12	\N	2027-01-01 07:13:18.633+00	a49b686d-1532-44c6-a933-9d55c6551bc4	t	document.updated	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	30	1798787599201487	7	12	\N	2027-01-01 07:13:18.647+00	01e52712-9840-401e-ad9b-e444efa8d29d	t	document.updated	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	37	1798787599201490	12	14	\N	2027-01-01 07:13:18.809+00	ad513fe8-1d4c-4463-8168-a500238a8844	t	document.updated	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	87	1798787599218931	14	0	\N	2027-01-01 07:13:19.21+00	b444a465-56b7-442c-8715-2b69e6c2f21d	f	document.created	\N	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	88	1798787600662981	15	0	\N	2027-01-01 07:13:19.699+00	4b99384e-436a-4613-9d02-8bf8b2f3d8a6	f	document.created	\N	\N
7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9	93	\N	17	0	\N	2027-01-01 07:13:24.336+00	6629c6e1-5259-49d0-8149-a63c62685a97	f	document.created	\N	\N
\.


--
-- Data for Name: commenters; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.commenters (tenant_id, doc_key, messages, comment_id, user_id) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	4	1	t1	ann
5df1ab5b-b659-4e62-bae8-e1df869d14da	15	2	t1	ann
\.


--
-- Data for Name: comments; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.comments (tenant_id, doc_key, created_at, saved_at, is_resolved, id, thread, is_indexed) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	4	2024-05-01 12:00:00+00	2027-01-01 07:13:15.931773+00	f	t1	\\x0502734a655662d52441eb95f3ec10486ef3f948545888974ae60abac98c1228e6ae044e623e14be686a30720d040c0821af6b213c1394e69b3e3976a76ea84b9ac984a0c5b865955ee37fa990ed46f0a4b9d971cb34e449aefe804230740748eaad422432d68cd9698d3fb41b32f51a1335e7a2109e030966c842a363c4955dce4ab0c3aa83bdc835dd5eb5588fe88373e83f5880462200156179f3f3811ee87355a0cd755995e3ba9cfcc406d3159427ceee0d0952f90aed35318d	t
5df1ab5b-b659-4e62-bae8-e1df869d14da	15	2024-05-01 12:00:00+00	2027-01-01 07:13:19.827317+00	f	t1	\\x050278a098fdc45d418efb91ba1b6fba4b87530267b2f51d39076cac6dc6f5847d0fe8cfa472f989861a54db589eb9542f1b63a3b80658388282760429d342e9b727e7702ed7b303d0daea26465d5dd7f4d0fb69e8200aa2dcf6b87f12653e328bf34528b4e1484ed7ac2e70789985e5c63acbbd53ad437929f0479a02d2821b65755c7d044c31dd6c365e11eb9016189eaad4efaa3fc21241ad413fa73d6663b35bdc677d966c784f46c1e3545acfef4ef40cef953c396e7a51830374cdb688e4c3c2ae30682c4507c390	t
\.


--
-- Data for Name: data_keys; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.data_keys (tenant_id, number, wrapped) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	2	\\x83683271979d7af3878a1e150f192b6ed4cfc49dff7add8784ce20613a0dec0bfa07e0f967e67f08d665549e50470f2ae8cc0bfdca8e270a5ebcd39f7c97efe3bf66bd948394f9830f68673e04b87ed8b569d03a4c5739d8c86adb93972792100759a3e3c5d7a28aa0629769731d2e06ef6aeae4b57a24e40e1b9371f26735b7d373289fd55fc82e9dd19feed149847a78c822b37ce37d22
7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9	1	\\x485cf2b3dc2fb4445310d6aa07053795ab6c3d7187fc1c43e312b2a7d2eb5d7ee16db248f691c45cdfdda392b05c687fbb918a55dd53995cf8aca0e82ccda9db910292ee5ee7e7f62f133132c5becb6955b3187dd0c5743d4402c6711e5e9f3b78cfef055734e89d9cdd8280de9d5157397ac9636f8c94353045f290e9084a95432c64682d574c9ae6a1946df3fa9cc66a364df36e386330
\.


--
-- Data for Name: deliveries; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.deliveries (tenant_id, webhook_id, delivery_id, doc_key, at, created_at, due_at, last_attempt_at, attempts, is_delivered, is_open, type, data, last_outcome) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	4b5e021f-da28-4dd6-94d5-65ac532cc602	0de44661-1a0c-42cd-8f8a-a693ee7fc893	14	2027-01-01 07:13:19.21+00	2027-01-01 07:13:19.214+00	\N	2027-01-01 07:13:19.625216+00	1	t	f	document.created	{"headSeq":0,"uid":"b444a465-56b7-442c-8715-2b69e6c2f21d"}	HTTP 204
5df1ab5b-b659-4e62-bae8-e1df869d14da	4b5e021f-da28-4dd6-94d5-65ac532cc602	6c5fe538-f0f8-4bad-87d1-ead50ea43bd5	15	2027-01-01 07:13:19.699+00	2027-01-01 07:13:20.653+00	\N	2027-01-01 07:13:21.665107+00	1	t	f	document.created	{"headSeq":0,"uid":"4b99384e-436a-4613-9d02-8bf8b2f3d8a6"}	HTTP 204
\.


--
-- Data for Name: documents; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.documents (tenant_id, doc_key, uid, epoch, earliest_seq, tallied_seq, sealed_seq, comment_revision, created_at, floor_at, next_actor, id, format, floor_link, head_seq, stored_bytes, updated_at, tail_entries, head_link, mac, tail, data_key) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	1	0b0e81ae-f442-4191-a0b3-d58cf5e0d59d	1	0	12	8	0	2027-01-01 07:13:15.596+00	\N	4	opaque	opaque	\\x05028e47452967aa3928240b9b10448ad0beccc66665d383c18ee2b9e4a34f50f4878c663d92eb19da465d4721a3c222a0a6aba52e4ebac89bcdb5233708	12	931	2027-01-01 07:13:18.526+00	1	\\x05029ccf7eef79d68675bd7e343adeb3eb0c4e661495909c7997b6d8227985db5ab7ed94af2578764774b5b8fd81eb4b02a21ce0fc076b3313b35541c3cc	\\xb846b8e84fa0d8b2612c4df9a60965a150d95b84	\\x06028401afd31c694ae1685a9b7102b491c90c5e0a0dd1120389baa6609629643500b1ab049cbd358f3fad8b1585aad102cdf15f046d44ab7126a4e9b5e3d3978a908493706f302d1bd6ddef50a39893fb36d380fc79fdc017969234efea43242e0321f316a87b2a245ce5e6e09f16348be93f2ee333169b336b530f75e1ba4a5fa6c609332937ae	2
5df1ab5b-b659-4e62-bae8-e1df869d14da	2	ce09d528-3253-4330-abf3-56f4dc4adbd2	1	0	15	11	0	2027-01-01 07:13:15.65+00	\N	4	text	text	\\x050230fb666d216443e8d9e2f84096a218da367745e0b78cecc6f4514aa2c124196b86d3da55298641c96ef2ab66724ff9f020223dc8c401f81357c33bad	15	938	2027-01-01 07:13:18.546+00	1	\\x0502c3134f246d0b64de3056894a8fe8c434c20118ae68242d14ef26a28e7b41827d2b77dfd12e30204ff7032ef915b7aaf1d07993bf6e4b7a76996da53a	\\xb846b8e8f7bb867b0837e0cbc34ba637c5463c85	\\x060246182adebb89ea574b44edb7b912037662d6877146c61b60b891112cdad56d248ad4a7878979e34e2fdd5699c3d0a6804006d72c1fcb16809bd52680186b24a9b059694ef919a9	2
5df1ab5b-b659-4e62-bae8-e1df869d14da	6	a49b686d-1532-44c6-a933-9d55c6551bc4	1	0	12	8	0	2027-01-01 07:13:15.85+00	\N	4	delta	delta	\\x05029d3118ccae533a57fb38a12229f8dbba9560d0f1571a72b07dd6b29f85b53bfb3b55f61fe051b035b8f982e64fa7cf35db773ee43ae5c2e15e68ecaf	12	1378	2027-01-01 07:13:18.633+00	1	\\x05026fcd5f286f675a0866dd060c5317caf6921cbd61acce29a7f4ddf74482df83ce9e76d1fe21074c06071ff3d6f4c504038f2bd70a623f10a4255d95cb	\\xb846b8e8eb234d26f8a6a15f4ec0d4ebba663878	\\x060245d38b2be4c59a4a4ffa2e6890679c5a7638e7f908f6f973d3723a50afc6c06e6c281416bcddffdf535aacc7005b97127c3d1767ceed4d8ee14a310e119e839c4d4403801cb0	2
5df1ab5b-b659-4e62-bae8-e1df869d14da	3	6ffcd78c-c84e-46e6-9fd3-00dd42ea29ec	1	0	12	8	0	2027-01-01 07:13:15.699+00	\N	4	json-patch	json-patch	\\x050273c37fe8a3bd8a6741f7bfe07200ad350012a4aad8d8f2fc42a5ead8e70e6e780dca98cbb0a15076df81f03d1851393f46aa65043831944568acb9b3	12	1232	2027-01-01 07:13:18.569+00	1	\\x0502cd5266dbb85929a68672f301b3df9cc8705f9268d78c8603832dac45ec1d8666a3181ba4d21c0a29aaffc88c3ad5f16b9659e8e51b8ac2dfb8811008	\\xb846b8e8ef54c741ad259b135467300b4dc08df3	\\x06027978f2a446537c24d4ddab524d66c4b9efa056e7fe470831277a56aae016f2f31976a7f7aeef66c80ef8e975a173d02475154dae1bf2bf16426ef575e9007ec65002c0eaaa0f1e79b1dcd49462bdd0e1082811bf015339b66de593f48a053b93aacc3959dd31b047a97b8476fbbf794f11906e435c823751c43d	2
5df1ab5b-b659-4e62-bae8-e1df869d14da	7	01e52712-9840-401e-ad9b-e444efa8d29d	1	0	12	8	0	2027-01-01 07:13:15.89+00	\N	4	prosemirror	prosemirror	\\x0502554c05c307e951bae726d75250ce81101ac210b8c6797d76bc45eac9599bd7f7649e9f6a198695b91d58205abc6b25fbef052042b07e46d5a8968cd5	12	1671	2027-01-01 07:13:18.647+00	1	\\x0502fd6183696f34280f0f4c5ed284e7caf08b3c5dac9070615e051002c7d2d25daeabf5718880fd326762aa800e77be4860ed4f8d1ed1127bbfc1c3c816	\\xb846b8e860535bdb3f0964d4adebfbf8352f1086	\\x060248654be41f37494af88a8c3f1a7a0a738ab3c2ef56f8259b9afe26ed8d27c19b8f0797a5de1f88b43b747375471ac6d62eb45504b46b0bf34ce7982be63a9b4c3ce64c8fa154dc7ee1	2
5df1ab5b-b659-4e62-bae8-e1df869d14da	4	c557efb7-7d27-43da-8f93-0a7bdf0be3b8	1	0	16	12	2	2027-01-01 07:13:15.733+00	\N	4	slate	slate	\\x050221e5a799e65d9f821f8f6c24cc97cdbfb9d8c2f6231fb6571648bea24116862c7902c92cd334257874f83896d5095ef5781fe3a1f99e1381f84f8fa9	16	2099	2027-01-01 07:13:18.581+00	1	\\x050214f229ab276a2ec26c0c3f9233559481cb13bab7c7dbfa7807c6e78f3eb2028fa9064657360df2d0852b3e66bb1ed4522082e4fea97543b08d26e2dc	\\xb846b8e8e85da87e8da5762314deb3d3c3795c54	\\x06025e33cbcb4d212df5fc568db04e9d799191caeccf154cfda18b2641bbb1e8d07aa1ab30b5445eb3572c5a48696ddd9b9c321d1e46c8ea14f1f411a933343031c1ca9961800b2c0b1fe18a5193584a7e409be30a79b23762ebb3d91d18bb897e	2
5df1ab5b-b659-4e62-bae8-e1df869d14da	5	65467ffb-2b27-4c22-ba78-aed04b995f26	1	0	20	16	0	2027-01-01 07:13:15.781+00	\N	5	yjs	yjs	\\x0502a5ec96e261f273b5c5ad19c22f8c96e53fe4df5d8a71eeff9be3f0de9354f955951f386665d1b728d65a985b6ae506f95aec36e117f10f7353a38b0d	20	1436	2027-01-01 07:13:18.61+00	1	\\x05028261d3c20470045975b00a1ed12398d7e3dc4df8c4761d22e4706f478e8209b728439f97ab83b073a7745ea7244d02448b8cbdaddf16c5dcb78c1308	\\xb846b8e8f725685d544a6e0793930157c1278309	\\x060248021447df82b72badedcf3f1af313f9a99a5e9632bb3269966b3949e9fd9be7ac7cc67cf768c50f8d49e3a344eb4b24075cfb75aff67a167e37f0132d99ed3af513d964ef299cd4bb	2
5df1ab5b-b659-4e62-bae8-e1df869d14da	8	a6fc775c-4b9a-4a95-91f1-25fe953decaa	0	4000000000	4000000002	4000000002	0	1969-12-31 23:59:59.25+00	\N	2	logbook/1969 ü	text	\\x050217bc70cb62cfcb6dc25233bfda4ffe70e16b6ca7127d21e569cea2b110393b4c56bf4d198a3c630d6aecee1aeb38d92b02b735dd5842c960f6fd3309	4000000002	216	2024-05-01 12:00:00+00	0	\\x05028fd4aecd37cfd6eb8fb39541fc5bed8b0d3b0a418c70042291644ad11afb839dcb7ad34889dd54d16b9ca977c15fdb616033ccece4e71acdfac84d6c	\\xb846b8e8a115a0fbcd800c7202e277c11acac64a	\\x	2
5df1ab5b-b659-4e62-bae8-e1df869d14da	9	240099b6-efd1-4ce6-b239-ef16e4cce956	1	6	10	10	0	2027-01-01 07:13:15.964+00	2027-01-01 07:13:15.968+00	1	pruned	text	\\x050255ef52e7959491c0672eef09ab86078f5fc806f95253b396de1276fbcab31a9d69efbcbe2b8b408f990441b62a54c303f53ab92531538cf07b385ed9	10	224	2027-01-01 07:13:15.968+00	0	\\x0502d27b8ceb5cd7900dd19f82b3a4873c8d4cdba5059f900267944a7acd2038140135928a053adfa6ff8b005e983a26ad4c237683570a3714a0cb1a49a7	\\xb846b8e830c13f6d14db1177a1750949d639ef0a	\\x	2
5df1ab5b-b659-4e62-bae8-e1df869d14da	10	1d5b27aa-1889-4fcf-9c65-62a03aafbe67	1	10	10	10	0	2027-01-01 07:13:15.973+00	2027-01-01 07:13:15.976+00	1	forgotten	text	\\x0502d386fd2566052e042ec09802d312841c4d42d04b4acb0cac9590e60e02605c1c026c8fae57ed47c871ff1d3da12e7e36450f41999687ece0cfc1beeb	10	47	2027-01-01 07:13:15.976+00	0	\\x050242f26d02a09ec20eea8b1f419fb799c0e6ad2811bbb51771dae3ee71b9c8dbca8b5658776c59fc1df43b89afdd2e46e6c53134e705eadbaaf488ac4e	\\xb846b8e82f6def8be967bbd77a6fd159e7125275	\\x	2
5df1ab5b-b659-4e62-bae8-e1df869d14da	15	4b99384e-436a-4613-9d02-8bf8b2f3d8a6	0	0	6	0	3	2027-01-01 07:13:19.699+00	\N	1	contracts/berth	text	\\x05023901f3c848e452ff014f867a28b4250efcb2b378d9eac23e1ff4fac5570fb063c82aee92e8cd56d788894f3bb26a7e5e012fadbf7c76e3d7afdb6932	6	709	2027-01-01 07:13:19.721+00	6	\\x05026d614042db32f84245c0c18012e9f58fa4cc120b934fd0e6fe568fe05c4265e1be48d98ccee2d1e6b98a6fd82f4e9726cfd9e617b261fe4978780d83	\\xb846b8e804852eb8f5fde9389946f254240fa9fc	\\x0602b80102e2686b10eb7b6e4798183424c3208f847dfed2b1f54061da3d6a9ec241fe98cbbdfc7538ed97a5e9fdd00e5887b5b02838fb0080e545d43b5668ac58fa104e4e250b89ba5027d991ff0e47a0bf6003f8a8bc12949a992c96bc229266d8cbd0dc73b04fa1e9557b6e48206bb88ac5f338dccf43ff345649424db85c9b1c16f9a5efbeab8e4d80b0cba619fe154b8d6a97755b269d36d7299720bc14922316644154af55969a667e66495caebf1edb8a4b4f62f060b2b0e5	2
7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9	17	6629c6e1-5259-49d0-8149-a63c62685a97	0	0	0	0	0	2027-01-01 07:13:24.33+00	\N	1	roster	text	\\x0501184e7189961a458de1c98e142a1a76d28a0c1f41fabb483a8c5b65bd57606a1007cd82663653d68f1b44427788d347e6c549ec85f203ccc93be65518	7	249	2027-01-01 07:13:24.359+00	7	\\x0501c656adb3d0b904a58eff1501189970bf46c18755ac280eef7b049b079e27f4fb13d1d5339ea2507fcb21fdc36c7bc096d174f35baa271ec132aeee76	\\xb846b8e8019aff0d392f52310d7ce1f6642c08d2	\\x0601d201ab811e99dad0f33ffd871027e7d9ab98753e58410635e65c4d74edb68c3e57c7c8d69ab54a5b2e4ce3f412205c46bb3eb3850d7bfa2afbc626be7f20e368b3b58bea012266e0c3b26a25844c8cf66f4709c5212e0098bafbe6c8755dcf562181300ad8529aa14da5937ca7abc59319e2052126e5c764755c54d3e02e492203bacadf63e35180cbb4b4c14d95540639045179c4cebaa1415275a318126c50f5814bb1c274ce9d55821781b7df7d270dc289378cb402cf1abed155f03578d768b85552eefa80ed35cc3027bc95181e7bc67bca	1
5df1ab5b-b659-4e62-bae8-e1df869d14da	14	b444a465-56b7-442c-8715-2b69e6c2f21d	0	0	0	0	0	2027-01-01 07:13:19.21+00	\N	0	hooked	opaque	\\x050248d425e8638c6728ec23885cd56d78302bb447c96f6e834f76bd1d348ecb283787d248959a12e2241ed02a033c049bd159e446bec4444092b98ca2c0	0	36	2027-01-01 07:13:19.21+00	0	\\x050248d425e8638c6728ec23885cd56d78302bb447c96f6e834f76bd1d348ecb283787d248959a12e2241ed02a033c049bd159e446bec4444092b98ca2c0	\\xb846b8e8d77e57cd780e31ebf11f80d206cf8b27	\\x	2
5df1ab5b-b659-4e62-bae8-e1df869d14da	12	ad513fe8-1d4c-4463-8168-a500238a8844	1	0	14	0	0	2027-01-01 07:13:18.654+00	\N	4	runbook	text	\\x05021217e49995ee9749810726354d9b2caa4499ae196736cea3a9700c14ac9734b97e63e19d11ba707b2f8030fe8e42df7a4eba4fb0848081d686b62fcf	14	576	2027-01-01 07:13:18.809+00	0	\\x0502cba87ee4c917e45869b150d920606f4d64b5a22ebbddb11414ce02899bd1b002337186ce11bb95b8a6a02603b5f3aa8f09036a6ce9e24c7880a5dfc4	\\xb846b8e8450140fc4f87167d9a8f5d7ac7eeadac	\\x	2
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	ad906c70-c545-4189-8d8c-d330052a958d	0	0	40	0	0	2027-01-01 07:13:18.83+00	\N	1	soundings	opaque	\\x05027b0efab6c5fafdc17548fa26f789d1dc0ee14d1b7a718b94a3d4630ce1d7ba33e7f1eb00dafb0e364b35dabb264dba2c6a1fead50bb6e5b75365e4c2	40	2399	2027-01-01 07:13:18.837+00	40	\\x0502f1bf70d9e2ff172286c03b7689447527b333c1df484a3cf7af8fb13517f8a4217808ca869668c7e92b87ec1cd058c4dff9f3579a9796a7a3ae73f8a6	\\xb846b8e8e41027a11f707b6af1eca7f4931ef9b4	\\x0602ab02527485532c2eacaa9918819461deca562de92a7d4164451cd8394df37eff21b8c8da897487636c89c5eb1426a0b9a9d9dadc987330fa4907ef3cf62454979e4c90c574c25212273ea8a07af21cb887a686d663fbb731e4f03bbf01026b370c68c97e11e69afa15022e972c2ee0d1106a2af35f4ebed81d412ff19351d4aa1cad417f2beaf65bdefd01c18d1430e5acf7fc14ab6f4357a94496b91e22d6d5418233c7d6f132c47f8ab174844fc2f3ae4900b70a7d731ba2137fa73978ab902e506897aab017b95094815aa02c090e59b4a2a78ce84f8c83bd641bff33092fa528fd854f575be93962adf650fae22fa61e4e64e04265403d53f4b2e18fbfaaff0dd1544176ecec8dd1d07f43759ab59df43ac6a9dfdfacb974aaeebfca1d0a1f1e607ce061267fefdfd10efe	2
\.


--
-- Data for Name: erased_users; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.erased_users (tenant_id, receipt_id, erased_at, deletes_messages, subject, ahead, progress) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	0ba6d71b-5367-47ec-8a05-692a6f35f04e	2027-01-01 07:13:18.174+00	f	\\x9ceeaf91d7cc8e7d0b5ee9d9c60e3924309874ef660a1198db21014360e74378	{}	\N
7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9	189ba683-d81a-450a-9dde-ecae52ee77a4	2027-01-01 07:13:24.42+00	f	\\x7cf96a8a944c42d58b6e2fa623ccae8be728697572ef63eef997615b7a4d9724	{}	{"receipt":{"receiptId":"189ba683-d81a-450a-9dde-ecae52ee77a4","tenantId":"7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9","kind":"user","subject":"7cf96a8a944c42d58b6e2fa623ccae8be728697572ef63eef997615b7a4d9724","erasedAt":"2027-01-01T07:13:24.420Z","counts":{"documents":0,"entries":0,"snapshots":0,"versions":0,"comments":0,"messages":0,"held":0,"kept":0},"comments":"anonymize"},"user":"ann","asked_by":"key:f2f6a5db-d454-44d6-9754-d06d16bd802a","last_doc":null,"keyId":"b846b8e8","signature":"Eews3bqBzYSk6GtFzeTPa9seOkQjSm6JMLwBskCj2bP8LfZ94m4MO8ZZGfN5ci3kDWyn4bk3Ez9I0gBEYvbVCw=="}
\.


--
-- Data for Name: holds; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.holds (tenant_id, hold_id, created_at, kind, id, reason) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	7e7933f4-eeb4-40fc-b9ae-f30ca1febbe9	2027-01-01 07:13:19.793+00	prefix	contracts/	a case
\.


--
-- Data for Name: invitations; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.invitations (tenant_id, invitation_id, expires_at, invited_by, email, role, token_hash, mac) FROM stdin;
\.


--
-- Data for Name: jobs; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.jobs (tenant_id, name, due_at, lease, failures, job) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	retention	2000-01-01 00:00:00+00	\N	0	{"kind":"retention","after":0}
7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9	retention	2000-01-01 00:00:00+00	\N	0	{"kind":"retention","after":0}
7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9	erasure:189ba683-d81a-450a-9dde-ecae52ee77a4	2000-01-01 00:00:00+00	\N	0	{"kind":"userErasure","subject":"7cf96a8a944c42d58b6e2fa623ccae8be728697572ef63eef997615b7a4d9724","receipt_id":"189ba683-d81a-450a-9dde-ecae52ee77a4"}
\.


--
-- Data for Name: kept_commenters; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.kept_commenters (tenant_id, doc_key, user_id) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	15	ann
5df1ab5b-b659-4e62-bae8-e1df869d14da	15	bo
\.


--
-- Data for Name: kept_threads; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.kept_threads (tenant_id, doc_key, revision, kept_at, is_deleted, comment_id, thread, is_indexed) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	15	1	2027-01-01 07:13:19.859+00	f	t1	\\x0502a7d2ef2011a5bfc52c2e285677731a39d966fbedbe51ab213a4e859a748615a0eede074e3de1b29cec82318c565a630f97300146bd874a0cd6e63f617195adb506c211a59eda0dabc1ed663973c4c649297233c42ac2d4e591e502f86f76474b5d5db5e03dc4b9062c7928ef2e2a3a4fb670bda4b84c89b34e0ddd81cef33ef4b76f5cf9e9eb49a2dc698694e2f19b68089d9f9254df441c6c9f4b829e83d8f0f8ff434050faf34eafc06b823c804824212ea72a26f84ffed3f363bc5c3577fb6a07ab8191bc	t
\.


--
-- Data for Name: keyring; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.keyring (only_row, public_key, previous_key, vault) FROM stdin;
t	\\xb846b8e80ffcea208e8b2b0cf308585cccd14ee45918d45fa704e0d75d69ea47	\N	\\x5c62fb7ca434c02e8d086f0334d8566055aae348cb53beb095cfb8e8ee07c9def91c9a65b4536f4488b95ea84e4f0bad248dcbf7ef0bd6eea19988d044ed27eca25c5fadf6d8c754ec0dea095cc614ddab34d829e4942c56701df5037046df2dab243cae73e0a36dd9d29a79b76cd40d00e1c03193940991ae75b38d45768985aaac73e82a19339fbea9324a66a1c89450998a3f502e247525e593a4a8e08b1e519bfc4be4750b3606d332b339d6bf391e414106ce968175c117a25a7aa1b210eeb4ddb80cd7bef6805284bf2d4955e18397ab785c0f4370c3d04c304e7c4e937144efd265d80063321c4efa2baa6486d06a54639eaf70c322fab688028fd81cf6
\.


--
-- Data for Name: keys; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.keys (tenant_id, key_id, name, scopes, hash, mac, created_at, expires_at, last_used_at, ending, prefix) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	c75d592b-987c-4cf4-aa5f-87ffe0fd6e3a	first key	{read,write,prune,erase,admin}	\\x88cf3d9fa204b9fb95fc148e08b2a70042cb70e5583aac3cf69934ac75116a16	\\xb846b8e8263df64a48ff79a9a6675b039402e944	2027-01-01 07:13:15.027+00	\N	2027-01-01 07:13:15.039+00	e245	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	402a83ba-89d1-4174-862d-d5b6dfb0df9d	Lawyer	{read}	\\x4f3b073a023db8fed21c8a37bbb03f5f62b2df09402b62ccad3f806d7cd7b39a	\\xb846b8e81c8ee8a1ae9af0a3ac7554b241d3e2d0	2027-01-01 07:13:19.191+00	\N	\N	359a	contracts/
5df1ab5b-b659-4e62-bae8-e1df869d14da	7a52ac82-ad52-4a1e-acab-00563df7e40d	Reader	{read}	\\x2cde47d2b013eac74d128950ad92d30255b875313b567140381ec22c38adaebe	\\xb846b8e83101115b4db6f7a595734e13583df8ce	2027-01-01 07:13:20.655+00	2999-01-01 00:00:00+00	\N	e57b	\N
7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9	f2f6a5db-d454-44d6-9754-d06d16bd802a	first key	{read,write,prune,erase,admin}	\\x08e00b034e071cc8225428d8fbce40cf71931d4296adac5da1e4f0bdee47b890	\\xb846b8e87a274af665fc501b6c5333f956157f36	2027-01-01 07:13:24.315+00	\N	2027-01-01 07:13:24.327+00	baca	\N
\.


--
-- Data for Name: members; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.members (tenant_id, member_id, joined_at, role, is_by_claim, mac) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	8124d3f6-4040-4c9c-a09a-d1702f7b3c7c	2027-01-01 07:13:21.011+00	admin	f	\\xb846b8e8a8b8912ab29c49a6fd1cb902a3ec00b2
5df1ab5b-b659-4e62-bae8-e1df869d14da	0ae0bd26-6fd8-4049-b4b0-383eaccb2494	2027-01-01 07:13:21.066+00	auditor	f	\\xb846b8e8cae960800a719cc7812ae4dcbd1154b5
5df1ab5b-b659-4e62-bae8-e1df869d14da	e0538116-a8e4-4ab6-ae6f-63cfab07c44a	2027-01-01 07:13:23.308+00	admin	f	\\xb846b8e868f3b5fecedeffadbb0bf9245b0aa5e5
\.


--
-- Data for Name: meter_days; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.meter_days (tenant_id, meter, day_entries, day_bytes, day) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	1	103	5248	2026-12-31
\.


--
-- Data for Name: meters; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.meters (tenant_id, meter, documents, entries, stored_bytes, day_entries, day_bytes, day) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	1	14	165	13892	88	8644	2027-01-01
7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9	3	1	7	249	7	249	2027-01-01
\.


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1	tenants	2027-01-01 07:13:14.711346+00	t	\\xaa2eef133c08435d55e95b5c128b8e0ffb555dd49e82a691199134e031ae6bb4cecd861c57e5fe8fb8b6d4576747aef7	21376123
2	documents	2027-01-01 07:13:14.733362+00	t	\\xd6e4f66f1cf9467c383e1e1ed0eb5f5e06be811e5a98f1c22dd98c7f852a0dfac43b66955dc8b4ccddd6df59ebffc83e	34830547
3	governance	2027-01-01 07:13:14.768826+00	t	\\xfb13ae201efed3698505a84ae5039c9247c73f28fbf1470d7b0f9fbbdbd47e08cfbb9aae9e16ab610207dba1e690d73e	20579717
4	members	2027-01-01 07:13:14.790224+00	t	\\x87c8d63e61d90b229e93f54caffe585ee6382425ae287d506fcae7cbe4fff8cc4e69a908fa680fd72cbe10a34785b7a4	11671254
5	calls	2027-01-01 07:13:14.802328+00	t	\\x42c3d1440a8a4addeedad823ab37a5998608d5b7e2267ca77d2a58a8569489738eeb48e043b356c98dc23f403ef7a024	2296290
6	erasure	2027-01-01 07:13:14.804932+00	t	\\xba99efa550e884ea78fedde1f2884b29b4c4d1c3df9cf393858a9d0389360f445c39273e75c198f68f7ca6be9949a9ff	2381538
7	comments	2027-01-01 07:13:14.807586+00	t	\\x2717c7628872cc942e0ea00028151b54e75bb96800aa77a953280ce2f5ea7c9fe6873d6953ebdfb789ee0ba758edc49d	3548561
8	dashboard	2027-01-01 07:13:14.811396+00	t	\\xc68afef516ece0f3f72d275b830393cf704555661731147a0fd548634c372cb9193c357bb4c5a2d4f4d5cc46f15ed60b	4006860
9	many tenants	2027-01-01 07:13:14.815741+00	t	\\xaa41a6f73c1be3103453a15f4647a56498fc4bfbed97a99d3f6bfab3962ee17ddd67d7a653b90398bc92a188e0964971	2433065
10	changes	2027-01-01 07:13:14.818567+00	t	\\xf738262529259c129339f0a6a15cff23f30c5d31fd1ab6b9b79d55660997d415f56a7e15cc88c5a4954c53248be989f7	20225545
11	encryption	2027-01-01 07:13:14.839172+00	t	\\xaa94066774f7d0f56ca0c3b1977311e2c392852ba16573f556de7f3421b880bad8ee595f205a1b311f75eb97ddb2d127	7460778
12	signing in	2027-01-01 07:13:14.846958+00	t	\\x33d9807aedf09bcbb576337cb7fca8c00f4457ea57581209b600e80b3f0c74988ae987921247483b83d9fd9a6549c180	4998820
13	statistics	2027-01-01 07:13:14.852252+00	t	\\x76cb84141ce3d24de832cb500e07d77b983ee35548a510535981dc5ff7fdd719d0c098d07973a7298826afb21c6af918	969977
\.


--
-- Data for Name: protected; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.protected (tenant_id, name, value) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	holds	\\x9246583d1e88187c50a8b464ca0e12deffe93ae5856ea52380ece251434a1660e645e5efa7a09d4bed544f0812a8c6617aef77502bfec270f9d747c183abb06f027fb068fc3440bcc8ad9ee34e14ddbfa331bcf8155022f4381ff6d43d85
5df1ab5b-b659-4e62-bae8-e1df869d14da	retention	\\x62295681829c07ce247b579c63daa7d518ff0b6fb81e0ba6ee13eb42d6464a7ada54786e006ee00971023554734d05f86b7d6e1d42c4225b89189112b74e93d576c57306596e050f32eee43c2d85df2bb7164a2c79d8a94574057743aebb
5df1ab5b-b659-4e62-bae8-e1df869d14da	signIn	\\xedfddd90043cab1eb0617ddaa74b36c06388f5b868d9d15184c0e82329740620f733d29ed69844fa22bc3ffd5c8ede0aa5fa88af25d8e9a41a8f238d0aac868ae9202f9deb2ff580b7f0a71ab4cd7169afff5df25668e0da91ece509f7601c6010cedff213e5ae4acaed5367cc52706299f45886fa632868b50f6e615dbfb05fed4eaa0e21c5ba9092cfbbc601baa7e7a3715330b02eb9c6ec70820e58987e4e39d36f0e0ae5c5b37fbc697e71f05717649805b2ae364a0e8e1afe30dd352a4eb6c8517f09081aad601057a088b8eafde2b62ec052680d6ed868c11b53436f37b56b6b7615ada63a6a5c50343bf45fe4f016f7de4adba29cb6f3608f7bbfd3624dec6930a9e9479dc13e677324955c85ef53901c60cd295d8d54fb
7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9	holds	\\x8088f5eaabcef8408800753034f0831babdc8ffc62621ec10d46f39f32f606e3d4d229048ad75bc1292895c9f2c8bb84798dcdaa12580fd9c21f901aa7efd8854736abdd43805fc74e9809ae6810215d04573124cc92d47f2d12e078b4fa
7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9	retention	\\xa2793964f3fce7a716a1953e82a1d48667292deed28e5331438c7bc1142d132fe193bdf170b41da865cbbedc6b7573d517423542367f9de72f3bb95161d6c15e63e9726a7421a5d1080f4b02837831d5748ce41221305fbb36b124220598
7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9	signIn	\\xf81cc581f9753c9b427a75793f2fe553779c40477b565d5de8aeabc4f32a1b64ab6f09be495303cc0cfc55edc0be262c65d62ce60557c89feb911ffc9211ee05c97cdf9f04377905891aacd9b32b530d847844c89157a0d1da178573553970e5f486ad81a7a435
\.


--
-- Data for Name: receipts; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.receipts (tenant_id, receipt_id, erased_at, kind, subject, receipt, is_replayed) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	496f15d4-eb7b-414f-b32b-728eec4912af	2027-01-01 07:13:16.053+00	history	\\x4caffa875580701cf75783ccbadd8e167614d8d23abeaa4e0a80a054c7a48636	{"receiptId":"496f15d4-eb7b-414f-b32b-728eec4912af","tenantId":"5df1ab5b-b659-4e62-bae8-e1df869d14da","kind":"history","subject":"4caffa875580701cf75783ccbadd8e167614d8d23abeaa4e0a80a054c7a48636","erasedAt":"2027-01-01T07:13:16.053Z","counts":{"documents":1,"entries":10,"snapshots":4,"versions":0,"comments":0,"messages":0,"held":0,"kept":0},"uid":"1d5b27aa-1889-4fcf-9c65-62a03aafbe67","seq":10,"link":"58548d5cbfb7369fc5aa5fc048140c1b8fdef092bef5f26cfb89250eea1f9b23","keyId":"552edbaf","signature":"nqs4VTBxkGXHgkzNKmXCZs5Cc9Q0DIZw6/OdTWfEX47TgO4SRMQtVr5OhmbZ2gtiZVP6QrNgMH3LR+Xm6XtKDg=="}	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	b6952dd0-8e9f-473b-984d-fca613fdaad7	2027-01-01 07:13:16.134+00	document	\\x32cbba2704750429ad8d8dd9151718d02c7a3e0845b77ae34f0675cf9f5d35a6	{"receiptId":"b6952dd0-8e9f-473b-984d-fca613fdaad7","tenantId":"5df1ab5b-b659-4e62-bae8-e1df869d14da","kind":"document","subject":"32cbba2704750429ad8d8dd9151718d02c7a3e0845b77ae34f0675cf9f5d35a6","erasedAt":"2027-01-01T07:13:16.134Z","counts":{"documents":1,"entries":10,"snapshots":4,"versions":0,"comments":0,"messages":0,"held":0,"kept":0},"uid":"8c99b9c1-6198-4820-8d04-c6359d0cd001","reason":"§ 17 \\"b\\"","keyId":"552edbaf","signature":"nY5cmBp8Q/BxTyexwgj0gP8KWlqdnkzqCEaLwAKBqqqvQ9z9sZqiMuBOYTSz/ESwVw7oUprDusrqNaQp6pzcDg=="}	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	0ba6d71b-5367-47ec-8a05-692a6f35f04e	2027-01-01 07:13:18.174+00	user	\\x9ceeaf91d7cc8e7d0b5ee9d9c60e3924309874ef660a1198db21014360e74378	{"receiptId":"0ba6d71b-5367-47ec-8a05-692a6f35f04e","tenantId":"5df1ab5b-b659-4e62-bae8-e1df869d14da","kind":"user","subject":"9ceeaf91d7cc8e7d0b5ee9d9c60e3924309874ef660a1198db21014360e74378","erasedAt":"2027-01-01T07:13:18.174Z","counts":{"documents":7,"entries":32,"snapshots":0,"versions":0,"comments":1,"messages":1,"held":0,"kept":0},"comments":"anonymize","reason":"case 4711","keyId":"b846b8e8","signature":"9qaAYb3vIGkozQi2eCvQ7MTuwWY+OfFaS5ZEcuIXcfrLTmoGcyzogIjQ5jgexF++QPvil2Wm6ynWiyfcwsPtBw=="}	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	7135f9ca-85e1-44b7-8d75-3fc4e769bf25	2027-01-01 07:13:18.761+00	passage	\\xbdc2497a138564e60a76b96c00bb7ec7f9dfea4b3bdc50d09b533ab57bd0b5fd	{"receiptId":"7135f9ca-85e1-44b7-8d75-3fc4e769bf25","tenantId":"5df1ab5b-b659-4e62-bae8-e1df869d14da","kind":"passage","subject":"bdc2497a138564e60a76b96c00bb7ec7f9dfea4b3bdc50d09b533ab57bd0b5fd","erasedAt":"2027-01-01T07:13:18.761Z","counts":{"documents":1,"entries":7,"snapshots":3,"versions":1,"comments":0,"messages":0,"held":0,"kept":0},"uid":"ad513fe8-1d4c-4463-8168-a500238a8844","seq":13,"link":"006a626014c470918f9ecd51bbeacf1df694b65486a3f9759d0a3f7da3862934","redaction":{"firstSeq":5,"lastSeq":11,"epoch":1,"stoodAt":11,"length":7,"fingerprint":"452c69a72b088ef8bc016ba27aebe18a691ab2a3b28fe571580c25ca2a4665cf"},"keyId":"b846b8e8","signature":"k/95AhhxUdXXkpiwOl5j1nTosCoqP3oAwYcTrKQx+iShqHPConWHk6pxq6g1mSCnMbnP4cUZL1XeGui86KnBDQ=="}	\N
d11cfd63-4ea8-41f2-95ef-b43f83e01bcd	e7bdb44a-769c-4609-8239-79ffa57f1488	2027-01-01 07:13:23.796+00	tenant	\\xf56d4e47b81cdabe3a5cbf24fb95381b9db78e26bb689145fd8b55e9337e6c20	{"receiptId":"e7bdb44a-769c-4609-8239-79ffa57f1488","tenantId":"d11cfd63-4ea8-41f2-95ef-b43f83e01bcd","kind":"tenant","subject":"f56d4e47b81cdabe3a5cbf24fb95381b9db78e26bb689145fd8b55e9337e6c20","erasedAt":"2027-01-01T07:13:23.796Z","counts":{"documents":1,"entries":3,"snapshots":1,"versions":0,"comments":0,"messages":0,"held":0,"kept":0},"keyId":"b846b8e8","signature":"uagzOQQ77jLTlyGDecnYqPz3OsL63GIr/4li7rdQND4yN7vc9wnFl480CRWoOS+xkuyw4zomyPyMpPOsZmT9CQ=="}	\N
\.


--
-- Data for Name: replay_cache; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.replay_cache (tenant_id, doc_key, seq, stored_at, kind, data) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	32	2027-01-01 07:13:19.183072+00	0	\\x0502e9c4f68f6a33a1b35007155f121dcba6848dd3b8e7c6e65401d3a4b0c8259e59186110d1e6ac42790d51fb012bf1c0286f8e8143fa9a84408de06d022ca0f1a871361452c38924d023a318920eacc8c1e0e178169956e69e5fe506d6cf846c0dd36cab0af72dd812c2cc20d2d4b48036316a6b43740989008376eebccc7970dc80380f38733e849c83669bbdfc63fbe94d354da731d99397c6d3d9735fc84dc21e258774b333381b4b6b9e6451b584b19044b94f086b1ad3b63b7e23b9baf05745ac2cfc97c2d03e0154a0a3a1aedaa82aa9ca9b8b94d818edd1e7ff
\.


--
-- Data for Name: retention; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.retention (tenant_id, rules) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	[{"keepSnapshots":100,"prefix":""},{"eraseIdleAfterDays":90,"keepAtLeastDays":7,"maxAgeDays":30,"prefix":"scratch/"}]
\.


--
-- Data for Name: segments; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.segments (tenant_id, doc_key, first_seq, last_seq, last_at, size, link, data, summary) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	1	1	8	2027-01-01 07:13:15.626+00	565	\\x0502cc281d26de21ccc9ca36e6e473fcd933775e0e1b6b047bea0931b1762e4b89055a6d67e462167493a6bd3d696d89a5d6828a4d70b61050a0487a3335	\\x0502f76c968c8e2b0c334f867365bceaf618495df4d7c6323a807e31d19394ad47ac7cf3bd36fac30c09105007fab9cc16d1c53482f8be6757c3081fcf0a2a94209f9052b7df5ddfc3b915e069c313e6c9517e201bb0561d8ea6bb840effa66ceed7e493351e049e0141151aaa44210ac54993e27f3561284bc7776bf446db53d11160734d55854d022424f73290518ce579076e9287e890087fbecfcbcd5e0121542c957071d8073635bc191a48043e065c8222f44dd764ee54182bc1af4a1c5045ff24c6312a8d897b6e97c66af324b7e113130a61f720efa27ac21db4f687d28aadfc0eba4273b01e510f432c72cf3c3c51691927c0f42c59f5db78cda2c2564fd13d15a310e3c6b7e66b37f785817bf3f9461fa691bb3bf5598c2972522de7c43d6a245e1073962d06314828a970b23e5346d8d29fe762a11c99626aa0b3b8f22fbbc2e46e6e611301e15ec35978acca147cc492	\\x0502ec3d5948f83d192b63a6e89fd3e21635f118e551bd223ffd5029b8b0649937512ef919f96d5010eb7529
5df1ab5b-b659-4e62-bae8-e1df869d14da	2	1	11	2027-01-01 07:13:15.68+00	442	\\x0502d9cfcff8fcfe0fc8e3770653ea0e2a3f7ea2c224a9568247ad2e64f9ed6ee31a99bf513b23ebb29124f51999ef40e6388bf5da93a4ed21c6f9688667	\\x05027c32492dd855de5f14e2d4337fd05b0114fb2bf35a26756444807beeac7b8e8b36770c6507a4a7ad5cdf3400a9d09986cd473a54b890d45e4a16a3cd3116ac670c8684cc937a8bc4cac9cff9b77217825736abb6817f9da42a5114dfcf89881c3e20a2e4f4d17a8e77fa3753d37aa43b0196d7615305fd286e7309f076514677de0a77f8ccc9aaae15917f4ddebc92be4395b7fbf2c1e02eadc2418b9547a16755ea93c96a8f4111532e4a36cc765211e8e5d9a697d71f364fa8827b004e026d25aa53c7844272	\\x0502835b617c56320339fa3bd5ade31e3a10d2ee6aba4392b10d67043979a5e5eaa3e857e8481bf3392be39a
5df1ab5b-b659-4e62-bae8-e1df869d14da	3	1	8	2027-01-01 07:13:15.723+00	622	\\x0502e3f5aa07b5ca8c2e15b7d29e3e1e4e756b5f5aabd014c967a59f221009dacbc1164296042d26e4bb3621038fd165111264cc0caafb825e1fb4ecf347	\\x0502f1fbcec19080057e689b75bb3e2535ec6393f5c5f239e94071608bfbf2ac180ddab56a28b33ca5be98264906beba985521cab799be1b8b6a2447af3fd3ee696b29377e2b19fa136de71e65274e0d5e36d10c3bf07333f25c608fcc9746dc2fdae98535503bb56ac082c0da89873abf8e4f96acaccb5a67cf9093577599d6b230332db01b9ef3701a52cec28ac6d411119cd70145bb5175c733b142f7387000ae348d3c471f0b942cc0edd627ae05da0f4c012a6a0c650c03e631add8b430fd211983d62e7a74d6be38432c4bf39e242a3271ad9e81bcc9c4ceb1135b65acefa821f242dba75ab758855c79fa47555c909c9a681aa24b281065927c6ee0209166bd2adc700d994f1ba84a	\\x0502e71474cd13608d309409100582677158ed5b2671e324005d4414542d3f26a00290569b51225c19a3bb2b
5df1ab5b-b659-4e62-bae8-e1df869d14da	4	1	12	2027-01-01 07:13:15.769+00	1691	\\x050258bb9b93455789a3ad479ed46cf298b63ab8cbe4b2a0c3b07edd7444a69fa538366465bbe4924d77183eede31965ce0bf80e35e69715a8bf911dc99a	\\x050272a3ab7623d0b079e1580852b38f7f19e993579d2823b451c5cf2da59b0f883cc3308cc352f6daff07eb42ae6b24c839a770b7733be97c5dad16708d9ed5365f817eb48ff5eda4f7fe376799d8bf841333ee2c07b7c76c6c564c86ee7801efcfe46b620deb739bebe0cec579189fffcbe5b48f7be69bc85e173172119fc04ff89a4d863b43567060b89fa8ab670152818637c989522b2f5284906edf610ff76b97665918d6af045f04ea3b94a44f6d9967b8d6739db6fb8acbae5f306d9bb7d00cfe016b6b76cefbb5e4375f700b60594c0cc71df342cc3ec6017e35863f728f5e3b9964b79b44b922f4672fee0155179c3d93a47567f5148920c0a20188abaa568e708e7052c9a732d111b9aa317da4565e0d0d8f800fb923d4a6452778c4c01d48bcaee635d89e9932bb5eac8d1ac209143e33a8549dbb897480d468d0330b462f74abf103d927d33d785e4d80a4c593e4f4bf9c8a4d478483898200ccfa3facee43dee0575a7e0bb6b6875eab1bcac542c2cb7b00604d00ee4eac6ede32b31cbf62485a4190dfdcecb2ad81a7f2ca416f876943eea89ec383009a3062e6baefc1a8fabc20c97b6d00d13f2ca3dca2b6d6b584081689f504be2412319042816639c306f34c5856e6c073e7eee4f0430f143f4d772edc198275d1cccd973f0333eb5bae0a6792cf131b21792e8d471ebfefaabaa96a348c7158b4432033fcb1f0b66ddca50e65d0	\\x05023eaa0babe68b86daf96001669dd0e91d7c0021412d9462d023e274442dbccfda8fb9d6f12547cfd343c6
5df1ab5b-b659-4e62-bae8-e1df869d14da	5	1	16	2027-01-01 07:13:15.828+00	728	\\x05027763370c017e43b2fc88b2573b3affc80642b488274d6cd09dde3ebf0fa166be0759c6918dafd7e047820253e95cb7909c68dcddc60b70cc6bcd4b53	\\x05028d4abaaa6d5d4c6f264cbebd2010acfea77204b6ebce06e577b0d25a5f663042240b1a88f3b88082c85099a3464cf098461edeb2ba7464272ff9c5c259583be932902a966a2fa90511a74f3707906e486e40e880de47759b93ae2b6fd79042a6442f46948b0df79f7e412eb74acdab962a6579b18b36f0542cd6533265738b2f929279c8bb084a0fa730633e51fcb491b4c9647c0416d34f6cd998b8df8af3a69f6776bc330bffa56193fd63eb82e1a848b0edcacb0ae3155de5a48e0987937d4ed36a9af11862791f72192094883535ef3958de222ba350749a82400ed296bcac2cb6287f3f74a5405e3ae2f934363dfbfe135956394ad21767205bc3abec4a886b818df96e51c60f9e5560b632cfda524f0bbdd297d2c346701a2f81174b263a93c6d8863d31cfcb0fedcc3b8041fb3d4c9060f7316505e3a8804890a027579622659023d37711f4b47574952ac4586078c068e3358594a0190d0d56fd830a1ddf3bffefdf920e56bfb0ee215258075a77bd00066a77c6d1c59860e11d8bcda005cb255851f350709eb817d85f08d361f618e933d584bb27f853fc7251c323cb8e7aaadbfe9e4777d8e7e9e3e89723ded26c4911323166d685dfcf833ef7	\\x0502d9587d0a83d38bc59a34d1a74266e403ca50aabb8d2654dae1bb219c3ea43e58dddc24d5ffea714f7bfd
5df1ab5b-b659-4e62-bae8-e1df869d14da	6	1	8	2027-01-01 07:13:15.878+00	462	\\x05029c8cc511c4b2120c351b5db23d1e09657a46211b81efc23c3ddac012ca7bc70fe199be707b3c495b20ff5669400fa419fd482aaf50b0dfa4b3c9466c	\\x050217e29362bc617290897286c6bed776ce73a23872ed8f06f86ed70c802320233f84d04da0c553fffdb17f9d6b8171a678ad4da0253bc87237ffa0359f6ea70371e6de4efab889cc3c1d0dc73b22f639e629a233c3d5508930743d351b54ce36151dee30fa624f2e050ce76c304317aec1d85cd29fc80ddb9e2d657c1f7c3ad85ba4ced6c91ed16b7bdbb1be90dc10c04a00bb822fdbeca11e628b663cfa43eb23864d4bdbc3dab17a11a0d0bcf2609968329d54f908aa96568b4a657b8f5c36e9b35ca7983b4505e2f02710e66287c7a380dcc88c5219a55ce9aa5c19ba14450ab73d725eae9f22392dbd93b6f27a0178afcdda5f77970c	\\x0502ec69d46caa5d9476b0224fda740d26e901bcc2ed23de7bf31bf0288e3d786b8b5613e6f8c17ba25f9065
5df1ab5b-b659-4e62-bae8-e1df869d14da	7	1	8	2027-01-01 07:13:15.914+00	696	\\x050202e6a88327eb607e1c3d65e9e65259a5adc8cdb53fb5b9c747fddd2467a8b1842297887e80201af2ca64ee7721d827c25f68097a59e40768e0c56759	\\x05023bbf0726cfe77092e7c90911061101bc64fdcb69f3700fd1ce048dbe84f90bdfd4de129df7b875a8f83aef0ded3d207ef28570e929cd67f6b61f5a849bee636afa34513c39c1cd1156d8e1749e4ef0d1d602751b203a01c7c2b9981fca67a69a57e91699b791c8cc78073fc7aa29dc4217ac7bb2691bc9b6088e3b85f89984b0bcdeddbd03c83731e5eb62c96d10b71bc658271668005a0200745d66366cab990b0afa7192a424debc8e6dea961c251bbc69be5c3cb2bf4656064ef08dc033ce2709c6aa3669b5522f3851344825c12fb65d2f888894597bd098c97ae06bb9a4d14526f24239eb95c9546ca5a2cb0dee4e214243969e27120beed0a00de348f6d5b20a9b6cb68a385bea59c56a2431631ad5aaaf28242a32649e15d4eda46808d380f70b46c9815ff7485026	\\x0502068d7895367db590a854a1e138eb8073dc28818c92643fe5537d5f7a8dc07e34afe5d3aa34a5be9b61bb
5df1ab5b-b659-4e62-bae8-e1df869d14da	8	4000000001	4000000002	2024-05-01 12:00:00+00	49	\\x05029c1d8c64c4f270cb7b0421af9e37301a8896374d05a0c71d799ecb70ecb1bebf572a3cfb6327de8c296e3f6f38bb841804dbf307a87ac0659f00ea01	\\x05021ef40fbc5a18cfb2e27114574f821ab1ac925041dfb477b42f829a96cc1707d3d158ceaefddd98508ade846549c586f01b4182111b0d95b05758252249725ad4b74d78592be030145a6cab564758af21929bad7b28ad0adc64	\\x05027729d532e190d8970cf90eb7a2aba0ce216de83a091430be67863f92212dff329ba59c6e4fc4830e40f29cb4966c
5df1ab5b-b659-4e62-bae8-e1df869d14da	9	7	10	2027-01-01 07:13:15.968+00	92	\\x0502ffcf2404ae3bb4f5feff25dcbbc76029faa493d636579657a77656fb5af2874240555f0c151c02329328186df6e729dbd72bbd8687a7c6241bd2d1cb	\\x05026822d7c641db207d10f70e04e8717708beccfc998e47ad1caec01b6a0f0b50670c159ec26557f3edb10967238d9454ef3de8e7b377aeb8e4f9b36a1c46514b6e39a08502e784fd9cb414ae55f1dd27ed7a96ab6662b2927878783088c6c696dfe32e3d01d1026e15fa50c9ffa99d8b511a085321d465ce83d7112f66e5ddbf1c0d385c326e	\\x05020e7cd35e24f22431ac57a92fafc77b49de2ed25f132174a07c78e34067da465d99fe7e4c5fc8c1
5df1ab5b-b659-4e62-bae8-e1df869d14da	1	9	11	2027-01-01 07:13:18.01+00	323	\\x0502f4185364b7441fb2b0da434040ecb8dec63273ae1f7b263075e456f1449c566d6c95c9571f66ed8eaf47066a5dd2155d59b9d7c0ccf4f52f218f8b34	\\x06023fc32b47dfd9241db1a4249270ab041f87321b97b80134191e84c78b04b00c4476c52ebf27a8c3a12c13b94ab66bf8d986696439dd926499e13b951178578d2402789d70b6892a2c44a641509e111662c8093500b32efe065c62494d426c925a15b88ae9e24659bb5d1f005315a13843fa2cb937e017dd286511788f15b8befc8c008e18139fa34be9148a8ca33d93f57479e10216241c6547cb1eab6fabfa1cad3746dbbff549cfbcbd8548151db2515b5f74e9c86d6b1a66ed028401f29cca6b70ab18c5f68305cfea5bc36a5cc3136b4246b50d13f244b0f255ec800025bdf771f218c4d227dde3ca2e9255c3af99b76d1074522ea2a2eedc76ccf1b1fbaa5298ff3a761cc02eececf219c1a7faec50c382ebd44b39c6adf529057e84f06aa2d61d2f98e08821e100ebd4a2818be9aeada857f7e99eda9c8594d0533a1084c6	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	2	12	14	2027-01-01 07:13:18.037+00	215	\\x05023084830c061996ec4dfc2c65a37a7ad43073c98ae5550850e9572d2e152e37fae45d91b1c1cb43414eba94953ad426ae58574a48a34745abf2fb151e	\\x06024408d3e7f93af60bf5fa1b3a14482b4cc175898613f7c95b5df913067b4713bfb585768139f6989d0f83deaf74ebb97a3a8b46840b24bf6affa29afc3c751007cbc6b2d2df02471a96747638a3cb3609f2219d29cd5b3db9851e4e64518940d0eeb6d2d6fe584ea82cf2576119ce881be576311d9653b9c457acb0768a682436122fbe821901661eed2f4a5f91db02450679a98194fe62c8bda109834bd0448b56f79cafdfc29d7bf361e0b66d2e4b2002a6adc945b4b7ca31a19994139a00b6271a7550f9c5f52bec23bd6acd681c5b56d5af96e1	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	3	9	11	2027-01-01 07:13:18.052+00	324	\\x0502432490804eeff90283e5db45b9969598d6748bdd249228ffcbf5486008831978d5d697d7352bcfbe491119a70a7403a58bec93039d59876dfe1b7b09	\\x06028801c583e44d018f323f4dafb9f663431932c33c5e0636fce5c4f3b5e04dac1400d8e8cda50e90c1b9e027e318cb712f5ac752b2492ad383b2d9b1d651a39fcf52b49e13828dac7c9aa6fa67dbf10647cc8bc0a1ba7420c200344a616034469d7306f42d2d6dd60e9167d973cb4daeaec1cae2686cb440052c67c8cec53556490dafb0f1bc2554d072050250775f63622f1c2eea9879d0b4241eedf66cc0c5af996d3e4b75eea6e5860d6ddc3c9645fda1d09373bafef5367448cfbb3e4e3200a14a9f3ba792b1f207f687f1a9f7225de7560d0c355fd98960440d3e02647558900623a43241aa74b1e0b0f0128a20c89dd1c07de041ef7b0efcce4ae3fdb2560d76d97df6f233da1c50edf04bfeb7564d253a806a5bc2ca747e21d903db5d3715cb8d5c71dc4581661a6be928f6cf31f07035a255581f679de2a2c7edb518b94867	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	12	1	12	2027-01-01 07:13:18.687+00	307	\\x0502196608006626a4df4e2fc913479ef503e7422dfd034b0e365a67afabd0de00d2d256a198d0375b7071f38fbabbf6fe06cd6392bda1ea493bfd9c3e85	\\x05021543b6815623398d6743c90aa374dfc44b3b4af71eaf045e4fb96348fef0d9b1479f95851b1c5507165214e52551fb2fc73ed4bea53653168eade7ab9d40ac347bea1b893ea02f251f1451a86cd0e4a11626c9829275e97e87d33e46d5f8ea03e542200ccb3d40d459fa40dcb7461ffd60573afb6ab657ace9bded8e0ebf7953f501ac31b8b87551dc534e394e5455f8c002f434	\\x050215bf494d3832390afdf931914e21842e09abda7332331a0abebf6574d891e41438612330865d2e56
5df1ab5b-b659-4e62-bae8-e1df869d14da	12	13	13	2027-01-01 07:13:18.725+00	21	\\x0502ac674680fb05b2c560e77c4d5fc58ebe1a1a1198efae3f167dbb8370bd7f99e6f52344dafa9d50db6192afaec8775d0d2a62cdc19c5bbe9dbe89b197	\\x0502dc03c9fd9e94b4c744aed33b89cd81ae78281fc2cd92448fcc86cd478254794b8445c4c19e893f0cc45dac2dcbcc56ca6e9609c5f4	\\x0502e52b2e159222854fe6a5f54e183fa322b8d26463525d71814237c506ee5fe86a89ebf246c33183
5df1ab5b-b659-4e62-bae8-e1df869d14da	12	14	14	2027-01-01 07:13:18.809+00	21	\\x0502f1ac60f6dbdcc10884faeb8f77194bc68608d064cfc3da0811e7a134cecb669cff5870c215ba9ed497c7b877b53b4b4e36e12ceed1ae320f73509bca	\\x0502920d58079c8fd666d4e3ad9fffc903616efd6d19be0c9969bbeee2ecec359bf57a084c8f1ccd76aa93f66ddf3dd3a085a1210af146	\\x050230e697a510549050c16121ac5b0f67463294188d19549f7cd63bbc6741021573d801ee47a53fe5
5df1ab5b-b659-4e62-bae8-e1df869d14da	4	13	15	2027-01-01 07:13:18.067+00	891	\\x0502fe18bce7ba913f113dbef6e9f8cc125ae2b89614901bc18aeafca1596143f5a59567c64d7745766baac45040993331e8b9b7c1e547d3ad53d197ff99	\\x06025b6d827fd3545d6728a68ccb5fdcf1c611fa17ef58e35372490501180fa6479af54eb5bc9c6d88365536d2c3e4feb52bd104971e8f81273ec9da6cd9b11e2c7581406bd46ecc05b4ea46e15c029764b6cfecb3e342b03745d4324e2202e301c99143ca1bf42f11b1687c0dd54a34d17e428cd4a358a3c096a04dca575de0289d81161391b0c25901848f23527fc3c296c73b7d3f54002060086e4abdb6d9f55df3b08825cb117f7a24537aef6df195ade2ad832d51f39812ecfc19bc5cbf17cc4e7bbf8b49ce81a8633be3818304a7a526d2f3b51e6fc00a9f219d434d667b758f9eba487313840270695b842ee0cdfb2c73568c5688fe1d25e70583fe79ed2687d5482069354d050a794b5a6d376583eb9006104fd45568612801479a61753fa364cf29b62681584d0600384d95f8005729070a855412d5954da67fcf9560030ee202b4042760153c88e321596ea78a40cdf61b60bed39a16a254d46dfcc22d8ae1697b34f1a2a639c201388715090e11394c0c3cef76b2f8bac3441d57224f35b2b6582600f6ceae658fcf2da898891468ccd07fa46529f0eb435ca9ae19ff9ac27462d271f9fe0f1e8778fa04879bbc2dda62cf01de3e3faceb8583c2145a67fee82874fb75b2bbeac98f83a4698ce837aaa0e02a2de8b157323652ca2b358d3e479c35444d3101edb7bef72f887bc1594244f312a87904cc261c535eb3b628488b59deaf52ad5836cc18078e220f12597446d373c8026e9bb3c22e3bbd14f2f99a2445a3919386430fb468edadab3996795899982194181216aee2e677002da08909a55e62bed939d12ee44730b48e60b159a39f18fe36b8820b3c21b17c15ab77d045d338e6e264f46f00d8ec8faa8366dc34223d33869ac1e9a3f07427af55ddfe4092203c76f37f6a9af3e0ad22e4ff6962e6d6096b2caa3f860a27579aca54f62d6efbbd47dea7a3b43a934fa2197f74a580305e5f17af3aeb4f81ded7c70c56068d88aea985cfc960d751fa8965b99c74c459f3c76bbd594a19a7b7a588e05ca19202bce7f36ec00eff367b07efe35ff7f9ffead06e69db2c1d6108c138ec00d3ba365dcb7951f3c9d4d10724b892e4cfd3cd245b560abc46d7409d3e16b7772dfd4d40a697202a9414f8c61a5a57581acb2267d7f03098bfb42d2a45c847c8527d8c525e2224269e170fef576b52f083abfeef1f8aa9dec416cee721b732f8760d5e9ffba780f4034670772e281d13e89016b924	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	5	17	19	2027-01-01 07:13:18.087+00	249	\\x0502370386ef2be374e0b5f579809dec951857e118d433d6442f7bb77147d0e9ec15f21984a796dd6a3f713e999b719df09a2303dda9e1c1351f82c848fd	\\x06027798b1c768be611afee258e40859249dcaaf23254878061d82469cc2711122aad55ec037ea2280e7c305fd998e6f9366b50f497df2735701d91a21fb5528a1495cbf01bc79447ae11d65b066d9ab60d3815a51e29f2746cfb642eb07a9afea5094346defc0498971ecb634e59630b405bfb30aa0cd79d8ee023fd52d35afb2a360c2a62d61c055e265065e6739b88be76c6358d63f4a0cb4b37870be57c00b48e27de15a39bc462fa6cef1c18c0d95d7ccfa4798d51e741148023c2fa8bfd9fae5a633fcbfbde15331f7f2b82d307e0583d2458416efa0d78d51ab75eeeac01d40ca0617e942089c38efff6c3216bb800db6333dc9d951	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	6	9	11	2027-01-01 07:13:18.101+00	295	\\x0502663cf27b5877da83742a19a1d678937c263b673dde235be464b6dd8b586acaecf159e80c1387189c0e41bed6a936828ce8dc990dbaa871bb8d6d2af2	\\x06026889c35de178abef12f8f1fcda502b26275e5f9ea286cc357dc63261dd71e5dcc1cfd504aa3519cc620c3886a8e6b5248438ebcb039e825aca54bcd59d326d888cdaa095ef977551e43ca28006ac731f8a0eba0fb0e611fa564ffb4767ba1c7f1823f5c7c109a28775027246a5166c511c44e272438c4a139a20ec86ada816895b5eb3c2392d61e125d67c339831e15139da596fd0ba49246e11d1e424e903e4dcd88d63895cd631f569e20d70356101265820f4675651e8c4f66d07fc8022c00e5a02274ca1e33622317e36510beefcb632d24d6afba1dab639af9922024630420a15b4a3c3a03f7bb07a78d7153b7053b2cd9937137b14f188419148609a552cf460436513ea3a7155d6f764436f9a545bf0f4c9abf2bb477e9a447d92c89a9567007462	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	7	9	11	2027-01-01 07:13:18.117+00	412	\\x0502157ab5d4de2068b5ab83667a5bfd01c64d0c49a6802098643780cf994a09ac25b71a80a7687adab14d3d10892b780af7970cb8ec3517dbc2e55fd995	\\x0602b301aee54893b722e19d940321880adfc42bb03a4ba19d801a1c9308d028bd7ae5a32f77087044daf4cb0410fb5273d4de5d6456d069590e2440f23376b585963bf2e36130f6caf30e77236366939885d7ac0dbe09a3fcbf71f7ad6b11bdafc2e632ef3d52ef129966fa3fbfc6f28fb02bb3a2507b82fbd162c6638fbd4238d62b09a2a87e069806c082db124544f6a44b009c849ed61bcbedac70ea00e8902f52fbd9137f6fd72860c225f70a0e3747e5eebf1943025e5b0a85bc9a464c860045975232cf9ce449a2b4d58e82fd074c1dc32522d09bcdc1f755ea8588cd3fd3a75a03bae194a9cf0143b965940dd1b38d00e5c03b4d86b31ebdbdb7a84aea703935f556e89ad1c1d1e2fb4141c1e374131580011602820147aca17489bcaff40c4c260ec1c4ff6eba2008a639cb42fe667aa236782dd0c5af1e41619210aba459f6d0a5852c86c3078cd6c8cc18d2f6c40b48f41f3b0b77498f1779b6a71801f78549bc04823f21d5bb0ee00ed51589e8ca00625bf85bced37e074c8711f739af1c1a84afa6793dd9ee9f4c7b850ed940a6993059d3afc8e252	\N
\.


--
-- Data for Name: sessions; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.sessions (id_hash, expires_at, data, member_id) FROM stdin;
\.


--
-- Data for Name: sign_in_attempts; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.sign_in_attempts (name_hash, since, attempts) FROM stdin;
\.


--
-- Data for Name: snapshots; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.snapshots (tenant_id, doc_key, first_seq, seqs, mac, data) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	9	6	{6,9}	\\xb846b8e8db33d037fb3314a67a79360aa613c934	\\x0502e3553163a2c7b9a96ed7ecc756cd99f1faa4b4673d055948d385cfdefaae57414e14bf8334cd0924f65bf3db63b2666e
5df1ab5b-b659-4e62-bae8-e1df869d14da	4	0	{0,3,6,9,12}	\\xb846b8e8b431673eaf129c10cbd311bf88db7890	\\x0502566df9bac4c204317d52a88e4d597b8c31f4cdd5b1d26c25bcd10a80ecab41e5b5269ce4d555a948f89389c5295c614784ce334ce55b46fbffb360ecff4c3e564627725a644b00085e2c0898338f37847d8a57b7d91f9449873ba70f90fdedd6e305b193ee149677d8f956b8483c7199f4816adcea3605f0bc7d88b4272b7c71dc9770651fcecccc0c4bb623d2171c152301f1b2329e8e44df60002272e4ee946f634e920036901b7afc9e8ca42e6e63593c068ed905b81c390f0d700e1667e8b4312c1d9bdd33c09a4a410b299c1cc8ff
5df1ab5b-b659-4e62-bae8-e1df869d14da	8	4000000000	{4000000000}	\\xb846b8e881319845a0b352b7a0a06cb7a484e246	\\x05021d30b430f515c30a9a1adc828c337a0816dccc5a4a7eaf856965f9a3249a50c7489534b65f155b
5df1ab5b-b659-4e62-bae8-e1df869d14da	8	4000000002	{4000000002}	\\xb846b8e81c24e4be87930cffd14eb1b32c495247	\\x050213c3fb005ee0ac67960d1a93ae384c74c9e056cf640f1983bbef733251cc775d72014822adbb1909
5df1ab5b-b659-4e62-bae8-e1df869d14da	5	18	{18}	\\xb846b8e8154a68c795feaf8f3a76c4155c59b812	\\x050213df7906a95ef02862116638e68ce98c6e0ce094df65643a4868bfb2ae97423ccd2993bd4f7bbed494e350a8c203dddb8abb0b618437a5d7fecf15f8847641e922bc2ed72857384294987157d2d3cb28f6d20eaf4ee28945425e8740c4c5c04b56cffa0fef881df39208be91702cde46b0aaddd747d02e00217d61b2a6a88f272c37b838ab673d4cc7f3cdfa9f77ee3498dbae90d499c180090b02d328bbf9240fe90b1183533bbdbdf4a1a7058485f46013b35dc18cb85dc16de886888725c05e
5df1ab5b-b659-4e62-bae8-e1df869d14da	6	9	{9}	\\xb846b8e88ca22c3b42eda4d3ff6c2aa9ef8f3c5f	\\x0502c9e6103664d30932e28849db5a96b6f15203c799b39c22544417341d5be162c74b63ba206e886d17cca9261324038ddfa3d8e5a1ffddd4f4fc3746758b65064998d74c4c30e000647b420deddb99644c8b3869b3d7d790ec07f5847a43228f77fffc37aaa2f638f36dd0775a6cf345c3232f177469d688908c1d3bda24d19ae73fc4c911b50b5a7b99c775e9522a086fd7b66da073389ec80f4e302ae37d6bd4786c3da3a8f5279fe98297695c750e
5df1ab5b-b659-4e62-bae8-e1df869d14da	7	9	{9}	\\xb846b8e8c9bae6f5094346cb51e3d3ed14b06454	\\x050227d601675d4306e5b2a78bcb8afe8493cc4479d9af9cd592292b7618919adbc5bbf29a4d38fbc963eff4513a5c5789a5edff684864cf2ae1532a753d5a14163f9201cbfd67af32c3bbcf92fcaf00295376f3cfdc9876bf5ffd958678392dbc7d9702a80e11e4c268c3cdcc297560678fab31e4ae7d2775ed5463239da5ace07884dc34852fd2fee364aae4d79953fe6117f3257ba6467bdebec9c5185b8f4e9c1fe37367fb1e6251c6c02c4bb1d1602257ebe43400df0180417f4e9e08790d5e3ac993258e8c2dc732522990279e64d72b62beea7fe606
5df1ab5b-b659-4e62-bae8-e1df869d14da	2	15	{15}	\\xb846b8e8ecbd1b9e8a15ed32dd96310685cd4b86	\\x0502ad8829f073945b647363cab87709e9d187ad818abd0ebc8b5c18db3c55f7a7e96c008d30b4fe084258905a9cfcc3f4f16ddebc84922dfc7228b9be05070ad75afb6bb2c458e91d1533f1add8b8df56e382ccc36e094b1686f03d04d7a3f35ada9924c453db08ab17e9854cffbed6632f01ff530802a3be5f29b5a52a7aaf0e2c2c0b
5df1ab5b-b659-4e62-bae8-e1df869d14da	3	12	{12}	\\xb846b8e8d227326067bbc4eae1d9744e28fd4816	\\x0502f4716239e921b172195be6fa5b7e28d91e68ac27235f8e3950c59f4fe330bf62eaa4279af456648707c5f99fe1453a8f4eafdd10c991c76cbc1280b2c96aa7128732acde9e90638d3e901273b9b28ae3cd4edd7fd51384b8f773081eb234eda11c126460b5d5e91a673b4fa39b0457fd0b3daad0ed03ab64cada59383701
5df1ab5b-b659-4e62-bae8-e1df869d14da	6	12	{12}	\\xb846b8e8a8864a22a420bff22c3026e49aeea500	\\x05020dd7aac1c851ca5eb34e4a2596decc377c358f8fb5505448eabe927048a81bc35953b08cb769aa9e899dda34c3066cfa3328ed4a7ae2e8bde4f7048c793a38f43f0d4b1a8cc7c82e216bafd0f9086dd996fce9158f70d76945cb4fc0160acfe3afac7807994a177bae0df3692274e5bbfa93be9502642ea804917f76ec3e73c927156d218a8b8eaff0131e0ec11b9c756f42416c8511cf77e6cc30cd8be3b78770ac86801438aadc65ed4aa62d2b
5df1ab5b-b659-4e62-bae8-e1df869d14da	7	12	{12}	\\xb846b8e8ba182ae6abaf07dc75d69088c047abd5	\\x0502d23683de68902964ef4f4d2e79092f6d8e820686a311dee67041a2316143a8477d90d23987dac4bf3e7a2675355641d6d63e07c91c7775939e6f3783469de38396b1a867de1dab99fdca193ebf854079dbcfbd19994448ccab5eaf230e60121b3306835b65ce607eb8a7ddf6e4a06009ec5bded6240bb6ce65aaffe1f96ea6013c65a716706bfc119525dc6886f82fc2a5fd3d38b4189777daacc55d0652ee85bf418ab29b1f675315c9673020408415904071db42e4b4db52f7f1b6c88f6a23b6fc65173fe33240f0b5a39547f0114a637105
5df1ab5b-b659-4e62-bae8-e1df869d14da	1	0	{0,5}	\\xb846b8e8abbba81b4d0d28290a52953ba90facf5	\\x05028d17b69a027ae54f5095d0de675e8afe9dbe1d3d932403f1d83fde4e902da8ad65508e69e22afb8be26758f22bec586f776e50faf31bc662fdd3e0d1302cdea6216acc3bd8
5df1ab5b-b659-4e62-bae8-e1df869d14da	2	0	{0,3,6,9}	\\xb846b8e8ecffffc3b7380c9a08ddf866885503dd	\\x0502af9bb02df30ab0687ec9c6a7b52cbaa81e5066634e664ef2851cae83df4f4854121590f937c00981b3f4392164e1e2767c1086c9a16a7e117aeeda86df9e9bfa5ffb363706560f957e52c81861b93fe5dff96d29cf7df36f1281c2aed8b798025d4b55e6f7594e258d28163f23ccbf38019ce0
5df1ab5b-b659-4e62-bae8-e1df869d14da	3	0	{0,3,6}	\\xb846b8e83b30f1f99f615654ba3d062aff6dcfad	\\x0502354c0e174a0675af804ce6e5c0c16459495e5d78211a4fa60647c4008bd9069f8caed986e1cc9bf1a8a27758d6244a3436af42fa9e7a5d942e79977fe245652f5b59036d3e0a82c6144734bbecde1c96bec5984835afa1d768ea445c27ebc6eb573d829b7ed8c61d49992b288604a5d732b7e0d79134e76f5eb088c4e68aaab055e55f4c16a15def73d3763c70219f6103d578ac05c43e635242b573db
5df1ab5b-b659-4e62-bae8-e1df869d14da	5	0	{0,3,6,9,12,15}	\\xb846b8e8cf4732d7d6b86f12a73c37f4ab621f7f	\\x0502db98844e84008808baccb077628bfa2151049ac9aa710dc765a538ec714d6622f8bd7ad3e0798e8fbecc57764781d293e69d6d8cf91dc163c00a7bfb7442a4e1d89ffa876f4cdb39ca6bba7bf3969e4fc9f8b20912291862106cd34ffaaffc68da4ffa4ceeb1dd17aa161d82eaf4e9591be7aa7482bf08f1129bb9eba2a41bd1ca0eba237b5f5a4340ae28fc96d99214df79433cbc1d091aa26d641ec4e496217af5b1a6a294e335ef753210816d7f95282748c6bddae7aca7a3ecc40a306fcc986fd136ef2f1ac90f8321581faa32022a3e43b45a95b82b9e3a3fd411e5045c99f44c9a23a928f7746f5f7e67735133978113b3213b6f12ca91d283ff9e6dba4aae3d2b7ded13c3e93f5447e7aab6c14a4ce78a5c6e0079d48434497e4db0a24ba5d6ca9f98761357b5
5df1ab5b-b659-4e62-bae8-e1df869d14da	6	0	{0,3,6}	\\xb846b8e8ef28a1be555c30796b883022ef512094	\\x0502413b5b7cafa48eec8f8f6909ca7e5371ce5d5dca36693dab1390b50e4127722647e2e647e3febaf0a96d4f742f3ab9c3cf5fabb084c3ed1b8b422636ad70793dc57aca54bda3fac2b392fd6e9efb5b8ca045151630225c9c90b46b27b4afa70ae2786980bad9406a36862aed5448ab3533988b3daa4e6d6d042deb3506ad37f5b7b5a1a99b40e13c3d59794805bc35339875b5826b08d3865fee5b91623b48a85dae89eaa74120100c34139a349f4d9f3c1a6321836a
5df1ab5b-b659-4e62-bae8-e1df869d14da	7	0	{0,3,6}	\\xb846b8e8c914ff74ec36f2520cf00199cfe1e12d	\\x050281b3358291180c74aef1035b3e71b379db4548632b867be230af6e976517cb2f61b356b03bd76d3f819c5556ae55068392a14295efbcbe5b3691d0ab34c6b9f9530287c26e717a26d4ebacaffd5a539f217910f4af6b8d5d4bb52830ce32e56dbee234d8994cda1aedcb5e3ca217ab82c732fb315522eb906f1db9882ce1f8da3aa8c01b4090807d5d6613d5c71d91d7390e76455cc7d68cfd91430faddcf94ba96180aea6f344fabbab587efeafa8f8da38c508db9dcaefab15dd499eed6f3df33fab53a8416ac361c29954f75aa01e571c2e9913778fe465dec3d3b75a1b4ba815478fcf3d622e6985abb63d3c
5df1ab5b-b659-4e62-bae8-e1df869d14da	10	10	{10}	\\xb846b8e8f7effd032556954c01c73b0a7267922f	\\x0502c7caf4f5b5ae0103b04d3269d1c141c791fc0d90769ba77a7d06bb5df8ed70ec08a629cb3eb25a477f9212d5c6
5df1ab5b-b659-4e62-bae8-e1df869d14da	2	12	{12}	\\xb846b8e8b2bc25c3d70cce1ce35e304c0ac3824a	\\x050262e92a8bcd39030a536db06f3af3340dd7ff92cd6e297029927a49c0e7082b2a9220f814a7834067692f641776d3aea470bdf022e92863c5420700feed4a45e805e9e6cb6ed07f69101136fae306d011775aad9fb4a571ae86ca6b65aea4501ddbb8cf831c00aeb126198493d1d7ec4ad6ca2ca5f6
5df1ab5b-b659-4e62-bae8-e1df869d14da	3	9	{9}	\\xb846b8e8edcae25722e1a893a8ca7b3b424a6435	\\x05020992bd772100eeca02d76fb4f2651517b0a01e8e5f3ea1efd94445873437ce4d2ff6de84127ca9675b455f1028e3a1cfc4daeb532f22afd545e4e599587d8a93c14d6c3b43f761d21d7855c8be02e0c3b70c8884646f5600e8e4c107a30b509334eceefb1e2077e7eef98b0eefa48cc2f8826f5816c6280aefe3d411fd25
5df1ab5b-b659-4e62-bae8-e1df869d14da	4	15	{15}	\\xb846b8e8218d445444d8f3ff30873334f8985f11	\\x0502107558f8a459db9bc0e63a6e5ae9b15a94547ba52ea9072296320d7bb4c27902c2d7b4d8939e9b13897f8c794fb777a1b8c1b30d2175188d81c6c98202e711382165fa9d34664e153fd18c9a32e9c8beb4ee8f7d5d37d938f2a8
5df1ab5b-b659-4e62-bae8-e1df869d14da	12	0	{0}	\\xb846b8e8d3e7d8dbfa7014ebd56013d886932a5e	\\x0502337602ed21976219ebf5fdff84229e0dfefb138c1f5b52a8f40432d1b8da928f72
5df1ab5b-b659-4e62-bae8-e1df869d14da	12	3	{3}	\\xb846b8e886e72a56dc16a1e7627fa91ce2f751ab	\\x0502813b9b0910642661bd4369941847a63b5e7a61ee697410085ed7cc55a2d845630d52c6076758
5df1ab5b-b659-4e62-bae8-e1df869d14da	12	6	{6}	\\xb846b8e895496ad0db7894611767568063b1c2d5	\\x0502dd1dbefd8d27cd46547bb7d22cf2706aa1e2d2d25813fada3e2039f41a8e80c206368550d11c1ccf6b6566c6c8
5df1ab5b-b659-4e62-bae8-e1df869d14da	12	9	{9}	\\xb846b8e886071364b238a0d13c1a415bbcf6ffec	\\x05023cf5dd53aecec30996bb0f990fa224c9d2d94ec63d8aa3ac77b6c1d4f595545e2677e8cbc2188fa5bd5906118642ee7cb0dd7d9714c4
5df1ab5b-b659-4e62-bae8-e1df869d14da	12	12	{12}	\\xb846b8e8212b493e61d0ca142df86e082e51dd77	\\x050242d2aeb451d566d0667b557b8034002c7133e172e7da907f9992542d85db54255e28de5686a8cc3136f56ca9d5e2cb23cb28a18349952c16a2359eb43713a649830bfb
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	0	{0}	\\xb846b8e87246eb6476c62f078a7ccd159735db8a	\\x05023f2d29cca723e658d2c3062f8f7f7a0eff2052a4507aca19b041858558a8907c9b
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	1	{1}	\\xb846b8e8fa78e3b6031675c97115b420107c4a13	\\x0502db04d48b963c205d33c654a6233e39b5ccb6ac766c3c7ab29b46468f432d0faf39
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	2	{2}	\\xb846b8e837355de4dc954ceaecbc037a1040ef5e	\\x05027c7aa4d421d8854cdb0a8e777a260edb9e992a83ca3c6b35bf7861371822e0684c
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	3	{3}	\\xb846b8e8867931918c1525b248c12e945dea38e6	\\x0502d0a491b854866e3fe39adb092d16178094bc4941e65d0483e3066d8f2942b26d3d
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	4	{4}	\\xb846b8e844851f3f3457a54f6ccca3887d410904	\\x050264e1997f30d2dbc9964a084891f189a2dd774db9d9104514c422389eaddaf49aac
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	5	{5}	\\xb846b8e87102e4d2b01443e0b9c57c1549ad3c60	\\x05020dde206e373041f92274641a049002d9a84ee5b195c00dbc8fcee13e2ac0d27666
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	6	{6}	\\xb846b8e8e816141a8a892d2ef62278e59d62f8e8	\\x0502fc263bca248f344b48ec00db5e1229dd00f4f5b7d5f1f4a5262ad290a9ac651889
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	7	{7}	\\xb846b8e8e7d66f80faf64b3cf8c959a999fe4f8d	\\x050220097c3e46a92c3a370566504a70f36a6ec89c0b2627c9410dd75b78f694fca21f
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	8	{8}	\\xb846b8e8577156e3951c806b0e2f8b5cd00c221c	\\x05024e9926b2ebfdd10ad1e9461ba5c9731101a05ecbc3152e1c9025960eff22b46d2ede95ba1067075f85f9
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	9	{9}	\\xb846b8e82f9c5a1f89a8bd9d1bf2a6e8b67ab617	\\x050212cb5112a174dc7ee50b01738669ce7719fab0866b3c4c84334948444efe06cdf5e750b55a398f1e837a
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	10	{10}	\\xb846b8e84c1472fa2493cae7101bfbe4e4cc4842	\\x050243fcc9789cc52cee72314db17177f4536695de77e8211d9df49a211d32a1e718c98fc5726c534a33b4b5
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	11	{11}	\\xb846b8e8e118ff7ec91b23a8b70f750dae8cec1d	\\x0502df4ead21096b8e7c7c63f6644f9a976b622d1f225bd826877162a6e152bed7f97b3ad9cdd68f11e08b4a
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	12	{12}	\\xb846b8e86ec0f6fd2d0d550581bb726a6f85038b	\\x0502e80037291549c977d749139845681759f9250cd70a6c98f92e2dd3ef3955b19190b46764fcd257e775c3
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	13	{13}	\\xb846b8e8fd60d9d9cabefbd49d331c9f59f7e757	\\x0502bc350615af057e99ba2bcd52dd22311c7bd3180fc890a149695e5adcd4a522f4bdef135ab13568701790
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	14	{14}	\\xb846b8e852da8f8106935993de5de3d6520dd39b	\\x05024cbe09e336eb507bb4b63c9d00db333652d788852aeca30fe80d3beba6a20ce6e9fd9fa31d63450f84f1
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	15	{15}	\\xb846b8e8ec5308384ad726fa1481eddc2ad6802b	\\x0502f5366b00d83752e75131406e01e23f5899bc680e25da307879c59ce72960e52fd151f94c2e9272f6d776
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	16	{16}	\\xb846b8e8141627d338cbba39e18774a3bfc89d61	\\x0502f257512a6b98b9f290c8f4bff8828b275a239f4543214b9953fb9de49d4d5c6b553d400e25abef14865c4d68b6a1fec5a6
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	17	{17}	\\xb846b8e8d3b7eb3a1b44a847f941d0ad6897b099	\\x05020980c978c71e096bc6e235afefff2ce8dd4129f2229bc873732dd9e4cdf95b77de9d92da6362f07412b77a134098c95f4a
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	18	{18}	\\xb846b8e8be57b631d7ebbf51a7421ef01d4c9d8d	\\x050276f3c261ce96e7fc3311e7913deed7ab9007673910a3a7502b3e5a05ed17dca96f814e7907f78730b1bc728e4cded32043
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	19	{19}	\\xb846b8e876836fe803b8c5960d2fb062587849c3	\\x050235bb579d3cae2eb32f105b63f8576f5843ce7101140953d4012bb456dcb16eeeded9425414f2c8558c75effbdcfbf2ba64
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	20	{20}	\\xb846b8e8a0102c2dc9823f3fe89cc18821835d91	\\x05020e0b5de0fcd31a5facec403efad7500840798ada9441a4ae545fb4e6ad0337459ece07244a68ad468b033c735e2bb8de2c
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	21	{21}	\\xb846b8e8c4c21b10b89a17ccfc520b41f674f8f7	\\x050265674b2c7cb9452063a6c26475bea8f3c5e16e3168fbe4d54011f343f67ae46dfd8cae91020f910f2a8945746b7c6b759f
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	22	{22}	\\xb846b8e89f4c375e2e89344bc003b354fd1dfb57	\\x05024a0e8a947f762065f829570a38660650938d7afcedb8da7998d1ab0958a83812d2ec230b8c93eae2a2ef424b7e8df2a1dd
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	23	{23}	\\xb846b8e893a9cdc5a6b8735802287d554b7bd270	\\x05022c6cac52f7d5f6374cb0a41f0bb9497d8925a39ddd6b5521becb5ac25839e30fe23caf4de69e278831ca9145fbab136c38
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	24	{24}	\\xb846b8e8e3e97dae6d912cec028f6847dd64586c	\\x05021697b81ee59b6032d14d16737a014000ca91f07d660645afe5f3626a574ad13c9d8347f6b0142a88bdb7cc073fde814b82f416a2954d25f0
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	25	{25}	\\xb846b8e8397c7064a0b080111337faedda0d6738	\\x050205defdf2771fd7a4f982d89dc8fcf9832cc65f56fe4152fbf560780b1a064d6efa790287db2c8ef2874810fc1abc24422738a23c08b0e1e5
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	26	{26}	\\xb846b8e85320f302904bc0b0379088eff0e1fb21	\\x0502279aff7d7dfed85b4cae3a791213f146deb30ed16160fd814b0b10ccb6a1c89d819e20a2c85b4863401a4e3b700654eca84c1af1fb5f852c
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	27	{27}	\\xb846b8e84994cd8dec2123c3baa08b694e9e18e2	\\x0502d9d419458049ad5865d7051a058c7ff2f913a397b726d89d9c52d513419d834bacd7a4ef73b2d8376091035cc279188a5590bea56df8b943
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	28	{28}	\\xb846b8e8d2b49f796f82ff6754051b6c67b1904f	\\x050287c292695c36a7b3a8f2e95da4e3b13a6323ddfca68d000eec1f2c2ea3d84b78d35bd736b03b37a5660da27d01c13ebccae65684e37171e0
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	29	{29}	\\xb846b8e85bc7ae1d1b1fc65001f9d1fbf6b50725	\\x0502a60a6690d1cdd4534b9694f814b1a00c4f485dd1ee1e9f3d1c092c9e58825263e703ec648f664039d35559ae7ddcacda78fdee4b029c9aba
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	30	{30}	\\xb846b8e89bb2de843224221135541540e6cc86c5	\\x0502305ba750fe31f1348af2e9e04ec27b69cf063f2586b0e6fcfb98f02374f47b59ec11ec46b7f26d730872e9363c7260a89a509719c92c4f4a
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	31	{31}	\\xb846b8e8131997f1f4f40a623b96c52966a74a13	\\x0502f6dd8ab28d642182a4e0f40fd67f4071f3d3cdba155eba414b60425dc3f99e61e3a9fb49bba8d841acad3e502f9d3eef3723c61a87e8531c
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	32	{32}	\\xb846b8e8f2e0d7712db5e481ca2b9b5e8ffd930c	\\x0502f5a2a66cb7c43070778a6ac8288f76625d53bf4032feba7fbffc27d831e72bcad424ebb6d925b77aafbf7f401a07986c3e175c233df3033cf25b1e0b4c15c8
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	33	{33}	\\xb846b8e80682a08c6a5a80e9e72edf8c6a02630e	\\x05029e589a6a113d90b3b16c248781bd8c7c1aff1204a6728a74d5172cf489a4340f11b70368e27edad2d3ab10fd0f94774b9b102e0ab173c200ea235f34564181
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	34	{34}	\\xb846b8e8824108065f16184061f19cf05f6bf3c3	\\x05021494ce23aad5032e5a865efbd1c57f1ca9cf4c17717a8a57b0dca00a3e08a329adb33cc20181ce2c0c78039014e187f14b95c2924bcda9d7ed77c144426e6f
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	35	{35}	\\xb846b8e80ddd4e4277e4fa5bd1c2196f55d523a9	\\x05022ea9dc5fcd18537caf97dcfb8db125249bc76c53df18a3a0ff3df296ee374b66596bae485c20e5192f8044da0f3a833a82ad7954e4c96788648a33dc98beaa
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	36	{36}	\\xb846b8e8d29562d21408e4ec8a2de30fd5d8613f	\\x0502d7ad7c78ea974c00f2ed73eb9f0303da32417c3b1174a9f9a97a12455d430e2208303d7e6811087325a485e06636999c4360149093d1600f5eafb2a36e0ac7
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	37	{37}	\\xb846b8e8eb674ea25fb24a131b1d87ec5e1c13cd	\\x05025e3316075a27285e1ba8e72a43d7ae65093e30718ba7cf14ed23514df952430fb43a193f7ea5d2f619483a25ef61f19b96fa85fc583cd53eafb27324e60805
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	38	{38}	\\xb846b8e8534375c4096d2c36696642f8d7accc21	\\x0502be1bdd9dc6355ea8c048034a0ea5297069236dc129c654e7e9b159ea1caa60b2e3b895e5339b119be049d73595dfc84b730015681f480615cf318c72e053f8
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	39	{39}	\\xb846b8e8785842a706b9b9ee1dd2aaf43fd7762a	\\x05023f0570697acd90d48fc057cf8e0d0d0ddf601fc2b8036b2a3fc7d641ebc0278d541f38329ed0bc3c210aec2ef395131e12ebfb87a4794958f2e0d64072df23
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	40	{40}	\\xb846b8e82fe389ab7c5538c41f0dc1434a4742fb	\\x050283ee5d584a6166d09c502b0a0fb11da2067b803989a20b7f8887ae09ebe8e7675ba732d9f55bbe42a03643f8a555c23f57d9e5cf06c6b2700c93f7059a42900bead842a00c70
5df1ab5b-b659-4e62-bae8-e1df869d14da	14	0	{0}	\\xb846b8e85a903dbc8ca051f96170adb42897e133	\\x05027e5ed0cdac18bc4de1177ce5cc889a34d89e06c07ea0d4f1b73d576d7474f80e8561
5df1ab5b-b659-4e62-bae8-e1df869d14da	15	0	{0}	\\xb846b8e802aeef6a6a6d8033518b14f99aee9744	\\x0502f3bfac2f7d51bf2c1ec29f492ec81a4415b10c047cc98363ce9e4c158836a61865
5df1ab5b-b659-4e62-bae8-e1df869d14da	15	3	{3}	\\xb846b8e8023174c30b1c08816e0914eee99f3c22	\\x05023868d252ab54d6b261687ddb4a473ea59f43d194815808e2e1087641c543227465ed6a77f77a
5df1ab5b-b659-4e62-bae8-e1df869d14da	15	6	{6}	\\xb846b8e8626247c8a8527d32a6826e8592760c94	\\x050249b06e5ab978759538f4826c2e62c28cc3a602990a021cc1581452a29db2d6a8f2aa99b38cef664160
7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9	17	0	{0}	\\xb846b8e8f3f0fc70f85692f7203915d676463f4c	\\x05017bb421f115d78b078ba2e5ccb96cf08be019d240642bc1ffc58086e4bf65cafc46
\.


--
-- Data for Name: submissions; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.submissions (id, expires_at, outcome) FROM stdin;
\\x8ace1491d628407b2f559d8904fc611bfcbd259850ddccc6d20a3984d9fd9208	2027-01-01 19:13:21.09126+00	\\xa5c5aaf5e19e49c7851e9f55a12920de79666eb351963208b4e0adc13febcbb96564d07c3cb4da757be0366022f7e360e3d417866f3402d0486395b570745ccdba380fb327eb5dc6d631b6c0c9a654b46e531ea9b602056f482ac01c1e641f3d50e76f2c2dc8aee4d22bd2fda556be0f3f7956bef4a3b0ea88d905
\.


--
-- Data for Name: tenant_names; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.tenant_names (name, tenant_id) FROM stdin;
harbour	5df1ab5b-b659-4e62-bae8-e1df869d14da
pilots	7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9
\.


--
-- Data for Name: tenants; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.tenants (tenant_id, created_at, suspended, erasing, erased_so_far, max_stored_bytes, max_documents, max_requests_per_second, snapshot_every, default_format, has_rules) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	2027-01-01 07:13:14.996+00	f	f	\N	1000000000	500	\N	3	text	t
7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9	2027-01-01 07:13:24.304+00	f	f	\N	\N	\N	\N	\N	\N	f
\.


--
-- Data for Name: unsealed; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.unsealed (tenant_id, doc_key, due_at) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	1	2999-01-01 00:00:00+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	2	2999-01-01 00:00:00+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	3	2999-01-01 00:00:00+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	4	2999-01-01 00:00:00+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	5	2999-01-01 00:00:00+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	6	2999-01-01 00:00:00+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	7	2999-01-01 00:00:00+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	12	2999-01-01 00:00:00+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	13	2999-01-01 00:00:00+00
5df1ab5b-b659-4e62-bae8-e1df869d14da	15	2999-01-01 00:00:00+00
7b8c3c5c-aa2b-4d6e-a7c8-ad4317793ee9	17	2999-01-01 00:00:00+00
\.


--
-- Data for Name: versions; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.versions (tenant_id, doc_key, seq, created_at, name, mac, data, actor) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	1	5	2027-01-01 07:13:15.632+00	Draft	\\xb846b8e82464383f8a6a486fa1f313a1e7403933	\\x05023797e3cb95bfbe842cbb8d148b677a416a828c66a0568762e2f068c42f0d2a5e83783a0f179d41c24c0bbdc79ced7d6cfb7c835d788cc11e60	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	2	5	2027-01-01 07:13:15.683+00	Draft	\\xb846b8e8aa8737a3073faf79a799f2ba4dce13d4	\\x050299a233cb9a513d3807ba3e66f20d046eea54a2ff142bc31967fe33b385431e1d66a6065ca65459c1d976ce59e0d1034650b1137a619f14b72a7e314334e6f8bf8e438d0b4af48a2e5d0c7da9d41c35	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	3	5	2027-01-01 07:13:15.726+00	Draft	\\xb846b8e83ec055872b0cc23e88555bbdce3db201	\\x0502c1b4d58b2c267239a617f5dbf1c2df6354ad21055ed349f2380ebaa83112a88c34ecb46c66e558fc84b1c9ba6f6123908e4d4376dd603bdcc08e017067f62f81f208bd896f0ac7d5361841f1b9f05fb1d34a6c332ab22bf2c64f8b45d004830762e6d6	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	4	5	2027-01-01 07:13:15.773+00	Draft	\\xb846b8e8073aaa8b8b8bd2b8c1c481a4d2b50a09	\\x0502b77afee1fda6b2391156cdcd1607b7bf9d288fde3179e427b24e8b5882b3e2e139dd90b3c52a87980b0b168ec9321dec61614b838d592a3074f399fe756ff1520db7626a44b3faa768650467976470ce2a5a1e564f421fc67b775e272adb4e29	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	5	5	2027-01-01 07:13:15.831+00	Draft	\\xb846b8e82a41a48619e63509ae6a98534752f63e	\\x050203e0aae4e1d301b1f153445b7a36afc15eb7622a519d343d635eb0cd277e3f18d55af0bd974baded2a8908b7fd5d6e9895589e26847a6b10f4fe46dfe25fa1b4007230066c9822273f8b887c7229bf49b97a7225c1ef4c5e52b09c626daa3c7c53386a260f20e2fa84989b040640c1fc8089e3cd6221d068c6964e550bd6af6a6354f1a09f113a97aaf619a8ccbf96cb6d7a6857dbe811e042edd340bb0b5cf41abfe1f156ca	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	6	5	2027-01-01 07:13:15.88+00	Draft	\\xb846b8e8ce4dd1bc620b4c5e8de568b46b30e2f4	\\x05026c9db3457f3d6306bdd802be7b300958ef863c8e8e9e267ad7032e4d3ae9f18c1d3724b8e5a9c0bb704964fb6879de67c54586c23ae0c49ec32d4150881207fc3a80013448942c56a4efa783e3104a4ee2a3058a4a27129ff0c0ef1557b2144a0a328eb6b6b597cbb9e9d1f9bd4676e39e28b81e9c3c155a27c34107caef37bbf9add892558a683862f2a2369f16c975487bcb9ffe245d1bec43805e090d16add1c2facbafc8244b964434c2df9dbb617800474744d070f5c901311bf06dc18a5defa10b4e6b11bab9be487499a4287cc7260ce6b1a68d666e2545a88dc97e	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	7	5	2027-01-01 07:13:15.917+00	Draft	\\xb846b8e84bcf15673f281ab200a675fe7058bd6e	\\x05024a022189014bc415e9ee57415250cb58becf058346a4bdb28a660e330e97df2f8bf2552547f04d7ac82a80ad43a41cc13cf5cc64025317ed88aabbd9b238a66017591b8aa5bc4d3274852e7cb250ed61d84d1303d07c646a7c7942c02e081e3a49fa80eafec607924c1498d44a295fee01850950802f4cc43c0ac869fc17f36c089dfc723f304a63c63da648f5fb6d879f942c9a20ae55d1120562534d75ce19b962bbc2f0617b3e725786f1bed4bcd5697853c6d34ee748b21576859ca2f5b515680d49876b123fff62141d0b144b6affcc	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	8	7	2027-01-01 07:13:15.946+00	Before the log	\\xb846b8e8a3ebb15f748c25d8cc917bd984581543	\\x05021f7ddc355eb1152111611c1805c66accc1f2feaa12f64c0127ee5ccb69169ea9a8103e8b3cad0dc4	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	9	2	2027-01-01 07:13:16+00	Dropped	\\xb846b8e842583a43d934bd1f015a20487155a814	\\x0502e9e4a390f8008f20787e5ddbd1c104f96ce21e856fc90d3c4cf1f768903003f3e65ec60012	\N
5df1ab5b-b659-4e62-bae8-e1df869d14da	12	12	2027-01-01 07:13:18.693+00	Checked	\\xb846b8e89c56e9113c461002b469e97d94321efe	\\x0502aaf8c9ff60d9ec45ced140a92f3782c2b0d068a2b5576a9b8acbf9d5b9297632bf7275174c54091f5f17548031ed8cc01dcccf0dbbd957fbdf78eb72dcac7f821f403a	-734130802
\.


--
-- Data for Name: webhooks; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.webhooks (tenant_id, webhook_id, created_at, audit_number, url, events) FROM stdin;
5df1ab5b-b659-4e62-bae8-e1df869d14da	4b5e021f-da28-4dd6-94d5-65ac532cc602	2027-01-01 07:13:19.206+00	\N	http://127.0.0.1:33683/hook	{document.created}
\.


--
-- Name: changes_change_key_seq; Type: SEQUENCE SET; Schema: annals; Owner: -
--

SELECT pg_catalog.setval('annals.changes_change_key_seq', 93, true);


--
-- Name: documents_doc_key_seq; Type: SEQUENCE SET; Schema: annals; Owner: -
--

SELECT pg_catalog.setval('annals.documents_doc_key_seq', 17, true);


--
-- Name: meters_meter_seq; Type: SEQUENCE SET; Schema: annals; Owner: -
--

SELECT pg_catalog.setval('annals.meters_meter_seq', 3, true);


--
-- Name: accounts accounts_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (member_id);


--
-- Name: actors actors_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.actors
    ADD CONSTRAINT actors_pkey PRIMARY KEY (tenant_id, doc_key, actor);


--
-- Name: audit_heads audit_heads_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.audit_heads
    ADD CONSTRAINT audit_heads_pkey PRIMARY KEY (tenant_id);


--
-- Name: audit audit_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (tenant_id, number);


--
-- Name: changes changes_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (tenant_id, change_key);


--
-- Name: commenters commenters_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.commenters
    ADD CONSTRAINT commenters_pkey PRIMARY KEY (tenant_id, doc_key, comment_id, user_id);


--
-- Name: comments comments_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.comments
    ADD CONSTRAINT comments_pkey PRIMARY KEY (tenant_id, doc_key, id);


--
-- Name: data_keys data_keys_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.data_keys
    ADD CONSTRAINT data_keys_pkey PRIMARY KEY (tenant_id, number);


--
-- Name: deliveries deliveries_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (tenant_id, delivery_id);


--
-- Name: documents documents_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.documents
    ADD CONSTRAINT documents_pkey PRIMARY KEY (tenant_id, doc_key);


--
-- Name: erased_users erased_users_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.erased_users
    ADD CONSTRAINT erased_users_pkey PRIMARY KEY (tenant_id, subject, receipt_id);


--
-- Name: holds holds_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.holds
    ADD CONSTRAINT holds_pkey PRIMARY KEY (tenant_id, hold_id);


--
-- Name: invitations invitations_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.invitations
    ADD CONSTRAINT invitations_pkey PRIMARY KEY (tenant_id, invitation_id);


--
-- Name: invitations invitations_tenant_id_token_hash_key; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.invitations
    ADD CONSTRAINT invitations_tenant_id_token_hash_key UNIQUE (tenant_id, token_hash);


--
-- Name: jobs jobs_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (tenant_id, name);


--
-- Name: kept_commenters kept_commenters_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.kept_commenters
    ADD CONSTRAINT kept_commenters_pkey PRIMARY KEY (tenant_id, doc_key, user_id);


--
-- Name: kept_threads kept_threads_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.kept_threads
    ADD CONSTRAINT kept_threads_pkey PRIMARY KEY (tenant_id, doc_key, revision);


--
-- Name: keyring keyring_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.keyring
    ADD CONSTRAINT keyring_pkey PRIMARY KEY (only_row);


--
-- Name: keys keys_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.keys
    ADD CONSTRAINT keys_pkey PRIMARY KEY (tenant_id, key_id);


--
-- Name: keys keys_tenant_id_hash_key; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.keys
    ADD CONSTRAINT keys_tenant_id_hash_key UNIQUE (tenant_id, hash);


--
-- Name: members members_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (tenant_id, member_id);


--
-- Name: meter_days meter_days_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.meter_days
    ADD CONSTRAINT meter_days_pkey PRIMARY KEY (tenant_id, day, meter);


--
-- Name: meters meters_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.meters
    ADD CONSTRAINT meters_pkey PRIMARY KEY (tenant_id, meter);


--
-- Name: migrations migrations_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);


--
-- Name: protected protected_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.protected
    ADD CONSTRAINT protected_pkey PRIMARY KEY (tenant_id, name);


--
-- Name: receipts receipts_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (tenant_id, receipt_id);


--
-- Name: replay_cache replay_cache_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.replay_cache
    ADD CONSTRAINT replay_cache_pkey PRIMARY KEY (tenant_id, doc_key, kind, seq);


--
-- Name: retention retention_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.retention
    ADD CONSTRAINT retention_pkey PRIMARY KEY (tenant_id);


--
-- Name: segments segments_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.segments
    ADD CONSTRAINT segments_pkey PRIMARY KEY (tenant_id, doc_key, last_seq);


--
-- Name: sessions sessions_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (id_hash);


--
-- Name: sign_in_attempts sign_in_attempts_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.sign_in_attempts
    ADD CONSTRAINT sign_in_attempts_pkey PRIMARY KEY (name_hash);


--
-- Name: snapshots snapshots_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.snapshots
    ADD CONSTRAINT snapshots_pkey PRIMARY KEY (tenant_id, doc_key, first_seq);


--
-- Name: submissions submissions_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.submissions
    ADD CONSTRAINT submissions_pkey PRIMARY KEY (id);


--
-- Name: tenant_names tenant_names_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.tenant_names
    ADD CONSTRAINT tenant_names_pkey PRIMARY KEY (name);


--
-- Name: tenant_names tenant_names_tenant_id_key; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.tenant_names
    ADD CONSTRAINT tenant_names_tenant_id_key UNIQUE (tenant_id);


--
-- Name: tenants tenants_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.tenants
    ADD CONSTRAINT tenants_pkey PRIMARY KEY (tenant_id);


--
-- Name: unsealed unsealed_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.unsealed
    ADD CONSTRAINT unsealed_pkey PRIMARY KEY (tenant_id, doc_key);


--
-- Name: versions versions_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.versions
    ADD CONSTRAINT versions_pkey PRIMARY KEY (tenant_id, doc_key, name);


--
-- Name: webhooks webhooks_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (tenant_id, webhook_id);


--
-- Name: accounts_by_email; Type: INDEX; Schema: annals; Owner: -
--

CREATE UNIQUE INDEX accounts_by_email ON annals.accounts USING btree (email, invited_to) WHERE (issuer IS NULL);


--
-- Name: accounts_by_subject; Type: INDEX; Schema: annals; Owner: -
--

CREATE UNIQUE INDEX accounts_by_subject ON annals.accounts USING btree (invited_to, issuer, subject) WHERE (issuer IS NOT NULL);


--
-- Name: actors_by_tag; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX actors_by_tag ON annals.actors USING btree (tenant_id, user_tag) WHERE (user_tag IS NOT NULL);


--
-- Name: actors_by_user; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX actors_by_user ON annals.actors USING btree (tenant_id, user_id, doc_key) WHERE (user_id IS NOT NULL);


--
-- Name: audit_by_action; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX audit_by_action ON annals.audit USING btree (tenant_id, action, at, number);


--
-- Name: audit_by_actor; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX audit_by_actor ON annals.audit USING btree (tenant_id, actor, at, number);


--
-- Name: audit_by_doc; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX audit_by_doc ON annals.audit USING btree (tenant_id, doc_hash, at, number) WHERE (doc_hash IS NOT NULL);


--
-- Name: audit_by_time; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX audit_by_time ON annals.audit USING btree (tenant_id, at, number);


--
-- Name: audit_by_user; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX audit_by_user ON annals.audit USING btree (tenant_id, user_hash, at, number) WHERE (user_hash IS NOT NULL);


--
-- Name: audit_refusals; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX audit_refusals ON annals.audit USING btree (tenant_id, at, number) WHERE (refusal IS NOT NULL);


--
-- Name: changes_in_order; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX changes_in_order ON annals.changes USING btree (tenant_id, number) WHERE (number IS NOT NULL);


--
-- Name: changes_of_document; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX changes_of_document ON annals.changes USING btree (tenant_id, doc_key) WHERE (doc_key IS NOT NULL);


--
-- Name: changes_of_head; Type: INDEX; Schema: annals; Owner: -
--

CREATE UNIQUE INDEX changes_of_head ON annals.changes USING btree (tenant_id, doc_key) WHERE is_update;


--
-- Name: changes_to_number; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX changes_to_number ON annals.changes USING btree (tenant_id, at, change_key) WHERE (number IS NULL);


--
-- Name: commenters_by_tag; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX commenters_by_tag ON annals.commenters USING btree (tenant_id, user_tag);


--
-- Name: commenters_by_user; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX commenters_by_user ON annals.commenters USING btree (tenant_id, user_id, doc_key);


--
-- Name: comments_by_state; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX comments_by_state ON annals.comments USING btree (tenant_id, is_resolved, created_at, id);


--
-- Name: comments_in_order; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX comments_in_order ON annals.comments USING btree (tenant_id, doc_key, created_at, id);


--
-- Name: comments_to_index; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX comments_to_index ON annals.comments USING btree (tenant_id, doc_key, id) WHERE (NOT is_indexed);


--
-- Name: deliveries_by_age; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX deliveries_by_age ON annals.deliveries USING btree (tenant_id, webhook_id, created_at, delivery_id);


--
-- Name: deliveries_due; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX deliveries_due ON annals.deliveries USING btree (tenant_id, webhook_id, due_at) WHERE (due_at IS NOT NULL);


--
-- Name: deliveries_of_document; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX deliveries_of_document ON annals.deliveries USING btree (tenant_id, doc_key) WHERE (doc_key IS NOT NULL);


--
-- Name: deliveries_open; Type: INDEX; Schema: annals; Owner: -
--

CREATE UNIQUE INDEX deliveries_open ON annals.deliveries USING btree (tenant_id, webhook_id, doc_key) WHERE is_open;


--
-- Name: documents_by_id; Type: INDEX; Schema: annals; Owner: -
--

CREATE UNIQUE INDEX documents_by_id ON annals.documents USING btree (tenant_id, id) WHERE (id IS NOT NULL);


--
-- Name: documents_by_recency; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX documents_by_recency ON annals.documents USING btree (tenant_id, updated_slot) WHERE (updated_slot IS NOT NULL);


--
-- Name: documents_by_uid; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX documents_by_uid ON annals.documents USING btree (tenant_id, uid) WHERE (uid IS NOT NULL);


--
-- Name: erased_users_by_age; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX erased_users_by_age ON annals.erased_users USING btree (tenant_id, erased_at);


--
-- Name: erased_users_one_at_a_time; Type: INDEX; Schema: annals; Owner: -
--

CREATE UNIQUE INDEX erased_users_one_at_a_time ON annals.erased_users USING btree (tenant_id, subject) WHERE (progress IS NOT NULL);


--
-- Name: holds_by_age; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX holds_by_age ON annals.holds USING btree (tenant_id, created_at, hold_id);


--
-- Name: holds_by_subject; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX holds_by_subject ON annals.holds USING btree (tenant_id, kind, id);


--
-- Name: invitations_by_email; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX invitations_by_email ON annals.invitations USING btree (email);


--
-- Name: jobs_by_due_time; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX jobs_by_due_time ON annals.jobs USING btree (due_at);


--
-- Name: kept_commenters_by_user; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX kept_commenters_by_user ON annals.kept_commenters USING btree (tenant_id, user_id, doc_key);


--
-- Name: kept_threads_to_index; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX kept_threads_to_index ON annals.kept_threads USING btree (tenant_id, doc_key, revision) WHERE (NOT is_indexed);


--
-- Name: keys_by_age; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX keys_by_age ON annals.keys USING btree (tenant_id, created_at, key_id);


--
-- Name: members_by_account; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX members_by_account ON annals.members USING btree (member_id);


--
-- Name: members_by_age; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX members_by_age ON annals.members USING btree (tenant_id, joined_at, member_id) WHERE (role IS NOT NULL);


--
-- Name: receipts_by_age; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX receipts_by_age ON annals.receipts USING btree (tenant_id, erased_at, receipt_id);


--
-- Name: receipts_by_subject; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX receipts_by_subject ON annals.receipts USING btree (tenant_id, subject, kind);


--
-- Name: sessions_by_account; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX sessions_by_account ON annals.sessions USING btree (member_id) WHERE (member_id IS NOT NULL);


--
-- Name: sessions_by_expiry; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX sessions_by_expiry ON annals.sessions USING btree (expires_at);


--
-- Name: sign_in_attempts_by_age; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX sign_in_attempts_by_age ON annals.sign_in_attempts USING btree (since);


--
-- Name: submissions_by_expiry; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX submissions_by_expiry ON annals.submissions USING btree (expires_at);


--
-- Name: unsealed_by_due_time; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX unsealed_by_due_time ON annals.unsealed USING btree (due_at);


--
-- Name: unsealed_of_tenant; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX unsealed_of_tenant ON annals.unsealed USING btree (tenant_id, due_at) WHERE (due_at IS NOT NULL);


--
-- Name: actors actors_tenant_id_doc_key_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.actors
    ADD CONSTRAINT actors_tenant_id_doc_key_fkey FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents(tenant_id, doc_key) ON DELETE CASCADE;


--
-- Name: audit_heads audit_heads_tenant_id_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.audit_heads
    ADD CONSTRAINT audit_heads_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES annals.tenants(tenant_id) ON DELETE CASCADE;


--
-- Name: audit audit_tenant_id_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.audit
    ADD CONSTRAINT audit_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES annals.tenants(tenant_id) ON DELETE CASCADE;


--
-- Name: changes changes_tenant_id_doc_key_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.changes
    ADD CONSTRAINT changes_tenant_id_doc_key_fkey FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents(tenant_id, doc_key) ON DELETE CASCADE;


--
-- Name: changes changes_tenant_id_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.changes
    ADD CONSTRAINT changes_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES annals.tenants(tenant_id) ON DELETE CASCADE;


--
-- Name: commenters commenters_tenant_id_doc_key_comment_id_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.commenters
    ADD CONSTRAINT commenters_tenant_id_doc_key_comment_id_fkey FOREIGN KEY (tenant_id, doc_key, comment_id) REFERENCES annals.comments(tenant_id, doc_key, id) ON DELETE CASCADE;


--
-- Name: comments comments_tenant_id_doc_key_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.comments
    ADD CONSTRAINT comments_tenant_id_doc_key_fkey FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents(tenant_id, doc_key) ON DELETE CASCADE;


--
-- Name: data_keys data_keys_tenant_id_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.data_keys
    ADD CONSTRAINT data_keys_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES annals.tenants(tenant_id) ON DELETE CASCADE;


--
-- Name: deliveries deliveries_tenant_id_doc_key_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.deliveries
    ADD CONSTRAINT deliveries_tenant_id_doc_key_fkey FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents(tenant_id, doc_key) ON DELETE CASCADE;


--
-- Name: deliveries deliveries_tenant_id_webhook_id_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.deliveries
    ADD CONSTRAINT deliveries_tenant_id_webhook_id_fkey FOREIGN KEY (tenant_id, webhook_id) REFERENCES annals.webhooks(tenant_id, webhook_id) ON DELETE CASCADE;


--
-- Name: documents documents_data_key; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.documents
    ADD CONSTRAINT documents_data_key FOREIGN KEY (tenant_id, data_key) REFERENCES annals.data_keys(tenant_id, number);


--
-- Name: documents documents_tenant_id_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.documents
    ADD CONSTRAINT documents_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES annals.tenants(tenant_id);


--
-- Name: erased_users erased_users_tenant_id_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.erased_users
    ADD CONSTRAINT erased_users_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES annals.tenants(tenant_id) ON DELETE CASCADE;


--
-- Name: holds holds_tenant_id_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.holds
    ADD CONSTRAINT holds_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES annals.tenants(tenant_id);


--
-- Name: invitations invitations_tenant_id_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.invitations
    ADD CONSTRAINT invitations_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES annals.tenants(tenant_id) ON DELETE CASCADE;


--
-- Name: jobs jobs_tenant_id_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.jobs
    ADD CONSTRAINT jobs_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES annals.tenants(tenant_id) ON DELETE CASCADE;


--
-- Name: kept_commenters kept_commenters_tenant_id_doc_key_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.kept_commenters
    ADD CONSTRAINT kept_commenters_tenant_id_doc_key_fkey FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents(tenant_id, doc_key) ON DELETE CASCADE;


--
-- Name: kept_threads kept_threads_tenant_id_doc_key_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.kept_threads
    ADD CONSTRAINT kept_threads_tenant_id_doc_key_fkey FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents(tenant_id, doc_key) ON DELETE CASCADE;


--
-- Name: keys keys_tenant_id_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.keys
    ADD CONSTRAINT keys_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES annals.tenants(tenant_id) ON DELETE CASCADE;


--
-- Name: members members_tenant_id_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.members
    ADD CONSTRAINT members_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES annals.tenants(tenant_id) ON DELETE CASCADE;


--
-- Name: meter_days meter_days_tenant_id_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.meter_days
    ADD CONSTRAINT meter_days_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES annals.tenants(tenant_id) ON DELETE CASCADE;


--
-- Name: meters meters_tenant_id_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.meters
    ADD CONSTRAINT meters_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES annals.tenants(tenant_id) ON DELETE CASCADE;


--
-- Name: protected protected_tenant_id_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.protected
    ADD CONSTRAINT protected_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES annals.tenants(tenant_id) ON DELETE CASCADE;


--
-- Name: replay_cache replay_cache_tenant_id_doc_key_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.replay_cache
    ADD CONSTRAINT replay_cache_tenant_id_doc_key_fkey FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents(tenant_id, doc_key) ON DELETE CASCADE;


--
-- Name: retention retention_tenant_id_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.retention
    ADD CONSTRAINT retention_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES annals.tenants(tenant_id) ON DELETE CASCADE;


--
-- Name: snapshots snapshots_tenant_id_doc_key_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.snapshots
    ADD CONSTRAINT snapshots_tenant_id_doc_key_fkey FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents(tenant_id, doc_key) ON DELETE CASCADE;


--
-- Name: unsealed unsealed_tenant_id_doc_key_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.unsealed
    ADD CONSTRAINT unsealed_tenant_id_doc_key_fkey FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents(tenant_id, doc_key) ON DELETE CASCADE;


--
-- Name: versions versions_tenant_id_doc_key_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.versions
    ADD CONSTRAINT versions_tenant_id_doc_key_fkey FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents(tenant_id, doc_key) ON DELETE CASCADE;


--
-- Name: webhooks webhooks_tenant_id_fkey; Type: FK CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.webhooks
    ADD CONSTRAINT webhooks_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES annals.tenants(tenant_id) ON DELETE CASCADE;


--
-- Name: actors; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.actors ENABLE ROW LEVEL SECURITY;

--
-- Name: audit; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.audit ENABLE ROW LEVEL SECURITY;

--
-- Name: audit_heads; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.audit_heads ENABLE ROW LEVEL SECURITY;

--
-- Name: changes; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.changes ENABLE ROW LEVEL SECURITY;

--
-- Name: commenters; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.commenters ENABLE ROW LEVEL SECURITY;

--
-- Name: comments; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.comments ENABLE ROW LEVEL SECURITY;

--
-- Name: data_keys; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.data_keys ENABLE ROW LEVEL SECURITY;

--
-- Name: deliveries; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.deliveries ENABLE ROW LEVEL SECURITY;

--
-- Name: documents; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.documents ENABLE ROW LEVEL SECURITY;

--
-- Name: erased_users; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.erased_users ENABLE ROW LEVEL SECURITY;

--
-- Name: holds; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.holds ENABLE ROW LEVEL SECURITY;

--
-- Name: invitations; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.invitations ENABLE ROW LEVEL SECURITY;

--
-- Name: jobs; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.jobs ENABLE ROW LEVEL SECURITY;

--
-- Name: kept_commenters; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.kept_commenters ENABLE ROW LEVEL SECURITY;

--
-- Name: kept_threads; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.kept_threads ENABLE ROW LEVEL SECURITY;

--
-- Name: keys; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.keys ENABLE ROW LEVEL SECURITY;

--
-- Name: members; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.members ENABLE ROW LEVEL SECURITY;

--
-- Name: meter_days; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.meter_days ENABLE ROW LEVEL SECURITY;

--
-- Name: meters; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.meters ENABLE ROW LEVEL SECURITY;

--
-- Name: invitations operator; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY operator ON annals.invitations FOR SELECT USING (annals.is_operator());


--
-- Name: members operator; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY operator ON annals.members FOR SELECT USING (annals.is_operator());


--
-- Name: meters operator; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY operator ON annals.meters FOR SELECT USING (annals.is_operator());


--
-- Name: receipts operator; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY operator ON annals.receipts FOR SELECT USING (annals.is_operator());


--
-- Name: tenant_names operator; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY operator ON annals.tenant_names FOR SELECT USING (annals.is_operator());


--
-- Name: tenants operator; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY operator ON annals.tenants FOR SELECT USING (annals.is_operator());


--
-- Name: protected; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.protected ENABLE ROW LEVEL SECURITY;

--
-- Name: receipts; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.receipts ENABLE ROW LEVEL SECURITY;

--
-- Name: replay_cache; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.replay_cache ENABLE ROW LEVEL SECURITY;

--
-- Name: retention; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.retention ENABLE ROW LEVEL SECURITY;

--
-- Name: audit_heads scheduler; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY scheduler ON annals.audit_heads FOR SELECT USING ((current_setting('annals.scheduler'::text, true) = 'on'::text));


--
-- Name: changes scheduler; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY scheduler ON annals.changes FOR SELECT USING ((current_setting('annals.scheduler'::text, true) = 'on'::text));


--
-- Name: deliveries scheduler; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY scheduler ON annals.deliveries FOR SELECT USING ((current_setting('annals.scheduler'::text, true) = 'on'::text));


--
-- Name: jobs scheduler; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY scheduler ON annals.jobs FOR SELECT USING ((current_setting('annals.scheduler'::text, true) = 'on'::text));


--
-- Name: unsealed scheduler; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY scheduler ON annals.unsealed FOR SELECT USING ((current_setting('annals.scheduler'::text, true) = 'on'::text));


--
-- Name: webhooks scheduler; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY scheduler ON annals.webhooks FOR SELECT USING ((current_setting('annals.scheduler'::text, true) = 'on'::text));


--
-- Name: segments; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.segments ENABLE ROW LEVEL SECURITY;

--
-- Name: documents served; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY served ON annals.documents USING ((annals.serves_many() AND (tenant_id IN ( SELECT unnest(annals.served_tenants()) AS unnest))));


--
-- Name: keys served; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY served ON annals.keys FOR SELECT USING ((annals.serves_many() AND (tenant_id IN ( SELECT unnest(annals.served_tenants()) AS unnest))));


--
-- Name: meters served; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY served ON annals.meters USING ((annals.serves_many() AND (tenant_id IN ( SELECT unnest(annals.served_tenants()) AS unnest))));


--
-- Name: tenants served; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY served ON annals.tenants FOR SELECT USING ((annals.serves_many() AND (tenant_id IN ( SELECT unnest(annals.served_tenants()) AS unnest))));


--
-- Name: snapshots; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.snapshots ENABLE ROW LEVEL SECURITY;

--
-- Name: actors tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.actors USING ((tenant_id = annals.tenant()));


--
-- Name: audit tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.audit USING ((tenant_id = annals.tenant()));


--
-- Name: audit_heads tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.audit_heads USING ((tenant_id = annals.tenant()));


--
-- Name: changes tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.changes USING ((tenant_id = annals.tenant()));


--
-- Name: commenters tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.commenters USING ((tenant_id = annals.tenant()));


--
-- Name: comments tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.comments USING ((tenant_id = annals.tenant()));


--
-- Name: data_keys tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.data_keys USING ((tenant_id = annals.tenant()));


--
-- Name: deliveries tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.deliveries USING ((tenant_id = annals.tenant()));


--
-- Name: documents tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.documents USING ((tenant_id = annals.tenant()));


--
-- Name: erased_users tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.erased_users USING ((tenant_id = annals.tenant()));


--
-- Name: holds tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.holds USING ((tenant_id = annals.tenant()));


--
-- Name: invitations tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.invitations USING ((tenant_id = annals.tenant()));


--
-- Name: jobs tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.jobs USING ((tenant_id = annals.tenant()));


--
-- Name: kept_commenters tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.kept_commenters USING ((tenant_id = annals.tenant()));


--
-- Name: kept_threads tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.kept_threads USING ((tenant_id = annals.tenant()));


--
-- Name: keys tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.keys USING ((tenant_id = annals.tenant()));


--
-- Name: members tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.members USING ((tenant_id = annals.tenant()));


--
-- Name: meter_days tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.meter_days USING ((tenant_id = annals.tenant()));


--
-- Name: meters tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.meters USING ((tenant_id = annals.tenant()));


--
-- Name: protected tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.protected USING ((tenant_id = annals.tenant()));


--
-- Name: receipts tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.receipts USING ((tenant_id = annals.tenant()));


--
-- Name: replay_cache tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.replay_cache USING ((tenant_id = annals.tenant()));


--
-- Name: retention tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.retention USING ((tenant_id = annals.tenant()));


--
-- Name: segments tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.segments USING ((tenant_id = annals.tenant()));


--
-- Name: snapshots tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.snapshots USING ((tenant_id = annals.tenant()));


--
-- Name: tenant_names tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.tenant_names USING ((tenant_id = annals.tenant()));


--
-- Name: tenants tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.tenants USING ((tenant_id = annals.tenant()));


--
-- Name: unsealed tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.unsealed USING ((tenant_id = annals.tenant()));


--
-- Name: versions tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.versions USING ((tenant_id = annals.tenant()));


--
-- Name: webhooks tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.webhooks USING ((tenant_id = annals.tenant()));


--
-- Name: tenant_names; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.tenant_names ENABLE ROW LEVEL SECURITY;

--
-- Name: tenants; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.tenants ENABLE ROW LEVEL SECURITY;

--
-- Name: unsealed; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.unsealed ENABLE ROW LEVEL SECURITY;

--
-- Name: versions; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.versions ENABLE ROW LEVEL SECURITY;

--
-- Name: webhooks; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.webhooks ENABLE ROW LEVEL SECURITY;

--
-- PostgreSQL database dump complete
--



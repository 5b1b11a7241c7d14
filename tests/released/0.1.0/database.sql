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
-- Name: append(uuid, text, uuid, bigint, bigint[], bytea[], bytea[], integer[], bigint[], bytea[], timestamp with time zone[], integer[], bytea[], integer[], integer[], text[], text[], bytea[]); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.append(_tenant uuid, _role text, _key uuid, _bytes bigint, _docs bigint[], _seen_macs bytea[], _macs bytea[], _counts integer[], _heads bigint[], _links bytea[], _times timestamp with time zone[], _next_actors integer[], _records bytea[], _actor_writes integer[], _actors integer[], _client_ids text[], _user_ids text[], _salts bytea[], OUT verdict text, OUT appended integer[]) RETURNS record
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    AS $$
DECLARE
    locked tid[];
    done record;
    full_doc bigint;
BEGIN
    verdict := annals.enter(_tenant, _role, _key);
    verdict := annals.admission(_tenant, 0, _bytes);
    IF verdict <> 'admitted' THEN
        RETURN;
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
-- Name: append_one(uuid, text, uuid, boolean, bigint, bytea, bytea, integer, bigint, bytea, timestamp with time zone, integer, bytea, text[], text[], bytea[]); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.append_one(_tenant uuid, _role text, _key uuid, _waits boolean, _doc bigint, _seen_mac bytea, _mac bytea, _count integer, _head bigint, _link bytea, _time timestamp with time zone, _next_actor integer, _records bytea, _client_ids text[], _user_ids text[], _salts bytea[]) RETURNS text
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
    last_used_at timestamp with time zone
);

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
    tail bytea DEFAULT '\x'::bytea NOT NULL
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
-- Name: glance(uuid, text, uuid, text, integer, bigint, bigint, integer); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.glance(_tenant uuid, _role text, _key uuid, _id text, _actors integer, _from bigint, _to bigint, _entries integer) RETURNS TABLE(doc annals.documents, keyring annals.keyring, actors annals.actor[], pack annals.pack, segments annals.segment[])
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
    EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', tenant_table);
    EXECUTE format('ALTER TABLE %s FORCE ROW LEVEL SECURITY', tenant_table);
    EXECUTE format('CREATE POLICY tenant ON %s USING (tenant_id = annals.tenant())', tenant_table);
    IF annals.is_distributed() THEN
        PERFORM create_distributed_table(tenant_table, 'tenant_id', colocate_with => 'annals.tenants');
    END IF;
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
-- Name: read_keyring(boolean); Type: FUNCTION; Schema: annals; Owner: -
--

CREATE FUNCTION annals.read_keyring(_writes boolean) RETURNS SETOF annals.keyring
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF _writes THEN
        PERFORM pg_advisory_xact_lock_shared(hashtext('annals.keyring'));
    END IF;
    RETURN QUERY SELECT * FROM annals.keyring;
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
    recovery_expires_at timestamp with time zone
);
ALTER TABLE ONLY annals.accounts ALTER COLUMN email SET STATISTICS 0;
ALTER TABLE ONLY annals.accounts ALTER COLUMN password SET STATISTICS 0;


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
    thread bytea NOT NULL
);
ALTER TABLE ONLY annals.comments ALTER COLUMN id SET STATISTICS 0;
ALTER TABLE ONLY annals.comments ALTER COLUMN thread SET STATISTICS 0;

ALTER TABLE ONLY annals.comments FORCE ROW LEVEL SECURITY;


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
    thread bytea NOT NULL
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
-- Name: receipts; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.receipts (
    tenant_id uuid NOT NULL,
    receipt_id uuid NOT NULL,
    erased_at timestamp with time zone NOT NULL,
    kind text NOT NULL,
    subject bytea NOT NULL,
    receipt text NOT NULL
);

ALTER TABLE ONLY annals.receipts FORCE ROW LEVEL SECURITY;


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
    data bytea NOT NULL
);
ALTER TABLE ONLY annals.segments ALTER COLUMN data SET STATISTICS 0;
ALTER TABLE ONLY annals.segments ALTER COLUMN data SET STORAGE EXTERNAL;

ALTER TABLE ONLY annals.segments FORCE ROW LEVEL SECURITY;


--
-- Name: sessions; Type: TABLE; Schema: annals; Owner: -
--

CREATE TABLE annals.sessions (
    id_hash bytea NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    data bytea NOT NULL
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
    data bytea NOT NULL
);
ALTER TABLE ONLY annals.versions ALTER COLUMN name SET STATISTICS 0;
ALTER TABLE ONLY annals.versions ALTER COLUMN data SET STATISTICS 0;
ALTER TABLE ONLY annals.versions ALTER COLUMN data SET STORAGE EXTERNAL;

ALTER TABLE ONLY annals.versions FORCE ROW LEVEL SECURITY;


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

COPY annals.accounts (member_id, created_at, epoch, email, password, recovery_hash, recovery_expires_at) FROM stdin;
54e1df5e-0704-4586-8e7b-404195291ed0	2026-12-29 04:30:55.016+00	0	harbourmaster@example.com	$argon2id$v=19$m=19456,t=2,p=1$zd/SFsNW/bo5liCPSDxEMg$/JtJUYQvangXtqLmZnG9SOB9bywMUMbaOeHkjiIDPGk	\N	\N
\.


--
-- Data for Name: actors; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.actors (tenant_id, doc_key, actor, client_id, user_id, salt, digest, mac, entries, first_seq, last_seq, first_at, last_at, enrolled_at) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	3	2	tab-0	ann	\\xbe4ee6dc0e477a5317a404619799fde0	\N	\N	3	3	12	2026-12-29 04:30:53.245+00	2026-12-29 04:30:54.433+00	2026-12-29 04:30:53.246202+00
254f0729-6da4-4417-9e14-89e7debce8e9	7	0	c	ann	\\x6e5707b29c4f5b7e0fa5d1434fe2bd7e	\N	\N	4	7	10	2026-12-29 04:30:53.624+00	2026-12-29 04:30:53.624+00	2026-12-29 04:30:53.62575+00
254f0729-6da4-4417-9e14-89e7debce8e9	6	0	pen	ann	\\x33c8b40e4fad625c72e860805f704825	\N	\N	1	4000000001	4000000001	1969-12-31 23:59:59.25+00	1969-12-31 23:59:59.25+00	2026-12-29 04:30:53.592629+00
254f0729-6da4-4417-9e14-89e7debce8e9	1	0	tab-1	bo	\\x2bad082721aacdd0eca4d682da174b2c	\N	\N	4	1	10	2026-12-29 04:30:53.021+00	2026-12-29 04:30:54.16+00	2026-12-29 04:30:53.031072+00
254f0729-6da4-4417-9e14-89e7debce8e9	6	1		\N	\\x209b5d4b9ecba252f3a6e29263efa07f	\N	\N	1	4000000002	4000000002	2024-05-01 12:00:00+00	2024-05-01 12:00:00+00	2026-12-29 04:30:53.592629+00
254f0729-6da4-4417-9e14-89e7debce8e9	1	3	tab-0	\N	\\xeb30977e2e15332e65f746feffa61fec	\N	\N	1	6	6	2026-12-29 04:30:53.063+00	2026-12-29 04:30:53.063+00	2026-12-29 04:30:53.067079+00
254f0729-6da4-4417-9e14-89e7debce8e9	1	1		\N	\N	\\x823530c9bddc09753f77e952985bab8161cfd02d761238cfc8ba51f8214d1a07	\\xb846b8e8166a7c526b0a6590e8546e64140940c9	4	2	11	2026-12-29 04:30:53.038+00	2026-12-29 04:30:54.169+00	2026-12-29 04:30:53.038788+00
254f0729-6da4-4417-9e14-89e7debce8e9	2	0	tab-1	bo	\\x288bcf11f741a520d52658f6b88918b4	\N	\N	5	1	13	2026-12-29 04:30:53.119+00	2026-12-29 04:30:54.18+00	2026-12-29 04:30:53.119999+00
254f0729-6da4-4417-9e14-89e7debce8e9	1	2	tab-0	ann	\\x951402f6e511175ed8cac5b85f6fb06a	\N	\N	3	3	12	2026-12-29 04:30:53.049+00	2026-12-29 04:30:54.412+00	2026-12-29 04:30:53.050158+00
254f0729-6da4-4417-9e14-89e7debce8e9	2	3	tab-0	\N	\\x8cd47ba651e36f44489c78ffbcd15ce4	\N	\N	1	6	6	2026-12-29 04:30:53.154+00	2026-12-29 04:30:53.154+00	2026-12-29 04:30:53.159086+00
254f0729-6da4-4417-9e14-89e7debce8e9	2	1		\N	\N	\\x0274635f96d9ccea545409697d8be02e4cbf634d9567c6f585951792d126a771	\\xb846b8e8c2956da95c80cb4ceb60c25962c0b786	5	2	14	2026-12-29 04:30:53.13+00	2026-12-29 04:30:54.186+00	2026-12-29 04:30:53.135497+00
254f0729-6da4-4417-9e14-89e7debce8e9	3	0	tab-1	bo	\\x27ff116a8308298fa9e6748b5216bde1	\N	\N	4	1	10	2026-12-29 04:30:53.234+00	2026-12-29 04:30:54.205+00	2026-12-29 04:30:53.235508+00
254f0729-6da4-4417-9e14-89e7debce8e9	4	0	tab-1	bo	\\x24305502accb9cecedf2df40f81ca431	\N	\N	6	1	16	2026-12-29 04:30:53.313+00	2026-12-29 04:30:54.447+00	2026-12-29 04:30:53.314477+00
254f0729-6da4-4417-9e14-89e7debce8e9	3	3	tab-0	\N	\\x4db4e4f5a36a0ac2ed135c03787690b7	\N	\N	1	6	6	2026-12-29 04:30:53.269+00	2026-12-29 04:30:53.269+00	2026-12-29 04:30:53.269853+00
254f0729-6da4-4417-9e14-89e7debce8e9	3	1		\N	\N	\\x75ef36dc1c98f8e9e7cd6bfd1424bf5f58de80767b168a54c522ff9d997e113b	\\xb846b8e8c4192c0f077b86f94ca7b1e173eded88	4	2	11	2026-12-29 04:30:53.241+00	2026-12-29 04:30:54.213+00	2026-12-29 04:30:53.241469+00
254f0729-6da4-4417-9e14-89e7debce8e9	2	2	tab-0	ann	\\x3674b3499ca17756c4dc707d66b767cb	\N	\N	4	3	15	2026-12-29 04:30:53.141+00	2026-12-29 04:30:54.421+00	2026-12-29 04:30:53.142154+00
254f0729-6da4-4417-9e14-89e7debce8e9	4	2	tab-0	ann	\\xb0b58cb3d83e62d1292dcbfb25496a43	\N	\N	4	3	15	2026-12-29 04:30:53.329+00	2026-12-29 04:30:54.233+00	2026-12-29 04:30:53.33035+00
254f0729-6da4-4417-9e14-89e7debce8e9	4	3	tab-0	\N	\\x6f139c5f9cfec1892854194d44e72550	\N	\N	1	6	6	2026-12-29 04:30:53.353+00	2026-12-29 04:30:53.353+00	2026-12-29 04:30:53.354324+00
254f0729-6da4-4417-9e14-89e7debce8e9	4	1		\N	\N	\\x66436f57da1164f8086e7ca993f9fc961a4f44e9ef78cf479fc1ca83c1af5d2b	\\xb846b8e84e7b3c369f902862b54703580f72df86	5	2	14	2026-12-29 04:30:53.323+00	2026-12-29 04:30:54.225+00	2026-12-29 04:30:53.324572+00
254f0729-6da4-4417-9e14-89e7debce8e9	5	0	tab-1	bo	\\x40ac7d327a5c1b2c9d16cd8e2daf60f6	\N	\N	7	1	19	2026-12-29 04:30:53.447+00	2026-12-29 04:30:54.268+00	2026-12-29 04:30:53.449042+00
254f0729-6da4-4417-9e14-89e7debce8e9	5	4	tab-2	cy	\\xe45a3176a8b31a8be92df262b9fac461	\N	\N	1	20	20	2026-12-29 04:30:54.456+00	2026-12-29 04:30:54.456+00	2026-12-29 04:30:54.46429+00
254f0729-6da4-4417-9e14-89e7debce8e9	5	2	tab-0	ann	\\x191092dc88604ef54ba5d1937ee6b94a	\N	\N	5	3	18	2026-12-29 04:30:53.465+00	2026-12-29 04:30:54.256+00	2026-12-29 04:30:53.466248+00
254f0729-6da4-4417-9e14-89e7debce8e9	5	3	tab-0	\N	\\xd51240c797633d93fe5a6b0ce1dc2475	\N	\N	1	6	6	2026-12-29 04:30:53.484+00	2026-12-29 04:30:53.484+00	2026-12-29 04:30:53.485555+00
254f0729-6da4-4417-9e14-89e7debce8e9	5	1		\N	\N	\\x02628874487f5d49e1926a65aeb065c9ed2e1e182d6045bf8694c311696b50dc	\\xb846b8e8c1708ee531cb14928e86da9c7dd47a5e	6	2	17	2026-12-29 04:30:53.458+00	2026-12-29 04:30:54.251+00	2026-12-29 04:30:53.458738+00
254f0729-6da4-4417-9e14-89e7debce8e9	10	0	c	ann	\\xa9bbb81fe05eec3d0264c41feeedc8d1	\N	\N	6	1	6	2026-12-29 04:30:54.481+00	2026-12-29 04:30:54.481+00	2026-12-29 04:30:54.482611+00
3013df7b-108b-4416-b63a-4c5df50d4571	12	0	c	ann	\\xb342755cdba9e67a5051c81790b483f0	\N	\N	0	\N	\N	\N	\N	2026-12-29 04:30:55.205173+00
\.


--
-- Data for Name: audit; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.audit (tenant_id, number, at, actor, action, refusal, doc_key, doc_hash, user_hash, user_clue, details, link) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	1	2026-12-29 04:30:52.714+00	operator	tenant.create	\N	\N	\N	\N	\N	{}	\\xdae3eeea23063559da7a5c27fc3c5ef9b3fe06ed0ee66b6bb9feaab14cd3c70c
254f0729-6da4-4417-9e14-89e7debce8e9	2	2026-12-29 04:30:52.716+00	operator	key.create	\N	\N	\N	\N	\N	{"expiresAt":null,"keyId":"0e5856fe-eec8-4cb6-92e5-7eecde4013b0","scopes":["read","write","prune","erase","admin"]}	\\x4776e9679c0c10a194a3028c9f82f3ad643bd917cded1457caf69648bca08263
254f0729-6da4-4417-9e14-89e7debce8e9	3	2026-12-29 04:30:52.736+00	key:0e5856fe-eec8-4cb6-92e5-7eecde4013b0	settings.change	\N	\N	\N	\N	\N	{"snapshotEvery":3}	\\x3fdc34b762fd98dc1b166d0fda46f3582d48c71a8df50d836667ef4d52bfe2cf
254f0729-6da4-4417-9e14-89e7debce8e9	4	2026-12-29 04:30:53.6+00	key:0e5856fe-eec8-4cb6-92e5-7eecde4013b0	document.import	\N	6	\\xadad74ce513645f1809d09dad543fceb1857c49b44e848ef6a8de43a6027014b	\N	\N	{"created":true,"entries":2,"headSeq":4000000002}	\\x52dbf11fb4143e7b8f8070eb13a0dda8ac03e936056030373dbf583a82ef9b0b
254f0729-6da4-4417-9e14-89e7debce8e9	5	2026-12-29 04:30:53.714+00	key:0e5856fe-eec8-4cb6-92e5-7eecde4013b0	document.prune	\N	7	\\x987c4fd50029fe250996bf25079bc6ee4d6f594625d05509224a1bbebfee19bc	\N	\N	{"earliestSeq":6,"entries":6,"snapshots":2}	\\x240c6f16dda83ed29dea48276369a376ae87849a432b6b79deeca6abbdddc1d8
254f0729-6da4-4417-9e14-89e7debce8e9	6	2026-12-29 04:30:53.739+00	key:0e5856fe-eec8-4cb6-92e5-7eecde4013b0	history.erase	\N	8	\\x39ef5c096265d10f793bcc5b752d015d54428ff3411a8aceb4d9810384da445a	\N	\N	{"counts":{"comments":0,"documents":1,"entries":10,"held":0,"kept":0,"messages":0,"snapshots":4,"versions":0},"receiptId":"9803f4e0-8d57-402f-af15-d2c666b6ca4f","seq":10}	\\x3580b70c1244605cf6f6b612e4f050db309d21e6c6c1db6fec11f38b395ef448
254f0729-6da4-4417-9e14-89e7debce8e9	7	2026-12-29 04:30:53.85+00	key:0e5856fe-eec8-4cb6-92e5-7eecde4013b0	document.erase	\N	\N	\\x941072881a5fa017d71f297553438491675586e0f7c5b52b04a7e623a466c5e2	\N	\N	{"counts":{"comments":0,"documents":1,"entries":10,"held":0,"kept":0,"messages":0,"snapshots":4,"versions":0},"receiptId":"c950455c-6eca-402b-a059-4d1689064850"}	\\xb9cd2061f34cff0893b3be32daff2adbb851ccdc4ad0006b914c7214e168c14e
254f0729-6da4-4417-9e14-89e7debce8e9	8	2026-12-29 04:30:54.032+00	system	secret.rotate	\N	\N	\N	\N	\N	{"keyId":"b846b8e8"}	\\x510f614b100e79bcad862d43487f146901e1d40cda46deaa29bbdb8a2d555194
254f0729-6da4-4417-9e14-89e7debce8e9	9	2026-12-29 04:30:54.307+00	key:0e5856fe-eec8-4cb6-92e5-7eecde4013b0	user.erase.start	\N	\N	\N	\\x0bb40f8d78793f9af93e51f487f6df456807bb7b2a549cd088f3c33b2c4870dc	4096976114539631566	{"receiptId":"0e0f57e2-a2a7-44fb-9f06-7a04fceed24f"}	\\x8e23c2246a3ca76a19f3f80154dafa3d6f5f8de50c683b8eaa35b543f08ba47e
254f0729-6da4-4417-9e14-89e7debce8e9	10	2026-12-29 04:30:54.395+00	key:0e5856fe-eec8-4cb6-92e5-7eecde4013b0	user.erase	\N	\N	\N	\\x0bb40f8d78793f9af93e51f487f6df456807bb7b2a549cd088f3c33b2c4870dc	4096976114539631566	{"counts":{"comments":1,"documents":5,"entries":24,"held":0,"kept":0,"messages":1,"snapshots":0,"versions":0},"receiptId":"0e0f57e2-a2a7-44fb-9f06-7a04fceed24f"}	\\x6a525e245e055608e3c11d3445f152f21e58c2e642e3200c638f5c8fc61b69d7
254f0729-6da4-4417-9e14-89e7debce8e9	11	2026-12-29 04:30:54.522+00	key:0e5856fe-eec8-4cb6-92e5-7eecde4013b0	hold.place	\N	\N	\N	\N	\N	{"holdId":"445eb678-b1c2-44a5-8b9e-59ca3b196cc6","kind":"prefix"}	\\x7d96032f31041615826f0906b77e2cdd9b731ecc484a0924b42be5bb52c8f83b
254f0729-6da4-4417-9e14-89e7debce8e9	12	2026-12-29 04:30:54.538+00	key:0e5856fe-eec8-4cb6-92e5-7eecde4013b0	comment.replace	\N	10	\\x65c3d287e653d44e3bee061f3c38174d672f944efddbe4d3c9e821ff3209fbc3	\N	\N	{"threadCreatedAt":"2024-05-01T12:00:00.000Z"}	\\x521f9a8d1d239fc9544088b707b41611ed7780b25062c8dc617beef09ad81146
254f0729-6da4-4417-9e14-89e7debce8e9	13	2026-12-29 04:30:54.55+00	key:0e5856fe-eec8-4cb6-92e5-7eecde4013b0	document.erase	legal_hold	10	\\x65c3d287e653d44e3bee061f3c38174d672f944efddbe4d3c9e821ff3209fbc3	\N	\N	{}	\\xe93a1d1e2f548e15059c86a60f95d78d76ac338f85683b564aac33f2086ed71a
254f0729-6da4-4417-9e14-89e7debce8e9	14	2026-12-29 04:30:54.563+00	key:0e5856fe-eec8-4cb6-92e5-7eecde4013b0	settings.change	\N	\N	\N	\N	\N	{"defaultFormat":"text","retention":[{"keepSnapshots":100,"prefixBytes":0},{"eraseIdleAfterDays":90,"keepAtLeastDays":7,"maxAgeDays":30,"prefixBytes":8}]}	\\x9dc9847d1b08a2f1bea0fe1e45b705c2763cb9883ea4dfbe3e9f1ceebdcbce3e
254f0729-6da4-4417-9e14-89e7debce8e9	15	2026-12-29 04:30:54.826+00	operator	tenant.change	\N	\N	\N	\N	\N	{"previousQuota":{"documents":null,"requestsPerSecond":null,"storedBytes":null},"quota":{"documents":500,"requestsPerSecond":null,"storedBytes":1000000000}}	\\xffb8377f30ad659c1de2819cb03fac44c8d58431d1bc0c133425ee07f971b6be
254f0729-6da4-4417-9e14-89e7debce8e9	16	2026-12-29 04:30:54.835+00	key:0e5856fe-eec8-4cb6-92e5-7eecde4013b0	key.create	\N	\N	\N	\N	\N	{"expiresAt":"2999-01-01T00:00:00.000Z","keyId":"7ffa66b9-b97d-4c63-b230-7a2b97524405","scopes":["read"]}	\\x0b0c7c119d4c215a88124bcc8611dc127bd53091fa4522a632d6d734a67bcb17
254f0729-6da4-4417-9e14-89e7debce8e9	17	2026-12-29 04:30:54.906+00	key:0e5856fe-eec8-4cb6-92e5-7eecde4013b0	user.export	\N	\N	\N	\\xebc360b503138d839d124bb428b7d9639a08fda5ae46863d13eff4e859189eac	7603048520372277757	{"format":"json"}	\\x0051b20b15ce4ad84a1f2518efa90e4039b93be93dab2900464f893f66f9825d
254f0729-6da4-4417-9e14-89e7debce8e9	18	2026-12-29 04:30:54.972+00	operator	member.invite	\N	\N	\N	\N	\N	{"invitationId":"ff52f1ea-8161-433d-b146-1bc69da49a0a","role":"admin"}	\\xb26f577d3f3ac41382da19bc57417f0376ac7adb00c5edee8c84e09c1b4bbb7c
254f0729-6da4-4417-9e14-89e7debce8e9	19	2026-12-29 04:30:55.019+00	member:54e1df5e-0704-4586-8e7b-404195291ed0	member.join	\N	\N	\N	\N	\N	{"invitationId":"ff52f1ea-8161-433d-b146-1bc69da49a0a","role":"admin"}	\\x664882acef2da87294362203c0b07856198ef46a5f918a62a8533786f04d1cb2
254f0729-6da4-4417-9e14-89e7debce8e9	20	2026-12-29 04:30:55.121+00	key:0e5856fe-eec8-4cb6-92e5-7eecde4013b0	tenant.export	\N	\N	\N	\N	\N	{}	\\x0396705bc7da7b2195423042a126a28da11baee18d876ac1dca1006ea119886a
3013df7b-108b-4416-b63a-4c5df50d4571	1	2026-12-29 04:30:55.174+00	operator	tenant.create	\N	\N	\N	\N	\N	{}	\\x9fc70cac1bf49ad29ea220202146f858e089e60d55c179b58b68420e16e6231f
3013df7b-108b-4416-b63a-4c5df50d4571	2	2026-12-29 04:30:55.175+00	operator	key.create	\N	\N	\N	\N	\N	{"expiresAt":null,"keyId":"31e8b2b3-97eb-4e33-ab24-92e024d00117","scopes":["read","write","prune","erase","admin"]}	\\x0acc4e6571ba69d968adaae2c8250964ef95f2ca99d2aae2c523285f235385d8
3013df7b-108b-4416-b63a-4c5df50d4571	3	2026-12-29 04:30:55.233+00	key:31e8b2b3-97eb-4e33-ab24-92e024d00117	user.erase.start	\N	\N	\N	\\x7468a19e916ce335f919e4cf322d77c264cc3a29afb7e3b1a296efbc18594f61	-1622080918980875560	{"receiptId":"8410377c-d5fb-47ca-915d-4724d8a1b38a"}	\\x95712173b3aa84eeabe73984f7e30d539dc45a03cc1d6ca9dea50692636b14a3
\.


--
-- Data for Name: audit_heads; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.audit_heads (tenant_id, number, at, link, broken_at, mac) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	20	2026-12-29 04:30:55.121+00	\\x0396705bc7da7b2195423042a126a28da11baee18d876ac1dca1006ea119886a	\N	\\xb846b8e8081119f63539a4d8625a68594245ebfb
3013df7b-108b-4416-b63a-4c5df50d4571	3	2026-12-29 04:30:55.233+00	\\x95712173b3aa84eeabe73984f7e30d539dc45a03cc1d6ca9dea50692636b14a3	\N	\\xb846b8e8ab2b8843fe7f09fe173865fd44443086
\.


--
-- Data for Name: commenters; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.commenters (tenant_id, doc_key, messages, comment_id, user_id) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	4	1	t1	ann
254f0729-6da4-4417-9e14-89e7debce8e9	10	2	t1	ann
\.


--
-- Data for Name: comments; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.comments (tenant_id, doc_key, created_at, saved_at, is_resolved, id, thread) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	4	2024-05-01 12:00:00+00	2026-12-29 04:30:53.565445+00	f	t1	\\x7b22636f6d6d656e7473223a5b7b22637265617465644174223a313731343536343830303030302c2274657874223a22546f6f20637572743f227d2c7b22637265617465644174223a313731343536343830303030302c2274657874223a22546f6f20637572743f222c22757365724964223a22616e6e227d5d2c22637265617465644174223a22323032342d30352d30315431323a30303a30305a227d
254f0729-6da4-4417-9e14-89e7debce8e9	10	2024-05-01 12:00:00+00	2026-12-29 04:30:54.527882+00	f	t1	\\x7b22636f6d6d656e7473223a5b7b22637265617465644174223a313731343536343830303030302c2274657874223a224e696e652064617973222c22757365724964223a22616e6e227d2c7b22637265617465644174223a313731343536343830303030302c2274657874223a224e696e652064617973222c22757365724964223a22616e6e227d5d2c22637265617465644174223a22323032342d30352d30315431323a30303a30305a227d
\.


--
-- Data for Name: documents; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.documents (tenant_id, doc_key, uid, epoch, earliest_seq, tallied_seq, sealed_seq, comment_revision, created_at, floor_at, next_actor, id, format, floor_link, head_seq, stored_bytes, updated_at, tail_entries, head_link, mac, tail) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	1	0e4dd4f4-6f93-4878-9179-bd2d314b394d	1	0	12	8	0	2026-12-29 04:30:52.992+00	\N	4	opaque	opaque	\\xd9096ff64dcdcb431734a798f54d07153ac4f8e80e03ace38bbf30a2f668c382	12	722	2026-12-29 04:30:54.412+00	1	\\xda00ae34dae7c7d3a0f349e0b63c61a2c4fb7dbef3437497d83c03324f9690a4	\\xb846b8e81ade699371db59587786b036dd9ed9d4	\\x00f30104645b224377774e4467385145524954464255574678675a4768736348523466494345694979516c4a69636f4b536f724c4330754c7a41784d6a4d304e5459334f446b364f7a7739506a394151554a44524556475230684a536b744d5455355055413d3d225d
254f0729-6da4-4417-9e14-89e7debce8e9	2	17997acf-6766-42c8-9496-47abc5abca35	1	0	15	11	0	2026-12-29 04:30:53.106+00	\N	4	text	text	\\xa17f2bb26d46d39a05770bad1e919fff51d4f779ef57b4e4cf4905607d398dc4	15	672	2026-12-29 04:30:54.421+00	1	\\x9e1b70409fc7d9ab1c5ac47dc582d61996ec216170d1b6dcb232fe978677bfa5	\\xb846b8e8138a72cf29e2acc81388d3cc1fa58ee0	\\x00eb0104265b7b226174223a38312c2264656c657465223a302c22696e73657274223a227369782e227d5d
254f0729-6da4-4417-9e14-89e7debce8e9	3	aa984c19-d1ec-45ba-8faa-d8e015184e12	1	0	12	8	0	2026-12-29 04:30:53.217+00	\N	4	json-patch	json-patch	\\xe8e76c137aa858cfcbb8b849360ba51833c882fe207f1bb90209fbcd6aeeafe5	12	962	2026-12-29 04:30:54.433+00	1	\\x06b395112d92ce3b67d2a848f006a4c8e5d09c1006da13dbd4e57836f8913808	\\xb846b8e8dabf75d080116971043cef35f3446119	\\x00dc0104595b7b226f70223a2274657374222c2270617468223a222f6265727468732f302f73686970222c2276616c7565223a22536b7561227d2c7b226f70223a2272656d6f7665222c2270617468223a222f6265727468732f31227d5d
254f0729-6da4-4417-9e14-89e7debce8e9	5	1b24dcf3-a63d-4c37-b681-b19555f4873f	1	0	20	16	0	2026-12-29 04:30:53.434+00	\N	5	yjs	yjs	\\x68917177ff546c59a14fe67950483eafc8cd7ee0665926dbf201da74d2b141b9	20	1196	2026-12-29 04:30:54.456+00	1	\\xf234fba2026f52472acaafe7cd2e59a30c8f505764c96c3cada0a6aaff211bc8	\\xb846b8e81382fbbc0f2f41b1c6da911f14380d8a	\\x00bc0108285b22415147796874666642417a45324c363778513044324c363778513045416a497841413d3d225d
254f0729-6da4-4417-9e14-89e7debce8e9	4	fcba9a2c-1e18-44be-ace4-bde49be6886a	1	0	16	12	2	2026-12-29 04:30:53.301+00	\N	4	slate	slate	\\x90a7521ac0c38356dd1be4cf325b817ffb60d35f7c3b210e680e9d284eee68be	16	1827	2026-12-29 04:30:54.447+00	1	\\x93fb2dd025359905e55070dcad695df383448aec33549d7dd3dccf501885b7cc	\\xb846b8e8a6e06af54a45182935c8b8ef468d07b8	\\x00d601003e5b7b226f6666736574223a342c2270617468223a5b302c305d2c2274657874223a2263626163222c2274797065223a2272656d6f76655f74657874227d5d
254f0729-6da4-4417-9e14-89e7debce8e9	6	9b318c62-be87-4ab1-ad3e-3e5a2df277ff	0	4000000000	4000000002	4000000002	0	1969-12-31 23:59:59.25+00	\N	2	logbook/1969 ü	text	\\xa7f8829b82c7fe1321629334521d193992e723a8ecdd1b6b9d492f03ffdf3a0b	4000000002	96	2024-05-01 12:00:00+00	0	\\x21aeae5235917a3b3f2cdc3795cf35d65636ff79e728130e7e043e66ca4b9065	\\xb846b8e898a4ea33634b90df2590603b2021d097	\\x
254f0729-6da4-4417-9e14-89e7debce8e9	7	a8dc772a-c3e6-4b17-aae0-248c9c6d5e83	1	6	10	10	0	2026-12-29 04:30:53.615+00	2026-12-29 04:30:53.624+00	1	pruned	text	\\xac0600b292307faab7bd3881d0b2aee99b8a9c627074997042d53f8b7900fe00	10	134	2026-12-29 04:30:53.624+00	0	\\xbf076e16ecd8a47862af909a8ed64831b0b2f34d1733b5d7fcf2c43dfe05933c	\\xb846b8e8a2dcc79de070721de1184d9bef5b7d59	\\x
254f0729-6da4-4417-9e14-89e7debce8e9	10	c1a69fdf-c467-4696-adb5-6e275151edcc	0	0	6	0	3	2026-12-29 04:30:54.47+00	\N	1	contracts/berth	text	\\xdff26e189ea19ab611c878349933d9f133fad15a6054d9af7cfc4d656c16e283	6	528	2026-12-29 04:30:54.481+00	6	\\x55e5941a303f63c8fafbcf58b39db83c3b89ed34424f70ee17ba9f94b1aa52c3	\\xb846b8e850725cdb90d0e49c998941a89c9c8c58	\\x000000175b7b226174223a352c22696e73657274223a2264227d5d0000175b7b226174223a342c22696e73657274223a2265227d5d0000175b7b226174223a332c22696e73657274223a2265227d5d0000175b7b226174223a322c22696e73657274223a2272227d5d0000175b7b226174223a312c22696e73657274223a2267227d5d0b00175b7b226174223a302c22696e73657274223a2241227d5d
254f0729-6da4-4417-9e14-89e7debce8e9	8	b87da6a8-19ba-48cd-a3d9-ac342b46d8e6	1	10	10	10	0	2026-12-29 04:30:53.639+00	2026-12-29 04:30:53.646+00	1	forgotten	text	\\x4e3bc03eca49b17f7c5b46d9ece0b925847de03bb237fc9db0209b3c76c2dc70	10	17	2026-12-29 04:30:53.646+00	0	\\x4e3bc03eca49b17f7c5b46d9ece0b925847de03bb237fc9db0209b3c76c2dc70	\\xb846b8e8dc5c0fbfe71facd6aa605ff5c85bcfd4	\\x
3013df7b-108b-4416-b63a-4c5df50d4571	12	98a01318-258e-4916-8acc-32651c22f6d6	0	0	0	0	0	2026-12-29 04:30:55.183+00	\N	1	roster	text	\\x0e673f516922583b6c472515ed4cecf8e3beb189100f537264f021570cfc8832	7	188	2026-12-29 04:30:55.204+00	7	\\xfa502266686522093899ff40194e90b239b0f027b65153579c55e9817181e1b3	\\xb846b8e8aa3b071296a347de8dbf9de49aa65f72	\\x000000175b7b226174223a362c22696e73657274223a226c227d5d0000175b7b226174223a352c22696e73657274223a226c227d5d0000175b7b226174223a342c22696e73657274223a2261227d5d0000175b7b226174223a332c22696e73657274223a2263227d5d0000175b7b226174223a322c22696e73657274223a2220227d5d0000175b7b226174223a312c22696e73657274223a226e227d5d1500175b7b226174223a302c22696e73657274223a224f227d5d
\.


--
-- Data for Name: erased_users; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.erased_users (tenant_id, receipt_id, erased_at, deletes_messages, subject, ahead, progress) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	0e0f57e2-a2a7-44fb-9f06-7a04fceed24f	2026-12-29 04:30:54.303+00	f	\\x0bb40f8d78793f9af93e51f487f6df456807bb7b2a549cd088f3c33b2c4870dc	{}	\N
3013df7b-108b-4416-b63a-4c5df50d4571	8410377c-d5fb-47ca-915d-4724d8a1b38a	2026-12-29 04:30:55.231+00	f	\\x7468a19e916ce335f919e4cf322d77c264cc3a29afb7e3b1a296efbc18594f61	{}	{"receipt":{"receiptId":"8410377c-d5fb-47ca-915d-4724d8a1b38a","tenantId":"3013df7b-108b-4416-b63a-4c5df50d4571","kind":"user","subject":"7468a19e916ce335f919e4cf322d77c264cc3a29afb7e3b1a296efbc18594f61","erasedAt":"2026-12-29T04:30:55.231Z","counts":{"documents":0,"entries":0,"snapshots":0,"versions":0,"comments":0,"messages":0,"held":0,"kept":0},"comments":"anonymize"},"user":"ann","asked_by":"key:31e8b2b3-97eb-4e33-ab24-92e024d00117","last_doc":null,"keyId":"b846b8e8","signature":"jJnACxJESCzc5idn1AltBvkgfWNoLzJac/JsdAvzWqtzv+prvigugMizgqwJU5Nnn8eGV56pQ/0IGc7yy6rKCA=="}
\.


--
-- Data for Name: holds; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.holds (tenant_id, hold_id, created_at, kind, id, reason) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	445eb678-b1c2-44a5-8b9e-59ca3b196cc6	2026-12-29 04:30:54.517+00	prefix	contracts/	a case
\.


--
-- Data for Name: invitations; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.invitations (tenant_id, invitation_id, expires_at, invited_by, email, role, token_hash) FROM stdin;
\.


--
-- Data for Name: jobs; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.jobs (tenant_id, name, due_at, lease, failures, job) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	retention	2000-01-01 00:00:00+00	\N	0	{"kind":"retention","after":0}
3013df7b-108b-4416-b63a-4c5df50d4571	retention	2000-01-01 00:00:00+00	\N	0	{"kind":"retention","after":0}
3013df7b-108b-4416-b63a-4c5df50d4571	erasure:8410377c-d5fb-47ca-915d-4724d8a1b38a	2000-01-01 00:00:00+00	\N	0	{"kind":"userErasure","subject":"7468a19e916ce335f919e4cf322d77c264cc3a29afb7e3b1a296efbc18594f61","receipt_id":"8410377c-d5fb-47ca-915d-4724d8a1b38a"}
\.


--
-- Data for Name: kept_commenters; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.kept_commenters (tenant_id, doc_key, user_id) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	10	ann
254f0729-6da4-4417-9e14-89e7debce8e9	10	bo
\.


--
-- Data for Name: kept_threads; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.kept_threads (tenant_id, doc_key, revision, kept_at, is_deleted, comment_id, thread) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	10	1	2026-12-29 04:30:54.534+00	f	t1	\\x7b22636f6d6d656e7473223a5b7b22637265617465644174223a313731343536343830303030302c2274657874223a2254656e2064617973222c22757365724964223a22616e6e227d2c7b22637265617465644174223a313731343536343830303030302c2274657874223a2254656e2064617973222c22757365724964223a22626f227d5d2c22637265617465644174223a22323032342d30352d30315431323a30303a30305a227d
\.


--
-- Data for Name: keyring; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.keyring (only_row, public_key, previous_key, vault) FROM stdin;
t	\\xb846b8e80ffcea208e8b2b0cf308585cccd14ee45918d45fa704e0d75d69ea47	\N	\\xd829e2e856e114c412fed16004d2fcb4f6f74499778363213ef9daf3bdc834a50f5dfd10c5f85c0ff08da07561d16d55801a9ab150240a020a7390263274909befb8f76be85e3d8bbb45faf87a297dcb2b365af576a54986a3cacf67af77a2f465db3071f2055724141ddf2bad3ff2fe030a45c12f6adb7c2acbc6f749eb9deddcc70035de4803af060a8a92657cfbfc33038deadf07d01ad32850ff75eabc0eff38ebc69513ba3573c395649a755c23b1582c494df00e036bc12c82f9fa62c33e8dcb24ec50a4bdd5db8da41be896781b130cef42ecaf9bbcb994bd699a0185c550a915ceb2a413c437772bf0d0
\.


--
-- Data for Name: keys; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.keys (tenant_id, key_id, name, scopes, hash, mac, created_at, expires_at, last_used_at) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	0e5856fe-eec8-4cb6-92e5-7eecde4013b0	first key	{read,write,prune,erase,admin}	\\xd3d82e79c326dff89f6053604d3724d5b6a4148b282afd84f79cee4e4d8c8bec	\\xb846b8e891e90353fbf762cd5e87f4bbc444dde4	2026-12-29 04:30:52.715+00	\N	2026-12-29 04:30:52.722+00
254f0729-6da4-4417-9e14-89e7debce8e9	7ffa66b9-b97d-4c63-b230-7a2b97524405	Reader	{read}	\\x7d8431069520de29664f3c06b022a0f0aae8662226831194af88faee268d28dc	\\xb846b8e88e91cd1ae63706edcdab9cc0deb8e03e	2026-12-29 04:30:54.833+00	2999-01-01 00:00:00+00	\N
3013df7b-108b-4416-b63a-4c5df50d4571	31e8b2b3-97eb-4e33-ab24-92e024d00117	first key	{read,write,prune,erase,admin}	\\x1f946dc69fc5db9a9ffd2ee70c3bf3e0cce4ad46f7940729b9a510375cd9cc4d	\\xb846b8e84f0741951f29a53fdf8e0f4db24c7ed2	2026-12-29 04:30:55.174+00	\N	2026-12-29 04:30:55.18+00
\.


--
-- Data for Name: members; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.members (tenant_id, member_id, joined_at, role) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	54e1df5e-0704-4586-8e7b-404195291ed0	2026-12-29 04:30:55.017+00	admin
\.


--
-- Data for Name: meter_days; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.meter_days (tenant_id, meter, day_entries, day_bytes, day) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	1	87	3124	2026-12-28
\.


--
-- Data for Name: meters; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.meters (tenant_id, meter, documents, entries, stored_bytes, day_entries, day_bytes, day) FROM stdin;
3013df7b-108b-4416-b63a-4c5df50d4571	3	1	7	188	7	188	2026-12-29
254f0729-6da4-4417-9e14-89e7debce8e9	1	9	87	6154	26	3030	2026-12-29
\.


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1	tenants	2026-12-29 04:30:52.284699+00	t	\\xaa2eef133c08435d55e95b5c128b8e0ffb555dd49e82a691199134e031ae6bb4cecd861c57e5fe8fb8b6d4576747aef7	78561219
2	documents	2026-12-29 04:30:52.367259+00	t	\\xd6e4f66f1cf9467c383e1e1ed0eb5f5e06be811e5a98f1c22dd98c7f852a0dfac43b66955dc8b4ccddd6df59ebffc83e	96141312
3	governance	2026-12-29 04:30:52.467233+00	t	\\xfb13ae201efed3698505a84ae5039c9247c73f28fbf1470d7b0f9fbbdbd47e08cfbb9aae9e16ab610207dba1e690d73e	88147242
4	members	2026-12-29 04:30:52.558337+00	t	\\x87c8d63e61d90b229e93f54caffe585ee6382425ae287d506fcae7cbe4fff8cc4e69a908fa680fd72cbe10a34785b7a4	68941836
5	calls	2026-12-29 04:30:52.631239+00	t	\\x42c3d1440a8a4addeedad823ab37a5998608d5b7e2267ca77d2a58a8569489738eeb48e043b356c98dc23f403ef7a024	8031401
\.


--
-- Data for Name: receipts; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.receipts (tenant_id, receipt_id, erased_at, kind, subject, receipt) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	9803f4e0-8d57-402f-af15-d2c666b6ca4f	2026-12-29 04:30:53.738+00	history	\\x39ef5c096265d10f793bcc5b752d015d54428ff3411a8aceb4d9810384da445a	{"receiptId":"9803f4e0-8d57-402f-af15-d2c666b6ca4f","tenantId":"254f0729-6da4-4417-9e14-89e7debce8e9","kind":"history","subject":"39ef5c096265d10f793bcc5b752d015d54428ff3411a8aceb4d9810384da445a","erasedAt":"2026-12-29T04:30:53.738Z","counts":{"documents":1,"entries":10,"snapshots":4,"versions":0,"comments":0,"messages":0,"held":0,"kept":0},"uid":"b87da6a8-19ba-48cd-a3d9-ac342b46d8e6","seq":10,"link":"4e3bc03eca49b17f7c5b46d9ece0b925847de03bb237fc9db0209b3c76c2dc70","keyId":"552edbaf","signature":"ASDy+bTgQRMUqGjSVGJZNqQnecOdTx0jrlpf4Bi9UmT79JWDDKcmTIiSkp6pKA0imxYKzfE+t2V8f932rwYkCw=="}
254f0729-6da4-4417-9e14-89e7debce8e9	c950455c-6eca-402b-a059-4d1689064850	2026-12-29 04:30:53.848+00	document	\\x941072881a5fa017d71f297553438491675586e0f7c5b52b04a7e623a466c5e2	{"receiptId":"c950455c-6eca-402b-a059-4d1689064850","tenantId":"254f0729-6da4-4417-9e14-89e7debce8e9","kind":"document","subject":"941072881a5fa017d71f297553438491675586e0f7c5b52b04a7e623a466c5e2","erasedAt":"2026-12-29T04:30:53.848Z","counts":{"documents":1,"entries":10,"snapshots":4,"versions":0,"comments":0,"messages":0,"held":0,"kept":0},"uid":"26777dee-e5f5-40c7-ad90-5ccd48a8a5fb","reason":"§ 17 \\"b\\"","keyId":"552edbaf","signature":"Mq3qzUSCbmx/NxknXKoCj8R2iYzg+M9X9vuvAdxrn5a2iHzdQSkpcd9paFwAPcXxLyc9ywYjPmy3bgAmkA0ACw=="}
254f0729-6da4-4417-9e14-89e7debce8e9	0e0f57e2-a2a7-44fb-9f06-7a04fceed24f	2026-12-29 04:30:54.303+00	user	\\x0bb40f8d78793f9af93e51f487f6df456807bb7b2a549cd088f3c33b2c4870dc	{"receiptId":"0e0f57e2-a2a7-44fb-9f06-7a04fceed24f","tenantId":"254f0729-6da4-4417-9e14-89e7debce8e9","kind":"user","subject":"0bb40f8d78793f9af93e51f487f6df456807bb7b2a549cd088f3c33b2c4870dc","erasedAt":"2026-12-29T04:30:54.303Z","counts":{"documents":5,"entries":24,"snapshots":0,"versions":0,"comments":1,"messages":1,"held":0,"kept":0},"comments":"anonymize","reason":"case 4711","keyId":"b846b8e8","signature":"DLlWQ+XrXiffA3QZKpF24+auiCYDlF9Ds3x8u2y70Q57uoYJZyti8RDaLR5avuXg2nJ+LvPRClrmiA9k3hXSBw=="}
f81d1a89-b0b8-4091-9081-2c3ea61d025c	6123ab6c-a5c0-46be-962d-d5018ba0a767	2026-12-29 04:30:55.107+00	tenant	\\x7a198c7d67447132dfceae176ac8cd3902a2c5c23a88df603301e9594914b662	{"receiptId":"6123ab6c-a5c0-46be-962d-d5018ba0a767","tenantId":"f81d1a89-b0b8-4091-9081-2c3ea61d025c","kind":"tenant","subject":"7a198c7d67447132dfceae176ac8cd3902a2c5c23a88df603301e9594914b662","erasedAt":"2026-12-29T04:30:55.107Z","counts":{"documents":1,"entries":3,"snapshots":1,"versions":0,"comments":0,"messages":0,"held":0,"kept":0},"keyId":"b846b8e8","signature":"fq1cd5jDyiGMrU93bZF5DDVt8ZF0wNcNgheF9CFvd0rW+PrH+UGXAxpzJNSyU5osTzZYasptDLXbwd/FCvOMDQ=="}
\.


--
-- Data for Name: retention; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.retention (tenant_id, rules) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	[{"keepSnapshots":100,"prefix":""},{"eraseIdleAfterDays":90,"keepAtLeastDays":7,"maxAgeDays":30,"prefix":"scratch/"}]
\.


--
-- Data for Name: segments; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.segments (tenant_id, doc_key, first_seq, last_seq, last_at, size, link, data) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	6	4000000001	4000000002	2024-05-01 12:00:00+00	49	\\x21aeae5235917a3b3f2cdc3795cf35d65636ff79e728130e7e043e66ca4b9065	\\x00eec19aa0f33102155b7b226174223a302c2264656c657465223a357d5d00001c5b7b226174223a342c22696e73657274223a222043616c6d2e227d5d
254f0729-6da4-4417-9e14-89e7debce8e9	7	7	10	2026-12-29 04:30:53.624+00	92	\\xbf076e16ecd8a47862af909a8ed64831b0b2f34d1733b5d7fcf2c43dfe05933c	\\x000000175b7b226174223a392c22696e73657274223a2265227d5d0000175b7b226174223a382c22696e73657274223a2264227d5d0000175b7b226174223a372c22696e73657274223a2269227d5d0000175b7b226174223a362c22696e73657274223a2274227d5d
254f0729-6da4-4417-9e14-89e7debce8e9	1	1	8	2026-12-29 04:30:53.077+00	565	\\xbe2f6523b29c0ef8de8177dcfc9bedd0c773f843ad8d062d544934e883828a6e	\\x0128b52ffd60c7000c05004249222990b5e9ffffffffffff97083cf805729822fe6a7ef453136acd346b53c80683cdab4dfdfebb9b945b0610821064ba6b051018c9c86561bc59349fb361e674640342c857480133f3136d77f99f1059608c714bbff3a8a4ffaf24c47b8fd752b7da569555e71ab31b18d44ddd3a62138b0013455591a8448e1b57f4b4a3636b3f2de94974585d81750108003802f766193a8c39bb5136342687d7ddb64016650400f407c80101030302030403030503030603030703030803030903030a03030b03030c03030d03030e03030f0303100303110303120303130303140405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f404142434445464748494a03000418016370b5700546
254f0729-6da4-4417-9e14-89e7debce8e9	2	1	11	2026-12-29 04:30:53.193+00	442	\\x2b7b8f9731e49532e7c746fee3d1b2b2824f53d1073daeef2541f08837ca0d2f	\\x0128b52ffd20b82d0500c249252b90b56d97ef6e058af2ea2b8dd4e9a7e62d8691d8d72632f9dfd0e2a431ed9122dd4b1f3bc9a4975ae44e010e595aafeb0405060de92fd5cba29cca97dc4e88b5f0008181039f68a5c03287c5b20a90f9955ee79511a7a6ea606014c82c70293cb834c7dcac384e74e0039be6696ee85871dc91f062bb17bbb91393771ffdadd3d2eaa116fdbcf331190f71f457be04f18df9b50e0400415421ea59026e1ba72d7b
254f0729-6da4-4417-9e14-89e7debce8e9	3	1	8	2026-12-29 04:30:53.28+00	622	\\x928929ccb5a478feeacf1fd063610f5f0eeb8cbd16e6238f840a13cb72d11407	\\x0128b52ffd601201480000080406010100010101c50600220b2724206b58070c3b28b0e91d244495a87c4b68122281d10ad74631d4220895822e6154f5b70153624000e080f6da6387ed04c76a29061ac5c35c0416c8896c374bc34b245e7b4adb08eaa817b351dbf6833e0e952e188c5980e08499296c21ca2d85588a9772cc254de1443979190379df0e0fe485e7c73fd42a7c622eef3d5b70a0c3156fbb7924c7a7f8961af37178e4f14e34ebe1d5e32bfdc410041720102a05e16d83158c43cb2a658086f271196fc5fc250e530b4a08baaf38a971d89f43c430b2d96d30c93f7b1eedefbe26e36894e12da87a
254f0729-6da4-4417-9e14-89e7debce8e9	4	1	12	2026-12-29 04:30:53.406+00	1691	\\x110d1b30bfb41dc660dab987754ced2f2748911a0ebf90a97a6056506a9c5487	\\x0128b52ffd60e3055800000c09080000000101000000bc090052ce2f2960499c03c02108140c15e8d3a2b6aadfaa470f7e1c670486309dd1c228797536485812ae6d6b28890ceeb5c6ec5e73c97bceb5c7fc1e3b666ecc049a0c2c86b8d515c0aaabbaaa00ba6bd7aa00db96b0450ec52e550eb67aac2aee505a531a33c6aa24c0c820cdbed3900a5f1205b04afafd6636ce1bc8f4a128398d87b100d98280cc01d29f715a2ce429c6e0c7fbd32146474e408486082dd515efc7e8617ea9a8fe149f29c5484ad197ed43f299cf24a32f702dcaf419b3894e311b112b2010126224abf35802b4ae5121f0530a1a2097bc31780c4e0f76c4004620f1fb85bc67df141b94439d0b7e5132dc62a4cb9ae8093e8f306708f0396094fd1c0946e210209b11ba41096fac3b112b01608a7c323a0dc424801272b26b4eeec0c601ee06f0118ad13b03ee4dd028835147d4fa0c50cd04007406960273706c69745f656d65726765706172616772617068696e7365726f76657268656164696e676574060403081308012b33e8aa9e31313233333231313133636520746f2070617373656e67657273595a59585958585a3303020e0b00030403000003000a0900143039d00d06c232782d80058405759bcfc079bb9c72622a10d3825806caa2816f6a135e7a30e8edba3bb8374b25905c
254f0729-6da4-4417-9e14-89e7debce8e9	5	1	16	2026-12-29 04:30:53.551+00	728	\\xe3d4873a9bc1bc7cecd2039ed660c5771dca9294a8148b99ba160a71df56bcbf	\\x0128b52ffd6043013c020002c40e1690b56dff7f51ffe0eb9d6fab60de267d7a5ae9b53ba5a9380e32867900a50320fcdbb7a2f9cc5af0043c938925283958d77e1559eb55e466a6010300b862dd85a42d65750a00a6d1433a30ada603c65bc082352f8f78aecc88287fffaad5c601513d3c601f49af99e0a095c9fdd80090e287283b65aa0f09271a76356afb7e6b4dee2d53360035003000103287d443ad628421b104120837da826bdd5f6d063c4c502024e73357ee198c547186352e562b466fa1972e998dc012c88deafcd79096138d81eb80f5d192c54ecf8ce14f04e5c41a01a88c95c2c81e933ab03207e32a39cc8a33531698e379eee1c5831ebecfefcc61011294f379df97eae0b8b95722485d29d4953ad2a55e50ac5c79f3fffb7bd345ef933f7d3cfde7f7a37b6f1a47db5e29011d6bed0283c7829e09f03658dbb1d6123440d797e6599a27178aa0b0b97faf49d4e469a49f3bf29a7bf176b155e81198823f0118202002a2b46a07a587161ae60bdb701988f08ed18a8482f6ee10c6b861d65f4ab0626763d130c3d0a5812e88e5d0541f50a3e58f0cb09141cdf24b
254f0729-6da4-4417-9e14-89e7debce8e9	1	9	11	2026-12-29 04:30:54.169+00	232	\\x3ad37b703796e5d451591ffc98bd91159ea7985abb98003fb0456c29cfdd62db	\\x000902205b224367734d4451345045424553457851564668635947526f624842303d225d0800595b7b227a223a225c75303030305c75643830305c22222c2261223a5b31653430302c2d302c312e302c31383434363734343037333730393535313631362c6e756c6c5d7d2c393232333337323033363835343737353830375db30804645b2243416b4b4377774e4467385145524954464255574678675a4768736348523466494345694979516c4a69636f4b536f724c4330754c7a41784d6a4d304e5459334f446b364f7a7739506a394151554a44524556475230684a536b744d54513d3d225d
254f0729-6da4-4417-9e14-89e7debce8e9	2	12	14	2026-12-29 04:30:54.186+00	125	\\xa111578060dbc5019055e3022d624291cd952e986c409a012df29e30b0a88742	\\x000602255b7b226174223a37382c2264656c657465223a302c22696e73657274223a22627920227d5d0500285b7b226174223a37322c2264656c657465223a302c22696e73657274223a226c6561766520227d5dd60704255b7b226174223a36392c2264656c657465223a302c22696e73657274223a22736f20227d5d
254f0729-6da4-4417-9e14-89e7debce8e9	3	9	11	2026-12-29 04:30:54.213+00	233	\\x0ac4f2e56dc7cf88b25029d2ca658018eb23e09059237c6a29407e9843d69bc6	\\x000802695b7b2266726f6d223a222f617e3162222c226f70223a226d6f7665222c2270617468223a222f6265727468732f30227d2c7b226f70223a227265706c616365222c2270617468223a222f6265727468732f302f73686970222c2276616c7565223a22536b7561227d5d0a00315b7b2266726f6d223a222f6265727468732f30222c226f70223a22636f7079222c2270617468223a222f617e3162227d5d930704445b7b226f70223a22616464222c2270617468223a222f6265727468732f2d222c2276616c7565223a7b226e756d626572223a382c2273686970223a225465726e227d7d5d
254f0729-6da4-4417-9e14-89e7debce8e9	4	13	15	2026-12-29 04:30:54.233+00	799	\\x52ddce687337d3e353973f7842228954d25e7a8db030f9bfb9659172d1470690	\\x0008043c5b7b226f6666736574223a362c2270617468223a5b302c305d2c2274657874223a226163222c2274797065223a22696e736572745f74657874227d5d0702c3015b7b226e6f6465223a7b226368696c6472656e223a5b7b2274657874223a223232e8aa9ee8aa9e33333231227d5d2c2274797065223a22706172616772617068227d2c2270617468223a5b305d2c2274797065223a2272656d6f76655f6e6f6465227d2c7b226e6f6465223a7b226368696c6472656e223a5b7b2274657874223a2261c3a96362636261227d5d2c2274797065223a22706172616772617068227d2c2270617468223a5b305d2c2274797065223a22696e736572745f6e6f6465227d5dac060093045b7b226e657750617468223a5b305d2c2270617468223a5b302c305d2c2274797065223a226d6f76655f6e6f6465227d2c7b226e657750617468223a5b315d2c2270617468223a5b312c305d2c2274797065223a226d6f76655f6e6f6465227d2c7b226e657750617468223a5b335d2c2270617468223a5b322c305d2c2274797065223a226d6f76655f6e6f6465227d2c7b226e6f6465223a7b226368696c6472656e223a5b5d2c2264617461223a5b7b226e223a357d5d2c2274797065223a2268656164696e67227d2c2270617468223a5b325d2c2274797065223a2272656d6f76655f6e6f6465227d2c7b226e6f6465223a7b2274657874223a224ee8aa9e32333332316f595a5958227d2c2270617468223a5b305d2c2274797065223a2272656d6f76655f6e6f6465227d2c7b226e6f6465223a7b22626f6c64223a747275652c2274657874223a22595833585a227d2c2270617468223a5b305d2c2274797065223a2272656d6f76655f6e6f6465227d2c7b226e6f6465223a7b2274657874223a22746933e8aa9e227d2c2270617468223a5b305d2c2274797065223a2272656d6f76655f6e6f6465227d2c7b226e6f6465223a7b226368696c6472656e223a5b7b2274657874223a223232e8aa9ee8aa9e33333231227d5d2c2274797065223a22706172616772617068227d2c2270617468223a5b305d2c2274797065223a22696e736572745f6e6f6465227d5d
254f0729-6da4-4417-9e14-89e7debce8e9	5	17	19	2026-12-29 04:30:54.268+00	159	\\xf012a8420aa9efd691ec4779fadd33b2f99ec481cb9418df51f6bf5fbdf919bd	\\x000c00585b22415153796874666642415a48324c36377851304141776c6a6232526c516d787659327348414c4b473139384542675945414c4b473139384542774d794d544d6f414c4b473139384542674a705a41463341544941225d0504205b22415148597672764644524745324c36377851305041324e685977413d225dbc05021c5b224151486c6d73516d41796742413231686341466941583441225d
\.


--
-- Data for Name: sessions; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.sessions (id_hash, expires_at, data) FROM stdin;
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
254f0729-6da4-4417-9e14-89e7debce8e9	8	10	{10}	\\xb846b8e8135093a052a7387d9921fe37492a1d84	\\x020000000c22536c61636b207469646522
254f0729-6da4-4417-9e14-89e7debce8e9	3	0	{0,3,6}	\\xb846b8e8c33751fee5f83517b8fc1bfe46359964	\\x020000000d7b22626572746873223a5b5d7d000b02357b226e756d626572223a302c2273686970223a22536b7561227d2c7b226e756d626572223a302c2273686970223a225465726e227d00300132342c2273686970223a225465726e227d5d2c22612f62223a7b226e756d626572223a302c2273686970223a22536b7561227d
254f0729-6da4-4417-9e14-89e7debce8e9	6	4000000000	{4000000000}	\\xb846b8e842dfae1cc1547de58c2d3edf3ccc78df	\\x020000000622466f672e22
254f0729-6da4-4417-9e14-89e7debce8e9	6	4000000002	{4000000002}	\\xb846b8e8b62adb75dd5ab0717bf3728684f0ce52	\\x02000000072243616c6d2e22
254f0729-6da4-4417-9e14-89e7debce8e9	1	0	{0,5}	\\xb846b8e87f4425eb96bbbc5f456ec78fa8d62320	\\x020000000b7b22726f7773223a5b5d7d000201157a223a31653430302c2261223a225c756438303022
254f0729-6da4-4417-9e14-89e7debce8e9	7	6	{6,9}	\\xb846b8e8cd99390abd62a2a86e8150034ff91c6c	\\x020000000822536c61636b202200070103746964
254f0729-6da4-4417-9e14-89e7debce8e9	4	0	{0,3,6,9,12}	\\xb846b8e8a062cb637f035cb3fc496e69b4659a3b	\\x0328b52ffd602000550500a2c9232980b5cd013330032b519011682d1c01657dafabb52e6b9fd66e503683e62216b5e3077349f13003d19189c710bcc68fdbf072aa8ebb37cbc22c4cc3b843a13d16029ebe72e0634779f7884e195922045e7b49e22e2c7bb36ba2bca75c58a6300cda635db2f146f1467b78b6017df758a72e4794292a5aa436c2d0ecda387c0370bf72e0295f394d097ae52c5a6b0108007d2860321e10caea3f7149ef0088100a1c14d15cadcc
254f0729-6da4-4417-9e14-89e7debce8e9	2	0	{0,3,6,9}	\\xb846b8e825fc70319ce776818745c059678dc6b5	\\x020000000e2254696465207461626c655c6e22000d010d48696768207761746572617420001a0119c38672c3b8736bc3b862696e6720f09f8c8a20636f6d657320003301125c22616e20686f75725c2220616674657220
254f0729-6da4-4417-9e14-89e7debce8e9	5	0	{0,3,6,9,12,15}	\\xb846b8e85c3d41b6526984a192666a269dd91c73	\\x0328b52ffd6065011d0800b20b2b32506d920e3053c286625a225d00803e53eb1856df78fc3758f3dd19cec790259d253e324bb422bba84c434fd416114bf64e32273660f418fc27df4849678ac504e03381d46f4fe9f926271a3d16c2d040e03c5d394c5e91fa0c038f1df12e111050c6f945ebf8e8b18c143511b1401d0e5e288969b1c907bba2df05054b6a360d9af56a414788e48329be40602b6f7a4f34622fd6f650b98c83cbb84a4a0ab3c95b053c3638421626b4b73d21203002829cc13be9210111600cc5e491d85e186950b9a41c963754c905531e21aea1aa48baae12cfac525eb82dede6893344e1362b96a0210ac649562242bac63f2f72c3f04eb06558b624f221c9d1c6832103
254f0729-6da4-4417-9e14-89e7debce8e9	2	12	{12}	\\xb846b8e8dad30917fc6c9b802d30377034880b7d	\\x02000000542254696465207461626c655c6e48696768207761746572617420c38672c3b8736bc3b862696e6720f09f8c8a20636f6d6573205c22616e20686f75725c2220616674657220e6bdae207475726e732c20736f2022
254f0729-6da4-4417-9e14-89e7debce8e9	3	9	{9}	\\xb846b8e8b252d734295c7061bdc745fd6421ae5e	\\x020000005d7b22626572746873223a5b7b226e756d626572223a302c2273686970223a22536b7561227d2c7b226e756d626572223a342c2273686970223a225465726e227d2c7b226e756d626572223a382c2273686970223a225465726e227d5d7d
254f0729-6da4-4417-9e14-89e7debce8e9	4	15	{15}	\\xb846b8e88d1289aee764b443605850244667b77c	\\x02000000395b7b226368696c6472656e223a5b7b2274657874223a2261c3a963626362616361227d5d2c2274797065223a22706172616772617068227d5d
254f0729-6da4-4417-9e14-89e7debce8e9	5	18	{18}	\\xb846b8e81e118f8e0ee93ba5bd36841db2d640d4	\\x0328b52ffd20cadd04005407010000c5010307d8bebbc50d00010103786d6c0100092101036d61700162010101047465787401840b05c3a9616263880a017dfae3630f0363616305b286d7df04000284010132810201c60304626f6c64027b7d86046e756c6c03e59ac4260004015981020301000c0200020301e59ac4260101030e005b65feb84731c564ae43f0a032ad536e5899c1724466c356b9c4130bccc641045506
254f0729-6da4-4417-9e14-89e7debce8e9	2	15	{15}	\\xb846b8e8874c695010d01c694f4e1d1908dd3e9e	\\x02000000612254696465207461626c655c6e48696768207761746572617420c38672c3b8736bc3b862696e6720f09f8c8a20636f6d6573205c22616e20686f75725c2220616674657220e6bdae207475726e732c20736f206c65617665206279207369782e22
254f0729-6da4-4417-9e14-89e7debce8e9	3	12	{12}	\\xb846b8e836f7b17b8c1055ebdc92ed159cd8e22c	\\x020000005d7b22626572746873223a5b7b226e756d626572223a302c2273686970223a22536b7561227d2c7b226e756d626572223a342c2273686970223a225465726e227d2c7b226e756d626572223a382c2273686970223a225465726e227d5d7d
254f0729-6da4-4417-9e14-89e7debce8e9	10	0	{0}	\\xb846b8e80a41605746d3b0855067120caf6d3d01	\\x0201000000
254f0729-6da4-4417-9e14-89e7debce8e9	10	3	{3}	\\xb846b8e840c8d68487a42efe4a9fb92d05282e1a	\\x02000000052241677222
254f0729-6da4-4417-9e14-89e7debce8e9	10	6	{6}	\\xb846b8e85a6389a7233cdb4925d7da126549e8a5	\\x02000000082241677265656422
3013df7b-108b-4416-b63a-4c5df50d4571	12	0	{0}	\\xb846b8e8569a53a8cabbdd0e18e83962004c023d	\\x0201000000
\.


--
-- Data for Name: tenant_names; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.tenant_names (name, tenant_id) FROM stdin;
harbour	254f0729-6da4-4417-9e14-89e7debce8e9
pilots	3013df7b-108b-4416-b63a-4c5df50d4571
\.


--
-- Data for Name: tenants; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.tenants (tenant_id, created_at, suspended, erasing, erased_so_far, max_stored_bytes, max_documents, max_requests_per_second, snapshot_every, default_format, has_rules) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	2026-12-29 04:30:52.71+00	f	f	\N	1000000000	500	\N	3	text	t
3013df7b-108b-4416-b63a-4c5df50d4571	2026-12-29 04:30:55.173+00	f	f	\N	\N	\N	\N	\N	\N	f
\.


--
-- Data for Name: unsealed; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.unsealed (tenant_id, doc_key, due_at) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	1	2999-01-01 00:00:00+00
254f0729-6da4-4417-9e14-89e7debce8e9	2	2999-01-01 00:00:00+00
254f0729-6da4-4417-9e14-89e7debce8e9	3	2999-01-01 00:00:00+00
254f0729-6da4-4417-9e14-89e7debce8e9	4	2999-01-01 00:00:00+00
254f0729-6da4-4417-9e14-89e7debce8e9	5	2999-01-01 00:00:00+00
254f0729-6da4-4417-9e14-89e7debce8e9	10	2999-01-01 00:00:00+00
3013df7b-108b-4416-b63a-4c5df50d4571	12	2999-01-01 00:00:00+00
\.


--
-- Data for Name: versions; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.versions (tenant_id, doc_key, seq, created_at, name, mac, data) FROM stdin;
254f0729-6da4-4417-9e14-89e7debce8e9	3	5	2026-12-29 04:30:53.293+00	Draft	\\xb846b8e834a28896da8b1813d11194219cacf990	\\x02000000427b22626572746873223a5b7b226e756d626572223a302c2273686970223a22536b7561227d2c7b226e756d626572223a342c2273686970223a225465726e227d5d7d
254f0729-6da4-4417-9e14-89e7debce8e9	6	7	2026-12-29 04:30:53.592+00	Before the log	\\xb846b8e83bc355d4978319d1d1e4f7a2848fe7b5	\\x02000000072247616c652e22
254f0729-6da4-4417-9e14-89e7debce8e9	1	5	2026-12-29 04:30:53.093+00	Draft	\\xb846b8e8d7409eaa8e59128afc27425e912f614b	\\x02000000187b227a223a31653430302c2261223a225c7564383030227d
254f0729-6da4-4417-9e14-89e7debce8e9	7	2	2026-12-29 04:30:53.697+00	Dropped	\\xb846b8e8e35d0c01b42f4c440fb3b9ffc1dc1fbd	\\x020000000422536c22
254f0729-6da4-4417-9e14-89e7debce8e9	4	5	2026-12-29 04:30:53.421+00	Draft	\\xb846b8e83bace4d1bc7e8ba684e9a404da75cc60	\\x020000003f5b7b226368696c6472656e223a5b7b2274657874223a224ee8aa9e32333332316f746933e8aa9e227d5d2c2274797065223a22706172616772617068227d5d
254f0729-6da4-4417-9e14-89e7debce8e9	2	5	2026-12-29 04:30:53.21+00	Draft	\\xb846b8e821dc308ffa2a57e24ce74323cf0027bc	\\x020000002e2254696465207461626c655c6e48696768207761746572617420c38672c3b8736bc3b862696e6720f09f8c8a2022
254f0729-6da4-4417-9e14-89e7debce8e9	5	5	2026-12-29 04:30:53.557+00	Draft	\\xb846b8e8d51f0478d6c2c7ddd25df0cc0d8e150e	\\x0201000084010206d8bebbc50d00070103786d6c03097061726167726170680700d8bebbc50d00060400d8bebbc50d0106c3a9636362632800d8bebbc50d0002696401770135c6d8bebbc50d05d8bebbc50d0604626f6c64027b7d86d8bebbc50d0604626f6c64046e756c6c02e59ac4260004010474657874015981e59ac426000201e59ac426010102
\.


--
-- Name: documents_doc_key_seq; Type: SEQUENCE SET; Schema: annals; Owner: -
--

SELECT pg_catalog.setval('annals.documents_doc_key_seq', 12, true);


--
-- Name: meters_meter_seq; Type: SEQUENCE SET; Schema: annals; Owner: -
--

SELECT pg_catalog.setval('annals.meters_meter_seq', 3, true);


--
-- Name: accounts accounts_email_key; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.accounts
    ADD CONSTRAINT accounts_email_key UNIQUE (email);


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
-- Name: receipts receipts_pkey; Type: CONSTRAINT; Schema: annals; Owner: -
--

ALTER TABLE ONLY annals.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (tenant_id, receipt_id);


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
-- Name: sessions_by_expiry; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX sessions_by_expiry ON annals.sessions USING btree (expires_at);


--
-- Name: sign_in_attempts_by_age; Type: INDEX; Schema: annals; Owner: -
--

CREATE INDEX sign_in_attempts_by_age ON annals.sign_in_attempts USING btree (since);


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
-- Name: commenters; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.commenters ENABLE ROW LEVEL SECURITY;

--
-- Name: comments; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.comments ENABLE ROW LEVEL SECURITY;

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
-- Name: receipts; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.receipts ENABLE ROW LEVEL SECURITY;

--
-- Name: retention; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.retention ENABLE ROW LEVEL SECURITY;

--
-- Name: jobs scheduler; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY scheduler ON annals.jobs FOR SELECT USING ((current_setting('annals.scheduler'::text, true) = 'on'::text));


--
-- Name: unsealed scheduler; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY scheduler ON annals.unsealed FOR SELECT USING ((current_setting('annals.scheduler'::text, true) = 'on'::text));


--
-- Name: segments; Type: ROW SECURITY; Schema: annals; Owner: -
--

ALTER TABLE annals.segments ENABLE ROW LEVEL SECURITY;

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
-- Name: commenters tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.commenters USING ((tenant_id = annals.tenant()));


--
-- Name: comments tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.comments USING ((tenant_id = annals.tenant()));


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
-- Name: receipts tenant; Type: POLICY; Schema: annals; Owner: -
--

CREATE POLICY tenant ON annals.receipts USING ((tenant_id = annals.tenant()));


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
-- PostgreSQL database dump complete
--



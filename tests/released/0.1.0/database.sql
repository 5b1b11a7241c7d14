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
        SET mac = new.mac,
            head_seq = new.head,
            head_link = new.link,
            updated_at = new.time,
            next_actor = new.next_actor,
            -- Both start with the codec byte.
            tail = new.records || substr(doc.tail, 2),
            tail_entries = doc.tail_entries + new.count,
            stored_bytes = doc.stored_bytes + length(new.records) - least(doc.tail_entries, 1)
        FROM unnest(_rows, _docs, _macs, _counts, _heads, _links, _times, _next_actors, _records)
            WITH ORDINALITY AS new (row, doc, mac, count, head, link, time, next_actor, records, number)
        WHERE doc.tenant_id = _tenant AND doc.ctid = new.row AND doc.doc_key = new.doc
        RETURNING new.number, new.count, doc.doc_key,
            length(new.records) - least(doc.tail_entries - new.count, 1) AS growth,
            doc.sealed_seq = new.head - new.count AS was_sealed,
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
933a7977-4636-4afe-9cc0-b3553acb9e0e	2026-12-29 03:21:33.824+00	0	harbourmaster@example.com	$argon2id$v=19$m=19456,t=2,p=1$J12pTWYN+NOhYBh4oWKHSg$eczitCcolSljQ1DmJmBoxVD9yagN59gJFyX+8evsaac	\N	\N
\.


--
-- Data for Name: actors; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.actors (tenant_id, doc_key, actor, client_id, user_id, salt, digest, mac, entries, first_seq, last_seq, first_at, last_at, enrolled_at) FROM stdin;
e064e6a2-8075-47da-b67b-9886049139e7	3	2	tab-0	ann	\\x31af78dfcbdba81555022a27492fb8f8	\N	\N	3	3	12	2026-12-29 03:21:25.76+00	2026-12-29 03:21:31.452+00	2026-12-29 03:21:25.765403+00
e064e6a2-8075-47da-b67b-9886049139e7	7	0	c	ann	\\x702ed20414444d449b7a263a8b953fa0	\N	\N	4	7	10	2026-12-29 03:21:27.648+00	2026-12-29 03:21:27.648+00	2026-12-29 03:21:27.655693+00
e064e6a2-8075-47da-b67b-9886049139e7	6	0	pen	ann	\\x8e24bdfe7aa7efe6701c38a99e78bbe7	\N	\N	1	4000000001	4000000001	1969-12-31 23:59:59.25+00	1969-12-31 23:59:59.25+00	2026-12-29 03:21:27.484043+00
e064e6a2-8075-47da-b67b-9886049139e7	1	0	tab-1	bo	\\xcfe8a9b658a7aa7e8a012618633e1e8c	\N	\N	4	1	10	2026-12-29 03:21:24.506+00	2026-12-29 03:21:29.911+00	2026-12-29 03:21:24.537457+00
e064e6a2-8075-47da-b67b-9886049139e7	6	1		\N	\\x33046bcc508ca4ccd16fbece4690900c	\N	\N	1	4000000002	4000000002	2024-05-01 12:00:00+00	2024-05-01 12:00:00+00	2026-12-29 03:21:27.484043+00
e064e6a2-8075-47da-b67b-9886049139e7	1	3	tab-0	\N	\\x74a63a346a8739bd2901c927096b6a0d	\N	\N	1	6	6	2026-12-29 03:21:24.774+00	2026-12-29 03:21:24.774+00	2026-12-29 03:21:24.789899+00
e064e6a2-8075-47da-b67b-9886049139e7	1	1		\N	\N	\\x90706355858443778a53075978c11a167a9237aaf9fbd15d723ad62d3cfe98e7	\\xb846b8e83872bbec481ea51480418f77f8cd16a3	4	2	11	2026-12-29 03:21:24.603+00	2026-12-29 03:21:29.952+00	2026-12-29 03:21:24.608354+00
e064e6a2-8075-47da-b67b-9886049139e7	2	0	tab-1	bo	\\x7e18cb10944542e9fd2c62b7efdc6508	\N	\N	5	1	13	2026-12-29 03:21:25.257+00	2026-12-29 03:21:30.088+00	2026-12-29 03:21:25.266681+00
e064e6a2-8075-47da-b67b-9886049139e7	1	2	tab-0	ann	\\x2753d6b15aa4677b7b6a14f0804c5abc	\N	\N	3	3	12	2026-12-29 03:21:24.651+00	2026-12-29 03:21:31.339+00	2026-12-29 03:21:24.653401+00
e064e6a2-8075-47da-b67b-9886049139e7	2	3	tab-0	\N	\\x3ae3d8e130dcacd127e60cf2be1f264b	\N	\N	1	6	6	2026-12-29 03:21:25.412+00	2026-12-29 03:21:25.412+00	2026-12-29 03:21:25.413147+00
e064e6a2-8075-47da-b67b-9886049139e7	2	1		\N	\N	\\x74ba05b096f0e5b7ede38e382c2415cebdf0e25997bcb97152504212b3914e56	\\xb846b8e8770ef7330e3bbe38ed0fb78a7fc90a4c	5	2	14	2026-12-29 03:21:25.302+00	2026-12-29 03:21:30.14+00	2026-12-29 03:21:25.303766+00
e064e6a2-8075-47da-b67b-9886049139e7	3	0	tab-1	bo	\\x428ef9305e03a8a83032379ff94ebcd1	\N	\N	4	1	10	2026-12-29 03:21:25.7+00	2026-12-29 03:21:30.256+00	2026-12-29 03:21:25.703385+00
e064e6a2-8075-47da-b67b-9886049139e7	4	0	tab-1	bo	\\x04e12d6011a9a69d6f9d7800cb98a973	\N	\N	6	1	16	2026-12-29 03:21:26.086+00	2026-12-29 03:21:31.51+00	2026-12-29 03:21:26.097827+00
e064e6a2-8075-47da-b67b-9886049139e7	3	3	tab-0	\N	\\x45c8ac292bd76f898215fe3207679389	\N	\N	1	6	6	2026-12-29 03:21:25.863+00	2026-12-29 03:21:25.863+00	2026-12-29 03:21:25.86626+00
e064e6a2-8075-47da-b67b-9886049139e7	3	1		\N	\N	\\xbbcb569c125793002fcd7104583f3cd4083a47104d70135290810d12cce9f931	\\xb846b8e825deb637b49cf9b2dcd897a9787bca96	4	2	11	2026-12-29 03:21:25.733+00	2026-12-29 03:21:30.279+00	2026-12-29 03:21:25.735709+00
e064e6a2-8075-47da-b67b-9886049139e7	2	2	tab-0	ann	\\x32606d4e5acec56275ef209d2f69689d	\N	\N	4	3	15	2026-12-29 03:21:25.327+00	2026-12-29 03:21:31.385+00	2026-12-29 03:21:25.329445+00
e064e6a2-8075-47da-b67b-9886049139e7	4	2	tab-0	ann	\\xe7254ce8fccf79bbf3fc8462fdb0e5df	\N	\N	4	3	15	2026-12-29 03:21:26.159+00	2026-12-29 03:21:30.472+00	2026-12-29 03:21:26.163071+00
e064e6a2-8075-47da-b67b-9886049139e7	4	3	tab-0	\N	\\x5ae864fcaf00e7ae4998ad83831dae46	\N	\N	1	6	6	2026-12-29 03:21:26.248+00	2026-12-29 03:21:26.248+00	2026-12-29 03:21:26.249797+00
e064e6a2-8075-47da-b67b-9886049139e7	4	1		\N	\N	\\x8b7727f1b5297fbb35b1a6afc6edb11ec2ccc51c519db88abf1cecbd54edd8bd	\\xb846b8e8ac5282c36675788f8ff8d645f94c21a8	5	2	14	2026-12-29 03:21:26.132+00	2026-12-29 03:21:30.416+00	2026-12-29 03:21:26.13409+00
e064e6a2-8075-47da-b67b-9886049139e7	5	0	tab-1	bo	\\x8fd68447906006bad170cc55b8bc713e	\N	\N	7	1	19	2026-12-29 03:21:26.678+00	2026-12-29 03:21:30.618+00	2026-12-29 03:21:26.694903+00
e064e6a2-8075-47da-b67b-9886049139e7	5	4	tab-2	cy	\\x482eafdf9df8b9ac0103d09502a6f0de	\N	\N	1	20	20	2026-12-29 03:21:31.563+00	2026-12-29 03:21:31.563+00	2026-12-29 03:21:31.585057+00
e064e6a2-8075-47da-b67b-9886049139e7	5	2	tab-0	ann	\\x11e156415487b12e106c0c65123786f1	\N	\N	5	3	18	2026-12-29 03:21:26.738+00	2026-12-29 03:21:30.568+00	2026-12-29 03:21:26.748715+00
e064e6a2-8075-47da-b67b-9886049139e7	5	3	tab-0	\N	\\x95a949333ceb8c27e46a77a54a39cd84	\N	\N	1	6	6	2026-12-29 03:21:26.855+00	2026-12-29 03:21:26.855+00	2026-12-29 03:21:26.866283+00
e064e6a2-8075-47da-b67b-9886049139e7	5	1		\N	\N	\\x7dec5efd55b27d90d2ad7581976437d99606f6580edd3c7eab2586fca9362651	\\xb846b8e8cfceabdcb17a8e7e727eed64117b4f57	6	2	17	2026-12-29 03:21:26.71+00	2026-12-29 03:21:30.544+00	2026-12-29 03:21:26.713007+00
e064e6a2-8075-47da-b67b-9886049139e7	10	0	c	ann	\\x5bee85c65c318c377ba81842d179a6ff	\N	\N	6	1	6	2026-12-29 03:21:31.734+00	2026-12-29 03:21:31.734+00	2026-12-29 03:21:31.742829+00
6c0b6252-34f6-4ab4-8f68-83b20ed01ab4	12	0	c	ann	\\xbd4784bcfcb3ef182cdd94ea99df06f9	\N	\N	0	\N	\N	\N	\N	2026-12-29 03:21:35.431546+00
\.


--
-- Data for Name: audit; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.audit (tenant_id, number, at, actor, action, refusal, doc_key, doc_hash, user_hash, user_clue, details, link) FROM stdin;
e064e6a2-8075-47da-b67b-9886049139e7	1	2026-12-29 03:21:23.807+00	operator	tenant.create	\N	\N	\N	\N	\N	{}	\\x86d19e16dc1bab18b4d4ef00377914104989ab724a70a3f7c80423756b917a2a
e064e6a2-8075-47da-b67b-9886049139e7	2	2026-12-29 03:21:23.82+00	operator	key.create	\N	\N	\N	\N	\N	{"expiresAt":null,"keyId":"0ae90a81-8700-4cda-b908-3e300c762292","scopes":["read","write","prune","erase","admin"]}	\\xbeb3390a9c128c36e18e102df6993fd5159da075736ce21a85425c2018567c16
e064e6a2-8075-47da-b67b-9886049139e7	3	2026-12-29 03:21:23.937+00	key:0ae90a81-8700-4cda-b908-3e300c762292	settings.change	\N	\N	\N	\N	\N	{"snapshotEvery":3}	\\xab37dd7a349cd66f7edee71340bffd3f490fa0df5f16cb5a98f21eb1bd1e6391
e064e6a2-8075-47da-b67b-9886049139e7	4	2026-12-29 03:21:27.541+00	key:0ae90a81-8700-4cda-b908-3e300c762292	document.import	\N	6	\\xf259a704d8009af16b286b83d0770f3bfd700314b3b3f3907afa28a6c0ccc9e3	\N	\N	{"created":true,"entries":2,"headSeq":4000000002}	\\x3d05b93f7779a0e9a565532ab21d8701b650eaaab33d50d6267dd19a4bcafaa8
e064e6a2-8075-47da-b67b-9886049139e7	5	2026-12-29 03:21:28.153+00	key:0ae90a81-8700-4cda-b908-3e300c762292	document.prune	\N	7	\\xb2c894737736c058c93ce4e7b81cb3bd36922e17d361b983eaaff2de1175e20c	\N	\N	{"earliestSeq":6,"entries":6,"snapshots":2}	\\x1fe2de95c51de37999e7790f454f127eec88d25fd19dfa9e3ad4adb2475895a7
e064e6a2-8075-47da-b67b-9886049139e7	6	2026-12-29 03:21:28.341+00	key:0ae90a81-8700-4cda-b908-3e300c762292	history.erase	\N	8	\\x616de81ba1424dd6e593ef3fbaf007228f29c66c33f29df1811cbd5fb66d8d32	\N	\N	{"counts":{"comments":0,"documents":1,"entries":10,"held":0,"kept":0,"messages":0,"snapshots":4,"versions":0},"receiptId":"9ff08304-bc2c-46e5-bd7a-08c396558fdc","seq":10}	\\xd4a739ebb9ce48fc58d4130047b3a14ca3894de3d82222a798ea712edd5a92f8
e064e6a2-8075-47da-b67b-9886049139e7	7	2026-12-29 03:21:28.761+00	key:0ae90a81-8700-4cda-b908-3e300c762292	document.erase	\N	\N	\\x77f4c649edf17a89c2f0f438eac11980269819558c7511191ab53ab428e11dcf	\N	\N	{"counts":{"comments":0,"documents":1,"entries":10,"held":0,"kept":0,"messages":0,"snapshots":4,"versions":0},"receiptId":"99758336-f365-4550-bf6c-5920f8ec427b"}	\\x9d6d08d00bf2a91752c16ee6c5c64d5c1ba9e83c41d00ee46302f626155befdc
e064e6a2-8075-47da-b67b-9886049139e7	8	2026-12-29 03:21:29.344+00	system	secret.rotate	\N	\N	\N	\N	\N	{"keyId":"b846b8e8"}	\\x7f0a768ef36ae50e4e93440f0f06abb34b2b1f8f4c6965f55228fc1326eefee5
e064e6a2-8075-47da-b67b-9886049139e7	9	2026-12-29 03:21:30.769+00	key:0ae90a81-8700-4cda-b908-3e300c762292	user.erase.start	\N	\N	\N	\\xea6b70e77ed10ef89aad78e86dac408a3147d0124b04755a440fc2f18ba88c65	3933185683550722449	{"receiptId":"df23d402-59af-40e4-8257-67e61ab68a82"}	\\xe90fdd05b28a6461961c13325f0902fbe9c8a8d543ff098f0ed2c38b17db4c0f
e064e6a2-8075-47da-b67b-9886049139e7	10	2026-12-29 03:21:31.284+00	key:0ae90a81-8700-4cda-b908-3e300c762292	user.erase	\N	\N	\N	\\xea6b70e77ed10ef89aad78e86dac408a3147d0124b04755a440fc2f18ba88c65	3933185683550722449	{"counts":{"comments":1,"documents":5,"entries":24,"held":0,"kept":0,"messages":1,"snapshots":0,"versions":0},"receiptId":"df23d402-59af-40e4-8257-67e61ab68a82"}	\\xc1451f5a8a315e16e3675e88172ddfa53dacada7e747dbcaf615b2e5c17dc319
e064e6a2-8075-47da-b67b-9886049139e7	11	2026-12-29 03:21:31.917+00	key:0ae90a81-8700-4cda-b908-3e300c762292	hold.place	\N	\N	\N	\N	\N	{"holdId":"6ccf7de3-cf6a-4758-880e-7fb4e564d8af","kind":"prefix"}	\\x59ddcc968c9df860c62497025a8f2f9b71459b7250665cfc6034d9255294c2e4
e064e6a2-8075-47da-b67b-9886049139e7	12	2026-12-29 03:21:32.049+00	key:0ae90a81-8700-4cda-b908-3e300c762292	comment.replace	\N	10	\\x09e665db72586cb0e442366975434cea0a647d36d8efffac02c2d63f40379ce1	\N	\N	{"threadCreatedAt":"2024-05-01T12:00:00.000Z"}	\\xd2f6c50d161d4298db68260476b536ec4975b19374970c5203a4c293c0be3d26
e064e6a2-8075-47da-b67b-9886049139e7	13	2026-12-29 03:21:32.092+00	key:0ae90a81-8700-4cda-b908-3e300c762292	document.erase	legal_hold	10	\\x09e665db72586cb0e442366975434cea0a647d36d8efffac02c2d63f40379ce1	\N	\N	{}	\\x25ebeb8fcdc67e854d78115adf42f2e0359acacbca1b5c91e26bd89ea4cd7d70
e064e6a2-8075-47da-b67b-9886049139e7	14	2026-12-29 03:21:32.173+00	key:0ae90a81-8700-4cda-b908-3e300c762292	settings.change	\N	\N	\N	\N	\N	{"defaultFormat":"text","retention":[{"keepSnapshots":100,"prefixBytes":0},{"eraseIdleAfterDays":90,"keepAtLeastDays":7,"maxAgeDays":30,"prefixBytes":8}]}	\\xe661f32d5fa24b2a145fbf7049fe4a481ad48fba99f33ce08ba0315f4ffbbbdc
e064e6a2-8075-47da-b67b-9886049139e7	15	2026-12-29 03:21:32.512+00	operator	tenant.change	\N	\N	\N	\N	\N	{"previousQuota":{"documents":null,"requestsPerSecond":null,"storedBytes":null},"quota":{"documents":500,"requestsPerSecond":null,"storedBytes":1000000000}}	\\x307dcee56e4e698045de39a8927de166038fde3e770e499bde98e69490efd039
e064e6a2-8075-47da-b67b-9886049139e7	16	2026-12-29 03:21:32.58+00	key:0ae90a81-8700-4cda-b908-3e300c762292	key.create	\N	\N	\N	\N	\N	{"expiresAt":"2999-01-01T00:00:00.000Z","keyId":"faa49897-9009-440c-ba0a-c98f8bb45c38","scopes":["read"]}	\\x7b845b6d6800d4678830358191d6c22919baa8cf50d50f4212702364c03e2023
e064e6a2-8075-47da-b67b-9886049139e7	17	2026-12-29 03:21:33.046+00	key:0ae90a81-8700-4cda-b908-3e300c762292	user.export	\N	\N	\N	\\x94828f5d7144f59e7e95ca4d37f703ba854d110a15858bc517142916af5ed525	-2956396054689333806	{"format":"json"}	\\x9b92217f540fca6e0d1ab557721077c749896678ec3d3a7d118b1b7bb39d16d6
e064e6a2-8075-47da-b67b-9886049139e7	18	2026-12-29 03:21:33.485+00	operator	member.invite	\N	\N	\N	\N	\N	{"invitationId":"b38a8af9-4e3a-437e-9f41-9a22e0641471","role":"admin"}	\\xc30e4b42eb0157bf2cc4ebc29053cf748f1c01f0c6cc1ce0aca978df3c3f72f0
e064e6a2-8075-47da-b67b-9886049139e7	19	2026-12-29 03:21:33.84+00	member:933a7977-4636-4afe-9cc0-b3553acb9e0e	member.join	\N	\N	\N	\N	\N	{"invitationId":"b38a8af9-4e3a-437e-9f41-9a22e0641471","role":"admin"}	\\xec5636f1b9681668f0b6aa21394098fe499ba11bdf98260f39fe8e9a768627ab
e064e6a2-8075-47da-b67b-9886049139e7	20	2026-12-29 03:21:34.749+00	key:0ae90a81-8700-4cda-b908-3e300c762292	tenant.export	\N	\N	\N	\N	\N	{}	\\x9b7533e417a7ebdbfd30d5d9bd2de7820add119d5b08a01ce374f4a13473c508
6c0b6252-34f6-4ab4-8f68-83b20ed01ab4	1	2026-12-29 03:21:35.229+00	operator	tenant.create	\N	\N	\N	\N	\N	{}	\\x23d610c3748edd024221534d0493e35b3dcd336e7e73238a623c32561491da0c
6c0b6252-34f6-4ab4-8f68-83b20ed01ab4	2	2026-12-29 03:21:35.239+00	operator	key.create	\N	\N	\N	\N	\N	{"expiresAt":null,"keyId":"e7b57b2a-df9d-4a05-85d1-d4009cb3f136","scopes":["read","write","prune","erase","admin"]}	\\xce213a32dc93f57c838e7efb7588e965e9adc5d091f6dc3d287feb0ced7726b9
6c0b6252-34f6-4ab4-8f68-83b20ed01ab4	3	2026-12-29 03:21:35.596+00	key:e7b57b2a-df9d-4a05-85d1-d4009cb3f136	user.erase.start	\N	\N	\N	\\xdae33b8f5ceebd9bd3b1a47eaffa6300ab755618f0037bedfc4cebfb1fb0829c	-1382485933307751473	{"receiptId":"11aedfe8-969f-4da1-b891-0ebe317e2922"}	\\x0d925f5189c9a8d43a160e0d981e87173f478804dde91f3880ff822c6ebe0047
\.


--
-- Data for Name: audit_heads; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.audit_heads (tenant_id, number, at, link, broken_at, mac) FROM stdin;
e064e6a2-8075-47da-b67b-9886049139e7	20	2026-12-29 03:21:34.749+00	\\x9b7533e417a7ebdbfd30d5d9bd2de7820add119d5b08a01ce374f4a13473c508	\N	\\xb846b8e8267ce69c5ef69d2e11af6ef61d98978c
6c0b6252-34f6-4ab4-8f68-83b20ed01ab4	3	2026-12-29 03:21:35.596+00	\\x0d925f5189c9a8d43a160e0d981e87173f478804dde91f3880ff822c6ebe0047	\N	\\xb846b8e899cb81ab029873b5d68289fb92833dd7
\.


--
-- Data for Name: commenters; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.commenters (tenant_id, doc_key, messages, comment_id, user_id) FROM stdin;
e064e6a2-8075-47da-b67b-9886049139e7	4	1	t1	ann
e064e6a2-8075-47da-b67b-9886049139e7	10	2	t1	ann
\.


--
-- Data for Name: comments; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.comments (tenant_id, doc_key, created_at, saved_at, is_resolved, id, thread) FROM stdin;
e064e6a2-8075-47da-b67b-9886049139e7	4	2024-05-01 12:00:00+00	2026-12-29 03:21:27.347644+00	f	t1	\\x7b22636f6d6d656e7473223a5b7b22637265617465644174223a313731343536343830303030302c2274657874223a22546f6f20637572743f227d2c7b22637265617465644174223a313731343536343830303030302c2274657874223a22546f6f20637572743f222c22757365724964223a22616e6e227d5d2c22637265617465644174223a22323032342d30352d30315431323a30303a30305a227d
e064e6a2-8075-47da-b67b-9886049139e7	10	2024-05-01 12:00:00+00	2026-12-29 03:21:31.955583+00	f	t1	\\x7b22636f6d6d656e7473223a5b7b22637265617465644174223a313731343536343830303030302c2274657874223a224e696e652064617973222c22757365724964223a22616e6e227d2c7b22637265617465644174223a313731343536343830303030302c2274657874223a224e696e652064617973222c22757365724964223a22616e6e227d5d2c22637265617465644174223a22323032342d30352d30315431323a30303a30305a227d
\.


--
-- Data for Name: documents; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.documents (tenant_id, doc_key, uid, epoch, earliest_seq, tallied_seq, sealed_seq, comment_revision, created_at, floor_at, next_actor, id, format, floor_link, head_seq, stored_bytes, updated_at, tail_entries, head_link, mac, tail) FROM stdin;
e064e6a2-8075-47da-b67b-9886049139e7	1	87738fd7-4b99-4918-b1f6-aa89bf049e55	1	0	12	8	0	2026-12-29 03:21:24.293+00	\N	4	opaque	opaque	\\xaaf0cb876195e7d0cb83448576c0fbca98705c7f7714452b42a588aa6e8d1fef	12	721	2026-12-29 03:21:31.339+00	1	\\xa5d5d3273705dea1dc6d0abee75297ca5c3468538ea2975f77d6a008321936de	\\xb846b8e80a452541b8d52c1405c3fbdbabd70e53	\\x00eb0a04645b224377774e4467385145524954464255574678675a4768736348523466494345694979516c4a69636f4b536f724c4330754c7a41784d6a4d304e5459334f446b364f7a7739506a394151554a44524556475230684a536b744d5455355055413d3d225d
e064e6a2-8075-47da-b67b-9886049139e7	2	eb05f962-bfeb-43e2-b462-c69718bd743e	1	0	15	11	0	2026-12-29 03:21:25.121+00	\N	4	text	text	\\xf41f77ab8c97c1cdbf778430ac99272b9d20aa25eeafac132716694081974b2f	15	678	2026-12-29 03:21:31.385+00	1	\\x44513a0605d95ef76c561d4864153d4692823f537d99cd5f3dfb682838bef409	\\xb846b8e85cf464ebf5dcc3d96dfcef72c4a6908e	\\x00dd0904265b7b226174223a38312c2264656c657465223a302c22696e73657274223a227369782e227d5d
e064e6a2-8075-47da-b67b-9886049139e7	3	731153d7-ac81-481f-9d3c-2f326ca07ed7	1	0	12	8	0	2026-12-29 03:21:25.664+00	\N	4	json-patch	json-patch	\\xa5ca55cd260da671ba8b143c76dc4b83e1a0b3139caa73f4cc76863f11dbf545	12	966	2026-12-29 03:21:31.452+00	1	\\x9cb9a64bc7137af700d9bcdc79ae7150a21b91253533ed374089130cbbd68a5c	\\xb846b8e835866185349f60e69c07e936eb69cf34	\\x00950904595b7b226f70223a2274657374222c2270617468223a222f6265727468732f302f73686970222c2276616c7565223a22536b7561227d2c7b226f70223a2272656d6f7665222c2270617468223a222f6265727468732f31227d5d
e064e6a2-8075-47da-b67b-9886049139e7	7	69b02d7e-db0b-4001-bca5-7a66384a6390	1	6	10	10	0	2026-12-29 03:21:27.572+00	2026-12-29 03:21:27.648+00	1	pruned	text	\\x96b556f919478fbf7c819601b3076b0229077e411e23c10937bda3b4ceaa6e3b	10	134	2026-12-29 03:21:27.648+00	0	\\xbfed9c1c48cde7b0c713856fa5d35df8385e6c2f7e4e78e2113c40a9a122333d	\\xb846b8e8332dc53f7f4f27a1554f187e997e240d	\\x
e064e6a2-8075-47da-b67b-9886049139e7	6	a6183c27-234f-40d7-9a9f-fe11fde4ff5a	0	4000000000	4000000002	4000000002	0	1969-12-31 23:59:59.25+00	\N	2	logbook/1969 ü	text	\\x09431c4ee807fea59e4fc9f9aac93143cdec84f61f9131af68cf43d2c3211cff	4000000002	96	2024-05-01 12:00:00+00	0	\\x926558a51a9877fa342e1a8ee22bd738b9072c6feb3728285be02c654577dde3	\\xb846b8e8a681e5bc5142ce3ba7e4c3ed91b27be4	\\x
e064e6a2-8075-47da-b67b-9886049139e7	4	ad0e6e67-3de6-43db-aaed-5566130500dc	1	0	16	12	2	2026-12-29 03:21:26.026+00	\N	4	slate	slate	\\x19592908ea092e3c3bf28754e47eb17f0927d75b40e952ec6538cea94bc64266	16	1834	2026-12-29 03:21:31.51+00	1	\\x2019c5997550b8bfa8490c13199c850298cd7f40b4bc006a4494984e2e54ee14	\\xb846b8e84d56801a5fc31a93df40e1d02062bb71	\\x008e08003e5b7b226f6666736574223a342c2270617468223a5b302c305d2c2274657874223a2263626163222c2274797065223a2272656d6f76655f74657874227d5d
e064e6a2-8075-47da-b67b-9886049139e7	5	5ead798e-0579-4b9c-bb78-9cfe5b927878	1	0	20	16	0	2026-12-29 03:21:26.61+00	\N	5	yjs	yjs	\\x50f64284fc6808b391c8eacb48b42e816396a9c73d0a36731d9d2b44ab84d3c2	20	1196	2026-12-29 03:21:31.563+00	1	\\xdc9d0ac5843b18854d48c40b934f536e908c8a724efdd4c79893df0bfecd120b	\\xb846b8e8c7b7aa2c1d7493d770eb02cd427715cf	\\x00b10708285b22415147796874666642417a45324c363778513044324c363778513045416a497841413d3d225d
e064e6a2-8075-47da-b67b-9886049139e7	10	70d32602-8ac5-42e5-8cd7-759f51aa21f9	0	0	6	0	3	2026-12-29 03:21:31.621+00	\N	1	contracts/berth	text	\\xfa4599c15320cd4bbcdf460873ab0405b96d5a9b4a1e27a6cb7053e4a636eb0c	6	528	2026-12-29 03:21:31.734+00	6	\\x7f9b87f4fd3fa99fd4f2fdbd8ba2624eb7c4f436a117c79a4ce3bff4ebaf8371	\\xb846b8e8ece1d5684bbb372f341d1ac3d0f1fbc8	\\x000000175b7b226174223a352c22696e73657274223a2264227d5d0000175b7b226174223a342c22696e73657274223a2265227d5d0000175b7b226174223a332c22696e73657274223a2265227d5d0000175b7b226174223a322c22696e73657274223a2272227d5d0000175b7b226174223a312c22696e73657274223a2267227d5d7100175b7b226174223a302c22696e73657274223a2241227d5d
e064e6a2-8075-47da-b67b-9886049139e7	8	24b22262-ead2-4453-9043-334f1e4b6d47	1	10	10	10	0	2026-12-29 03:21:27.718+00	2026-12-29 03:21:27.777+00	1	forgotten	text	\\xf801d0a73b3dce1e0c22267201497f61ab24eb8c301327d7958b88ee3174ea30	10	17	2026-12-29 03:21:27.777+00	0	\\xf801d0a73b3dce1e0c22267201497f61ab24eb8c301327d7958b88ee3174ea30	\\xb846b8e8438314500e53bf27edf2d1cd179f94ee	\\x
6c0b6252-34f6-4ab4-8f68-83b20ed01ab4	12	d5ae4de8-5a9e-4de8-8d0c-c5de7b047aa5	0	0	0	0	0	2026-12-29 03:21:35.288+00	\N	1	roster	text	\\x48711354a58ac15d1bc3e007048985aee2f8523ec8a7d256e9d2684496a21997	7	189	2026-12-29 03:21:35.419+00	7	\\xb53c2f077dca762f0ef93f3e700d014d891a35e79ad3aed49bb8df7a1b570807	\\xb846b8e8c834155364e13dbf6d2420f55d7436af	\\x000000175b7b226174223a362c22696e73657274223a226c227d5d0000175b7b226174223a352c22696e73657274223a226c227d5d0000175b7b226174223a342c22696e73657274223a2261227d5d0000175b7b226174223a332c22696e73657274223a2263227d5d0000175b7b226174223a322c22696e73657274223a2220227d5d0000175b7b226174223a312c22696e73657274223a226e227d5d830100175b7b226174223a302c22696e73657274223a224f227d5d
\.


--
-- Data for Name: erased_users; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.erased_users (tenant_id, receipt_id, erased_at, deletes_messages, subject, ahead, progress) FROM stdin;
e064e6a2-8075-47da-b67b-9886049139e7	df23d402-59af-40e4-8257-67e61ab68a82	2026-12-29 03:21:30.74+00	f	\\xea6b70e77ed10ef89aad78e86dac408a3147d0124b04755a440fc2f18ba88c65	{}	\N
6c0b6252-34f6-4ab4-8f68-83b20ed01ab4	11aedfe8-969f-4da1-b891-0ebe317e2922	2026-12-29 03:21:35.556+00	f	\\xdae33b8f5ceebd9bd3b1a47eaffa6300ab755618f0037bedfc4cebfb1fb0829c	{}	{"receipt":{"receiptId":"11aedfe8-969f-4da1-b891-0ebe317e2922","tenantId":"6c0b6252-34f6-4ab4-8f68-83b20ed01ab4","kind":"user","subject":"dae33b8f5ceebd9bd3b1a47eaffa6300ab755618f0037bedfc4cebfb1fb0829c","erasedAt":"2026-12-29T03:21:35.556Z","counts":{"documents":0,"entries":0,"snapshots":0,"versions":0,"comments":0,"messages":0,"held":0,"kept":0},"comments":"anonymize"},"user":"ann","asked_by":"key:e7b57b2a-df9d-4a05-85d1-d4009cb3f136","last_doc":null,"keyId":"b846b8e8","signature":"Ex0OvabVoaiP0qtiCDYmKxqKTlEt9oAJfWZt0JnyDt1yWIIRFnT4JsnAjllPzVBnxCEritBOLoEqWcPDr2ANAw=="}
\.


--
-- Data for Name: holds; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.holds (tenant_id, hold_id, created_at, kind, id, reason) FROM stdin;
e064e6a2-8075-47da-b67b-9886049139e7	6ccf7de3-cf6a-4758-880e-7fb4e564d8af	2026-12-29 03:21:31.886+00	prefix	contracts/	a case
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
e064e6a2-8075-47da-b67b-9886049139e7	retention	2026-12-29 04:21:23.754536+00	\N	0	{"kind":"retention","after":0}
6c0b6252-34f6-4ab4-8f68-83b20ed01ab4	retention	2026-12-29 04:21:35.193445+00	\N	0	{"kind":"retention","after":0}
6c0b6252-34f6-4ab4-8f68-83b20ed01ab4	erasure:11aedfe8-969f-4da1-b891-0ebe317e2922	2026-12-29 03:21:37.50154+00	\N	0	{"kind":"userErasure","subject":"dae33b8f5ceebd9bd3b1a47eaffa6300ab755618f0037bedfc4cebfb1fb0829c","receipt_id":"11aedfe8-969f-4da1-b891-0ebe317e2922"}
\.


--
-- Data for Name: kept_commenters; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.kept_commenters (tenant_id, doc_key, user_id) FROM stdin;
e064e6a2-8075-47da-b67b-9886049139e7	10	ann
e064e6a2-8075-47da-b67b-9886049139e7	10	bo
\.


--
-- Data for Name: kept_threads; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.kept_threads (tenant_id, doc_key, revision, kept_at, is_deleted, comment_id, thread) FROM stdin;
e064e6a2-8075-47da-b67b-9886049139e7	10	1	2026-12-29 03:21:32.017+00	f	t1	\\x7b22636f6d6d656e7473223a5b7b22637265617465644174223a313731343536343830303030302c2274657874223a2254656e2064617973222c22757365724964223a22616e6e227d2c7b22637265617465644174223a313731343536343830303030302c2274657874223a2254656e2064617973222c22757365724964223a22626f227d5d2c22637265617465644174223a22323032342d30352d30315431323a30303a30305a227d
\.


--
-- Data for Name: keyring; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.keyring (only_row, public_key, previous_key, vault) FROM stdin;
t	\\xb846b8e80ffcea208e8b2b0cf308585cccd14ee45918d45fa704e0d75d69ea47	\N	\\xc09aedd84899ea0a03e4f195d228d892a2e59c210473fecd487114258d3c1f66c1add2a8573e524b7e0114596a798ccc18d9dc1c4f6331826c22f77c4b718f91414ea3a6361206138185a08cd7d07e365ee0c29bf9277d3cff6caca5c9942127bd3c2e3a059984a923cb21c8c3c797e97efda2fc72dd2f76561349a8a918ef567a0280f87d8c5c88cc15858a6c2368159d7161578a17f03641b3b1c3c5276517c75f9403c52382136d580f17261ab557da96f1a97f54fbb123b56316c25087fa2c99fc7784ed6bc98b6bc3c513cafe48e7e60330c07e2a9f03f4f7a455a153083cfd296a525398d69a7c817b7ce0
\.


--
-- Data for Name: keys; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.keys (tenant_id, key_id, name, scopes, hash, mac, created_at, expires_at, last_used_at) FROM stdin;
e064e6a2-8075-47da-b67b-9886049139e7	0ae90a81-8700-4cda-b908-3e300c762292	first key	{read,write,prune,erase,admin}	\\xeb39a20ab1d00ef47f7b2330870799fbcf9b4e078fbf71863b62cb5755d91358	\\xb846b8e86db7481fcb3d0c4db5d00c3813903bbf	2026-12-29 03:21:23.814+00	\N	2026-12-29 03:21:23.85+00
e064e6a2-8075-47da-b67b-9886049139e7	faa49897-9009-440c-ba0a-c98f8bb45c38	Reader	{read}	\\x57852f519b169fca1e7cb31fb249db60eb0555e86505a27ad4e3b849d35b6322	\\xb846b8e85e7b45e583514e9152bfdd9e468a11f8	2026-12-29 03:21:32.566+00	2999-01-01 00:00:00+00	\N
6c0b6252-34f6-4ab4-8f68-83b20ed01ab4	e7b57b2a-df9d-4a05-85d1-d4009cb3f136	first key	{read,write,prune,erase,admin}	\\xe8bc026780cc31b474e080e2ca7926c44eb87860e1d0cc4660dd6fe96e6e4580	\\xb846b8e875923d5ea3f5e98859bd8fa10cc165a9	2026-12-29 03:21:35.232+00	\N	2026-12-29 03:21:35.265+00
\.


--
-- Data for Name: members; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.members (tenant_id, member_id, joined_at, role) FROM stdin;
e064e6a2-8075-47da-b67b-9886049139e7	933a7977-4636-4afe-9cc0-b3553acb9e0e	2026-12-29 03:21:33.827+00	admin
\.


--
-- Data for Name: meter_days; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.meter_days (tenant_id, meter, day_entries, day_bytes, day) FROM stdin;
e064e6a2-8075-47da-b67b-9886049139e7	1	87	3140	2026-12-28
\.


--
-- Data for Name: meters; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.meters (tenant_id, meter, documents, entries, stored_bytes, day_entries, day_bytes, day) FROM stdin;
6c0b6252-34f6-4ab4-8f68-83b20ed01ab4	3	1	7	189	7	189	2026-12-29
e064e6a2-8075-47da-b67b-9886049139e7	1	9	87	6170	26	3030	2026-12-29
\.


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1	tenants	2026-12-29 03:21:22.78114+00	t	\\xaa2eef133c08435d55e95b5c128b8e0ffb555dd49e82a691199134e031ae6bb4cecd861c57e5fe8fb8b6d4576747aef7	130771594
2	documents	2026-12-29 03:21:22.915707+00	t	\\xd6e4f66f1cf9467c383e1e1ed0eb5f5e06be811e5a98f1c22dd98c7f852a0dfac43b66955dc8b4ccddd6df59ebffc83e	148729077
3	governance	2026-12-29 03:21:23.066254+00	t	\\xfb13ae201efed3698505a84ae5039c9247c73f28fbf1470d7b0f9fbbdbd47e08cfbb9aae9e16ab610207dba1e690d73e	174175366
4	members	2026-12-29 03:21:23.248112+00	t	\\x87c8d63e61d90b229e93f54caffe585ee6382425ae287d506fcae7cbe4fff8cc4e69a908fa680fd72cbe10a34785b7a4	119784663
5	calls	2026-12-29 03:21:23.380864+00	t	\\x80de0cfc8b1ecddaebd5fec0dbe05b15b324f8747286c059badc20e259f1dcf17d581838f9f01a884cf799dd76e8fa29	23227292
\.


--
-- Data for Name: receipts; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.receipts (tenant_id, receipt_id, erased_at, kind, subject, receipt) FROM stdin;
e064e6a2-8075-47da-b67b-9886049139e7	9ff08304-bc2c-46e5-bd7a-08c396558fdc	2026-12-29 03:21:28.327+00	history	\\x616de81ba1424dd6e593ef3fbaf007228f29c66c33f29df1811cbd5fb66d8d32	{"receiptId":"9ff08304-bc2c-46e5-bd7a-08c396558fdc","tenantId":"e064e6a2-8075-47da-b67b-9886049139e7","kind":"history","subject":"616de81ba1424dd6e593ef3fbaf007228f29c66c33f29df1811cbd5fb66d8d32","erasedAt":"2026-12-29T03:21:28.327Z","counts":{"documents":1,"entries":10,"snapshots":4,"versions":0,"comments":0,"messages":0,"held":0,"kept":0},"uid":"24b22262-ead2-4453-9043-334f1e4b6d47","seq":10,"link":"f801d0a73b3dce1e0c22267201497f61ab24eb8c301327d7958b88ee3174ea30","keyId":"552edbaf","signature":"2tbEXeJw9EROcw2Cf3zQ6bhjubvxyrnnXOL3HgfLnjo3d4FabP1St/HLeVFe63PmrMpbZ/pz0BcXkbnoYe/QAA=="}
e064e6a2-8075-47da-b67b-9886049139e7	99758336-f365-4550-bf6c-5920f8ec427b	2026-12-29 03:21:28.756+00	document	\\x77f4c649edf17a89c2f0f438eac11980269819558c7511191ab53ab428e11dcf	{"receiptId":"99758336-f365-4550-bf6c-5920f8ec427b","tenantId":"e064e6a2-8075-47da-b67b-9886049139e7","kind":"document","subject":"77f4c649edf17a89c2f0f438eac11980269819558c7511191ab53ab428e11dcf","erasedAt":"2026-12-29T03:21:28.756Z","counts":{"documents":1,"entries":10,"snapshots":4,"versions":0,"comments":0,"messages":0,"held":0,"kept":0},"uid":"01ca7423-084c-4146-ba6d-64449a6f329e","reason":"§ 17 \\"b\\"","keyId":"552edbaf","signature":"MJr7N9NDokl6wmP1vPKZtRF39195wf9sBkhQP4fpJyKzdQ/36Cl2WfdV0fk1Ypfe5HeRbqiaMf3P/RuYPw4PCw=="}
e064e6a2-8075-47da-b67b-9886049139e7	df23d402-59af-40e4-8257-67e61ab68a82	2026-12-29 03:21:30.74+00	user	\\xea6b70e77ed10ef89aad78e86dac408a3147d0124b04755a440fc2f18ba88c65	{"receiptId":"df23d402-59af-40e4-8257-67e61ab68a82","tenantId":"e064e6a2-8075-47da-b67b-9886049139e7","kind":"user","subject":"ea6b70e77ed10ef89aad78e86dac408a3147d0124b04755a440fc2f18ba88c65","erasedAt":"2026-12-29T03:21:30.740Z","counts":{"documents":5,"entries":24,"snapshots":0,"versions":0,"comments":1,"messages":1,"held":0,"kept":0},"comments":"anonymize","reason":"case 4711","keyId":"b846b8e8","signature":"9N3OmmebM3Eh/3XA1gMjOU+y2nnPSjeIYLJrwZsA31mIsDar12Gxn2v9lnrKjAVfnku4w+59S7TzhX5oID9uAQ=="}
8546e68f-d67b-4b18-b95a-95e9517635ca	51367f2f-2046-4dc7-9a9b-9f674684c967	2026-12-29 03:21:34.545+00	tenant	\\x414ee51c21d8c003f5fb29568a0668d5ddf2a50e4c958edfd73364faa65eeb73	{"receiptId":"51367f2f-2046-4dc7-9a9b-9f674684c967","tenantId":"8546e68f-d67b-4b18-b95a-95e9517635ca","kind":"tenant","subject":"414ee51c21d8c003f5fb29568a0668d5ddf2a50e4c958edfd73364faa65eeb73","erasedAt":"2026-12-29T03:21:34.545Z","counts":{"documents":1,"entries":3,"snapshots":1,"versions":0,"comments":0,"messages":0,"held":0,"kept":0},"keyId":"b846b8e8","signature":"dt7+8+VdJQvQ8xoH9PDfV5dpLFgK9oD9bIdVBXbJTE/cx5PQ9j1by2WXdBx6LusXdyQiDF5AGxJwLgyVK1dfAg=="}
\.


--
-- Data for Name: retention; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.retention (tenant_id, rules) FROM stdin;
e064e6a2-8075-47da-b67b-9886049139e7	[{"keepSnapshots":100,"prefix":""},{"eraseIdleAfterDays":90,"keepAtLeastDays":7,"maxAgeDays":30,"prefix":"scratch/"}]
\.


--
-- Data for Name: segments; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.segments (tenant_id, doc_key, first_seq, last_seq, last_at, size, link, data) FROM stdin;
e064e6a2-8075-47da-b67b-9886049139e7	6	4000000001	4000000002	2024-05-01 12:00:00+00	49	\\x926558a51a9877fa342e1a8ee22bd738b9072c6feb3728285be02c654577dde3	\\x00eec19aa0f33102155b7b226174223a302c2264656c657465223a357d5d00001c5b7b226174223a342c22696e73657274223a222043616c6d2e227d5d
e064e6a2-8075-47da-b67b-9886049139e7	7	7	10	2026-12-29 03:21:27.648+00	92	\\xbfed9c1c48cde7b0c713856fa5d35df8385e6c2f7e4e78e2113c40a9a122333d	\\x000000175b7b226174223a392c22696e73657274223a2265227d5d0000175b7b226174223a382c22696e73657274223a2264227d5d0000175b7b226174223a372c22696e73657274223a2269227d5d0000175b7b226174223a362c22696e73657274223a2274227d5d
e064e6a2-8075-47da-b67b-9886049139e7	1	1	8	2026-12-29 03:21:24.876+00	565	\\x5e0b1e1bd8649cd2d1432ac41711e71c493ddbc395f0a4c0a0c060ee5dc2054e	\\x0128b52ffd60c7000405004209222790391dffffffffffffb74101b19803aaf9594d244222c2d68cbf4db245fbcce952b6a8379172cb70821374baad55048f7ca4e3300e2da0cf093d7346b20121e42b648099f9096677f99f103970ce71577ff4c8aaffcf2a44d334dc9abe556675597d04c73c187ee9b39a69ca592e522c0ccb2271891c37364aeaab636b4b2de90955586d807d0108003802f766193a8c39bb5136342687d7ddb64016650400f407c80101030302030403030503030603030703030803030903030a03030b03030c03030d03030e03030f0303100303110303120303130303140405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f404142434445464748494a03000418016370b5700546
e064e6a2-8075-47da-b67b-9886049139e7	2	1	11	2026-12-29 03:21:25.58+00	442	\\x8787c249cfa500034e6ce7f6966ba0b1cace0962474bcf9926e3d9bb2d73e288	\\x0128b52ffd20b85d0500c4090b0103000001225b7b226174223a002c2264656c657465223a012c22696e73657274223a2202227d5d0b002d1923171b2b1f1a261e0b0002040002060b000b160a0a0616060c080c0c04000b000002010506030e05060507060407444869676820776174657220617420c38672c3b8736bc3b862696e6720f09f8c8a20636f6d6573205c22616e20686f75725c22206166e6bdae207475726e732c200400415421ea59026e1ba72d7b
e064e6a2-8075-47da-b67b-9886049139e7	3	1	8	2026-12-29 03:21:25.936+00	622	\\x62501e112677c43f7b5dcf199f825dd99741b2c5e54ae260cb5a92ff8c46d186	\\x0128b52ffd601201480000080406010100010101e50600220b2825008f56078402ef39410a46e0526668aa7fe0bfee68903e3ce07fbdb1835fb8bfcc63f51e3652a28008e001e698634aed88c66a41161cc885641498e8b1b51da6c23d1e8e3947571bb5ed889cd0ae5d9990059d1189443634188079712c8ba1da528da578a956904080702060a05abc8d43bc677f0ff1bef3e1a159253e358ff77e9978a2bf055fdb8124ca27f89626b2f277c6e11f2be9dfd5e1e9fcd430041720102a05e16d83158c43cb2a658086f271196fc5fc250e530b4a08baaf38a971d89f43c430b2d96d30c93f7b1eedefbe26e36894e12da87a
e064e6a2-8075-47da-b67b-9886049139e7	4	1	12	2026-12-29 03:21:26.465+00	1691	\\x3f56ae2facf850d28940110a0f84b09fafdda7715a0f79acffa57b174052f3a8	\\x0128b52ffd60e3055800000c09080000000101000000f40900528e312c604b9b03407414603d843f2fe958a666d7f7c7d37380f444478f2c7b32e33c607a2edbe78d84b6b7d9975b060f3ad7fda07b0c84ef39d80d61bfee76dd05cb34585b1e2f0be85ddee55d8065c68c77a0b1631a2f0a83d9364ae355781b4782c11b0f87c00181c2360d724254353e925087330b043961e2e3a10a4587e4133fcd2a92489107d918857c1696f83a2d0884fe7a1e571e5f25e68ce885648898933339e3f1939aa8772657bc35a55a4d8a56d41d8e9fa854258b52772473f6898f5488faf570452b2010126224abf35802b4ae5121f0530a1a2097bc31780c4e0f76c4004620f1fb85bc67df141b94439d0b7e5132dc62a4cb9ae8093e8f306708f0396094fd1c0946e210209b11ba41096fac3b112b01608a7c323a0dc424801272b26b4eeec0c601ee06f0118ad13b03ee4dd028835147d4fa0c50cd04007406960273706c69745f656d65726765706172616772617068696e7365726f76657268656164696e676574060403081308012b33e8aa9e31313233333231313133636520746f2070617373656e67657273595a59585958585a3303020e0b00030403000003000a0900143039d00d06c232782d80058405759bcfc079bb9c72622a10d3825806caa2816f6a135e7a30e8edba3bb8374b25905c
e064e6a2-8075-47da-b67b-9886049139e7	5	1	16	2026-12-29 03:21:27.155+00	728	\\x26b76dbb346dd4513d83747d1f44ec143c084d1e05439738021d85f717c001e7	\\x0128b52ffd6043013c020002c40e16a05707ff8feef79d170cc544b9711744e4e7fc7732a5ed0c8a8c324f505344f06fdf19a00174b242313d292563d7b108e7dbaf2b6fbdae1c11330300b862dd85a42d65750a00a6d1433a30ada603c65bc082352f8f78aecc88287fffaad5c601513d3c601f49af99e0a095c9fdd80090e287283b65aa0f09271a76356afb7e6b4dee2d53360035003000103287d443ad628421b104120837da826bdd5f6d063c4c502024e73357ee198c547186352e562b466fa1972e998dc012c88deafcd79096138d81eb80f5d192c54ecf8ce14f04e5c41a01a88c95c2c81e933ab03207e32a39cc8a33531698e379eee1c5831ebecfefcc61011294f379df97eae0b8b95722485d29d4953ad2a55e50ac5c79f3fffb7bd345ef933f7d3cfde7f7a37b6f1a47db5e29011d6bed0283c7829e09f03658dbb1d6123440d797e6599a27178aa0b0b97faf49d4e469a49f3bf29a7bf176b155e81198823f0118202002a2b46a07a587161ae60bdb701988f08ed18a8482f6ee10c6b861d65f4ab0626763d130c3d0a5812e88e5d0541f50a3e58f0cb09141cdf24b
e064e6a2-8075-47da-b67b-9886049139e7	1	9	11	2026-12-29 03:21:29.952+00	232	\\x6698257fc5477f9a2dce9ae89b0eb54abec586e88b29fd7046b6b1990f04f9b4	\\x002902205b224367734d4451345045424553457851564668635947526f624842303d225d4400595b7b227a223a225c75303030305c75643830305c22222c2261223a5b31653430302c2d302c312e302c31383434363734343037333730393535313631362c6e756c6c5d7d2c393232333337323033363835343737353830375de72604645b2243416b4b4377774e4467385145524954464255574678675a4768736348523466494345694979516c4a69636f4b536f724c4330754c7a41784d6a4d304e5459334f446b364f7a7739506a394151554a44524556475230684a536b744d54513d3d225d
e064e6a2-8075-47da-b67b-9886049139e7	2	12	14	2026-12-29 03:21:30.14+00	125	\\x91ae107b81f86d4fdbe0c0e3c9e36519a32bb8a649a1d5e002092739c8f970a0	\\x003402255b7b226174223a37382c2264656c657465223a302c22696e73657274223a22627920227d5d5300285b7b226174223a37322c2264656c657465223a302c22696e73657274223a226c6561766520227d5dc92204255b7b226174223a36392c2264656c657465223a302c22696e73657274223a22736f20227d5d
e064e6a2-8075-47da-b67b-9886049139e7	3	9	11	2026-12-29 03:21:30.279+00	233	\\x5cb85769eaae27275d28e65f4c1f57129fc8bed0bfe5430a022b4938713a98fe	\\x001702695b7b2266726f6d223a222f617e3162222c226f70223a226d6f7665222c2270617468223a222f6265727468732f30227d2c7b226f70223a227265706c616365222c2270617468223a222f6265727468732f302f73686970222c2276616c7565223a22536b7561227d5d3700315b7b2266726f6d223a222f6265727468732f30222c226f70223a22636f7079222c2270617468223a222f617e3162227d5da92104445b7b226f70223a22616464222c2270617468223a222f6265727468732f2d222c2276616c7565223a7b226e756d626572223a382c2273686970223a225465726e227d7d5d
e064e6a2-8075-47da-b67b-9886049139e7	4	13	15	2026-12-29 03:21:30.472+00	799	\\xe87dac4599b8bb4be3a0b1e822fde0ccfce9feb93060a6e813d74d185393b14b	\\x0038043c5b7b226f6666736574223a362c2270617468223a5b302c305d2c2274657874223a226163222c2274797065223a22696e736572745f74657874227d5d2402c3015b7b226e6f6465223a7b226368696c6472656e223a5b7b2274657874223a223232e8aa9ee8aa9e33333231227d5d2c2274797065223a22706172616772617068227d2c2270617468223a5b305d2c2274797065223a2272656d6f76655f6e6f6465227d2c7b226e6f6465223a7b226368696c6472656e223a5b7b2274657874223a2261c3a96362636261227d5d2c2274797065223a22706172616772617068227d2c2270617468223a5b305d2c2274797065223a22696e736572745f6e6f6465227d5dcb1e0093045b7b226e657750617468223a5b305d2c2270617468223a5b302c305d2c2274797065223a226d6f76655f6e6f6465227d2c7b226e657750617468223a5b315d2c2270617468223a5b312c305d2c2274797065223a226d6f76655f6e6f6465227d2c7b226e657750617468223a5b335d2c2270617468223a5b322c305d2c2274797065223a226d6f76655f6e6f6465227d2c7b226e6f6465223a7b226368696c6472656e223a5b5d2c2264617461223a5b7b226e223a357d5d2c2274797065223a2268656164696e67227d2c2270617468223a5b325d2c2274797065223a2272656d6f76655f6e6f6465227d2c7b226e6f6465223a7b2274657874223a224ee8aa9e32333332316f595a5958227d2c2270617468223a5b305d2c2274797065223a2272656d6f76655f6e6f6465227d2c7b226e6f6465223a7b22626f6c64223a747275652c2274657874223a22595833585a227d2c2270617468223a5b305d2c2274797065223a2272656d6f76655f6e6f6465227d2c7b226e6f6465223a7b2274657874223a22746933e8aa9e227d2c2270617468223a5b305d2c2274797065223a2272656d6f76655f6e6f6465227d2c7b226e6f6465223a7b226368696c6472656e223a5b7b2274657874223a223232e8aa9ee8aa9e33333231227d5d2c2274797065223a22706172616772617068227d2c2270617468223a5b305d2c2274797065223a22696e736572745f6e6f6465227d5d
e064e6a2-8075-47da-b67b-9886049139e7	5	17	19	2026-12-29 03:21:30.618+00	159	\\x52f701c6545c3311f37949a0832680ff40008cca94ef38428047b69c99cd0823	\\x003200585b22415153796874666642415a48324c36377851304141776c6a6232526c516d787659327348414c4b473139384542675945414c4b473139384542774d794d544d6f414c4b473139384542674a705a41463341544941225d1804205b22415148597672764644524745324c36377851305041324e685977413d225dbd1a021c5b224151486c6d73516d41796742413231686341466941583441225d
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
e064e6a2-8075-47da-b67b-9886049139e7	8	10	{10}	\\xb846b8e89b753d9397f30b8271df18e90ec96cae	\\x020000000c22536c61636b207469646522
e064e6a2-8075-47da-b67b-9886049139e7	3	0	{0,3,6}	\\xb846b8e8969bcf097a153cb4bfe7af30cfea7ac8	\\x020000000d7b22626572746873223a5b5d7d000b02357b226e756d626572223a302c2273686970223a22536b7561227d2c7b226e756d626572223a302c2273686970223a225465726e227d00300132342c2273686970223a225465726e227d5d2c22612f62223a7b226e756d626572223a302c2273686970223a22536b7561227d
e064e6a2-8075-47da-b67b-9886049139e7	6	4000000000	{4000000000}	\\xb846b8e891c473767f882f09695486dcd6fd0547	\\x020000000622466f672e22
e064e6a2-8075-47da-b67b-9886049139e7	6	4000000002	{4000000002}	\\xb846b8e874bdd0ecbcb848c1e184c1dcfe53bbb6	\\x02000000072243616c6d2e22
e064e6a2-8075-47da-b67b-9886049139e7	1	0	{0,5}	\\xb846b8e8314491a1e2e02415165cd6d107c8161e	\\x020000000b7b22726f7773223a5b5d7d000201157a223a31653430302c2261223a225c756438303022
e064e6a2-8075-47da-b67b-9886049139e7	7	6	{6,9}	\\xb846b8e8c3c7947ec0905fa5c5e9cc4fdbbdc5cd	\\x020000000822536c61636b202200070103746964
e064e6a2-8075-47da-b67b-9886049139e7	4	0	{0,3,6,9,12}	\\xb846b8e88228518ad2b4d03083d60f2c831f646b	\\x0328b52ffd602000550500a2c9232980b5cd013330032b519011682d1c01657dafabb52e6b9fd66e503683e62216b5e3077349f13003d19189c710bcc68fdbf072aa8ebb37cbc22c4cc3b843a13d16029ebe72e0634779f7884e195922045e7b49e22e2c7bb36ba2bca75c58a6300cda635db2f146f1467b78b6017df758a72e4794292a5aa436c2d0ecda387c0370bf72e0295f394d097ae52c5a6b0108007d2860321e10caea3f7149ef0088100a1c14d15cadcc
e064e6a2-8075-47da-b67b-9886049139e7	2	0	{0,3,6,9}	\\xb846b8e8710a5c28b8beb9f6f082ad1d2d332f7c	\\x020000000e2254696465207461626c655c6e22000d010d48696768207761746572617420001a0119c38672c3b8736bc3b862696e6720f09f8c8a20636f6d657320003301125c22616e20686f75725c2220616674657220
e064e6a2-8075-47da-b67b-9886049139e7	5	0	{0,3,6,9,12,15}	\\xb846b8e8ee0dc4563af7ad5293c6b8eaef78a1df	\\x0328b52ffd6065011d0800b20b2b32506d920e3053c286625a225d00803e53eb1856df78fc3758f3dd19cec790259d253e324bb422bba84c434fd416114bf64e32273660f418fc27df4849678ac504e03381d46f4fe9f926271a3d16c2d040e03c5d394c5e91fa0c038f1df12e111050c6f945ebf8e8b18c143511b1401d0e5e288969b1c907bba2df05054b6a360d9af56a414788e48329be40602b6f7a4f34622fd6f650b98c83cbb84a4a0ab3c95b053c3638421626b4b73d21203002829cc13be9210111600cc5e491d85e186950b9a41c963754c905531e21aea1aa48baae12cfac525eb82dede6893344e1362b96a0210ac649562242bac63f2f72c3f04eb06558b624f221c9d1c6832103
e064e6a2-8075-47da-b67b-9886049139e7	2	12	{12}	\\xb846b8e8ab12aa775ff9cb5f21ed5a39f377a227	\\x02000000542254696465207461626c655c6e48696768207761746572617420c38672c3b8736bc3b862696e6720f09f8c8a20636f6d6573205c22616e20686f75725c2220616674657220e6bdae207475726e732c20736f2022
e064e6a2-8075-47da-b67b-9886049139e7	3	9	{9}	\\xb846b8e8a0a6ea4b05801ae8bbcbabe144d23598	\\x020000005d7b22626572746873223a5b7b226e756d626572223a302c2273686970223a22536b7561227d2c7b226e756d626572223a342c2273686970223a225465726e227d2c7b226e756d626572223a382c2273686970223a225465726e227d5d7d
e064e6a2-8075-47da-b67b-9886049139e7	4	15	{15}	\\xb846b8e80bca6f60e578e3a52c7ef239f985ab59	\\x02000000395b7b226368696c6472656e223a5b7b2274657874223a2261c3a963626362616361227d5d2c2274797065223a22706172616772617068227d5d
e064e6a2-8075-47da-b67b-9886049139e7	5	18	{18}	\\xb846b8e846e51fe52b47ee5ce9ddb17c7cea6ec7	\\x0328b52ffd20cadd04005407010000c5010307d8bebbc50d00010103786d6c0100092101036d61700162010101047465787401840b05c3a9616263880a017dfae3630f0363616305b286d7df04000284010132810201c60304626f6c64027b7d86046e756c6c03e59ac4260004015981020301000c0200020301e59ac4260101030e005b65feb84731c564ae43f0a032ad536e5899c1724466c356b9c4130bccc641045506
e064e6a2-8075-47da-b67b-9886049139e7	2	15	{15}	\\xb846b8e86e7aa946828f1ac1e90c09c6383c1c1f	\\x02000000612254696465207461626c655c6e48696768207761746572617420c38672c3b8736bc3b862696e6720f09f8c8a20636f6d6573205c22616e20686f75725c2220616674657220e6bdae207475726e732c20736f206c65617665206279207369782e22
e064e6a2-8075-47da-b67b-9886049139e7	3	12	{12}	\\xb846b8e85422d4cbe8750b60187f813fb2d799d3	\\x020000005d7b22626572746873223a5b7b226e756d626572223a302c2273686970223a22536b7561227d2c7b226e756d626572223a342c2273686970223a225465726e227d2c7b226e756d626572223a382c2273686970223a225465726e227d5d7d
e064e6a2-8075-47da-b67b-9886049139e7	10	0	{0}	\\xb846b8e8ced964da7abd564bcce1e6ba68c33ca6	\\x0201000000
e064e6a2-8075-47da-b67b-9886049139e7	10	3	{3}	\\xb846b8e8798a175e8b27a7a7b60420946ba1f66b	\\x02000000052241677222
e064e6a2-8075-47da-b67b-9886049139e7	10	6	{6}	\\xb846b8e8b7c901e48106fac07691e42400efaa4a	\\x02000000082241677265656422
6c0b6252-34f6-4ab4-8f68-83b20ed01ab4	12	0	{0}	\\xb846b8e8ae96707771ee56da51e09ac5d0c63e3d	\\x0201000000
\.


--
-- Data for Name: tenant_names; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.tenant_names (name, tenant_id) FROM stdin;
harbour	e064e6a2-8075-47da-b67b-9886049139e7
pilots	6c0b6252-34f6-4ab4-8f68-83b20ed01ab4
\.


--
-- Data for Name: tenants; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.tenants (tenant_id, created_at, suspended, erasing, erased_so_far, max_stored_bytes, max_documents, max_requests_per_second, snapshot_every, default_format, has_rules) FROM stdin;
e064e6a2-8075-47da-b67b-9886049139e7	2026-12-29 03:21:23.785+00	f	f	\N	1000000000	500	\N	3	text	t
6c0b6252-34f6-4ab4-8f68-83b20ed01ab4	2026-12-29 03:21:35.21+00	f	f	\N	\N	\N	\N	\N	\N	f
\.


--
-- Data for Name: unsealed; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.unsealed (tenant_id, doc_key, due_at) FROM stdin;
e064e6a2-8075-47da-b67b-9886049139e7	1	2999-01-01 00:00:00+00
e064e6a2-8075-47da-b67b-9886049139e7	2	2999-01-01 00:00:00+00
e064e6a2-8075-47da-b67b-9886049139e7	3	2999-01-01 00:00:00+00
e064e6a2-8075-47da-b67b-9886049139e7	4	2999-01-01 00:00:00+00
e064e6a2-8075-47da-b67b-9886049139e7	5	2999-01-01 00:00:00+00
e064e6a2-8075-47da-b67b-9886049139e7	10	2999-01-01 00:00:00+00
6c0b6252-34f6-4ab4-8f68-83b20ed01ab4	12	2999-01-01 00:00:00+00
\.


--
-- Data for Name: versions; Type: TABLE DATA; Schema: annals; Owner: -
--

COPY annals.versions (tenant_id, doc_key, seq, created_at, name, mac, data) FROM stdin;
e064e6a2-8075-47da-b67b-9886049139e7	3	5	2026-12-29 03:21:25.987+00	Draft	\\xb846b8e8a4f06f9a203fba2b0c1effa79a2eca30	\\x02000000427b22626572746873223a5b7b226e756d626572223a302c2273686970223a22536b7561227d2c7b226e756d626572223a342c2273686970223a225465726e227d5d7d
e064e6a2-8075-47da-b67b-9886049139e7	6	7	2026-12-29 03:21:27.48+00	Before the log	\\xb846b8e8910729fa1f3d9bbfa08a95efa3d47000	\\x02000000072247616c652e22
e064e6a2-8075-47da-b67b-9886049139e7	1	5	2026-12-29 03:21:25.04+00	Draft	\\xb846b8e811aef86c69794e891ca3a3f59c296ef1	\\x02000000187b227a223a31653430302c2261223a225c7564383030227d
e064e6a2-8075-47da-b67b-9886049139e7	7	2	2026-12-29 03:21:27.953+00	Dropped	\\xb846b8e8c99220d613d085dcfe13302028ad189d	\\x020000000422536c22
e064e6a2-8075-47da-b67b-9886049139e7	4	5	2026-12-29 03:21:26.539+00	Draft	\\xb846b8e8d78e46b614f3e9de3b6e4664efe9f229	\\x020000003f5b7b226368696c6472656e223a5b7b2274657874223a224ee8aa9e32333332316f746933e8aa9e227d5d2c2274797065223a22706172616772617068227d5d
e064e6a2-8075-47da-b67b-9886049139e7	2	5	2026-12-29 03:21:25.623+00	Draft	\\xb846b8e8d307b6303cf2cea4bab518545ec64bed	\\x020000002e2254696465207461626c655c6e48696768207761746572617420c38672c3b8736bc3b862696e6720f09f8c8a2022
e064e6a2-8075-47da-b67b-9886049139e7	5	5	2026-12-29 03:21:27.25+00	Draft	\\xb846b8e876a22af5173fa33f0b6ad8d0bf481b44	\\x0201000084010206d8bebbc50d00070103786d6c03097061726167726170680700d8bebbc50d00060400d8bebbc50d0106c3a9636362632800d8bebbc50d0002696401770135c6d8bebbc50d05d8bebbc50d0604626f6c64027b7d86d8bebbc50d0604626f6c64046e756c6c02e59ac4260004010474657874015981e59ac426000201e59ac426010102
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



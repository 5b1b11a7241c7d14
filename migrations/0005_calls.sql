-- The calls that editors make all day. Each is one round trip, and a whole transaction.
--
-- Their plans are made once and kept, perhaps while the tables are nearly empty. So each function
-- leaves the planner no way but the one that is right for large tables.
--
-- On Citus, a function whose first arguments are _tenant and _role runs on that tenant's worker.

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

-- Moves a locked document's tail into a segment, as it is. A long backlog is sealed at once.
CREATE FUNCTION annals.spill(_tenant uuid, _doc bigint) RETURNS void LANGUAGE plpgsql AS $$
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

-- How many bytes a tail may have before it is spilled.
CREATE FUNCTION annals.longest_tail() RETURNS integer LANGUAGE sql IMMUTABLE RETURN 1000;

-- Extends the locked documents at _rows. A null among them is passed over. The results name writes
-- by their place in the arrays.
CREATE FUNCTION annals.extend(
    _tenant uuid, _rows tid[], _docs bigint[], _macs bytea[], _counts integer[], _heads bigint[], _links bytea[],
    _times timestamptz[], _next_actors integer[], _records bytea[],
    OUT appended integer[], OUT entries bigint, OUT bytes bigint,
    OUT were_sealed bigint[], OUT are_full bigint[]
) LANGUAGE plpgsql
SET enable_indexscan = off SET enable_bitmapscan = off
SET enable_hashjoin = off SET enable_mergejoin = off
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

-- Adds records to the tail of each document that is still as its writer last saw it.
--
-- The MAC covers the uid, the epoch and the head, so comparing it compares them all, also after
-- the database has been restored from a backup. It passes over a document that is locked. The
-- verdict is that of annals.admission, for all of them together.
CREATE FUNCTION annals.append(
    _tenant uuid, _role text, _key uuid, _bytes bigint,
    _docs bigint[], _seen_macs bytea[], _macs bytea[], _counts integer[], _heads bigint[],
    _links bytea[], _times timestamptz[], _next_actors integer[], _records bytea[],
    _actor_writes integer[], _actors integer[], _client_ids text[], _user_ids text[], _salts bytea[],
    OUT verdict text, OUT appended integer[]
) LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off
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

-- As annals.append for one document, at half the cost. It answers null if the document was stale,
-- or locked and the caller would not wait.
CREATE FUNCTION annals.append_one(
    _tenant uuid, _role text, _key uuid, _waits boolean,
    _doc bigint, _seen_mac bytea, _mac bytea, _count integer, _head bigint,
    _link bytea, _time timestamptz, _next_actor integer, _records bytea,
    _client_ids text[], _user_ids text[], _salts bytea[]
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

-- Stores a snapshot that is later than all others, if the document is still as its writer last saw
-- it. It answers null if not, or else as annals.admission does.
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
    PERFORM annals.meter(_tenant, 0, 0, length(_data), 0);
    RETURN verdict;
END
$$;

CREATE TYPE annals.actor AS (
    actor integer, client_id text, user_id text, salt bytea, digest bytea, mac bytea
);
CREATE TYPE annals.pack AS (first_seq bigint, seqs bigint[], mac bytea, data bytea);
CREATE TYPE annals.segment AS (
    first_seq bigint, last_seq bigint, last_at timestamptz, size integer, link bytea, data bytea
);

-- A document's row and its newest _actors. With _from, also the pack that holds the snapshot for
-- that seq, and the segments from there to _to. What is large it leaves out. No row if there is no
-- such document.
--
-- It is STABLE, so all of its queries see one moment.
CREATE FUNCTION annals.glance(
    _tenant uuid, _role text, _key uuid, _id text, _actors integer, _from bigint, _to bigint,
    _entries integer
) RETURNS TABLE (
    doc annals.documents, keyring annals.keyring, actors annals.actor[],
    pack annals.pack, segments annals.segment[]
) LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off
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

-- A tenant's retention rules, or null if it never set any.
CREATE FUNCTION annals.retention_rules(_tenant uuid, _role text, _key uuid) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    entered text := annals.enter(_tenant, _role, _key);
BEGIN
    RETURN (SELECT rules FROM annals.retention WHERE tenant_id = _tenant);
END
$$;

-- Documents: their logs, snapshots, authors, comments and named versions.
--
-- Payloads are bytea, never jsonb. A column of content or names has no statistics, which would keep
-- copies of its values after their erasure.

-- What an append changes comes last. The WAL then holds neither the columns before that nor the old
-- tail after it.
CREATE TABLE annals.documents (
    tenant_id    uuid NOT NULL REFERENCES annals.tenants,
    doc_key      bigserial,
    uid          uuid NOT NULL,
    -- Raised by whatever changes the past, so that a write from a cached head fails.
    epoch        bigint NOT NULL,
    earliest_seq bigint NOT NULL,
    -- The counts in actors cover the entries up to here.
    tallied_seq  bigint NOT NULL,
    -- Segments and snapshots up to here are merged as far as they can be.
    sealed_seq   bigint NOT NULL,
    -- Raised by each change to a thread, so that streams of events need not list them to find out.
    comment_revision bigint NOT NULL,
    created_at   timestamptz NOT NULL,
    -- The time of the entry at earliest_seq, once a prune has dropped it.
    floor_at     timestamptz,
    -- What lists by recency go by. An index on updated_at would cost every append its HOT update.
    updated_slot timestamptz
        GENERATED ALWAYS AS (date_bin('10 minutes', updated_at, '0001-01-01 00:00+00')) STORED,
    -- The number that the next actor takes. Numbers are never used again.
    next_actor   integer NOT NULL,
    id           text COLLATE "C" NOT NULL,
    format       text NOT NULL,
    -- The hash chain at earliest_seq.
    floor_link   bytea NOT NULL,
    head_seq     bigint NOT NULL,
    stored_bytes bigint NOT NULL,
    updated_at   timestamptz NOT NULL,
    tail_entries integer NOT NULL DEFAULT 0,
    -- The hash chain at head_seq.
    head_link    bytea NOT NULL,
    mac          bytea NOT NULL,
    -- The newest entries, as a segment would hold them. So an append updates one row in place, and
    -- leaves nothing for a vacuum.
    tail         bytea NOT NULL DEFAULT '',
    PRIMARY KEY (tenant_id, doc_key)
) WITH (fillfactor = 70, toast_tuple_target = 8160);
ALTER TABLE annals.documents
    ALTER tail SET STORAGE PLAIN, ALTER tail SET STATISTICS 0, ALTER id SET STATISTICS 0;
-- Every index starts with tenant_id. Where tenants have few documents each, the planner would take
-- any of them for any lookup, and read a large tenant whole. So it is told that tenants are large,
-- and the predicates, which always hold, keep each index to the queries that name its column.
ALTER TABLE annals.documents ALTER tenant_id SET (n_distinct = 1);
CREATE UNIQUE INDEX documents_by_id ON annals.documents (tenant_id, id) WHERE id IS NOT NULL;
CREATE INDEX documents_by_recency ON annals.documents (tenant_id, updated_slot)
    WHERE updated_slot IS NOT NULL;
-- A receipt names a document by its uid.
CREATE INDEX documents_by_uid ON annals.documents (tenant_id, uid) WHERE uid IS NOT NULL;
CALL annals.isolate('annals.documents');

-- A run of entries. There is no foreign key, which would cost each a second lookup: segments
-- change only under the lock of their document's row.
CREATE TABLE annals.segments (
    tenant_id uuid NOT NULL,
    doc_key   bigint NOT NULL,
    first_seq bigint NOT NULL,
    last_seq  bigint NOT NULL,
    last_at   timestamptz NOT NULL,
    size      integer NOT NULL, -- about that of the patches, uncompressed
    link      bytea NOT NULL,   -- the hash chain at last_seq
    data      bytea NOT NULL,
    PRIMARY KEY (tenant_id, doc_key, last_seq)
);
ALTER TABLE annals.segments ALTER data SET STORAGE EXTERNAL, ALTER data SET STATISTICS 0;
CALL annals.isolate('annals.segments');

-- A pack of neighbouring snapshots, compressed together. Packs do not overlap.
CREATE TABLE annals.snapshots (
    tenant_id uuid NOT NULL,
    doc_key   bigint NOT NULL,
    first_seq bigint NOT NULL,
    seqs      bigint[] NOT NULL,
    mac       bytea NOT NULL,
    data      bytea NOT NULL,
    PRIMARY KEY (tenant_id, doc_key, first_seq),
    FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents ON DELETE CASCADE
);
ALTER TABLE annals.snapshots ALTER data SET STORAGE EXTERNAL, ALTER data SET STATISTICS 0;
CALL annals.isolate('annals.snapshots');

-- The documents whose sealed_seq is below their head, and when to seal them. A row is added and
-- deleted only under the lock of its document.
CREATE TABLE annals.unsealed (
    tenant_id uuid NOT NULL,
    doc_key   bigint NOT NULL,
    -- While a node seals the document, this is when its claim runs out.
    due_at    timestamptz NOT NULL DEFAULT now() + interval '5 minutes',
    PRIMARY KEY (tenant_id, doc_key),
    FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents ON DELETE CASCADE
);
CREATE INDEX unsealed_by_due_time ON annals.unsealed (due_at);
CREATE INDEX unsealed_of_tenant ON annals.unsealed (tenant_id, due_at) WHERE due_at IS NOT NULL;
CALL annals.isolate('annals.unsealed');
CREATE POLICY scheduler ON annals.unsealed FOR SELECT
    USING (current_setting('annals.scheduler', true) = 'on');

-- What the audit log finds a user by. It is a column, because row-level security would not use an
-- index on the expression. Audit rows keep it for good, so it is a hash that every PostgreSQL agrees
-- on: the first 8 bytes of the SHA-256 of the id.
CREATE FUNCTION annals.user_tag(user_id text) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN (
    'x' || left(encode(sha256(decode(replace(user_id, '\', '\\'), 'escape')), 'hex'), 16)
)::bit(64)::bigint;

-- Who wrote. Entries name an actor by number, so erasing a person changes only these rows.
CREATE TABLE annals.actors (
    tenant_id uuid NOT NULL,
    doc_key   bigint NOT NULL,
    actor     integer NOT NULL,
    client_id text NOT NULL,
    user_id   text COLLATE "C",
    salt      bytea,
    -- Once the names and the salt are erased: the hash that stands for them in the chain.
    digest    bytea,
    mac       bytea,
    -- Of the entries between the document's earliest_seq and its tallied_seq.
    entries   bigint NOT NULL DEFAULT 0,
    first_seq bigint,
    last_seq  bigint,
    first_at  timestamptz,
    last_at   timestamptz,
    -- Tells what a user's receipt covers from what came later. The times of entries cannot, since
    -- an import chooses those.
    enrolled_at timestamptz NOT NULL DEFAULT now(),
    user_tag  bigint GENERATED ALWAYS AS (annals.user_tag(user_id)) STORED,
    PRIMARY KEY (tenant_id, doc_key, actor),
    FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents ON DELETE CASCADE,
    CHECK ((salt IS NULL) <> (digest IS NULL))
);
CREATE INDEX actors_by_user ON annals.actors (tenant_id, user_id, doc_key) WHERE user_id IS NOT NULL;
CREATE INDEX actors_by_tag ON annals.actors (tenant_id, user_tag) WHERE user_tag IS NOT NULL;
ALTER TABLE annals.actors
    ALTER client_id SET STATISTICS 0, ALTER user_id SET STATISTICS 0, ALTER user_tag SET STATISTICS 0;
CALL annals.isolate('annals.actors');

CREATE TABLE annals.comments (
    tenant_id   uuid NOT NULL,
    doc_key     bigint NOT NULL,
    created_at  timestamptz NOT NULL,
    saved_at    timestamptz NOT NULL DEFAULT now(), -- as actors.enrolled_at
    is_resolved boolean NOT NULL,
    id          text COLLATE "C" NOT NULL,
    thread      bytea NOT NULL,
    PRIMARY KEY (tenant_id, doc_key, id),
    FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents ON DELETE CASCADE
);
CREATE INDEX comments_in_order ON annals.comments (tenant_id, doc_key, created_at, id);
CREATE INDEX comments_by_state ON annals.comments (tenant_id, is_resolved, created_at, id);
ALTER TABLE annals.comments ALTER id SET STATISTICS 0, ALTER thread SET STATISTICS 0;
CALL annals.isolate('annals.comments');

-- Whom each thread names. Someone who only began or resolved it has 0 messages.
CREATE TABLE annals.commenters (
    tenant_id  uuid NOT NULL,
    doc_key    bigint NOT NULL,
    messages   integer NOT NULL,
    comment_id text COLLATE "C" NOT NULL,
    user_id    text COLLATE "C" NOT NULL,
    user_tag   bigint GENERATED ALWAYS AS (annals.user_tag(user_id)) STORED,
    PRIMARY KEY (tenant_id, doc_key, comment_id, user_id),
    FOREIGN KEY (tenant_id, doc_key, comment_id) REFERENCES annals.comments ON DELETE CASCADE
);
CREATE INDEX commenters_by_user ON annals.commenters (tenant_id, user_id, doc_key);
CREATE INDEX commenters_by_tag ON annals.commenters (tenant_id, user_tag);
ALTER TABLE annals.commenters
    ALTER comment_id SET STATISTICS 0, ALTER user_id SET STATISTICS 0, ALTER user_tag SET STATISTICS 0;
CALL annals.isolate('annals.commenters');

-- A named version. It has its own copy of the state, so its seq may lie below the floor.
CREATE TABLE annals.versions (
    tenant_id  uuid NOT NULL,
    doc_key    bigint NOT NULL,
    seq        bigint NOT NULL,
    created_at timestamptz NOT NULL,
    name       text COLLATE "C" NOT NULL,
    mac        bytea NOT NULL,
    data       bytea NOT NULL,
    PRIMARY KEY (tenant_id, doc_key, name),
    FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents ON DELETE CASCADE
);
ALTER TABLE annals.versions
    ALTER data SET STORAGE EXTERNAL, ALTER data SET STATISTICS 0, ALTER name SET STATISTICS 0;
CALL annals.isolate('annals.versions');

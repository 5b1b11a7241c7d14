//! An editor's database, and what plain SQL says that its documents are.

use annals_tests::{Command, Database, Ran, Tenant, Value, encode, json, wait_until};

pub const SCHEMA: &str = r#"
    CREATE TABLE collab_documents (
        doc_id text COLLATE "und-x-icu" PRIMARY KEY, created_at timestamptz NOT NULL DEFAULT now());
    CREATE TABLE collab_entries (
        doc_id text COLLATE "und-x-icu" REFERENCES collab_documents ON DELETE CASCADE, seq integer,
        client_id text NOT NULL, user_id text, patches jsonb NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(), PRIMARY KEY (doc_id, seq));
    CREATE TABLE collab_snapshots (
        doc_id text COLLATE "und-x-icu" REFERENCES collab_documents ON DELETE CASCADE, seq integer,
        doc jsonb NOT NULL, created_at timestamptz NOT NULL DEFAULT now(), PRIMARY KEY (doc_id, seq));
    CREATE TABLE collab_comments (
        doc_id text COLLATE "und-x-icu" REFERENCES collab_documents ON DELETE CASCADE,
        comment_id text, data jsonb NOT NULL, created_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (doc_id, comment_id));"#;

/// The same tables in the schema `gated`, where reading one entry waits until the gate opens.
const GATE: &str = "
    CREATE SCHEMA gated;
    CREATE SEQUENCE gated.gate;
    CREATE FUNCTION gated.pass(is_held bool, patches jsonb) RETURNS jsonb STABLE LANGUAGE plpgsql AS $$
    BEGIN
        WHILE is_held AND (SELECT last_value FROM gated.gate) = 1 LOOP PERFORM pg_sleep(0.02); END LOOP;
        RETURN patches;
    END $$;
    CREATE VIEW gated.collab_documents AS TABLE collab_documents;
    CREATE VIEW gated.collab_snapshots AS TABLE collab_snapshots;
    CREATE VIEW gated.collab_comments AS TABLE collab_comments;";

pub struct Tables {
    pub database: Database,
}

pub fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

impl Tables {
    /// Its URL names a role that can only read them.
    pub fn new() -> Self {
        let database = Database::empty().given_to_role("");
        let role = database.name();
        database.sql(&format!(
            "ALTER DATABASE {role} OWNER TO CURRENT_USER; {SCHEMA}
             GRANT SELECT ON ALL TABLES IN SCHEMA public TO {role}"
        ));
        Self { database }
    }

    #[track_caller]
    pub fn sql(&self, sql: &str) -> Vec<String> {
        self.database.sql(sql)
    }

    pub fn command(&self, t: &Tenant, flags: &[&str]) -> Command {
        t.annals(&[&["import", "--from-postgres", self.database.url()], flags].concat())
    }

    pub fn import(&self, t: &Tenant, flags: &[&str]) -> Ran {
        self.command(t, flags).run()
    }

    /// Types `x` into a text up to the seq `head`, a second apart, with a snapshot every ten.
    pub fn type_to(&self, doc: &str, head: u64) {
        let doc = literal(doc);
        self.sql(&format!(
            "INSERT INTO collab_documents VALUES ({doc}, '2024-01-01Z') ON CONFLICT DO NOTHING;
             INSERT INTO collab_snapshots SELECT {doc}, seq, to_jsonb(repeat('x', seq))
             FROM generate_series((SELECT coalesce(max(seq) + 10, 0) FROM collab_snapshots
                                   WHERE doc_id = {doc}), {head}, 10) seq;
             INSERT INTO collab_entries
             SELECT {doc}, seq, 'tab', nullif('user-' || seq % 3, 'user-0'),
                    jsonb_build_array(jsonb_build_object('at', seq - 1, 'insert', 'x')),
                    '2024-01-01Z'::timestamptz + seq * interval '1.000999 s'
             FROM generate_series((SELECT coalesce(max(seq), 0) + 1 FROM collab_entries
                                   WHERE doc_id = {doc}), {head}) seq"
        ));
    }

    pub fn save_thread(&self, doc: &str, id: &str, thread: Value) {
        let [doc, id, thread] = [doc, id, &thread.to_string()].map(literal);
        self.sql(&format!(
            "INSERT INTO collab_comments VALUES ({doc}, {id}, {thread})
             ON CONFLICT (doc_id, comment_id) DO UPDATE SET data = excluded.data"
        ));
    }

    /// Drops the history before the snapshot at `seq`.
    pub fn prune(&self, doc: &str, seq: u64) {
        let doc = literal(doc);
        self.sql(&format!(
            "DELETE FROM collab_entries WHERE doc_id = {doc} AND seq <= {seq};
             DELETE FROM collab_snapshots WHERE doc_id = {doc} AND seq < {seq}"
        ));
    }

    pub fn lose(&self, doc: &str, first: u64, last: u64) {
        let doc = literal(doc);
        self.sql(&format!(
            "DELETE FROM collab_entries WHERE doc_id = {doc} AND seq BETWEEN {first} AND {last}"
        ));
    }

    /// Holds up an import with `--schema gated` when it reads this entry.
    pub fn gate(&self, doc: &str, seq: u64) {
        let (doc, role) = (literal(doc), self.database.name());
        self.sql(&format!(
            "{GATE}
             CREATE VIEW gated.collab_entries AS
             SELECT doc_id, seq, client_id, user_id, created_at,
                    gated.pass(doc_id = {doc} AND seq = {seq}, patches) AS patches
             FROM collab_entries;
             GRANT USAGE ON SCHEMA gated TO {role};
             GRANT SELECT ON ALL TABLES IN SCHEMA gated TO {role};
             GRANT SELECT ON gated.gate TO {role}"
        ));
    }

    pub fn wait_at_gate(&self) {
        let waiting = "SELECT 1 FROM pg_stat_activity
                       WHERE datname = current_database() AND wait_event = 'PgSleep'";
        wait_until("the import is at the gate", || !self.sql(waiting).is_empty());
    }

    pub fn open_gate(&self) {
        self.sql("SELECT setval('gated.gate', 2)");
    }

    fn json(&self, query: &str) -> Value {
        serde_json::from_str(&self.sql(query)[0]).unwrap()
    }

    /// The contract's `history`, with times.
    fn history(&self, doc: &str, from: u64, to: u64) -> Value {
        let doc = literal(doc);
        self.json(&format!(
            r#"SELECT json_build_object('snapshotSeq', s.seq, 'snapshot', s.doc,
                   'headSeq', greatest((SELECT max(seq) FROM collab_entries WHERE doc_id = {doc}), s.seq),
                   'entries', ARRAY(
                       SELECT jsonb_build_object('patches', patches) || jsonb_strip_nulls(jsonb_build_object(
                           'seq', seq, 'clientId', client_id, 'userId', user_id, 'createdAt',
                           to_char(created_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')))
                       FROM collab_entries WHERE doc_id = {doc} AND seq > s.seq AND seq <= {to}
                       ORDER BY seq))
               FROM collab_snapshots s WHERE doc_id = {doc} AND seq <= {from}
               ORDER BY seq DESC LIMIT 1"#
        ))
    }

    /// Annals gives the same `load` and comments, and the same `history` from `earliest` on.
    #[track_caller]
    pub fn assert_same(&self, t: &Tenant, doc: &str, earliest: u64) {
        let path = format!("/v1/docs/{}", encode(doc));
        let check = |query: String, expected: Value| {
            let reply = t.get(&format!("{path}{query}")).ok();
            assert_eq!(reply["earliestSeq"], earliest, "{doc}");
            for field in ["snapshotSeq", "snapshot", "headSeq", "entries"] {
                assert!(reply[field] == expected[field], "{field} of {doc}{query} differs");
            }
        };
        check(String::new(), self.history(doc, u64::MAX, u64::MAX));
        let head = t.head(doc);
        let stride = ((head - earliest) / 4).clamp(1, 7001);
        for from in (earliest..=head).step_by(stride as usize) {
            let to = from + stride;
            check(format!("/history?from={from}&to={to}"), self.history(doc, from, to));
        }
        let threads = self.json(&format!(
            "SELECT to_json(ARRAY(SELECT data FROM collab_comments WHERE doc_id = {}
                                  ORDER BY (data->>'createdAt')::bigint))",
            literal(doc)
        ));
        assert_eq!(json!(t.list(&format!("{path}/comments"))), threads, "the threads of {doc}");
    }
}

/// A thread by `ann`, begun `second` seconds into the documents' life.
pub fn thread(second: u64, text: &str) -> Value {
    json!({"createdAt": 1_704_067_200_000 + second * 1000, "userId": "ann", "text": text})
}

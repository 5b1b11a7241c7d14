//! A tenant to test with, and shorthand for the calls that set a scene.

use std::ops::{Deref, RangeInclusive};

use crate::{Client, Command, Database, Gate, Node, Reply, Settings, Value, annals, encode, json};

/// A new tenant on the shared PostgreSQL node.
pub fn tenant() -> Tenant {
    Node::shared().tenant()
}

/// An empty tenant on memory, then one on PostgreSQL.
pub fn each_storage() -> impl Iterator<Item = Tenant> {
    each_storage_with(&[])
}

/// As [`each_storage`], on nodes with these settings.
pub fn each_storage_with(settings: Settings) -> impl Iterator<Item = Tenant> {
    ["memory", "PostgreSQL"].into_iter().map(move |storage| {
        eprintln!("On {storage}:");
        match storage {
            "memory" => Node::memory_with(settings).tenant(),
            _ if settings.is_empty() => tenant(),
            _ => Database::fresh().node_with(settings).tenant(),
        }
    })
}

/// An entry by the user `ann`.
pub fn entry(seq: u64, patches: Value) -> Value {
    json!({"seq": seq, "clientId": "c", "userId": "ann", "patches": patches})
}

/// An entry that inserts into a `text` document.
pub fn insert(seq: u64, at: u64, text: &str) -> Value {
    entry(seq, json!([{"at": at, "insert": text}]))
}

/// A [`Client`] with a tenant's key. Its shorthand takes ids as they are, and encodes them.
#[derive(Clone)]
pub struct Tenant {
    client: Client,
    id: Option<String>,
}

impl Deref for Tenant {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Tenant {
    pub fn new(client: Client, id: Option<&str>) -> Self {
        Self { client, id: id.map(str::to_owned) }
    }

    pub fn id(&self) -> &str {
        self.id.as_deref().expect("a tenant that the operator created")
    }

    /// The same tenant through another node.
    pub fn via(&self, node: &Node) -> Self {
        let mut client = node.client(self.key());
        client.seals.clone_from(&self.client.seals);
        Self { client, id: self.id.clone() }
    }

    /// The same tenant, sealed after each of its writes.
    pub fn sealing(mut self) -> Self {
        self.client.seals = Some(self.id().to_owned());
        self
    }

    /// The same tenant with a new key that has only these scopes.
    pub fn scoped(&self, scopes: &[&str]) -> Self {
        let key = self.post("/v1/keys", json!({"name": "scoped", "scopes": scopes})).ok();
        Self { client: self.with_key(key.str("apiKey")), id: self.id.clone() }
    }

    /// Has the operator change this tenant's name, suspension or quota.
    pub fn change(&self, change: Value) -> Reply {
        self.node().operator().send("PATCH", &format!("/v1/tenants/{}", self.id()), change)
    }

    /// Has the operator seal this tenant's documents.
    #[track_caller]
    pub fn compact(&self) -> Reply {
        self.node().operator().post(&format!("/v1/tenants/{}/compact", self.id()), "").ok()
    }

    /// Makes a segment of each document's tail, as a full one would become.
    #[track_caller]
    pub fn spill(&self) {
        // In a loop, since Citus runs no such function from a query on a shard.
        self.node().database().sql(&format!(
            "DO $$ DECLARE doc bigint; BEGIN
                 FOR doc IN SELECT doc_key FROM annals.documents WHERE tenant_id = '{0}' LOOP
                     PERFORM annals.spill('{0}', doc);
                 END LOOP;
             END $$",
            self.id()
        ));
    }

    /// Stops whatever needs the documents that meet `condition`.
    pub fn lock_documents(&self, condition: &str) -> Gate {
        let lock = format!(
            "SELECT FROM annals.documents WHERE tenant_id = '{}' AND {condition} FOR UPDATE",
            self.id()
        );
        Gate::after(self.node().database(), &lock)
    }

    /// `annals ARGS` against this tenant.
    pub fn annals(&self, args: &[&str]) -> Command {
        annals(args).env("ANNALS_URL", self.url()).env("ANNALS_API_KEY", self.key())
    }

    /// Creates a document, which must be new.
    #[track_caller]
    pub fn create(&self, doc: &str, format: &str, snapshot: Value) -> Reply {
        let body = json!({"format": format, "snapshot": snapshot});
        self.put(&format!("/v1/docs/{}", encode(doc)), body).assert_status(201)
    }

    pub fn append(&self, doc: &str, entries: impl IntoIterator<Item = Value>) -> Reply {
        let body = json!({"entries": Vec::from_iter(entries)});
        self.post(&format!("/v1/docs/{}/entries", encode(doc)), body)
    }

    /// Creates a `text` document and types `text` into it, one entry for each character.
    #[track_caller]
    pub fn type_text(&self, doc: &str, text: &str) {
        self.create(doc, "text", json!(""));
        let keystroke = |(seq, (index, character)): (u64, (usize, char))| {
            insert(seq, text[..index].encode_utf16().count() as u64, &character.to_string())
        };
        self.append(doc, (1..).zip(text.char_indices()).map(keystroke)).ok();
    }

    /// Appends to an `opaque` document the entries `seqs`, each with its own seq as its one patch.
    #[track_caller]
    pub fn fill(&self, doc: &str, seqs: RangeInclusive<u64>) {
        for seqs in Vec::from_iter(seqs).chunks(10_000) {
            self.append(doc, seqs.iter().map(|&seq| entry(seq, json!([seq])))).ok();
        }
    }

    /// Places a legal hold and returns its id. `id` is empty for the kind `tenant`.
    #[track_caller]
    pub fn hold(&self, kind: &str, id: &str) -> String {
        let hold = json!({"kind": kind, "id": id, "reason": "a case"});
        self.post("/v1/holds", hold).assert_status(201).str("holdId").to_owned()
    }

    /// A document's state at `seq`, or at its head for `None`.
    #[track_caller]
    pub fn state(&self, doc: &str, seq: impl Into<Option<u64>>) -> Value {
        let query = seq.into().map(|seq| format!("?seq={seq}")).unwrap_or_default();
        self.get(&format!("/v1/docs/{}/state{query}", encode(doc))).ok()["state"].clone()
    }

    #[track_caller]
    pub fn head(&self, doc: &str) -> u64 {
        let loaded = self.get(&format!("/v1/docs/{}", encode(doc))).ok();
        loaded["headSeq"].as_u64().expect("a headSeq")
    }

    /// Every kept entry of a document, following `more` to the head.
    #[track_caller]
    pub fn entries(&self, doc: &str) -> Vec<Value> {
        let path = format!("/v1/docs/{}/entries", encode(doc));
        let (mut entries, mut page) = (Vec::new(), self.get(&path).ok());
        loop {
            entries.extend_from_slice(page.array("entries"));
            let Some(last) = entries.last().filter(|_| page["more"] == true) else {
                return entries;
            };
            page = self.get(&format!("{path}?after={}", last["seq"])).ok();
        }
    }
}

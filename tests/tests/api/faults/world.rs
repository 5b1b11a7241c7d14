//! What the callers of one tenant share: the nodes, the documents and the counts.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use annals_tests::*;
use fastrand::Rng;

use super::{
    ledger::{Doc, Erasure, Ledger},
    pause_up_to,
};

/// How many documents are being written at a time. Those in odd places are `text`.
pub const PLACES: usize = 8;

#[derive(Default)]
pub struct World {
    pub nodes: Vec<Client>,
    pub tenant: String,
    /// Every document that there has been.
    pub docs: Mutex<Vec<Arc<Doc>>>,
    open: Mutex<HashMap<usize, Arc<Doc>>>,
    /// Users who will write no more.
    pub departed: Mutex<Vec<String>>,
    pub erased_users: Mutex<HashMap<String, Erasure>>,
    /// Answers that no fault excuses.
    pub surprises: Mutex<Vec<String>>,
    counts: Mutex<BTreeMap<String, usize>>,
}

/// All that the callers know at one moment.
pub struct Knowledge {
    docs: Vec<(Arc<Doc>, Arc<Ledger>)>,
    open: HashMap<usize, Arc<Doc>>,
    departed: Vec<String>,
    erased_users: HashMap<String, Erasure>,
}

pub struct Answer {
    pub reply: Reply,
    /// When the attempt that was answered began.
    pub asked: Instant,
    /// No earlier attempt can have had an effect.
    pub is_first: bool,
}

impl World {
    pub fn new(nodes: Vec<Client>, tenant: &str) -> Self {
        let world = Self { nodes, tenant: tenant.to_owned(), ..Self::default() };
        (0..PLACES).for_each(|place| world.open(place, None, &mut Rng::with_seed(0)));
        world
    }

    /// Puts a new document in `place`, under a new id unless one is given.
    pub fn open(&self, place: usize, id: Option<&str>, rng: &mut Rng) {
        let id = id.map_or_else(|| format!("d{}", self.counted("documents")), str::to_owned);
        let is_text = place % 2 == 1;
        let body = match is_text {
            true => json!({"format": "text", "snapshot": ""}),
            false => json!({"format": "opaque", "snapshot": 0}),
        };
        let created = self.ask("PUT", &format!("/v1/docs/{id}"), &body, &[200, 201], rng).reply;
        let uid = created.str("uid").to_owned();
        let doc = Arc::new(Doc { id, uid, is_text, ledger: Mutex::default() });
        self.docs.lock().unwrap().push(doc.clone());
        self.open.lock().unwrap().insert(place, doc);
        self.count("documents", 1);
    }

    /// The callers must be at rest.
    pub fn knowledge(&self) -> Knowledge {
        let docs = self.docs.lock().unwrap();
        Knowledge {
            docs: docs.iter().map(|doc| (doc.clone(), doc.ledger().0.clone())).collect(),
            open: self.open.lock().unwrap().clone(),
            departed: self.departed.lock().unwrap().clone(),
            erased_users: self.erased_users.lock().unwrap().clone(),
        }
    }

    /// The documents of which more has been recorded since then.
    pub fn used_since(&self, known: &Knowledge) -> Vec<Arc<Doc>> {
        let is_used = |(index, doc): &(usize, &Arc<Doc>)| {
            known.docs.get(*index).is_none_or(|(_, then)| !Arc::ptr_eq(then, &doc.ledger().0))
        };
        let docs = self.docs.lock().unwrap();
        docs.iter().enumerate().filter(is_used).map(|(_, doc)| doc.clone()).collect()
    }

    /// Forgets what a failover has lost. An entry of that time is a stray if it is ever seen again.
    pub fn go_back_to(&self, Knowledge { docs, open, departed, erased_users }: Knowledge) {
        let restore = |(doc, ledger): (Arc<Doc>, Arc<Ledger>)| {
            *doc.ledger().0 = ledger;
            doc
        };
        *self.docs.lock().unwrap() = docs.into_iter().map(restore).collect();
        *self.open.lock().unwrap() = open;
        *self.departed.lock().unwrap() = departed;
        *self.erased_users.lock().unwrap() = erased_users;
    }

    pub fn key(&self) -> &str {
        self.nodes[0].key()
    }

    pub fn doc(&self, place: usize) -> Arc<Doc> {
        self.open.lock().unwrap()[&place].clone()
    }

    /// Sends the same request to one node or another until it is answered, as a client should.
    pub fn ask(
        &self,
        method: &str,
        path: &str,
        body: &Value,
        expected: &[u16],
        rng: &mut Rng,
    ) -> Answer {
        let (start, mut is_first) = (Instant::now(), true);
        loop {
            let asked = Instant::now();
            match self.attempt(method, path, body, expected, rng) {
                Ok(reply) => return Answer { reply, asked, is_first },
                Err(failure) => assert!(start.elapsed() < Duration::from_secs(120), "{failure}"),
            }
            is_first = false;
            self.count("requests repeated", 1);
            pause_up_to(100, rng);
        }
    }

    /// Sends a request once, to either node. Fails if a fault broke it off.
    pub fn attempt(
        &self,
        method: &str,
        path: &str,
        body: &Value,
        expected: &[u16],
        rng: &mut Rng,
    ) -> Result<Reply, String> {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let mut node = self.nodes[rng.usize(..self.nodes.len())].clone();
        if path.starts_with("/v1/tenants") {
            node = node.with_key(OPERATOR_KEY);
        }
        match node.try_send(method, path, &body) {
            Ok(reply) if ![429, 503].contains(&reply.status) => {
                if !expected.contains(&reply.status) {
                    self.surprise(format!("{reply:?}"));
                }
                Ok(reply)
            }
            failed => Err(format!("{failed:?}")),
        }
    }

    pub fn surprise(&self, what: String) {
        self.surprises.lock().unwrap().push(what);
    }

    pub fn count(&self, what: &str, more: usize) {
        *self.counts.lock().unwrap().entry(what.to_owned()).or_default() += more;
    }

    pub fn counted(&self, what: &str) -> usize {
        self.counts.lock().unwrap().get(what).copied().unwrap_or(0)
    }

    pub fn counts(&self) -> BTreeMap<String, usize> {
        self.counts.lock().unwrap().clone()
    }
}

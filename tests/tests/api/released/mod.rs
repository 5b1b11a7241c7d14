//! What each release left in `tests/released/` must work in this build.
//! See docs/internals/releasing.md.

mod backups;
mod histories;
mod make;
mod openapi;
mod replies;
mod scene;
mod upgrade;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use annals_tests::*;
use serde::{Deserialize, Serialize};

use self::replies::{Recorded, assert_same_lines};
use crate::security::{
    second_factor::{App, asked, give},
    wait_for_encryption,
};

/// From this package's folder, where its tests run.
const RELEASES: &str = "released";
/// The tenant that the archive, the receipt and the checkpoint are of.
const TENANT: &str = "harbour";
const OPERATOR: &str = "operator";
const WHOLE_EXPORT: &str = "/v1/export?snapshots=all";

/// In one of that tenant's documents.
const TEXT: &str = "Tide table";

struct Release(PathBuf);

/// What opens a release's database.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Access {
    secret: String,
    /// The current one, then the retired ones.
    public_keys: Vec<String>,
    /// By the name of the tenant.
    api_keys: BTreeMap<String, String>,
    tenant_id: String,
    email: String,
    password: String,
    signing_in: Option<SigningIn>,
}

/// A member with a second factor and the same password, and the tenant's identity provider.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct SigningIn {
    email: String,
    authenticator: String,
    recovery_code: String,
    issuer: String,
}

impl Access {
    fn client(&self, node: &Node, caller: &str) -> Client {
        if caller == OPERATOR { node.operator() } else { node.client(&self.api_keys[caller]) }
    }

    fn assert_members_sign_in(&self, t: &Tenant) {
        let form = [("email", self.email.as_str()), ("password", self.password.as_str())];
        let admin = Person::stranger(t.node()).enter("/sign-in", &form);
        admin.get(&t.page("/keys")).assert_status(200);
        let Some(signing_in) = &self.signing_in else { return };
        admin.get(&t.page("/security")).assert_shows(&[&signing_in.issuer]);
        let mut member = Person::stranger(t.node());
        member.email.clone_from(&signing_in.email);
        for code in [&App::new(&signing_in.authenticator).code(1), &signing_in.recovery_code] {
            let browser = asked(&member);
            browser.with_session(&give(&browser, code)).get(&t.page("/docs")).assert_status(200);
        }
    }

    /// `annals verify FILE`.
    fn verify(&self, file: &Path) -> Command {
        let verify = annals(&["verify"]).arg(file);
        self.public_keys.iter().fold(verify, |verify, key| verify.arg("--public-key").arg(key))
    }
}

impl Release {
    fn all() -> Vec<Self> {
        let folders = fs::read_dir(std::path::absolute(RELEASES).unwrap()).unwrap();
        let all: Vec<_> = folders.map(|folder| Self(folder.unwrap().path())).collect();
        assert!(all.iter().any(Self::is_first));
        all
    }

    fn first() -> Self {
        Self::all().into_iter().find(Self::is_first).unwrap()
    }

    /// It alone encrypted nothing, and exported every snapshot unasked.
    fn is_first(&self) -> bool {
        self.0.ends_with("0.1.0")
    }

    /// An export like its archive.
    fn export(&self, t: &Tenant) -> Reply {
        t.get(if self.is_first() { WHOLE_EXPORT } else { "/v1/export" }).ok()
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.join(file)
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn access(&self) -> Access {
        serde_json::from_str(&self.read("access.json")).unwrap()
    }

    fn replies(&self) -> Vec<Recorded> {
        self.read("replies.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[track_caller]
fn assert_intact(client: &Client) {
    for doc in client.list("/v1/docs") {
        let path = format!("/v1/docs/{}/verify", encode(doc["id"].as_str().unwrap()));
        client.post(&path, "").assert_has(json!({"ok": true}));
    }
    client.get("/v1/audit/verify").assert_has(json!({"ok": true}));
}

/// Appends to every document, and has each replayable one go back to its first content.
fn go_on_writing(t: &Tenant) {
    for doc in t.list("/v1/docs") {
        let (id, first) = (doc["id"].as_str().unwrap(), &doc["earliestSeq"]);
        t.append(id, [entry(doc["headSeq"].as_u64().unwrap() + 1, json!([]))]).ok();
        if doc["format"] != "opaque" {
            t.post(&format!("/v1/docs/{}/restore", encode(id)), json!({"seq": first})).ok();
        }
    }
}

/// It fails at the node's start if a released migration was edited: the dump has their checksums.
#[test]
fn each_database_opens_whole_and_goes_on() {
    for release in Release::all() {
        eprintln!("The database of {}:", release.0.display());
        let (access, replies) = (release.access(), release.replies());
        let database = Database::loaded(&release.path("database.sql"));
        if release.is_first() {
            hold_back_encryption(&database);
        }
        let node = database.node_with(&[("ANNALS_SECRET", &access.secret)]);
        let t = Tenant::new(access.client(&node, TENANT), Some(&access.tenant_id));

        replies.iter().for_each(|reply| reply.assert_repeated(&access, &node));
        let (archive, export) = (release.read("archive.jsonl"), release.export(&t));
        assert_same_lines(&less_its_end(&archive), &less_its_end(&export.text));
        for tenant in access.api_keys.keys() {
            let client = access.client(&node, tenant);
            assert_intact(&client);
            let receipts = client.list("/v1/erasures").into_iter().map(|it| format!("{it}\n"));
            let file = scratch().join("receipts.json");
            fs::write(&file, String::from_iter(receipts)).unwrap();
            access.verify(&file).run().ok();
        }
        access.assert_members_sign_in(&t);

        if release.is_first() {
            database.scan_without_secret().assert_has(&[TEXT]);
            assert_encrypted_across_a_crash(&t);
        }
        let of_documents = replies.iter().filter(|reply| reply.request.contains(" /v1/docs"));
        of_documents.clone().for_each(|reply| reply.assert_repeated(&access, &node));
        assert_ne!(t.compact().assert_has(json!({"corruptDocuments": 0}))["documents"], 0);
        of_documents.for_each(|reply| reply.assert_repeated(&access, &node));

        go_on_writing(&t);
        t.compact();
        assert_intact(&t);
        let checkpoint: Value = serde_json::from_str(&release.read("checkpoint.json")).unwrap();
        let path = format!("/v1/docs/{}/verify", encode(checkpoint["docId"].as_str().unwrap()));
        let verdict = t.post(&path, json!({"checkpoint": checkpoint})).ok();
        assert_eq!(verdict["checked"]["checkpoint"], "matches", "{verdict:?}");
    }
}

/// So that the first replies come from the rows as the release left them.
fn hold_back_encryption(database: &Database) {
    annals(&["migrate"]).env("DATABASE_URL", database.superuser_url()).run().ok();
    for check in
        ["all_plain CHECK (data_key IS NULL)", "one_plain CHECK (data_key IS NULL OR id <> 'yjs')"]
    {
        database.sql(&format!("ALTER TABLE annals.documents ADD CONSTRAINT {check}"));
    }
}

/// This changes two replies: `storedBytes` grows, and the audit log gains a row.
fn assert_encrypted_across_a_crash(t: &Tenant) {
    let lift = |constraint| {
        let sql = format!("ALTER TABLE annals.documents DROP CONSTRAINT {constraint}");
        t.node().database().sql(&sql);
        t.node().database().sql("UPDATE annals.jobs SET due_at = now() WHERE name = 'encryption'");
    };
    let progress = || {
        ["pendingDocuments", "documents"].map(|it| t.get("/v1/encryption")[it].as_u64().unwrap())
    };
    lift("all_plain");
    wait_until(
        "some documents are encrypted",
        || matches!(progress(), [left, all] if (1..all).contains(&left)),
    );
    t.node().kill();
    lift("one_plain");
    t.node().restart();
    wait_for_encryption(t);
    t.node().database().scan_without_secret().assert_lacks(&[TEXT]);
    assert_eq!(t.list("/v1/audit?action=encryption.finish").len(), 1);
    assert_intact(t);
}

fn less_its_end(export: &str) -> Vec<&str> {
    export.lines().filter(|line| !line.starts_with(r#"{"type":"end","#)).collect()
}

#[test]
fn each_archive_imports_whole_and_the_signed_files_verify() {
    for release in Release::all() {
        eprintln!("The files of {}:", release.0.display());
        let (access, archive) = (release.access(), release.path("archive.jsonl"));
        let checkpoint = release.path("checkpoint.json");
        access.verify(&archive).arg("--checkpoint").arg(checkpoint).run().ok();
        access.verify(&release.path("receipt.json")).run().ok();

        let t = tenant();
        t.annals(&["import"]).arg(&archive).run().ok();
        let (archive, export) = (release.read("archive.jsonl"), release.export(&t));
        assert_same_lines(&content(&archive), &content(&export.text));
        assert_intact(&t);
    }
}

#[test]
fn an_erasure_keeps_the_replies_in_a_plain_thread_whose_document_is_damaged() {
    let release = Release::first();
    let (access, database) = (release.access(), Database::loaded(&release.path("database.sql")));
    let shift = |by| {
        database
            .sql(&format!("UPDATE annals.documents SET epoch = epoch + {by} WHERE id = 'slate'"))
    };
    shift(9);
    let node = database.node_with(&[("ANNALS_SECRET", &access.secret)]);
    let t = access.client(&node, TENANT);
    t.post("/v1/erasures", json!({"kind": "user", "id": "ann"})).ok();
    shift(-9);
    let thread = t.get("/v1/docs/slate/comments/t1").ok().text;
    assert_eq!(
        (thread.matches("Too curt?").count(), thread.contains("ann\"")),
        (2, false),
        "{thread}"
    );
}

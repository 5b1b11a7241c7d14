//! Makes the folder of this version.

use std::{fs, io::Write, path::Path};

use annals_model::FormatName;
use annals_tests::*;
use flate2::{Compression, write::GzEncoder};

use super::{
    OPERATOR, RELEASES, TENANT,
    replies::Recorded,
    scene::{INTERRUPTED, Scene},
};

/// Their rows expire, so the dump has none.
const FLEETING: [&str; 4] =
    ["annals.invitations", "annals.sessions", "annals.sign_in_attempts", "annals.submissions"];

#[test]
#[ignore = "writes into the repository, once for each release"]
fn the_folder_of_this_version() {
    let folder = Path::new(RELEASES).join(env!("CARGO_PKG_VERSION"));
    assert!(!folder.exists(), "{} exists, and a release never changes", folder.display());
    let scene = Scene::new();
    let (node, database) = (&scene.node, scene.node.database());
    let version = database.sql("SELECT current_setting('server_version_num')::integer / 10000");
    assert_eq!(version, ["15"], "only a dump of the oldest PostgreSQL loads into all of them");
    assert_has_everything(database);
    let dump = database.dump_as_sql();

    node.restart();
    let line = |reply| serde_json::to_string(&reply).unwrap() + "\n";
    let replies = String::from_iter(record(&scene).into_iter().map(line));
    let mut openapi = GzEncoder::new(Vec::new(), Compression::best());
    openapi.write_all(node.anonymous().get("/openapi.json").ok().text.as_bytes()).unwrap();

    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("openapi.json.gz"), openapi.finish().unwrap()).unwrap();
    for (file, text) in [
        ("database.sql", dump),
        ("access.json", serde_json::to_string_pretty(&scene.access).unwrap() + "\n"),
        ("replies.jsonl", replies),
        ("archive.jsonl", scene.archive),
        ("receipt.json", scene.receipt + "\n"),
        ("checkpoint.json", scene.checkpoint + "\n"),
    ] {
        fs::write(folder.join(file), text).unwrap();
    }
}

fn assert_has_everything(database: &Database) {
    for table in database.tables().iter().filter(|table| !FLEETING.contains(&table.as_str())) {
        let rows = database.sql(&format!("SELECT FROM {table} LIMIT 1"));
        assert!(!rows.is_empty(), "the scene leaves {table} empty");
    }
    let with_tails =
        database.sql("SELECT DISTINCT format FROM annals.documents WHERE tail_entries > 0");
    for format in FormatName::built_in() {
        assert!(with_tails.contains(&format.to_string()), "{format} needs a tail");
    }
}

fn record(scene: &Scene) -> Vec<Recorded> {
    let Scene { node, access, .. } = scene;
    let get = |caller, path: &str| Recorded::new(access, node, caller, &format!("GET /v1{path}"));

    let interrupted = access.client(node, INTERRUPTED);
    wait_until("the erasure is done", || !interrupted.list("/v1/erasures").is_empty());
    let mut receipt = get(INTERRUPTED, "/erasures");
    receipt.awaited = true;
    let erase_again = format!("DELETE /v1/tenants/{}", scene.erased_tenant);
    let mut replies = vec![
        receipt,
        get(INTERRUPTED, "/docs/roster/authors"),
        get(OPERATOR, "/tenants"),
        Recorded::new(access, node, OPERATOR, &erase_again),
    ];

    let t = access.client(node, TENANT);
    replies.extend(reads(&t).iter().chain(&later_reads(&t)).map(|path| get(TENANT, path)));
    replies
}

/// The paths, after `/v1`, that show all of the scene's tenant.
pub fn reads(t: &Client) -> Vec<String> {
    // The audit log comes first, since reading the past adds to it.
    let lists = "/audit /audit/verify /signing-key /settings /keys /holds /erasures /usage /users \
                 /users/bo /users/bo/export /users/cy /erasures?id=cy /docs /docs/erased \
                 /docs/pruned/state?seq=1";
    let mut paths = Vec::from_iter(lists.split(' ').map(str::to_owned));
    for doc in t.list("/v1/docs") {
        let at = format!("/docs/{}", encode(doc["id"].as_str().unwrap()));
        let [first, head] = ["earliestSeq", "headSeq"].map(|seq| doc[seq].as_u64().unwrap());
        let mut reads =
            ["/history", "/authors", "/comments", "/versions"].map(str::to_owned).to_vec();
        if doc["format"] != "opaque" {
            let middle = first.midpoint(head);
            reads.extend(["/state".into(), "/blame".into(), format!("/state?seq={middle}")]);
            reads.push(format!("/diff?from={middle}&to={head}"));
        }
        for version in t.list(&format!("/v1{at}/versions")) {
            reads.push(format!("/versions/{}", encode(version["name"].as_str().unwrap())));
        }
        paths.extend(reads.iter().map(|read| format!("{at}{read}")));
    }
    paths
}

/// As [`reads`], for the routes that release 0.1.0 lacks. Deliveries and changes expire.
fn later_reads(t: &Client) -> Vec<String> {
    let mut paths =
        ["/webhooks", "/encryption", "/docs/soundings/blame"].map(str::to_owned).to_vec();
    for doc in t.list("/v1/docs") {
        let at = format!("/docs/{}", encode(doc["id"].as_str().unwrap()));
        paths.push(format!("{at}/timeline"));
        if doc["format"] != "opaque" {
            paths.push(format!("{at}/content?as=json"));
        }
    }
    paths
}

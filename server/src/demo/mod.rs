//! `annals serve --demo`: a tenant with a month of made-up work in it, and a link that signs in.

mod editors;
mod script;
mod slate;
mod typist;

use std::sync::atomic::{AtomicBool, Ordering};

use annals_model::governance::{HoldKind, NewHold};
use annals_store::{
    CollabStorage, Error, PostgresStorage, Result, Secret, Sequencers, archive,
    postgres::{
        access::{
            accounts::Account,
            settings,
            tenants::{self, Demo},
        },
        db::Database,
        governance::holds,
    },
    world,
};
use annals_web::Href;
use url::Url;

use self::editors::Editor;
use crate::{
    tenancy::StaticKey,
    tenant::{Storage, TenantHandle},
    welcome::say,
};

const TENANT: &str = "Tidewater (demo)";

/// A document's id, its editor and its [script]. The link opens the first.
type Source = (&'static str, fn() -> Box<dyn Editor>, &'static str);

const DOCUMENTS: [Source; 8] = [
    ("plans/night-ferry", slate::editor, include_str!("scripts/night-ferry.txt")),
    ("legal/berth-agreement", slate::editor, include_str!("scripts/berth-agreement.txt")),
    ("ops/fog-runbook.md", editors::text, include_str!("scripts/fog-runbook.txt")),
    ("ops/weekly-notes", editors::yjs, include_str!("scripts/weekly-notes.txt")),
    ("plans/winter-timetable", editors::yjs, include_str!("scripts/winter-timetable.txt")),
    ("press/launch-notice", editors::opaque, include_str!("scripts/launch-notice.txt")),
    ("support/passenger-questions", slate::editor, include_str!("scripts/passenger-questions.txt")),
    ("tickets/fares.json", editors::data, include_str!("scripts/fares.txt")),
];

/// Signs one visitor in as the demo's admin. It lives only in this process.
pub struct DemoLink {
    token: StaticKey,
    is_taken: AtomicBool,
    pub account: Account,
    pub landing: Href,
}

impl DemoLink {
    pub fn matches(&self, token: &str) -> bool {
        self.token.matches(token)
    }

    /// True once.
    pub fn take(&self) -> bool {
        !self.is_taken.swap(true, Ordering::Relaxed)
    }
}

/// Fills the demo's tenant unless an earlier start did, and prints the link.
pub async fn prepare(database: &Database, sequencers: &Sequencers, url: &Url) -> Result<DemoLink> {
    let demo = tenants::demo(database, TENANT).await?;
    if !demo.is_filled {
        fill(&demo, sequencers).await?;
    }
    let (best, home) = (DOCUMENTS[0].0, Href::tenant(demo.db.tenant_id()));
    let is_there = PostgresStorage::from(demo.db.clone()).info(&best.parse()?).await?.is_some();
    let landing = if is_there { home.join("docs").join(best) } else { home };
    let token = Secret::generate();
    let link = Href::to("demo").join(token.expose());
    say(&format!(
        "Open the demo, a tenant of made-up documents. This link signs you in, once:\n\n  {}{link}\n",
        url.origin().ascii_serialization()
    ));
    let token = StaticKey::new(token.expose());
    Ok(DemoLink { token, is_taken: AtomicBool::new(false), account: demo.account, landing })
}

/// The edits are the same at every start, so the import goes on from where a crash left it.
async fn fill(demo: &Demo, sequencers: &Sequencers) -> Result<()> {
    let (now, policy) = (world::now(), settings::policy(&demo.db).await?);
    let documents =
        TenantHandle::new(Storage::Postgres(demo.db.clone()), policy, sequencers).documents();
    let mut times = Vec::new();
    for (id, editor, text) in DOCUMENTS {
        let played = tokio::task::spawn_blocking(move || script::play(id, editor(), text, now));
        let played = played.await.map_err(Error::backend)?;
        archive::import(&documents, played.archive.as_bytes(), Default::default()).await?;
        times.extend(played.times);
    }
    demo.backdate(&times).await?;
    let reason = "Dispute with the harbour board over berth fees".into();
    let hold = NewHold { kind: HoldKind::Prefix, id: Some("legal/".into()), reason };
    holds::place(&demo.db, hold).await.map(drop)
}

#[cfg(test)]
mod tests {
    use annals_model::{Patches, archive::Line};

    use super::*;

    /// Each editor keeps its own idea of where things are, which a replay must share.
    #[test]
    fn every_script_replays_to_what_its_typists_saw() {
        for (id, editor, text) in DOCUMENTS {
            let now = world::now();
            let played = script::play(id, editor(), text, now);
            assert!(played.times.is_sorted() && played.times.last() < Some(&now), "{id}");
            let mut lines =
                played.archive.lines().map(|line| Line::parse(line.as_bytes()).unwrap());
            let Some(Some(Line::Document(document))) = lines.next() else { panic!("{id}") };
            let Some(replayer) = document.format.unwrap().replayer().unwrap() else { continue };
            let mut replica = replayer.open(&document.start.state).unwrap();
            let patches = lines.filter_map(|line| -> Option<Patches> {
                if let Line::Entry(entry) = line? { Some(entry.patches) } else { None }
            });
            patches.for_each(|patches| replica.apply(&patches).unwrap());
            if !played.text.is_empty() {
                let content = (replayer.capabilities().unwrap().content)(&replica);
                assert_eq!(content.plain_text().trim_end(), played.text, "{id}");
            }
        }
    }
}

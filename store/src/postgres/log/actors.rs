//! Actors: the authors of one document, to whom its entries refer by number.

use std::collections::HashMap;

use annals_model::{
    ClientId, Entry, Timestamp, Uid, UserId,
    chain::{self, ActorProof, Hash, Hasher, Salt},
};

use super::documents::DocKey;
use super::{codec::Record, documents::DocRow};
use crate::{
    Error, Result,
    postgres::db::{Tx, keyring::Mac},
    world,
};

pub(crate) type ActorNo = i32;

/// How many actors a writer remembers. One that it forgot gets a second row, which is harmless.
pub(crate) const REMEMBERED: usize = 256;

#[derive(Clone, Debug, sqlx::FromRow)]
pub(crate) struct Actor {
    #[sqlx(rename = "actor")]
    pub number: ActorNo,
    pub client_id: ClientId,
    pub user_id: Option<UserId>,
    /// `None` once erased.
    pub salt: Option<Salt>,
    /// `None` until erased.
    pub digest: Option<Hash>,
    /// Over [`Actor::erased_facts`], once erased.
    pub mac: Option<Mac>,
}

impl Actor {
    /// Roughly the memory that it takes.
    pub fn weight(&self) -> usize {
        weight(&self.client_id, self.user_id.as_ref())
    }

    /// What stands for this actor in the chain.
    pub fn digest(&self) -> Hash {
        match self.salt {
            Some(salt) => chain::actor(salt, &self.client_id, self.user_id.as_ref()),
            None => self.digest.unwrap_or(Hash([0; 32])),
        }
    }

    /// What the MAC of an erased actor covers. Blanking a row leaves the chain whole, so only the
    /// MAC tells an erasure from someone hiding who wrote.
    pub fn erased_facts(&self, tx: &Tx, uid: Uid) -> Hash {
        Hasher::new("annals.erased-actor.1")
            .fixed(tx.tenant.0.as_bytes())
            .fixed(uid.0.as_bytes())
            .integer(self.number as u64)
            .fixed(&self.digest().0)
            .finish()
    }

    /// `None` if the row was blanked outside Annals.
    fn proof(&self, tx: &Tx, row: &DocRow) -> Option<ActorProof> {
        self.salt.map(ActorProof::Salted).or_else(|| {
            let is_authentic =
                tx.keyring.verifies(self.erased_facts(tx, row.doc.uid), self.mac.as_ref()?);
            is_authentic.then(|| ActorProof::Erased(self.digest()))
        })
    }
}

/// Some of a document's actors, by number.
pub(crate) struct Actors(HashMap<ActorNo, (Actor, Hash)>);

impl Actors {
    pub fn of(actors: Vec<Actor>) -> Self {
        let keyed = |actor: Actor| {
            let digest = actor.digest();
            (actor.number, (actor, digest))
        };
        Self(actors.into_iter().map(keyed).collect())
    }

    pub fn has(&self, actor: ActorNo) -> bool {
        self.0.contains_key(&actor)
    }

    pub fn get(&self, actor: ActorNo) -> Option<&Actor> {
        Some(&self.0.get(&actor)?.0)
    }

    /// The entry that `record` stands for, and the hash of its author.
    pub fn entry(&self, record: Record) -> Result<(Entry, Hash)> {
        let Record { seq, at, actor, patches } = record;
        let (actor, digest) = (self.0.get(&actor))
            .ok_or_else(|| Error::Corrupt(format!("the author of entry {seq} is missing")))?;
        let (client_id, user_id) = (actor.client_id.clone(), actor.user_id.clone());
        Ok((Entry { seq, client_id, user_id, created_at: at, patches }, *digest))
    }

    /// What the chain needs of each actor, leaving out those blanked outside Annals.
    pub fn proofs(&self, tx: &Tx, row: &DocRow) -> HashMap<ActorNo, ActorProof> {
        let proven = |(actor, _): &(Actor, Hash)| Some((actor.number, actor.proof(tx, row)?));
        self.0.values().filter_map(proven).collect()
    }
}

/// The recent actors of a document, by `clientId` and `userId`. New entries reuse their numbers.
#[derive(Clone, Default)]
pub(crate) struct KnownActors(HashMap<(ClientId, Option<UserId>), (ActorNo, Hash)>);

impl KnownActors {
    /// Those of `actors` that have not been erased.
    pub fn of(actors: &[Actor]) -> Self {
        let mut known = Self::default();
        for actor in actors.iter().filter(|actor| actor.salt.is_some()) {
            known.remember(actor);
        }
        known
    }

    pub fn find(&self, entry: &Entry) -> Option<(ActorNo, Hash)> {
        self.0.get(&(entry.client_id.clone(), entry.user_id.clone())).copied()
    }

    /// Makes the author of `entry` the document's next actor.
    pub fn add_actor(&mut self, row: &mut DocRow, entry: &Entry) -> (Actor, Hash) {
        let actor = Actor {
            number: row.next_actor,
            client_id: entry.client_id.clone(),
            user_id: entry.user_id.clone(),
            salt: Some(Salt(world::random())),
            digest: None,
            mac: None,
        };
        row.next_actor += 1;
        if self.0.len() >= 2 * REMEMBERED {
            self.0.retain(|_, (number, _)| actor.number - *number <= REMEMBERED as i32);
        }
        let digest = self.remember(&actor);
        (actor, digest)
    }

    fn remember(&mut self, actor: &Actor) -> Hash {
        let (name, digest) = ((actor.client_id.clone(), actor.user_id.clone()), actor.digest());
        self.0.insert(name, (actor.number, digest));
        digest
    }

    /// Roughly the memory that it takes.
    pub fn weight(&self) -> usize {
        self.0.keys().map(|(client, user)| weight(client, user.as_ref())).sum()
    }
}

fn weight(client: &ClientId, user: Option<&UserId>) -> usize {
    let agent = client.agent().map_or(0, |agent| agent.as_str().len());
    128 + agent + client.as_str().len() + user.map_or(0, |user| user.as_str().len())
}

/// The newest actors that have not been erased.
pub(super) async fn known(tx: &mut Tx, row: &DocRow) -> Result<KnownActors> {
    let actors: Vec<Actor> = sqlx::query_as(
        "SELECT actor, client_id, user_id, salt, digest, mac FROM annals.actors
         WHERE tenant_id = $1 AND doc_key = $2 AND actor >= $3
         ORDER BY actor",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(row.next_actor - REMEMBERED as i32)
    .fetch_all(tx.sql())
    .await?;
    Ok(KnownActors::of(&actors))
}

pub(super) async fn of_records(tx: &mut Tx, row: &DocRow, records: &[Record]) -> Result<Actors> {
    numbered(tx, row, records.iter().map(|record| record.actor).collect()).await
}

pub(super) async fn numbered(
    tx: &mut Tx,
    row: &DocRow,
    mut numbers: Vec<ActorNo>,
) -> Result<Actors> {
    numbers.sort_unstable();
    numbers.dedup();
    let actors: Vec<Actor> = sqlx::query_as(
        "SELECT actor, client_id, user_id, salt, digest, mac FROM annals.actors
         WHERE tenant_id = $1 AND doc_key = $2 AND actor = ANY($3)",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(numbers)
    .fetch_all(tx.sql())
    .await?;
    Ok(Actors::of(actors))
}

pub(super) async fn insert(tx: &mut Tx, row: &DocRow, actors: &[Actor]) -> Result<()> {
    sqlx::query(
        "INSERT INTO annals.actors (tenant_id, doc_key, actor, client_id, user_id, salt)
         SELECT tenant_id, $2, new.*
         FROM annals.tenants, unnest($3::integer[], $4::text[], $5::text[], $6::bytea[]) AS new
         WHERE tenant_id = $1",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(column(actors, |actor| actor.number))
    .bind(column(actors, |actor| &actor.client_id))
    .bind(column(actors, |actor| &actor.user_id))
    .bind(column(actors, |actor| actor.salt))
    .execute(tx.sql())
    .await?;
    Ok(())
}

/// The actor for what a user does to a document besides making entries, such as naming a version.
/// Erasure finds it as it finds any other. Its number is negative, so it needs no lock of the document.
pub(crate) async fn of_user(tx: &mut Tx, doc: DocKey, user: &UserId) -> Result<ActorNo> {
    loop {
        let number = sqlx::query_scalar(
            "WITH known AS (
                 SELECT actor FROM annals.actors
                 WHERE tenant_id = $1 AND user_id = $3 AND doc_key = $2 AND actor < 0
                 LIMIT 1
             ), added AS (
                 INSERT INTO annals.actors (tenant_id, doc_key, actor, client_id, user_id, salt)
                 SELECT tenant_id, $2, $4, '', $3, $5 FROM annals.tenants
                 WHERE tenant_id = $1 AND NOT EXISTS (SELECT FROM known)
                 ON CONFLICT DO NOTHING
                 RETURNING actor
             )
             SELECT coalesce((SELECT actor FROM known), (SELECT actor FROM added))",
        )
        .bind(tx.tenant)
        .bind(doc)
        .bind(user)
        .bind(ActorNo::from_le_bytes(world::random()) | ActorNo::MIN)
        .bind(Salt(world::random()));
        if let Some(number) = number.fetch_one(tx.sql()).await? {
            return Ok(number);
        }
    }
}

/// Deletes the actors that [`of_user`] had made by `until`, unless a named version refers to them.
pub(crate) async fn delete_without_versions(
    tx: &mut Tx,
    doc: DocKey,
    until: Timestamp,
    _: super::Unheld,
) -> Result<()> {
    let delete = sqlx::query(
        "DELETE FROM annals.actors
         WHERE tenant_id = $1 AND doc_key = $2 AND actor < 0 AND enrolled_at <= $3 AND actor NOT IN (
             SELECT actor FROM annals.versions WHERE tenant_id = $1 AND doc_key = $2 AND actor < 0
         )",
    );
    delete.bind(tx.tenant).bind(doc).bind(until).execute(tx.sql()).await?;
    Ok(())
}

/// One field of each row, to bind as an array.
pub(super) fn column<'a, R, T>(rows: &'a [R], field: impl Fn(&'a R) -> T) -> Vec<T> {
    rows.iter().map(field).collect()
}

//! The content of source logs, read ahead across documents so that a small one costs no query.

use std::{collections::VecDeque, iter};

use annals_model::{ClientId, Entry, InputError, Json, Limit, Seq};
use futures_util::TryStreamExt;

use super::{Outline, READ_BYTES, Result, Seqs, Source, time};

const MAX_STEPS: usize = 4096;

/// What a log has at one seq: each part, or why Annals cannot take it.
pub struct Step {
    pub entry: Option<Result<Entry, InputError>>,
    pub snapshot: Option<Result<Json, InputError>>,
}

/// Reads some documents' logs, with bounded memory. It is quick when asked in order.
pub struct Steps<'a> {
    source: Source,
    /// Each document, and the seqs that will probably be asked for.
    docs: Vec<(&'a Outline, Option<Seqs>)>,
    ahead: VecDeque<((usize, Seq), Step)>,
    /// Shrinks among large rows, since those past the budget are fetched in vain.
    count: usize,
}

type Row = (Option<String>, Option<String>, Option<f64>, Option<String>, Option<String>);

/// `LIMIT 1` makes each a look-up in the index, whatever the tables' statistics say.
const STEPS: &str = "
    SELECT e.client_id, e.user_id, floor(extract(epoch FROM e.created_at) * 1000)::float8,
           left(e.patches::text, $4), left(s.doc::text, $5)
    FROM unnest($1::text[], $2::int8[], $3::bool[]) WITH ORDINALITY w (doc_id, seq, has_snapshot, n)
    LEFT JOIN LATERAL (SELECT client_id, user_id, created_at, patches FROM collab_entries
                       WHERE doc_id = w.doc_id AND seq = w.seq LIMIT 1) e ON true
    LEFT JOIN LATERAL (SELECT doc FROM collab_snapshots
                       WHERE w.has_snapshot AND doc_id = w.doc_id AND seq = w.seq LIMIT 1) s ON true
    ORDER BY w.n";

impl<'a> Steps<'a> {
    pub fn new(source: &Source, docs: Vec<(&'a Outline, Option<Seqs>)>) -> Self {
        Self { source: source.clone(), docs, ahead: VecDeque::new(), count: MAX_STEPS }
    }

    /// `doc` is an index into the documents. A part that the outline has may be gone by now.
    pub async fn at(&mut self, doc: usize, seq: Seq) -> Result<&Step> {
        while self.ahead.pop_front_if(|(place, _)| *place < (doc, seq)).is_some() {}
        if self.ahead.front().is_none_or(|(place, _)| *place != (doc, seq)) {
            self.fetch(doc, seq).await?;
        }
        Ok(&self.ahead.front().expect("each place that is asked for gives a row").1)
    }

    async fn fetch(&mut self, doc: usize, seq: Seq) -> Result<()> {
        let mut places = vec![(doc, seq)];
        for (index, (_, seqs)) in self.docs.iter().enumerate().skip(doc) {
            let Some(seqs) = seqs else { continue };
            let first = if index == doc { seq.plus(1) } else { *seqs.start() };
            let following = iter::successors(Some(first), |seq| seq.next().ok());
            let following = following.take_while(|seq| seq <= seqs.end());
            places.extend(following.take(self.count - places.len()).map(|seq| (index, seq)));
        }
        let outline = |doc: usize| self.docs[doc].0;
        let query = sqlx::query_as::<_, Row>(STEPS)
            .bind(Vec::from_iter(places.iter().map(|(doc, _)| outline(*doc).id.as_str())))
            .bind(Vec::from_iter(places.iter().map(|(_, seq)| *seq)))
            .bind(Vec::from_iter(places.iter().map(|(doc, seq)| outline(*doc).has_snapshot(*seq))))
            .bind(cut(Limit::EntryBytes) as i32)
            .bind(cut(Limit::StateBytes) as i32);

        self.ahead.clear();
        let mut tx = self.source.begin().await?;
        let (mut rows, mut bytes) = (query.fetch(&mut *tx), 0);
        while let Some(row) = rows.try_next().await? {
            if bytes <= READ_BYTES {
                bytes += [&row.3, &row.4].into_iter().flatten().map(String::len).sum::<usize>();
                let place = places[self.ahead.len()];
                self.ahead.push_back((place, step(place.1, row)));
            }
        }
        drop(rows);
        tx.commit().await?;
        self.count =
            if bytes > READ_BYTES { self.ahead.len() } else { MAX_STEPS.min(self.count * 2) };
        Ok(())
    }
}

/// A text of this length is past `limit` even without the spaces that PostgreSQL writes into it.
fn cut(limit: Limit) -> usize {
    limit.max() as usize * 2
}

fn payload(text: &str, limit: Limit) -> Result<Json, InputError> {
    if text.len() >= cut(limit) { Err(limit.into()) } else { Json::parse(text) }
}

fn step(seq: Seq, (client_id, user_id, millis, patches, snapshot): Row) -> Step {
    let column = |name| move |error| InputError::Invalid(format!("{name}: {error}"));
    let entry = patches.map(|patches| {
        let client_id: ClientId =
            client_id.unwrap_or_default().parse().map_err(column("client_id"))?;
        if client_id.is_erased() {
            return Err(InputError::invalid("client_id: must not be empty"));
        }
        let user_id = user_id.map(|id| id.parse()).transpose().map_err(column("user_id"))?;
        let patches = payload(&patches, Limit::EntryBytes).and_then(TryInto::try_into);
        let patches = patches.map_err(column("patches"))?;
        Ok(Entry { seq, client_id, user_id, created_at: time(millis.unwrap_or_default()), patches })
    });
    Step { entry, snapshot: snapshot.map(|text| payload(&text, Limit::StateBytes)) }
}

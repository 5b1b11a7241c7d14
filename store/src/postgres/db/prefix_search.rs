//! Searching by the start of an id, whatever its capitals.
//!
//! Under row-level security, `lower()` cannot use an index. So a search first finds the spellings
//! of the prefix that some id really has, letter by letter along the index, and then lists each.

use annals_model::Page;
use sqlx::{postgres::PgArguments, query::QueryScalar};

/// No id is longer.
const LONGEST: usize = 512;

/// The text for [`query`]. `$first` gives the least id that is not below `longer`.
macro_rules! spellings {
    ($first:literal) => {
        concat!(
            r#"WITH RECURSIVE spelling (prefix, letters) AS (
                   SELECT '' COLLATE "C", 0
                   UNION ALL
                   SELECT longer, letters + 1
                   FROM spelling
                   JOIN unnest($1::integer[], $2::text[]) AS choice (place, letter) ON place = letters,
                   LATERAL (SELECT prefix || letter AS longer) AS candidate
                   WHERE starts_with("#,
            $first,
            ", longer)
               )
               SELECT prefix FROM spelling WHERE letters = $3"
        )
    };
}

pub(crate) use spellings;

type Query = QueryScalar<'static, sqlx::Postgres, String, PgArguments>;

/// Binds `$1` to `$3` of a query of [`spellings`]. White space around `typed` does not count.
pub(crate) fn query(sql: &'static str, typed: &str) -> Query {
    let letters = Vec::from_iter(typed.trim().chars().take(LONGEST + 1));
    let (mut places, mut choices) = (Vec::new(), Vec::new());
    // No id has a control character, and PostgreSQL refuses one of them.
    for (place, letter) in (0_i32..).zip(&letters).filter(|(_, letter)| !letter.is_control()) {
        let mut cases = vec![
            letter.to_string(),
            letter.to_lowercase().to_string(),
            letter.to_uppercase().to_string(),
        ];
        cases.sort();
        cases.dedup();
        places.extend(cases.iter().map(|_| place));
        choices.extend(cases);
    }
    sqlx::query_scalar(sql).bind(places).bind(choices).bind(letters.len() as i32)
}

/// One page from a page of each spelling. `key` orders the list, and is its cursor.
pub(crate) fn merge<T, K: Ord>(
    pages: Vec<Page<T, K>>,
    limit: usize,
    key: impl Fn(&T) -> K,
) -> Page<T, K> {
    let has_more = pages.iter().any(|page| page.next.is_some());
    let mut items = Vec::from_iter(pages.into_iter().flat_map(|page| page.items));
    items.sort_by_key(&key);
    let mut page = Page::cut(items, limit, &key);
    page.next = page.next.or(page.items.last().filter(|_| has_more).map(key));
    page
}

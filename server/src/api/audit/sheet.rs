//! The audit log as CSV, in which no cell is a formula.

use annals_model::{
    PageRequest,
    governance::{AuditFilter, AuditRow},
};
use annals_store::{
    Error, Result,
    postgres::{audit, db::TenantDb},
};
use bytes::Bytes;
use csv::{Terminator, WriterBuilder};
use futures_util::{Stream, StreamExt, stream};

/// Excel needs the byte order mark to take the file for UTF-8.
const HEADER: &str =
    "\u{feff}number,at,actor,actorName,action,refusal,docId,userId,details,docHash,userHash\r\n";

/// A page at a time, with no connection held in between. A failure of the first comes at once.
pub async fn pieces(
    storage: TenantDb,
    filter: AuditFilter,
) -> Result<impl Stream<Item = Result<Bytes>> + Send + 'static> {
    let first = audit::list(&storage, &filter, PageRequest::after(None)).await?;
    let rest = stream::try_unfold((storage, filter, first.next), async |(storage, filter, at)| {
        let Some(at) = at else { return Ok(None) };
        let page = audit::list(&storage, &filter, PageRequest::after(Some(at))).await?;
        Ok(Some((lines(&page.items)?, (storage, filter, page.next))))
    });
    Ok(stream::iter([Ok(HEADER.into()), lines(&first.items)]).chain(rest))
}

fn lines(rows: &[AuditRow]) -> Result<Bytes> {
    fn optional(value: &Option<impl ToString>) -> String {
        value.as_ref().map(ToString::to_string).unwrap_or_default()
    }
    let mut writer = WriterBuilder::new().terminator(Terminator::CRLF).from_writer(Vec::new());
    for row in rows {
        let cells: [&str; _] = [
            &row.number.to_string(),
            &row.at.to_string(),
            &row.actor,
            &optional(&row.actor_name),
            &row.action,
            &optional(&row.refusal),
            &optional(&row.doc_id),
            &optional(&row.user_id),
            row.details.as_str(),
            &optional(&row.doc_hash),
            &optional(&row.user_hash),
        ];
        writer.write_record(cells.map(inert)).map_err(Error::backend)?;
    }
    Ok(writer.into_inner().map_err(|error| Error::backend(error.into_error()))?.into())
}

/// Puts a `'` wherever a formula could start. That is also after a `;`, where a spreadsheet in
/// much of Europe ends the cell whatever the quotes say.
fn inert(cell: &str) -> String {
    let mut text = String::with_capacity(cell.len());
    for part in cell.split_inclusive([';', '\t', '\r', '\n']) {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
            text.push('\'');
        }
        text.push_str(part);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_could_be_a_formula_changes() {
        for (cell, written) in [
            ("=1+1", "'=1+1"),
            (" \u{a0}@SUM(A1)", "' \u{a0}@SUM(A1)"),
            ("-2", "'-2"),
            ("＋1", "'＋1"),
            ("a;=1;\"+2", "a;'=1;'\"+2"),
            ("\t=1\r\n=2", "\t'=1\r\n'=2"),
            ("ann@example.org; a-b=c", "ann@example.org; a-b=c"),
            (r#"{"seq":-1}"#, r#"{"seq":-1}"#),
            ("", ""),
        ] {
            assert_eq!(inert(cell), written);
        }
    }
}

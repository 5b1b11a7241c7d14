//! A export as one page that needs nothing but a browser, and runs and loads nothing.

use html_escape::encode_text as escape;

use super::{Layout, Part, Passage, Section, Sitting};
use crate::{
    Capabilities, Entry, Message, Timestamp,
    governance::{Contribution, Person},
};

const STYLE: &str = include_str!("page.css");

#[derive(Default)]
pub struct HtmlLayout {
    format: Option<Capabilities>,
    /// What goes around the current section, which is drawn only once it has an item.
    opening: Option<&'static str>,
    closing: &'static str,
}

impl Layout for HtmlLayout {
    fn write(&mut self, part: Part, out: &mut String) {
        if matches!(part, Part::Sitting(_) | Part::Message(..) | Part::Entry(_)) {
            out.extend(self.opening.take());
        }
        match part {
            Part::Start(person, at) => out.push_str(&start(person, at)),
            Part::Document(doc) => {
                self.format = doc.format.capabilities();
                out.push_str(&document(doc));
            }
            Part::Section(section) => {
                let (opening, closing) = frame(section);
                (self.opening, self.closing) = (Some(opening), closing);
            }
            Part::Sitting(it) => out.push_str(&sitting(it)),
            Part::Message(_, it) => out.push_str(&message(it)),
            Part::Entry(it) => out.push_str(&entry(it, self.format)),
            Part::SectionEnd => out.extend(self.opening.is_none().then_some(self.closing)),
            Part::DocumentEnd => out.push_str("</article>\n"),
            Part::End => out.push_str("<footer>End of the export.</footer>\n</html>\n"),
        }
    }
}

fn start(person: &Person, at: Timestamp) -> String {
    let user = escape(person.user_id.as_str());
    let (at, counts) = (time(at), person.counts);
    let (edits, comments) = (count(counts.entries, "edit"), count(counts.messages, "comment"));
    let documents = count(counts.documents, "document");
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>What {user} wrote</title>
<style>{STYLE}</style>
<h1>What <bdi>{user}</bdi> wrote</h1>
<p>On {at}, this service held {edits} and {comments} of yours, in {documents}.
They are all below. If the last line is not “End of the export”, ask for the file again.</p>
"#
    )
}

fn document(doc: &Contribution) -> String {
    let id = escape(doc.id.as_str());
    let (edits, comments) = (count(doc.entries, "edit"), count(doc.messages, "comment"));
    format!("<article>\n<h2><bdi>{id}</bdi></h2>\n<p class=\"note\">{edits}, {comments}</p>\n")
}

fn frame(section: Section) -> (&'static str, &'static str) {
    match section {
        Section::Sittings => ("<h3>What you wrote</h3>\n", ""),
        Section::Messages => ("<h3>Your comments</h3>\n", ""),
        Section::Entries => (
            "<details><summary>Every edit, as your editor sent it</summary>\n<table>\n\
             <tr><th>Number<th>Time<th>Connection<th>Edit\n",
            "</table></details>\n",
        ),
    }
}

fn sitting(sitting: &Sitting) -> String {
    let passage = |passage: &Passage| match passage {
        Passage::Text { text } if text.trim().is_empty() => String::new(),
        Passage::Text { text } => quote(text),
        Passage::Value { path, value } => quote(&format!("{path}: {}", value.as_str())),
    };
    let wrote = sitting.wrote.as_ref().map(|wrote| String::from_iter(wrote.iter().map(passage)));
    let wrote = match wrote.as_deref() {
        None => "<p>These edits cannot be shown as text. They are in the list below.</p>\n",
        Some("") => "<p>You deleted or rearranged, and left no new text.</p>\n",
        Some(wrote) => wrote,
    };
    let (from, to) = (time(sitting.first_at), time(sitting.last_at));
    let when = if from == to { from } else { format!("{from} to {to}") };
    format!("<p class=\"note\">{when}, {}</p>\n{wrote}", count(sitting.entries, "edit"))
}

fn message(message: &Message) -> String {
    let when = message.created_at.map_or("No date".to_owned(), time)
        + if message.deleted_at.is_some() { ", since deleted" } else { "" };
    let name = message.author_name.as_deref().map(escape);
    let name = name.map(|name| format!(", as <bdi>{name}</bdi>")).unwrap_or_default();
    let (text, json) = (message.text.as_deref(), escape(message.json.as_str()));
    let open = if text.is_some() { "" } else { " open" };
    format!(
        "<p class=\"note\">{when}{name}</p>\n{}\
         <details{open}><summary>As stored</summary><code>{json}</code></details>\n",
        text.map(quote).unwrap_or_default()
    )
}

fn entry(entry: &Entry, format: Option<Capabilities>) -> String {
    let hidden = format.into_iter().flat_map(|it| entry.patches.each().flat_map(it.hidden_texts));
    let typed = String::from_iter(hidden.map(|text| quote(&text)));
    format!(
        "<tr><td>{}<td>{}<td><bdi>{}</bdi><td>{typed}<code>{}</code>\n",
        entry.seq,
        time(entry.created_at),
        escape(entry.client_id.as_str()),
        escape(entry.patches.as_str()),
    )
}

fn quote(text: &str) -> String {
    format!("<blockquote dir=\"auto\">{}</blockquote>\n", escape(text))
}

fn time(time: Timestamp) -> String {
    let moment = time.to_datetime();
    format!("{} {:.8} UTC", moment.date_naive(), moment.time().to_string())
}

fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

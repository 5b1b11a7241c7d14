//! Writing to standard output and standard error, where users' text must stay text.

use std::io::{self, IsTerminal, Write};

pub use annals_web::words::count;

/// The reader has seen enough, as `head` does. That is no failure.
#[derive(Debug, thiserror::Error)]
#[error("standard output was closed")]
pub struct PipeClosed;

/// Writes to standard output, byte for byte.
pub fn bytes(bytes: &[u8]) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => PipeClosed.into(),
        _ => anyhow::Error::new(error).context("cannot write to standard output"),
    })
}

/// Writes users' text or JSON: exactly to a file or pipe, and escaped to a terminal.
pub fn content(text: &str) -> anyhow::Result<()> {
    if !io::stdout().is_terminal() {
        return bytes(text.as_bytes());
    }
    let text = escape(&text.replace("\r\n", "\n"), |c| !matches!(c, '\n' | '\t') && steers(c));
    bytes(text.as_bytes())
}

/// Writes one line to standard error. If that is closed there is nobody left to tell.
pub fn note(line: &str) {
    writeln!(io::stderr(), "{}", printable(line)).ok();
}

/// `text` as part of one line, unable to steer a terminal.
pub fn printable(text: &str) -> String {
    escape(text, steers)
}

/// Control characters, line separators, and those that reorder the text around them.
fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Uses JSON's escapes, so that escaped JSON keeps its meaning.
fn escape(text: &str, needs_escape: impl Fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if needs_escape(c) {
            escaped.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaped_json_is_inert_and_means_the_same() {
        let text = "é😀\u{1b}[2J\u{7f}\u{9b}2J\u{202e}\r\n";
        let shown = printable(&serde_json::to_string(text).unwrap());
        assert_eq!(shown, r#""é😀\u001b[2J\u007f\u009b2J\u202e\r\n""#);
        assert_eq!(serde_json::from_str::<String>(&shown).unwrap(), text);
    }
}

//! Naming what a file is, where a refused line shows that it is not JSON Lines at all.

use serde::de::IgnoredAny;

use crate::{InputError, Limit, input::NotText};

/// Why a line of more than [`MAX_LINE_BYTES`](super::MAX_LINE_BYTES) is refused: as a rule the
/// whole file has become one line.
pub fn overlong(line: &[u8]) -> InputError {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    other_layout(&line[..line.len().min(64 << 10)])
        .map_or(Limit::RequestBytes.into(), InputError::Invalid)
}

/// Puts the cause in place of the parser's `error`.
pub(super) fn explain(line: &[u8], error: InputError) -> InputError {
    let InputError::Invalid(reason) = error else { return error };
    let is_unfinished = || serde_json::from_slice::<IgnoredAny>(line).is_err_and(|e| e.is_eof());
    InputError::Invalid(other_layout(line).unwrap_or_else(|| {
        match line.trim_ascii_start() {
            [b'{'] => "this is pretty-printed JSON or was cut short, and an archive has one whole \
                       object on each line; convert it with `jq -c .`"
                .into(),
            [b'{', ..] if is_unfinished() => "the line ends in the middle of its JSON; the \
                                              archive was cut short, or an object is spread over \
                                              several lines"
                .into(),
            // The parser saw one line; the caller knows which line of the archive that is.
            _ => reason.replace(" at line 1 column ", " at column "),
        }
    }))
}

/// What the start of a line is enough to tell.
fn other_layout(line: &[u8]) -> Option<String> {
    if let Some(cause) = NotText::of(line) {
        return Some(match cause {
            NotText::Packed("gzip") => {
                format!("the file {cause}, or send it with `Content-Encoding: gzip`")
            }
            NotText::Packed(_) => format!("the file {cause}"),
            _ => format!(
                "the file {cause}; save it as UTF-8, or write it with `annals export -o FILE`"
            ),
        });
    }
    let cause = match line.trim_ascii_start() {
        [b'[', ..] => {
            "this is a JSON array, and an archive has one object on each line; convert it with \
             `jq -c '.[]'`"
        }
        [b'-', b'-', ..] => "this is a form, as `curl -F` sends it; send the file with `curl -T`",
        [b'{', ..] => match after_first_value(line)? {
            [b'\r', ..] => {
                "the lines end with CR alone; save the archive with LF or CRLF line endings"
            }
            [b'{' | 0xef, ..] => {
                "several objects share this line; `curl -d` drops line breaks, so use `curl -T`, \
                 and files that are joined must each end with one"
            }
            _ => return None,
        },
        _ => return None,
    };
    Some(cause.into())
}

fn after_first_value(line: &[u8]) -> Option<&[u8]> {
    let mut values = serde_json::Deserializer::from_slice(line).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    Some(&line[values.byte_offset()..])
}

//! Saying why a line is refused, where the parser's words alone would not show it.

use serde::de::IgnoredAny;

use crate::{InputError, Limit, input};

/// Why a line of more than [`MAX_LINE_BYTES`](super::MAX_LINE_BYTES) is refused: as a rule the
/// whole file has become one line.
pub fn overlong(line: &[u8]) -> InputError {
    let start = input::unmarked(&line[..line.len().min(64 << 10)]);
    other_layout(start).map_or(Limit::RequestBytes.into(), InputError::invalid)
}

/// Puts the cause in place of the parser's `error`.
pub(super) fn explain(line: &str, error: InputError) -> InputError {
    let InputError::Invalid(reason) = error else { return error };
    if let Some(cause) = other_layout(line.as_bytes()) {
        return InputError::invalid(cause);
    }
    let object = line.trim_ascii_start();
    InputError::Invalid(
        match serde_json::from_str::<IgnoredAny>(line) {
            _ if object == "{" => {
                "this is pretty-printed JSON or was cut short, and an archive has \
                               one whole object on each line; convert it with `jq -c .`"
                    .into()
            }
            Err(_) if !object.starts_with('{') => reason,
            Err(fault) if fault.is_eof() => {
                "the line ends in the middle of its JSON; the archive was \
                                         cut short, or an object is spread over several lines"
                    .into()
            }
            Err(fault) => {
                let rest = &line[line.floor_char_boundary(fault.column().saturating_sub(1))..];
                format!("not JSON in UTF-8: {fault}, which has {:?}", excerpt(rest))
            }
            Ok(_) => reason,
        }
        // The parser saw one line; the caller knows which line of the archive that is.
        .replace(" at line 1 column ", " at column "),
    )
}

/// Enough to recognise what `text` starts with.
pub(super) fn excerpt(text: &str) -> String {
    text.chars().take(12).collect()
}

/// JSON that is not laid out as JSON Lines.
fn other_layout(line: &[u8]) -> Option<&'static str> {
    Some(match line.trim_ascii_start() {
        [b'[', ..] => {
            "this is a JSON array, and an archive has one object on each line; convert it with \
             `jq -c '.[]'`"
        }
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
    })
}

fn after_first_value(line: &[u8]) -> Option<&[u8]> {
    let mut values = serde_json::Deserializer::from_slice(line).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    Some(&line[values.byte_offset()..])
}

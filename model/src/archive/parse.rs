//! Reading one line of an archive.
//!
//! The type is read first and the line again as that type: serde's tagged enums would buffer the
//! payloads, which must stay byte for byte. Unknown fields are refused, or a misspelt `userId`
//! would lose the author for good.

use serde::{Deserialize, Deserializer, de::IgnoredAny};

use super::{ChainLine, DocumentLine, EntryLine, Line, VERSION, VersionLine};
use crate::{
    ClientId, CommentId, DocId, FormatName, InputError, Json, Patches, Seq, Snapshot, Thread,
    Timestamp, Uid, UserId, VersionName,
    chain::{ActorProof, Hash, Salt},
    governance::KeptThread,
    input,
};

#[derive(Deserialize)]
struct Typed {
    r#type: Type,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", variant_identifier)]
enum Type {
    Archive,
    Document,
    Chain,
    Actor,
    Entry,
    Snapshot,
    Comment,
    KeptComment,
    Version,
    End,
}

/// Declares all the fields that one type of line may have.
macro_rules! fields {
    ($name:ident { $($(#[$rule:meta])* $field:ident: $kind:ty),* }) => {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        struct $name {
            #[serde(rename = "type")]
            _type: IgnoredAny,
            $($(#[$rule])* $field: $kind),*
        }
    };
}

fields!(StartFields { version: u64 });
fields!(DocumentFields {
    id: DocId,
    format: Option<FormatName>,
    seq: Option<Seq>,
    created_at: Option<Timestamp>,
    snapshot: Json
});
fields!(ChainFields { uid: Uid, start_hash: Hash, head_seq: Seq, head_hash: Hash });
fields!(ActorFields { salt: Option<Salt>, hash: Option<Hash> });
fields!(EntryFields {
    seq: Seq,
    client_id: ClientId,
    user_id: Option<UserId>,
    created_at: Option<Timestamp>,
    patches: Patches
});
fields!(SnapshotFields { seq: Seq, snapshot: Json });
fields!(CommentFields { id: CommentId, thread: Json });
fields!(KeptFields { id: CommentId, kept_at: Timestamp, deleted: bool, thread: Json });
fields!(VersionFields {
    name: VersionName,
    seq: Seq,
    created_at: Option<Timestamp>,
    #[serde(default, deserialize_with = "given")]
    state: Option<Json>
});
fields!(EndFields {
    sha256: Option<String>,
    #[serde(rename = "tenantId")]
    _tenant_id: Option<IgnoredAny>,
    #[serde(rename = "keyId")]
    _key_id: Option<IgnoredAny>,
    #[serde(rename = "signature")]
    _signature: Option<IgnoredAny>
});

/// `null` is a state like any other, not a missing one.
fn given<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(deserializer).map(Some)
}

impl Line {
    /// Reads a line, with or without its line ending or a byte order mark. `None` if it is blank.
    pub fn parse(line: &[u8]) -> Result<Option<Self>, InputError> {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_end();
        let line = match line.trim_ascii_start() {
            [] => return Ok(None),
            [b'{', ..] => parse_object(line).map_err(|error| explain(line, error)),
            _ => Err(explain(line, InputError::invalid("each line must be one JSON object"))),
        };
        line.map(Some)
    }
}

fn parse_object(line: &[u8]) -> Result<Line, InputError> {
    // Nearly every line starts like this, and so needs one pass.
    let is_entry = line.starts_with(br#"{"type":"entry","#);
    Ok(match if is_entry { Type::Entry } else { input::parse::<Typed>(line)?.r#type } {
        Type::Archive => match input::parse(line)? {
            StartFields { version: VERSION, .. } => Line::Start,
            StartFields { version, .. } => {
                return Err(InputError::Invalid(format!(
                    "the archive has version {version} and this Annals reads version {VERSION}; \
                     upgrade Annals"
                )));
            }
        },
        Type::Document => {
            let DocumentFields { id, format, seq, created_at, snapshot, .. } = input::parse(line)?;
            let start = Snapshot { seq: seq.unwrap_or_default(), state: snapshot };
            Line::Document(DocumentLine { id, format, created_at, start })
        }
        Type::Chain => {
            let ChainFields { uid, start_hash, head_seq, head_hash, .. } = input::parse(line)?;
            Line::Chain(ChainLine { uid, start_hash, head_seq, head_hash })
        }
        Type::Actor => Line::Actor(match input::parse(line)? {
            ActorFields { salt: Some(salt), hash: None, .. } => ActorProof::Salted(salt),
            ActorFields { salt: None, hash: Some(hash), .. } => ActorProof::Erased(hash),
            _ => return Err(InputError::invalid("an `actor` line has either `salt` or `hash`")),
        }),
        Type::Entry => {
            let EntryFields { seq, client_id, user_id, created_at, patches, .. } =
                input::parse(line)?;
            if client_id.is_erased() && user_id.is_some() {
                return Err(InputError::invalid(
                    "clientId: may be empty only for an erased author, who has no userId",
                ));
            }
            Line::Entry(EntryLine { seq, client_id, user_id, created_at, patches })
        }
        Type::Snapshot => {
            let SnapshotFields { seq, snapshot, .. } = input::parse(line)?;
            Line::Snapshot(Snapshot { seq, state: snapshot })
        }
        Type::Comment => {
            let CommentFields { id, thread, .. } = input::parse(line)?;
            Line::Comment(Thread::new(id, thread)?)
        }
        Type::KeptComment => {
            let KeptFields { id, kept_at, deleted, thread, .. } = input::parse(line)?;
            Line::KeptComment(KeptThread { kept_at, deleted, thread: Thread::new(id, thread)? })
        }
        Type::Version => {
            let VersionFields { name, seq, created_at, state, .. } = input::parse(line)?;
            Line::Version(VersionLine { name, seq, created_at, state })
        }
        Type::End => Line::End { sha256: input::parse::<EndFields>(line)?.sha256 },
    })
}

/// Names the cause where the line shows that the file is not JSON Lines at all.
fn explain(line: &[u8], error: InputError) -> InputError {
    let InputError::Invalid(reason) = error else { return error };
    let is_unfinished = || serde_json::from_slice::<IgnoredAny>(line).is_err_and(|e| e.is_eof());
    InputError::invalid(match line.trim_ascii_start() {
        [0x1f, 0x8b, ..] => "this is gzip; unpack it, or send it with `Content-Encoding: gzip`",
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{', 0, ..] | [0, b'{', ..] => {
            "this is UTF-16; save the archive as UTF-8"
        }
        _ if str::from_utf8(line).is_err_and(|error| error.error_len().is_some()) => {
            "this is not UTF-8; save the archive as UTF-8"
        }
        [b'[', ..] => {
            "this is a JSON array, and an archive has one object on each line; \
             convert it with `jq -c '.[]'`"
        }
        [b'{'] => {
            "this is pretty-printed JSON, and an archive has one whole object on each line; \
             convert it with `jq -c .`"
        }
        _ if line.windows(2).any(|pair| pair == b"\r{") => {
            "the lines end with CR alone; save the archive with LF or CRLF line endings"
        }
        [b'{', ..] if is_unfinished() => {
            "the line ends in the middle of its JSON; the archive was cut short, \
             or an object is spread over several lines"
        }
        // The parser saw one line; the caller knows which line of the archive that is.
        _ => return InputError::Invalid(reason.replace(" at line 1 column ", " at column ")),
    })
}

//! Reading one line of an archive.
//!
//! The type is read first and the line again as that type: serde's tagged enums would buffer the
//! payloads, which must stay byte for byte. Unknown fields are refused, or a misspelt `userId`
//! would lose the author for good.

use serde::{Deserialize, Deserializer, de::IgnoredAny};
use serde_json::value::RawValue;

use super::{
    ChainLine, DocumentLine, EntryLine, Line, VERSION, VersionLine,
    refusal::{excerpt, explain},
};
use crate::{
    AgentId, ClientId, CommentId, DocId, FormatName, InputError, Json, Patches, Seq, Snapshot,
    Thread, Timestamp, Uid, UserId, VersionName,
    chain::{ActorProof, Hash, Salt},
    governance::{KeptThread, Receipt},
    input::{self, Whole},
    signature::Signed,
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
    Redaction,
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

fields!(StartFields { version: Whole });
fields!(DocumentFields {
    id: DocId,
    format: Option<FormatName>,
    seq: Option<Seq>,
    seq_at: Option<Timestamp>,
    created_at: Option<Timestamp>,
    snapshot: Json
});
fields!(ChainFields { uid: Uid, start_hash: Hash, head_seq: Seq, head_hash: Hash });
fields!(RedactionFields { receipt: Box<Signed<Receipt>> });
fields!(ActorFields { salt: Option<Salt>, hash: Option<Hash> });
fields!(EntryFields {
    seq: Seq,
    client_id: ClientId,
    user_id: Option<UserId>,
    agent: Option<AgentId>,
    created_at: Option<Timestamp>,
    patches: Patches,
    meta: Option<Json>
});
fields!(SnapshotFields { seq: Seq, snapshot: Json });
fields!(CommentFields { id: CommentId, thread: Json });
fields!(KeptFields { id: CommentId, kept_at: Timestamp, deleted: bool, thread: Json });
fields!(VersionFields {
    name: VersionName,
    seq: Seq,
    user_id: Option<UserId>,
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
        let line = input::text(input::unmarked(line))?.trim_ascii_end();
        let parsed = match line.trim_ascii_start() {
            "" => return Ok(None),
            object if object.starts_with('{') => parse_object(line.as_bytes()),
            other => Err(InputError::Invalid(format!(
                "each line must be one JSON object in UTF-8, and this one starts with {:?}",
                excerpt(other)
            ))),
        };
        let parsed = parsed.map_err(|error| explain(line, error))?;
        check_unit(&parsed, line.as_bytes())?;
        Ok(Some(parsed))
    }
}

fn parse_object(line: &[u8]) -> Result<Line, InputError> {
    // Nearly every line starts like this, and so needs one pass.
    let is_entry = line.starts_with(br#"{"type":"entry","#);
    Ok(match if is_entry { Type::Entry } else { input::parse::<Typed>(line)?.r#type } {
        Type::Archive => {
            let StartFields { version: Whole(version), .. } = input::parse(line)?;
            if version as u64 != VERSION {
                return Err(InputError::Invalid(format!(
                    "the archive has version {version} and this Annals reads version {VERSION}; \
                     upgrade Annals"
                )));
            }
            Line::Start
        }
        Type::Document => {
            let DocumentFields { id, format, seq, seq_at, created_at, snapshot, .. } =
                input::parse(line)?;
            let start = Snapshot { seq: seq.unwrap_or_default(), state: snapshot };
            Line::Document(DocumentLine { id, format, created_at, start, seq_at })
        }
        Type::Chain => {
            let ChainFields { uid, start_hash, head_seq, head_hash, .. } = input::parse(line)?;
            Line::Chain(ChainLine { uid, start_hash, head_seq, head_hash })
        }
        Type::Redaction => Line::Redaction(input::parse::<RedactionFields>(line)?.receipt),
        Type::Actor => Line::Actor(match input::parse(line)? {
            ActorFields { salt: Some(salt), hash: None, .. } => ActorProof::Salted(salt),
            ActorFields { salt: None, hash: Some(hash), .. } => ActorProof::Erased(hash),
            _ => return Err(InputError::invalid("an `actor` line has either `salt` or `hash`")),
        }),
        Type::Entry => {
            let EntryFields { seq, client_id, user_id, agent, created_at, patches, meta, .. } =
                input::parse(line)?;
            if client_id.is_erased() && (user_id.is_some() || agent.is_some()) {
                return Err(InputError::invalid(
                    "clientId: may be empty only for an erased author, who has no userId or agent",
                ));
            }
            let (client_id, patches) = (client_id.with_agent(agent), patches.with_meta(meta)?);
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
            let VersionFields { name, seq, user_id, created_at, state, .. } = input::parse(line)?;
            Line::Version(VersionLine { name, seq, user_id, created_at, state })
        }
        Type::End => Line::End { sha256: input::parse::<EndFields>(line)?.sha256 },
    })
}

/// Refuses the epoch seconds of 2001 to 2096. As milliseconds they would date a history to January
/// 1970 for good, and retention by age would delete it.
fn check_unit(parsed: &Line, line: &[u8]) -> Result<(), InputError> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Written<'a> {
        #[serde(borrow)]
        created_at: &'a RawValue,
    }
    let (Line::Document(DocumentLine { created_at: Some(time), .. })
    | Line::Entry(EntryLine { created_at: Some(time), .. })
    | Line::Version(VersionLine { created_at: Some(time), .. })) = parsed
    else {
        return Ok(());
    };
    if !(1_000_000_000..4_000_000_000).contains(&time.millis()) {
        return Ok(());
    }
    if input::parse::<Written>(line)?.created_at.get().contains(':') {
        return Ok(());
    }
    Err(InputError::Invalid(format!(
        "createdAt: {} looks like epoch seconds, and a number counts milliseconds; multiply it \
         by 1000 or, if you mean 1970, write \"{time}\"",
        time.millis()
    )))
}

//! The record of which version a restore brought back.
//!
//! It lies at the end of the entry's patches, in a form that changes nothing when they are applied.
//! So the chain covers it, and it outlives an export and the erasure of the restorer.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use yrs::encoding::{
    read::{Cursor, Read},
    write::Write,
};

use super::{CLIENT, Restoring};
use crate::{
    Entry, InputError, Json, Patches, Seq,
    chain::Hasher,
    format::{text::TextPatch, yjs::YjsPatch},
};

const MEMBER: &str = r#","restoredFrom":"#;
/// No record takes more bytes of an entry.
const LONGEST: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    pub seq: Seq,
    /// A hash of the roots that were asked for.
    roots: Option<u32>,
}

impl Record {
    pub fn of(restoring: &Restoring) -> Option<Self> {
        let roots = restoring.roots.as_ref().map(|roots| {
            let sorted = std::collections::BTreeSet::from_iter(roots).into_iter();
            let hash = sorted.fold(Hasher::new("annals.roots.1"), |hash, root| hash.text(root));
            let [a, b, c, d, ..] = hash.finish().0;
            u32::from_be_bytes([a, b, c, d])
        });
        (!restoring.is_revert).then_some(Self { seq: restoring.seq, roots })
    }

    /// For `text`, whose patches can have no other members: a note that is inserted and deleted.
    pub fn as_text_patches(self) -> [TextPatch; 2] {
        let note = format!("{CLIENT}:{}", self.seq);
        let delete = TextPatch { at: 0, delete: Some(note.len()), insert: None };
        [TextPatch { at: 0, delete: None, insert: Some(note) }, delete]
    }

    /// For `yjs`: an update that lists each number as a client with no deletions.
    pub fn as_update(self) -> YjsPatch {
        let mut bytes = vec![0, 1 + u8::from(self.roots.is_some())];
        for number in [self.seq.get()].into_iter().chain(self.roots.map(u64::from)) {
            bytes.write_var(number);
            bytes.push(0);
        }
        YjsPatch(BASE64_STANDARD.encode(bytes))
    }

    /// For formats whose patches are objects that ignore unknown members. There must be one.
    pub fn as_member_of_last<P: Serialize>(
        record: Option<Self>,
        patches: &[P],
    ) -> Result<Patches, InputError> {
        let patches = Patches::of(patches)?;
        let Some(Self { seq, .. }) = record else { return Ok(patches) };
        let open = patches.as_str().strip_suffix("}]").expect("the last patch is an object");
        Json::from_string(format!("{open}{MEMBER}{seq}}}]"))?.try_into()
    }

    /// Takes constant time.
    pub fn read(entry: &Entry) -> Option<Self> {
        super::may_be_by(&entry.client_id).then(|| Self::in_patches(&entry.patches))?
    }

    pub fn in_patches(patches: &Patches) -> Option<Self> {
        let patches = patches.as_str();
        let end = &patches[patches.ceil_char_boundary(patches.len().saturating_sub(LONGEST))..];
        Self::in_member(end).or_else(|| Self::in_text(end)).or_else(|| Self::in_update(end))
    }

    fn in_member(end: &str) -> Option<Self> {
        let (_, seq) = end.strip_suffix("}]")?.rsplit_once(MEMBER)?;
        Some(Self { seq: seq.parse().ok()?, roots: None })
    }

    fn in_text(end: &str) -> Option<Self> {
        let (seq, _) = end.rsplit_once(CLIENT)?.1.strip_prefix(':')?.split_once('"')?;
        let record = Self { seq: seq.parse().ok()?, roots: None };
        end.ends_with(&Patches::of(&record.as_text_patches()).ok()?.as_str()[1..]).then_some(record)
    }

    fn in_update(end: &str) -> Option<Self> {
        let (_, update) = end.strip_suffix("\"]")?.rsplit_once(",\"")?;
        let bytes = BASE64_STANDARD.decode(update).ok()?;
        let mut cursor = Cursor::new(bytes.get(2..)?);
        let seq = Seq::new(cursor.read_var().ok()?).ok()?;
        let record = Self { seq, roots: cursor.read_u8().and_then(|_| cursor.read_var()).ok() };
        (record.as_update().0 == update).then_some(record)
    }
}

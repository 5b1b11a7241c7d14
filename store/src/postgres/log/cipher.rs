//! Encrypting and decrypting one document's blobs, as `docs/internals/storage-format.md` gives them.
//!
//! Each document has keys of its own, derived from its tenant's data keys, so random nonces never
//! come near their limit. A blob is bound to its place in the document, and opens nowhere else.

use std::fmt;

use annals_model::{
    CommentId, DocId, Seq, TenantId, Timestamp, Uid, VersionName,
    chain::{Hash, Hasher},
};

use super::codec::{self, ENCRYPTED, ENCRYPTED_ROWS, ROWS, put, take};
use crate::{
    Result,
    postgres::db::{
        data_keys::{DataKeys, KeyNumber},
        keyring::{aead, hmac},
    },
};

/// A blob's place in its document.
#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    /// With two neighbouring links, anyone could test guesses at the keystroke between them.
    Link(Seq),
    /// By the seq and the time of its last entry.
    Segment(Seq, Timestamp),
    /// One append's rows in a tail, likewise.
    Append(Seq, Timestamp),
    Summary(Seq),
    Pack(&'a [Seq]),
    Version(&'a VersionName, Seq),
    Thread(&'a CommentId),
    /// With its revision.
    KeptThread(&'a CommentId, i64),
    /// It opens only in the release that made it, since another may replay differently.
    CachedReplay {
        kind: i16,
        seq: Seq,
        epoch: i64,
    },
}

/// Its calls fail only where a key cannot be had. A blob that is forged or moved decrypts to `None`.
/// The default has no keys.
#[derive(Clone, Default)]
pub(crate) struct Cipher {
    keys: DataKeys,
    doc: [u8; 32],
    /// The document may still have blobs of release 0.1.0.
    takes_plain: bool,
}

impl fmt::Debug for Cipher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Cipher")
    }
}

impl Cipher {
    pub fn new(
        keys: DataKeys,
        tenant: TenantId,
        (id, uid): (&DocId, Uid),
        takes_plain: bool,
    ) -> Self {
        let doc =
            Hasher::new("annals.document-key.1").fixed(tenant.0.as_bytes()).fixed(uid.0.as_bytes());
        Self { keys, doc: doc.text(id.as_str()).finish().0, takes_plain }
    }

    /// The number of the data key that it encrypts with.
    pub fn newest(&self) -> Result<KeyNumber> {
        Ok(self.keys.newest()?.number)
    }

    /// How each blob that it encrypts whole begins.
    pub fn header(&self) -> Result<Vec<u8>> {
        let mut header = vec![ENCRYPTED];
        put(&mut header, self.newest()? as u32);
        Ok(header)
    }

    fn key(&self, number: KeyNumber) -> Result<Option<aead::Key>> {
        Ok(self.keys.get(number)?.map(|key| hmac(&key, &self.doc)))
    }

    fn place(&self, part: Part) -> Hash {
        let of = |kind| Hasher::new("annals.blob.1").fixed(&self.doc).text(kind);
        let hasher = match part {
            Part::Link(seq) => of("link").integer(seq.get()),
            Part::Segment(seq, at) => of("segment").integer(seq.get()).time(at),
            Part::Append(seq, at) => of("append").integer(seq.get()).time(at),
            Part::Summary(seq) => of("summary").integer(seq.get()),
            Part::Pack(seqs) => seqs.iter().fold(of("pack"), |it, seq| it.integer(seq.get())),
            Part::Version(name, seq) => of("version").text(name.as_str()).integer(seq.get()),
            Part::Thread(id) => of("thread").text(id.as_str()),
            Part::KeptThread(id, revision) => {
                of("kept thread").text(id.as_str()).integer(revision as u64)
            }
            Part::CachedReplay { kind, seq, epoch } => of("cached replay")
                .text(env!("CARGO_PKG_VERSION"))
                .integer(kind as u64)
                .integer(seq.get())
                .integer(epoch as u64),
        };
        hasher.finish()
    }

    fn encrypt_after(&self, header: Vec<u8>, part: Part, plain: &[u8]) -> Result<Vec<u8>> {
        let key = self.key(self.newest()?)?.expect("the newest key is among the keys");
        Ok(aead::encrypt(&key, &self.place(part).0, plain, header))
    }

    pub fn encrypt(&self, part: Part, plain: &[u8]) -> Result<Vec<u8>> {
        self.encrypt_after(self.header()?, part, plain)
    }

    /// A tail of just these rows. SQL puts it in front of the stored tail, less that one's first byte.
    pub fn encrypt_append(&self, last: Seq, at: Timestamp, rows: &[u8]) -> Result<Vec<u8>> {
        let (mut header, rows) = (vec![ENCRYPTED_ROWS], &rows[1..]);
        put(&mut header, (self.newest()? as u32, rows.len() + aead::OVERHEAD));
        self.encrypt_after(header, Part::Append(last, at), rows)
    }

    pub fn decrypt(&self, part: Part, blob: Vec<u8>) -> Result<Option<Vec<u8>>> {
        let is_plain = match part {
            Part::Link(_) => blob.len() == size_of::<Hash>(),
            _ => !is_encrypted(&blob),
        };
        if is_plain {
            return Ok(self.takes_plain.then_some(blob));
        }
        if let (Part::Segment(last, at), Some((&ENCRYPTED_ROWS, appends))) =
            (part, blob.split_first())
        {
            return self.decrypt_appends(appends, last, at);
        }
        let Some((number, start)) = read_header(&blob) else { return Ok(None) };
        Ok(self.key(number)?.and_then(|key| aead::decrypt(&key, &self.place(part).0, blob, start)))
    }

    /// They come newest first, and each tells where the one before it ends.
    fn decrypt_appends(
        &self,
        mut appends: &[u8],
        mut last: Seq,
        mut at: Timestamp,
    ) -> Result<Option<Vec<u8>>> {
        let mut rows = vec![ROWS];
        while !appends.is_empty() {
            let Some((number, ciphertext)) = take::<(u32, &[u8])>(&mut appends) else {
                return Ok(None);
            };
            let key = self.key(number as KeyNumber)?;
            let mut add = || {
                let plain = aead::decrypt(
                    &key?,
                    &self.place(Part::Append(last, at)).0,
                    ciphertext.to_vec(),
                    0,
                )?;
                let (count, elapsed) = codec::span_of_rows(&plain)?;
                (last, at) = (last.minus(count), at.plus_millis(-elapsed));
                rows.extend(plain);
                Some(())
            };
            if add().is_none() {
                return Ok(None);
            }
        }
        Ok(Some(rows))
    }

    pub fn decrypt_link(&self, seq: Seq, stored: &[u8]) -> Result<Option<Hash>> {
        let link = self.decrypt(Part::Link(seq), stored.to_vec())?;
        Ok(link.and_then(|link| link.try_into().ok()).map(Hash))
    }
}

pub(crate) fn is_encrypted(blob: &[u8]) -> bool {
    matches!(blob.first(), Some(&(ENCRYPTED | ENCRYPTED_ROWS)))
}

/// The number of the data key that a stored link is under, unless it is plain.
pub(super) fn key_of_link(stored: &[u8]) -> Option<KeyNumber> {
    read_header(stored).filter(|_| stored.len() != size_of::<Hash>()).map(|(number, _)| number)
}

/// The key's number, and where the ciphertext starts.
fn read_header(blob: &[u8]) -> Option<(KeyNumber, usize)> {
    let mut rest = blob.strip_prefix(&[ENCRYPTED])?;
    let number: u32 = take(&mut rest)?;
    Some((number as KeyNumber, blob.len() - rest.len()))
}

//! Ed25519 signatures on JSON statements: receipts, checkpoints and the ends of exports.
//!
//! The signed bytes are the statement's label, a line feed, and its JSON without `signature`: keys
//! sorted, no white space. So a statement survives being laid out anew, and no change of a value.

use std::{fmt, str::FromStr};

use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD},
};
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::InputError;

/// A JSON object that can be signed. Its numbers must be integers.
pub trait Statement: Serialize {
    /// Keeps a signature on one kind of statement from passing for another.
    const LABEL: &'static str;
}

/// A statement with its signature.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Signed<T> {
    #[serde(flatten)]
    #[cfg_attr(feature = "openapi", schema(inline))]
    pub statement: T,
    /// Names the key that signed.
    pub key_id: String,
    /// Ed25519, in base64.
    pub signature: String,
}

impl<T: Statement> Signed<T> {
    #[doc(hidden)]
    pub fn new(statement: T, key: &SigningKey) -> Self {
        let key_id = PublicKey(key.verifying_key()).id();
        let mut signed = Self { statement, key_id, signature: String::new() };
        let signature = key.sign(&message(T::LABEL, signed.to_object()));
        signed.signature = BASE64_STANDARD.encode(signature.to_bytes());
        signed
    }

    pub fn is_signed_by(&self, key: &PublicKey) -> bool {
        key.has_signed::<T>(self.to_object())
    }

    fn to_object(&self) -> Map<String, Value> {
        let Ok(Value::Object(object)) = serde_json::to_value(self) else {
            unreachable!("a statement is a JSON object")
        };
        object
    }
}

fn message(label: &str, mut object: Map<String, Value>) -> Vec<u8> {
    object.remove("signature");
    let mut object = Value::Object(object);
    object.sort_all_objects();
    format!("{label}\n{object}").into_bytes()
}

/// The public half of a signing key, written in base64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct PublicKey(#[doc(hidden)] pub VerifyingKey);

impl PublicKey {
    /// How many of the key's first bytes name it.
    #[doc(hidden)]
    pub const ID_BYTES: usize = 4;

    /// The `keyId` of what it signs.
    pub fn id(&self) -> String {
        hex::encode(&self.0.as_bytes()[..Self::ID_BYTES])
    }

    /// Checks a statement as a file has it, so that a respelt value or an added field fails too.
    #[doc(hidden)]
    pub fn has_signed<T: Statement>(&self, object: Map<String, Value>) -> bool {
        let signature = (object.get("signature").and_then(Value::as_str))
            .and_then(|text| BASE64_STANDARD.decode(text).ok())
            .and_then(|bytes| Signature::from_slice(&bytes).ok());
        signature.is_some_and(|signature| {
            self.0.verify_strict(&message(T::LABEL, object), &signature).is_ok()
        })
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&BASE64_STANDARD.encode(self.0))
    }
}

impl FromStr for PublicKey {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        // A double click selects a key without its padding.
        let unpadded = text.trim().trim_end_matches('=');
        let bytes = BASE64_STANDARD_NO_PAD.decode(unpadded).unwrap_or_default();
        VerifyingKey::try_from(&bytes[..]).map(Self).map_err(|_| {
            InputError::invalid(
                "must be the `publicKey` of /v1/signing-key: 44 characters of base64",
            )
        })
    }
}

impl From<PublicKey> for String {
    fn from(key: PublicKey) -> Self {
        key.to_string()
    }
}

impl TryFrom<String> for PublicKey {
    type Error = InputError;

    fn try_from(text: String) -> Result<Self, InputError> {
        text.parse()
    }
}

//! The `cursor` and `next` of the API's lists: a page's last key, as JSON in base64.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use serde::{Serialize, de::DeserializeOwned};

pub fn encode(key: impl Serialize) -> String {
    BASE64.encode(serde_json::to_vec(&key).expect("a key is made of ids and times"))
}

/// `None` unless it is the cursor of a list that is ordered by `K`.
pub fn decode<K: DeserializeOwned>(cursor: &str) -> Option<K> {
    serde_json::from_slice(&BASE64.decode(cursor).ok()?).ok()
}

//! The files that pages load. Their folder is named by a hash of them, so they can be cached for good.

use std::sync::LazyLock;

use sha2::{Digest, Sha256};

pub struct Asset {
    pub name: &'static str,
    pub media_type: &'static str,
    pub bytes: &'static [u8],
}

macro_rules! styles {
    ($($name:literal,)+) => {
        concat!($(include_str!(concat!("../style/", $name, ".css")),)+)
    };
}

const STYLE: &str = styles![
    "theme",
    "layout",
    "controls",
    "parts",
    "operator",
    "timeline",
    "paper",
    "browse",
    "comments",
    "governance",
];

const WASM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/islands_bg.wasm"));

/// False in a build that lacked the wasm target.
pub const HAS_ISLANDS: bool = !WASM.is_empty();

const ALL: &[Asset] = &[
    Asset { name: "style.css", media_type: "text/css; charset=utf-8", bytes: STYLE.as_bytes() },
    Asset {
        name: "icon.svg",
        media_type: "image/svg+xml",
        bytes: include_bytes!("../style/icon.svg"),
    },
    Asset { name: "islands_bg.wasm", media_type: "application/wasm", bytes: WASM },
    Asset {
        name: "islands.js",
        media_type: "text/javascript; charset=utf-8",
        bytes: include_bytes!(concat!(env!("OUT_DIR"), "/islands.js")),
    },
];

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let hash = ALL.iter().fold(Sha256::new(), |hash, asset| hash.chain_update(asset.bytes));
    hex::encode(&hash.finalize()[..8])
});

/// What `/assets/{version}/{name}` serves.
pub fn find(version: &str, name: &str) -> Option<&'static Asset> {
    ALL.iter().find(|asset| asset.name == name && version == *VERSION)
}

pub(crate) fn folder() -> String {
    format!("assets/{}", *VERSION)
}

pub(crate) fn path(name: &str) -> String {
    format!("/{}/{name}", folder())
}

//! The bytes of memory that each format takes for each byte, node and patch of its content.
//!
//! They are measured, with the allocator's rounding, on the shapes that cost most. The tests in
//! `capped::estimates` fail when one is too low.

use annals_model::{FormatName, Limit};

use crate::fair::memory::Extent;

#[derive(Clone, Copy)]
pub(super) struct Rate {
    byte: usize,
    node: usize,
    /// For each place in a vector of all the nodes, which grows by doubling.
    slot: usize,
    list: usize,
    patch: usize,
}

impl Rate {
    const NONE: Self = Self { byte: 0, node: 0, slot: 0, list: 0, patch: 0 };

    pub fn of(self, Extent { bytes, nodes, lists, patches, .. }: Extent) -> usize {
        self.byte * bytes
            + self.node * nodes
            + self.slot * nodes.next_power_of_two()
            + self.list * lists
            + self.patch * patches
    }

    /// For content that becomes one state, which stops growing at the limit.
    pub fn of_state(self, extent: Extent) -> usize {
        let nodes = extent.nodes.min(Limit::StateNodes.max() as usize);
        self.of(Extent { nodes, lists: extent.lists.min(nodes), ..extent })
    }
}

pub(super) struct Rates {
    /// The peak while a snapshot or a patch is read into a state, with that state.
    pub opening: Rate,
    /// The peak while a state is written out, without that state.
    pub writing: Rate,
    /// What a tracker keeps.
    pub tracker: Rate,
    /// The peak while a tracker answers and the reply is made, without the tracker.
    pub answer: Rate,
    /// The peak while a restore is worked out, for each of its two states.
    pub restoring: Rate,
    /// Whether a tracker keeps what has been deleted.
    pub keeps_history: bool,
}

pub(super) fn of(format: &FormatName) -> &'static Rates {
    match format.as_str() {
        "text" => &TEXT,
        "slate" => &SLATE,
        "yjs" => &YJS,
        _ => &JSON,
    }
}

const TEXT: Rates = Rates {
    opening: Rate { byte: 4, patch: 40, ..Rate::NONE },
    writing: Rate { byte: 3, ..Rate::NONE },
    tracker: Rate { byte: 2, patch: 140, ..Rate::NONE },
    answer: Rate { byte: 4, patch: 380, ..Rate::NONE },
    restoring: Rate { byte: 4, ..Rate::NONE },
    keeps_history: false,
};

const SLATE: Rates = Rates {
    opening: Rate { byte: 4, node: 280, patch: 160, ..Rate::NONE },
    writing: Rate { byte: 4, ..Rate::NONE },
    tracker: Rate { byte: 2, node: 180, ..TEXT.tracker },
    answer: Rate { byte: 5, node: 170, ..TEXT.answer },
    restoring: Rate { byte: 4, node: 280, ..Rate::NONE },
    keeps_history: false,
};

const JSON: Rates = Rates {
    opening: Rate { byte: 3, node: 130, patch: 40, ..Rate::NONE },
    writing: Rate { byte: 3, ..Rate::NONE },
    tracker: Rate { byte: 2, node: 130, ..TEXT.tracker },
    answer: Rate { byte: 4, node: 470, ..TEXT.answer },
    restoring: Rate { byte: 4, node: 200, ..Rate::NONE },
    keeps_history: false,
};

const YJS: Rates = Rates {
    opening: Rate { byte: 7, node: 280, slot: 120, list: 330, patch: 0 },
    writing: Rate { byte: 5, node: 110, slot: 120, ..Rate::NONE },
    tracker: Rate { byte: 2, node: 190, list: 175, patch: 60, ..Rate::NONE },
    answer: Rate { byte: 4, node: 290, list: 340, patch: 100, ..Rate::NONE },
    restoring: Rate { byte: 4, node: 290, list: 300, ..Rate::NONE },
    keeps_history: true,
};

//! The flags that pick a version.

use annals_model::{At, Seq, Timestamp};

#[derive(clap::Args)]
pub struct Moment {
    /// The version after this entry, instead of the latest
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seq: Option<Seq>,
    /// The version at this moment: RFC 3339, such as 2024-05-01T12:00:00Z, or epoch milliseconds
    #[arg(long, value_name = "T", conflicts_with = "seq")]
    pub time: Option<Timestamp>,
}

impl Moment {
    pub fn at(&self) -> At {
        self.seq.map(At::Seq).or(self.time.map(At::Time)).unwrap_or(At::Head)
    }
}

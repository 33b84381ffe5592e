//! How the host handles each kind of entry. No kind has a default, so a new one must be given a row.

use tercio_core::{Entry, Envelope, SeatId};

pub(crate) struct Handling<'a> {
    pub audience: Audience<'a>,
    /// Whether a new epoch seals it, if the last one did not get to. The new epoch decides the
    /// others afresh, or has them sent again.
    pub outlives_epoch: bool,
    /// Whether it waits for a pause to end, in place of making a turn of its own.
    pub waits_out_pause: bool,
}

/// Which thin clients may know of an entry before the match ends.
pub(crate) enum Audience<'a> {
    Everyone,
    Only(SeatId),
    /// Nobody. Its sender learns only that this item has run.
    Secret(&'a Envelope),
}

impl<'a> Handling<'a> {
    pub fn of(entry: &'a Entry) -> Self {
        use Audience::{Everyone, Only, Secret};
        let (audience, outlives_epoch, waits_out_pause) = match entry {
            Entry::Command(item) | Entry::Input { envelope: item, .. } => {
                (Secret(item), false, false)
            }
            Entry::Expired { sender, .. } => (Only(*sender), false, false),
            Entry::Chat(..) | Entry::Speed(_) => (Everyone, true, true),
            Entry::Pause(_) | Entry::Resume(_) => (Everyone, true, false),
            Entry::Delay(_) => (Everyone, false, true),
            Entry::Join(_)
            | Entry::Leave(..)
            | Entry::Away(_)
            | Entry::Back(_)
            | Entry::Retire(_)
            | Entry::Session(..)
            | Entry::Handover { .. }
            | Entry::End(_)
            | Entry::Claim { .. } => (Everyone, false, false),
        };
        Self { audience, outlives_epoch, waits_out_pause }
    }
}

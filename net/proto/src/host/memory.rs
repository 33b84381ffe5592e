//! How much memory a match takes, for a relay that keeps many within one budget.

use super::Host;
use crate::log::Inbox;

impl Host {
    /// The size of all that can grow large: the log, the setup, snapshots and waiting commands.
    /// A referee's simulation is not counted.
    #[doc(hidden)]
    pub fn memory_bytes(&self) -> usize {
        // The charter holds a second copy of the setup.
        let setups = 2 * self.config.header.setup().len();
        let commands: usize = self.sealer.inboxes.iter().map(Inbox::bytes).sum();
        let uploads = self.guests.values().filter_map(|guest| guest.upload.as_ref());
        self.history.size() + setups + commands + self.donors.memory_bytes(uploads)
    }
}

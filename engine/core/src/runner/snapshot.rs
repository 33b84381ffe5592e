//! Saving a runner between turns, and restoring it.

use super::{Progress, Runner};
use crate::codec;
use crate::simulation::{SetupError, Simulation};

impl<S: Simulation> Runner<S> {
    /// Encodes all that is needed to continue from this turn. Take it between turns.
    pub fn snapshot(&self) -> Vec<u8> {
        codec::encode(&(&self.progress, &self.state))
    }

    /// Continues from a [`snapshot`](Self::snapshot) of the same match.
    ///
    /// # Errors
    /// When it does not decode or the game refuses it. The runner is then unchanged.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<(), SetupError> {
        let (progress, state) = self.decode(snapshot)?;
        (self.progress, self.is_over, self.state) = (progress, state.is_over(), state);
        self.ticks_left = 0;
        self.commands.clear();
        self.seat_changes.clear();
        self.input_changes.clear();
        self.events.clear();
        Ok(())
    }

    /// The game's state in a [`snapshot`](Self::snapshot) of the same match.
    ///
    /// # Errors
    /// As [`restore`](Self::restore).
    pub fn state_in(&self, snapshot: &[u8]) -> Result<S, SetupError> {
        self.decode(snapshot).map(|(_, state)| state)
    }

    fn decode(&self, snapshot: &[u8]) -> Result<(Progress<S::Input>, S), SetupError> {
        let (progress, mut state): (Progress<S::Input>, S) = codec::decode(snapshot)
            .map_err(|error| SetupError::new(format!("the snapshot does not decode: {error}")))?;
        let seats = self.start.seats().len();
        if progress.inputs.len() != seats || progress.left_turns.len() != seats {
            return Err(SetupError::new("the snapshot is of a match with other seats"));
        }
        state.restore(&self.setup)?;
        Ok((progress, state))
    }
}

//! The choices that a game offers in the lobby, such as each seat's faction.

use tercio::{Occupant, Seat};

#[derive(Default)]
pub struct LobbyOffer {
    /// What each seat can choose. There is room for one option, and a second for bots.
    pub of_seats: Vec<LobbyOption>,
    /// What is chosen for the whole match. Seat 0 keeps these.
    pub of_match: Vec<LobbyOption>,
    /// How many teams there are, if the game decides that.
    pub teams: Option<u16>,
    /// A custom game's title.
    pub title: String,
}

pub struct LobbyOption {
    pub key: String,
    /// Each value, and what players see it called.
    pub values: Vec<(String, String)>,
    /// The index of the value of a seat that chooses none.
    pub default: usize,
    pub is_for_bots: bool,
}

impl LobbyOption {
    pub fn applies_to(&self, seat: &Seat) -> bool {
        let is_bot = seat.occupant() == Occupant::Bot;
        self.values.len() > 1 && seat.occupant() != Occupant::Empty && (is_bot || !self.is_for_bots)
    }

    /// The title of a seat's value, and the value that a click would give it.
    pub fn title_and_next(&self, seat: &Seat) -> (&str, &str) {
        let is_chosen = |(value, _): &(String, _)| {
            seat.option(&self.key).is_some_and(|it| it.eq_ignore_ascii_case(value))
        };
        let index = self.values.iter().position(is_chosen).unwrap_or(self.default);
        (&self.values[index].1, &self.values[(index + 1) % self.values.len()].0)
    }
}

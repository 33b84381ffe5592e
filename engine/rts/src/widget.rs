//! The interface that a custom game describes, for any client to draw.

use serde::{Deserialize, Serialize};
use tercio_core::Start;

use crate::ids::{CREEP_TEAM, PASSIVE_TEAM};

/// One part of a custom game's interface. Its texts are untrusted, and name a player as
/// `{player 2}`; [`with_names`](Self::with_names) puts the names there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's doc covers its fields")]
pub enum Widget {
    /// A table. Its first row has the columns' titles.
    Scoreboard { title: String, rows: Vec<Vec<String>> },
    /// A timer that runs out at the tick `ends_at`.
    Countdown { label: String, ends_at: u32 },
    /// A button, which sends a [`Command::Press`](crate::Command::Press) with its `name`. The `hint`
    /// explains it, and may be empty.
    Button { name: String, label: String, hint: String },
    /// A question, which goes once a [`Command::Press`](crate::Command::Press) has answered it.
    Choice { name: String, prompt: String, answers: Vec<String> },
    /// A line that is shown until the tick `until`.
    Message { text: String, until: u32 },
}

impl Widget {
    /// The most widgets that one player has, or that all share. Messages do not count.
    pub const MAX_SHOWN: usize = 24;
    /// The most messages that one player has, or that all share. A further one replaces the oldest.
    pub const MAX_MESSAGES: usize = 8;
    /// The most bytes in one widget's texts. Each text and each row counts one more.
    pub const MAX_BYTES: usize = 2048;

    /// What tells it from other widgets: its name, its title or its label. A message has none.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Scoreboard { title: name, .. }
            | Self::Countdown { label: name, .. }
            | Self::Button { name, .. }
            | Self::Choice { name, .. } => Some(name),
            Self::Message { .. } => None,
        }
    }

    /// The same widget with the players' names in it, ready to be drawn.
    #[must_use]
    pub fn with_names(&self, start: &Start) -> Self {
        let fill = |text: &String| fill_in_names(text, start);
        let fill_all = |texts: &Vec<String>| texts.iter().map(fill).collect();
        match self {
            Self::Scoreboard { title, rows } => {
                Self::Scoreboard { title: fill(title), rows: rows.iter().map(fill_all).collect() }
            }
            &Self::Countdown { ref label, ends_at } => {
                Self::Countdown { label: fill(label), ends_at }
            }
            Self::Button { name, label, hint } => {
                Self::Button { name: name.clone(), label: fill(label), hint: fill(hint) }
            }
            Self::Choice { name, prompt, answers } => Self::Choice {
                name: name.clone(),
                prompt: fill(prompt),
                answers: fill_all(answers),
            },
            &Self::Message { ref text, until } => Self::Message { text: fill(text), until },
        }
    }

    /// The tick at which it goes by itself.
    pub(crate) fn end(&self) -> Option<u32> {
        match *self {
            Self::Countdown { ends_at: tick, .. } | Self::Message { until: tick, .. } => Some(tick),
            _ => None,
        }
    }

    /// Its size, as [`MAX_BYTES`](Self::MAX_BYTES) counts it.
    pub(crate) fn bytes(&self) -> usize {
        fn all<'a>(texts: impl IntoIterator<Item = &'a String>) -> usize {
            texts.into_iter().map(|text| text.len() + 1).sum()
        }
        match self {
            Self::Scoreboard { title, rows } => {
                all([title]) + rows.len() + all(rows.iter().flatten())
            }
            Self::Countdown { label: text, .. } | Self::Message { text, .. } => all([text]),
            Self::Button { name, label, hint } => all([name, label, hint]),
            Self::Choice { name, prompt, answers } => all([name, prompt]) + all(answers),
        }
    }
}

/// Replaces each `{player N}` by that seat's name. A name is not searched again.
fn fill_in_names(text: &str, start: &Start) -> String {
    const OPENING: &str = "{player ";
    let name = |number: u8| match start.seats().get(usize::from(number)) {
        Some(seat) if !seat.name().is_empty() => seat.name().to_owned(),
        None if number == CREEP_TEAM => "Creeps".to_owned(),
        None if number == PASSIVE_TEAM => "Nobody".to_owned(),
        _ => format!("Player {number}"),
    };
    let named = |piece: &str| {
        let (number, rest) = piece.split_once('}')?;
        Some(name(number.parse().ok()?) + rest)
    };
    let mut pieces = text.split(OPENING);
    let first = pieces.next().map(str::to_owned);
    let rest = pieces.map(|piece| named(piece).unwrap_or_else(|| format!("{OPENING}{piece}")));
    first.into_iter().chain(rest).collect()
}

#[cfg(test)]
mod tests {
    use tercio_core::Seat;

    use super::*;

    #[test]
    fn a_name_stays_text() {
        let start = Start::new(0, 20).with_seats([Seat::new("{player 1}", 0), Seat::new("Bo", 1)]);
        let text = fill_in_names("{player 0} beat {player 1}, {player x} and {player 30}", &start);
        assert_eq!(text, "{player 1} beat Bo, {player x} and Creeps");
    }
}

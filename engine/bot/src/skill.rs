//! How well the standard bot plays.

use std::fmt;

/// How well a [`StandardBot`](crate::StandardBot) plays. At every level it has the same view and
/// the same resources as a person would.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Skill {
    /// It grows slowly, attacks late with a few soldiers, and leaves them to fight by themselves.
    Easy,
    /// It uses everything that its faction has, at an unhurried pace.
    #[default]
    Normal,
    /// It wastes no time, expands early, and directs its soldiers in a fight.
    Hard,
}

impl Skill {
    /// Every level, from the weakest.
    pub const ALL: &[Skill] = &[Skill::Easy, Skill::Normal, Skill::Hard];

    /// Its name, as the seat option `skill` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Skill::Easy => "easy",
            Skill::Normal => "normal",
            Skill::Hard => "hard",
        }
    }

    /// The level with this name, in any letter case.
    pub fn named(name: &str) -> Option<Skill> {
        Skill::ALL.iter().copied().find(|skill| skill.name().eq_ignore_ascii_case(name.trim()))
    }
}

impl fmt::Display for Skill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

//! The built-in bot. Each module does one of a player's jobs, and none knows a unit by its name.

mod abilities;
mod army;
mod catalogue;
mod intel;
mod issuer;
mod observation;
mod personality;
mod planner;
mod production;
mod roles;
mod scout;
mod sites;
mod workers;

use std::fmt;

use tercio_core::{Dice, SeatId, Start};
use tercio_rts::{Command, TICK_RATE, View};

use crate::{Bot, Skill};
use army::Army;
use catalogue::Catalogue;
use intel::MapIntel;
use issuer::CommandIssuer;
use observation::Observation;
use personality::Personality;
use scout::Scout;

const SECOND: u32 = TICK_RATE as u32;
/// Ticks between decisions about the army and abilities.
const MICRO_INTERVAL: u32 = SECOND / 2;
/// Ticks between decisions about the economy. A second leaves time for the last commands to show.
const MACRO_INTERVAL: u32 = SECOND;

/// A player for any rules and map: it gathers, builds, trains, researches, scouts, clears camps
/// with its hero, expands and attacks, at 100 to 400 commands a minute.
///
/// It can take over a seat at any point of a match. The same seed and views give the same commands.
pub struct StandardBot {
    seed: u64,
    skill: Skill,
    state: Option<Box<BotState>>,
}

/// What the bot keeps between decisions. It is made at the first.
struct BotState {
    dice: Dice,
    personality: Personality,
    catalogue: Catalogue,
    intel: MapIntel,
    army: Army,
    scout: Scout,
    issuer: CommandIssuer,
    next_micro: u32,
    next_macro: u32,
}

/// What it sees and knows during one decision.
struct Context<'a> {
    observation: &'a Observation<'a>,
    catalogue: &'a Catalogue,
    personality: &'a Personality,
    intel: &'a MapIntel,
}

impl StandardBot {
    /// A bot whose plans are drawn from `seed` and its seat.
    pub fn new(seed: u64) -> StandardBot {
        StandardBot { seed, skill: Skill::default(), state: None }
    }

    /// The bot for a seat of a match. It has the match's seed, and the [`Skill`] that the seat's
    /// option `skill` names, or the normal one if that names none.
    pub fn for_seat(seat: SeatId, start: &Start) -> StandardBot {
        let name = start.seats().get(seat.index()).and_then(|seat| seat.option("skill"));
        StandardBot::new(start.seed()).with_skill(name.and_then(Skill::named).unwrap_or_default())
    }

    /// Sets how well it plays.
    #[must_use]
    pub fn with_skill(self, skill: Skill) -> StandardBot {
        StandardBot { skill, state: None, ..self }
    }
}

impl Bot for StandardBot {
    fn think(&mut self, view: &View<'_>, commands: &mut Vec<Command>) {
        if self.state.as_ref().is_some_and(|state| view.tick() < state.next_micro) {
            return;
        }
        let Some(observation) = Observation::of(view) else { return };
        let state =
            self.state.get_or_insert_with(|| Box::new(BotState::new(&observation, self.seed)));
        state.decide(&observation);
        state.issuer.release(commands);
    }
}

impl BotState {
    fn new(observation: &Observation<'_>, seed: u64) -> BotState {
        let mut dice = Dice::new(seed, observation.seat.0.into());
        let catalogue = Catalogue::new(observation);
        BotState {
            personality: Personality::new(&mut dice, observation.rules),
            intel: MapIntel::new(observation),
            army: Army::default(),
            scout: Scout::default(),
            issuer: CommandIssuer::new(observation.now),
            next_micro: 0,
            next_macro: 0,
            catalogue,
            dice,
        }
    }

    /// What is most urgent comes first, since the rate of commands is limited.
    fn decide(&mut self, observation: &Observation<'_>) {
        let BotState { dice, personality, catalogue, intel, army, scout, issuer, .. } = self;
        self.next_micro = observation.now + MICRO_INTERVAL;
        issuer.refill(observation.now);
        if observation.now >= self.next_macro {
            self.next_macro = observation.now + MACRO_INTERVAL;
            intel.update(observation, catalogue);
            production::spend(
                &Context { observation, catalogue, personality, intel },
                issuer,
                dice,
            );
            scout.lead(observation, personality, intel, issuer);
            workers::assign(observation, catalogue, intel, scout.unit(), issuer);
        }
        abilities::use_all(observation, issuer);
        army.lead(&Context { observation, catalogue, personality, intel }, scout.unit(), issuer);
        issuer.refresh_control_groups(observation);
    }
}

impl fmt::Debug for StandardBot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StandardBot")
            .field("seed", &self.seed)
            .field("skill", &self.skill)
            .finish_non_exhaustive()
    }
}

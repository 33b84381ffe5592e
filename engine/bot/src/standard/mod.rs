//! The built-in bot. Each module does one of a player's jobs, and none knows a unit by its name.

mod abilities;
mod army;
mod budget;
mod build_order;
mod catalogue;
mod census;
mod context;
mod economy;
mod ferry;
mod gates;
mod harbour;
mod heroes;
mod intel;
mod issuer;
mod mercenaries;
mod mines;
mod objectives;
mod observation;
mod personality;
mod planner;
mod production;
mod recruiting;
mod repairs;
mod roles;
mod scout;
mod scripted;
mod shelter;
mod sightings;
mod sites;
mod tactics;
mod technology;
mod trees;
mod valuation;
mod workers;

use std::fmt;

use tercio_core::{Dice, SeatId, Start};
use tercio_rts::{Command, TICK_RATE, View};

use crate::{Bot, Skill};
use army::Army;
use build_order::BuildOrder;
use catalogue::Catalogue;
use context::Context;
use gates::Gateway;
use harbour::Harbour;
use intel::MapIntel;
use issuer::CommandIssuer;
use observation::Observation;
use personality::Personality;
use planner::Planner;
use scout::Scout;
use scripted::ScriptedPlay;

const SECOND: u32 = TICK_RATE as u32;
/// Ticks between decisions about the army and abilities.
const MICRO_INTERVAL: u32 = SECOND / 2;

/// A player for any rules and map: it gathers, builds, trains, researches, scouts, clears camps
/// with its hero, expands and attacks, in at most 400 commands a minute.
///
/// In a custom game it answers choices at random, and lets the script play for it if that can.
///
/// It can take over a seat at any point of a match. The same seed and views give the same commands.
#[derive(Clone)]
pub struct StandardBot {
    seed: u64,
    skill: Skill,
    scripted: ScriptedPlay,
    state: Option<Box<BotState>>,
}

/// What the bot keeps between decisions. It is made at the first.
#[derive(Clone)]
struct BotState {
    dice: Dice,
    personality: Personality,
    catalogue: Catalogue,
    intel: MapIntel,
    harbour: Option<Harbour>,
    gateway: Option<Gateway>,
    build_order: BuildOrder,
    army: Army,
    scout: Scout,
    issuer: CommandIssuer,
    next_micro: u32,
    next_macro: u32,
}

impl StandardBot {
    /// A bot whose plans are drawn from `seed` and its seat.
    pub fn new(seed: u64) -> StandardBot {
        StandardBot {
            seed,
            skill: Skill::default(),
            scripted: ScriptedPlay::default(),
            state: None,
        }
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
        self.scripted.play(view, self.seed, commands);
        let is_driven =
            view.script().is_some_and(|it| it.drives_bots() && !it.is_melee(view.rules()));
        if is_driven || self.state.as_ref().is_some_and(|state| view.tick() < state.next_micro) {
            return;
        }
        let Some(observation) = Observation::of(view) else { return };
        let state = self
            .state
            .get_or_insert_with(|| Box::new(BotState::new(&observation, self.seed, self.skill)));
        state.decide(&observation);
        state.issuer.release(commands);
    }
}

impl BotState {
    fn new(observation: &Observation<'_>, seed: u64, skill: Skill) -> BotState {
        let mut dice = Dice::new(seed, observation.seat.0.into());
        let faction = observation.faction_of(observation.seat);
        let advice = faction.map(|it| it.bot.clone()).unwrap_or_default();
        let catalogue = Catalogue::new(observation, &advice);
        let intel = MapIntel::new(observation, &mut dice);
        let mut personality = Personality::new(&mut dice, observation.rules, skill);
        if skill > Skill::Easy && observation.soldiers().count() >= personality.wave {
            personality.attack_at = 0;
        }
        // An easy bot casts nothing, so it could not open a gate.
        let gate = catalogue.gate.filter(|_| skill > Skill::Easy);
        BotState {
            personality,
            harbour: Harbour::find(observation, &catalogue, &intel),
            gateway: gate.and_then(|kind| Gateway::find(observation, &intel, kind)),
            build_order: BuildOrder::new(observation, &catalogue, &advice),
            army: Army::default(),
            scout: Scout::default(),
            issuer: CommandIssuer::new(observation.now, skill),
            next_micro: 0,
            next_macro: 0,
            catalogue,
            intel,
            dice,
        }
    }

    /// What is most urgent comes first, since the rate of commands is limited.
    fn decide(&mut self, observation: &Observation<'_>) {
        let BotState { personality, catalogue, intel, army, scout, issuer, .. } = self;
        let (now, skill) = (observation.now, personality.skill);
        self.next_micro = now + MICRO_INTERVAL;
        issuer.refill(now);
        intel.update(observation, catalogue);
        let (harbour, gateway) = (self.harbour.as_ref(), self.gateway.as_ref());
        let context = Context { observation, catalogue, personality, intel, harbour, gateway };
        if now >= self.next_macro {
            self.next_macro = now + personality.macro_interval;
            let mines = mines::worked(&context);
            if skill > Skill::Easy {
                shelter::lead(&context, issuer);
            }
            let mut planner = Planner::new(context, issuer, &mut self.dice);
            production::spend(&mut planner, &mut self.build_order, &mines);
            heroes::look_after(&context, &planner.budget, planner.issuer);
            scout.lead(observation, personality, intel, issuer);
            repairs::assign(&context, issuer);
            workers::assign(&context, &mines, issuer);
            if let Some(harbour) = harbour.filter(|_| intel.landing.is_none()) {
                harbour.lead_ships(&context, issuer);
            }
        }
        if skill > Skill::Easy {
            abilities::use_all(&context, issuer);
        }
        if skill == Skill::Hard {
            tactics::focus_fire(&context, issuer);
        }
        let mut detached = ferry::lead(&context, issuer);
        detached.extend(scout.unit());
        army.lead(&context, &detached, issuer);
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

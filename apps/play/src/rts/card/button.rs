//! One button of the command card, and what it can do.

use macroquad::prelude::KeyCode;
use tercio::rts::{
    AbilityType, Aim, Command, Mention, Order, Owner, Refusal, ResearchType, TICK_RATE, UnitType,
    View,
};

use super::Page;
use crate::art::{Picture, Sprite};
use crate::rts::describe::listed;
use crate::rts::tooltip::Tooltip;
use crate::ui::theme::sentence;

/// An order that waits for a click on the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aiming {
    Move,
    Attack,
    Patrol,
    Rally,
    Board,
    Unload,
    Ping,
    Build(UnitType),
    Cast(AbilityType, Aim),
    UseItem(u8, Aim),
    Drop(u8),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Order(Order),
    Aim(Aiming),
    /// Each selected carrier lets its passengers out where it stands.
    UnloadHere,
    Autocast(AbilityType, bool),
    Send(Command),
    Turn(Page),
}

/// How a button is pressed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Press {
    Plain,
    /// With Ctrl.
    Learn,
    /// With a right click, or with Alt.
    Other,
}

pub struct Button {
    pub place: usize,
    /// Without one of its own, it gets the key of the place where it is laid out.
    pub key: Option<KeyCode>,
    pub picture: Picture,
    /// The button is greyed while this has an obstacle.
    pub tooltip: Tooltip,
    pub action: Option<Action>,
    /// What learns the next rank of its ability.
    pub learn: Option<Action>,
    /// What switches autocast, or drops an item.
    pub other_action: Option<Action>,
    /// Whether its ability is cast by itself, if it has a switch for that.
    pub autocast: Option<bool>,
    /// The charges, passengers, rank or level that it shows in a corner.
    pub count: Option<usize>,
    /// The seconds until it has cooled down, or is in stock again.
    pub wait_seconds: u32,
}

/// The keys `requires` and `requires_research` of something, and the owner who must meet them.
pub(super) struct Needs<'a> {
    pub owner: Owner,
    pub units: &'a [Mention<UnitType>],
    pub research: &'a [Mention<ResearchType>],
}

impl Button {
    pub(super) fn new(picture: Picture, tooltip: Tooltip, action: Option<Action>) -> Self {
        let (place, key, learn, other_action, autocast, count, wait_seconds) = Default::default();
        Self {
            place,
            key,
            picture,
            tooltip,
            action,
            learn,
            other_action,
            autocast,
            count,
            wait_seconds,
        }
    }

    pub(super) fn plain(sprite: Sprite, name: &str, description: &str, action: Action) -> Self {
        Self::new(sprite.into(), Tooltip::new(name, description), Some(action))
    }

    pub(super) fn keyed(self, key: KeyCode) -> Self {
        Self { key: Some(key), ..self }
    }

    pub(super) fn at(self, place: usize, key: KeyCode) -> Self {
        Self { place, ..self.keyed(key) }
    }

    pub(super) fn waiting(self, ticks: u32) -> Self {
        Self { wait_seconds: ticks.div_ceil(TICK_RATE.into()), ..self }
    }

    /// Greys it if there is a refusal. A missing prerequisite is named.
    pub(super) fn refused(
        mut self,
        view: &View<'_>,
        refusal: Option<Refusal>,
        needs: &Needs<'_>,
    ) -> Self {
        let exact = refusal
            .filter(|&it| it == Refusal::MissingPrerequisite)
            .and_then(|_| needs.unmet(view));
        self.tooltip.obstacle = exact.or_else(|| refusal.map(|it| sentence(view.explain(it))));
        self
    }

    /// What a press does, if anything, or else why it cannot be done.
    pub fn press(self, press: Press) -> Result<Option<Action>, String> {
        let special = match press {
            Press::Plain => None,
            Press::Learn => self.learn.or(self.other_action),
            Press::Other => self.other_action.or(self.learn),
        };
        match (special, self.tooltip.obstacle) {
            (None, Some(obstacle)) => Err(obstacle),
            (special, _) => Ok(special.or(self.action)),
        }
    }
}

impl Needs<'_> {
    fn unmet(&self, view: &View<'_>) -> Option<String> {
        let (rules, Owner::Seat(seat)) = (view.rules(), self.owner) else { return None };
        let has = |kind: UnitType| {
            let mut finished =
                view.units().filter(|it| it.owner() == self.owner && it.construction().is_none());
            finished
                .any(|it| it.kind() == kind || rules.unit(kind).later_forms().contains(&it.kind()))
        };
        let done = view.player(seat)?.researched();
        let units = self.units.iter().map(Mention::id).filter(|&it| !has(it));
        let research = self.research.iter().map(Mention::id).filter(|it| !done.contains(it));
        let names =
            units.map(|it| rules.unit_title(it)).chain(research.map(|it| rules.research_title(it)));
        listed("Needs", names)
    }
}

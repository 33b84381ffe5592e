//! What the players' units of each type did.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use tercio::SeatId;
use tercio::rts::{Event, Owner, Rules, UnitId, UnitType, View};

#[derive(Clone, Default, Serialize)]
pub struct UnitTotals {
    /// The first faction that can make the type, if any.
    pub faction: Option<String>,
    /// Of all resources together.
    pub price: u64,
    /// Those that were trained, hired, built or upgraded to.
    pub trained: u64,
    /// The damage that they did to enemies.
    pub dealt: u64,
    pub lost: u64,
    pub casts: u64,
}

impl UnitTotals {
    pub fn add(&mut self, more: &UnitTotals) {
        self.faction = self.faction.take().or_else(|| more.faction.clone());
        self.price = more.price;
        self.casts += more.casts;
        self.trained += more.trained;
        self.dealt += more.dealt;
        self.lost += more.lost;
    }
}

/// Follows the events of one match.
#[derive(Default)]
pub struct UnitWatch {
    /// By the name of the type.
    totals: BTreeMap<String, UnitTotals>,
    /// A shot may land after its shooter has died, and a last blow leaves no target to look up.
    dead: HashMap<UnitId, (UnitType, Owner)>,
}

impl UnitWatch {
    /// `view` has no fog, and shows the game after the `events`.
    pub fn observe<'a, I>(&mut self, view: &View<'_>, events: impl Fn() -> I)
    where
        I: Iterator<Item = &'a Event>,
    {
        let rules = view.rules();
        if self.totals.is_empty() {
            for unit in view.units() {
                if let Owner::Seat(seat) = unit.owner() {
                    self.list(rules, unit.kind(), view.player(seat).and_then(|it| it.faction()));
                }
            }
        }
        for event in events() {
            if let Event::Died { unit, kind, owner, .. } = *event {
                self.dead.insert(unit, (kind, owner));
            }
        }
        for event in events() {
            match *event {
                Event::Trained { kind, .. }
                | Event::Built { kind, .. }
                | Event::Morphed { kind, is_upgrade: true, .. } => {
                    self.of(rules, kind).trained += 1
                }
                Event::Cast { caster, .. } => {
                    if let Some((kind, Owner::Seat(_))) = self.identify(view, caster) {
                        self.of(rules, kind).casts += 1;
                    }
                }
                Event::Died { kind, owner: Owner::Seat(_), .. } => self.of(rules, kind).lost += 1,
                Event::Hit { attacker: Some(attacker), target, damage, .. } => {
                    if let Some((kind, Owner::Seat(seat))) = self.identify(view, attacker)
                        && let Some((victim, owner)) = self.identify(view, target)
                        && !are_allies(view, seat, owner)
                    {
                        self.of(rules, kind).dealt +=
                            damage.clamp(0, rules.unit(victim).health) as u64;
                    }
                }
                _ => {}
            }
        }
    }

    /// Where a script makes the units, they have no faction, and each that there was counts as trained.
    pub fn finish(mut self, view: &View<'_>) -> BTreeMap<String, UnitTotals> {
        let rules = view.rules();
        if view.script().is_some_and(|it| !it.is_melee(rules)) {
            self.totals.values_mut().for_each(|it| (it.faction, it.trained) = (None, it.lost));
            let alive = view.units_and_passengers();
            alive
                .filter(|it| matches!(it.owner(), Owner::Seat(_)))
                .for_each(|it| self.of(rules, it.kind()).trained += 1);
        }
        self.totals
    }

    /// Gives a row to a type and to all that it leads to, so that one that is never trained shows.
    fn list(&mut self, rules: &Rules, first: UnitType, faction: Option<&str>) {
        let mut unlisted = vec![first];
        while let Some(kind) = unlisted.pop() {
            let (name, unit) = (rules.unit_name(kind).unwrap_or_default(), rules.unit(kind));
            if !self.totals.contains_key(name) {
                self.of(rules, kind).faction = faction.map(str::to_owned);
                unlisted.extend(unit.products());
            }
        }
    }

    fn of(&mut self, rules: &Rules, kind: UnitType) -> &mut UnitTotals {
        self.totals.entry(rules.unit_name(kind).unwrap_or_default().to_owned()).or_insert_with(
            || {
                let price = rules.unit(kind).price().iter().map(|(_, it)| u64::from(it)).sum();
                UnitTotals { price, ..UnitTotals::default() }
            },
        )
    }

    fn identify(&self, view: &View<'_>, id: UnitId) -> Option<(UnitType, Owner)> {
        view.unit(id).map(|it| (it.kind(), it.owner())).or_else(|| self.dead.get(&id).copied())
    }
}

fn are_allies(view: &View<'_>, seat: SeatId, other: Owner) -> bool {
    let team = |seat| view.player(seat).map(|it| it.team());
    matches!(other, Owner::Seat(other) if team(other) == team(seat))
}

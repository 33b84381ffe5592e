//! What the players' units of each type did.

use std::collections::{BTreeMap, HashMap};

use tercio::SeatId;
use tercio::rts::{Event, Owner, Rules, UnitId, UnitType, View};

#[derive(Clone, Copy, Default)]
pub struct UnitTotals {
    /// Those that were trained, hired, built or upgraded to.
    pub trained: u64,
    /// The damage that they did to enemies.
    pub dealt: u64,
    pub lost: u64,
}

impl UnitTotals {
    pub fn add(&mut self, more: UnitTotals) {
        self.trained += more.trained;
        self.dealt += more.dealt;
        self.lost += more.lost;
    }
}

/// Follows the events of one match.
#[derive(Default)]
pub struct UnitWatch {
    /// By the name of the type.
    pub totals: BTreeMap<String, UnitTotals>,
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
            let own = view.units().filter(|unit| matches!(unit.owner(), Owner::Seat(_)));
            own.for_each(|unit| self.list(rules, unit.kind()));
        }
        for event in events() {
            if let Event::Died { unit, kind, owner, .. } = *event {
                self.dead.insert(unit, (kind, owner));
            }
        }
        for event in events() {
            match *event {
                Event::Trained { kind, .. } | Event::Built { kind, .. } => {
                    self.of(rules, kind).trained += 1
                }
                Event::Morphed { kind, .. } if is_upgrade(rules, kind) => {
                    self.of(rules, kind).trained += 1
                }
                Event::Died { kind, owner: Owner::Seat(_), .. } => self.of(rules, kind).lost += 1,
                Event::Hit { attacker: Some(attacker), target, damage, .. } => {
                    if let Some((kind, Owner::Seat(seat))) = self.identify(view, attacker)
                        && let Some((_, victim)) = self.identify(view, target)
                        && !are_allies(view, seat, victim)
                    {
                        self.of(rules, kind).dealt += damage.max(0) as u64;
                    }
                }
                _ => {}
            }
        }
    }

    /// Gives a row to a type and to all that it leads to, so that one that is never trained shows.
    fn list(&mut self, rules: &Rules, first: UnitType) {
        let mut unlisted = vec![first];
        while let Some(kind) = unlisted.pop() {
            let (name, unit) = (rules.unit_name(kind).unwrap_or_default(), rules.unit(kind));
            if !self.totals.contains_key(name) {
                self.totals.insert(name.to_owned(), UnitTotals::default());
                let products = [&unit.trains, &unit.builds, &unit.upgrades, &unit.sells_units];
                unlisted.extend(products.into_iter().flatten().map(|it| it.id()));
            }
        }
    }

    fn of(&mut self, rules: &Rules, kind: UnitType) -> &mut UnitTotals {
        self.totals.entry(rules.unit_name(kind).unwrap_or_default().to_owned()).or_default()
    }

    fn identify(&self, view: &View<'_>, id: UnitId) -> Option<(UnitType, Owner)> {
        view.unit(id).map(|it| (it.kind(), it.owner())).or_else(|| self.dead.get(&id).copied())
    }
}

fn is_upgrade(rules: &Rules, kind: UnitType) -> bool {
    rules.unit_types().any(|it| rules.unit(it).later_forms().contains(&kind))
}

fn are_allies(view: &View<'_>, seat: SeatId, other: Owner) -> bool {
    let team = |seat| view.player(seat).map(|it| it.team());
    matches!(other, Owner::Seat(other) if team(other) == team(seat))
}

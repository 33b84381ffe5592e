//! What the interface keeps track of among the player's own units. It is counted twice a second, so
//! that a frame need not go through them all.

use std::collections::BTreeMap;

use tercio::SeatId;
use tercio::math::Fx;
use tercio::rts::{Order, TICK_RATE, UnitId, UnitType, View};

use super::controls::is_idle_worker;
use super::history::is_soldier;

const INTERVAL_TICKS: u32 = TICK_RATE as u32 / 2;
/// A building that has not grown for this long is abandoned.
const ABANDONED_TICKS: u32 = 8 * TICK_RATE as u32;

#[derive(Default)]
pub struct Survey {
    /// When it was taken, and for whom.
    taken: Option<(u32, Option<SeatId>)>,
    /// In the order in which they first came.
    pub heroes: Vec<UnitId>,
    pub idle_workers: Vec<UnitId>,
    pub workers: usize,
    /// The workers who fell trees.
    pub choppers: usize,
    pub soldiers: usize,
    /// The types of the buildings that are unfinished.
    pub rising: Vec<UnitType>,
    /// One unit of each type that the player has.
    pub types: BTreeMap<UnitType, UnitId>,
    /// Each unfinished building's progress, and the tick since which it has had that.
    sites: BTreeMap<UnitId, (Fx, u32)>,
    pub abandoned: Vec<UnitId>,
}

impl Survey {
    /// Counts again if that is due. Returns the buildings that have just been found abandoned.
    pub fn update(&mut self, view: &View<'_>) -> Vec<UnitId> {
        let (tick, key) = (view.tick(), (view.tick() / INTERVAL_TICKS, view.seat()));
        if self.taken == Some(key) {
            return Vec::new();
        }
        let before = std::mem::replace(self, Self { taken: Some(key), ..Self::default() });
        for unit in view.own_units() {
            let (id, rules) = (unit.id(), unit.rules());
            self.types.entry(unit.kind()).or_insert(id);
            self.heroes.extend(rules.hero.is_some().then_some(id));
            self.idle_workers.extend(is_idle_worker(&unit).then_some(id));
            self.workers += usize::from(rules.gather.is_some());
            self.choppers +=
                usize::from(rules.gather.is_some() && matches!(unit.order(), Some(Order::Chop(_))));
            self.soldiers += usize::from(is_soldier(rules));
            if let Some(progress) = unit.construction() {
                self.rising.push(unit.kind());
                let site = before.sites.get(&id).filter(|(old, _)| *old == progress);
                let &mut (_, since) =
                    self.sites.entry(id).or_insert(site.copied().unwrap_or((progress, tick)));
                self.abandoned.extend((tick >= since + ABANDONED_TICKS).then_some(id));
            }
        }
        self.heroes.sort_by_key(|id| {
            before.heroes.iter().take(8).position(|it| it == id).unwrap_or(usize::MAX)
        });
        self.abandoned.iter().copied().filter(|id| !before.abandoned.contains(id)).collect()
    }
}

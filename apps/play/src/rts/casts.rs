//! How far along each cast is. Under state sync a client is told only what a unit is casting, so
//! the window times casts itself, in every mode.

use std::collections::BTreeMap;

use tercio::rts::{AbilityType, TICK_RATE, UnitId, UnitView, View};

#[derive(Clone, Copy, PartialEq)]
struct Stage {
    ability: AbilityType,
    is_channel: bool,
}

/// For each unit that casts, its stage and the tick at which that was first seen.
#[derive(Default)]
pub struct Casts {
    before: BTreeMap<UnitId, (Stage, u32)>,
    now: BTreeMap<UnitId, (Stage, u32)>,
}

impl Casts {
    pub fn begin_frame(&mut self) {
        self.before = std::mem::take(&mut self.now);
    }

    /// How full a unit's bar is, if it casts. A cast time fills the bar, and a channel drains it.
    pub fn watch(&mut self, view: &View<'_>, unit: &UnitView<'_>) -> Option<f32> {
        let stage = Stage { ability: unit.casting()?, is_channel: unit.is_channelling() };
        let known =
            self.before.get(&unit.id()).filter(|&&(it, since)| it == stage && since <= view.tick());
        let since = known.map_or(view.tick(), |&(_, since)| since);
        self.now.insert(unit.id(), (stage, since));
        // An item has the first rank, and an enemy's rank is a secret.
        let rank =
            unit.abilities().find(|it| it.ability == stage.ability).map_or(1, |it| it.rank.max(1));
        let rank = view.rules().ability(stage.ability).ranks.get(usize::from(rank) - 1)?;
        let seconds = if stage.is_channel { rank.channel } else { rank.cast_time };
        let ticks = (seconds.to_f32() * f32::from(TICK_RATE)).max(1.0);
        let done = ((view.tick() - since) as f32 / ticks).min(1.0);
        Some(if stage.is_channel { 1.0 - done } else { done })
    }
}

//! The row of numbers that a unit observes. `python/tercio/rl/layout.py` names them.

use tercio::rts::View;

use super::side::{ALLIES, ENEMIES, Seen, Side};

const OWN: usize = 14;
const PER_ENEMY: usize = 6;
const PER_ALLY: usize = 4;
pub const FEATURES: usize = OWN + ENEMIES * PER_ENEMY + ALLIES * PER_ALLY;

/// The distance that reads as 1.
const FAR: f32 = 32.0;

pub type Features = [f32; FEATURES];

fn share(amount: u64, whole: f32) -> f32 {
    (amount as f32 / whole).min(1.0)
}

/// Fills the rows that have units. `progress` is the share of the episode's time that has passed.
pub fn write(view: &View<'_>, side: &Side, progress: f32, rows: &mut [Features]) {
    let Some(player) = view.player(side.seat) else { return };
    let size = [view.map().width(), view.map().height()].map(|it| it as f32);
    let (gold, lumber) = (share(player.gold(), 2_000.0), share(player.lumber(), 2_000.0));
    let supply = share(player.supply_limit().saturating_sub(player.supply_used()), 20.0);
    for member in side.members() {
        let (me, Some(unit)) = (member.seen, view.unit(member.seen.id)) else { continue };
        let (own, others) = rows[member.row].split_at_mut(OWN);
        let (enemies, allies) = others.split_at_mut(ENEMIES * PER_ENEMY);
        let range = unit.stats().range.to_f32();
        own.copy_from_slice(&[
            1.0,
            me.at[0] / size[0],
            me.at[1] / size[1],
            me.health,
            unit.mana() as f32 / unit.stats().mana.max(1) as f32,
            (range / FAR).min(1.0),
            me.kind,
            unit.is_building().into(),
            unit.is_idle().into(),
            unit.is_winding_up().into(),
            gold,
            lumber,
            supply,
            progress,
        ]);
        let offset = |other: &Seen| [other.at[0] - me.at[0], other.at[1] - me.at[1]];
        let scaled = |along: f32| (along / FAR).clamp(-1.0, 1.0);
        for (out, enemy) in enemies.chunks_exact_mut(PER_ENEMY).zip(member.enemies()) {
            let ([dx, dy], reach) = (offset(enemy), range + me.radius + enemy.radius);
            let is_in_range = dx * dx + dy * dy <= reach * reach;
            out.copy_from_slice(&[
                1.0,
                scaled(dx),
                scaled(dy),
                enemy.health,
                is_in_range.into(),
                enemy.kind,
            ]);
        }
        for (out, ally) in allies.chunks_exact_mut(PER_ALLY).zip(member.allies()) {
            let [dx, dy] = offset(ally);
            out.copy_from_slice(&[1.0, scaled(dx), scaled(dy), ally.health]);
        }
    }
}

//! Units without an ordered target pick their own.
//!
//! All units look on the same ticks, so that no seat looks first, and so that the spatial index is
//! needed only then.

use tercio_core::Fx;
use tercio_nav::BLOCK;

use crate::derived::{Nearby, TargetQuery, UnitIndex};
use crate::ids::PASSIVE_TEAM;
use crate::mechanics::Battlefield;
use crate::state::{AiMode, AiState, Control, Task, TaskKind, Units};
use crate::store::BlockMut;

/// Ticks between searches.
const PERIOD: u32 = 4;

pub(super) fn run(field: &Battlefield<'_>, index: &mut UnitIndex, control: &mut Control) {
    if !field.tick.is_multiple_of(PERIOD) {
        return;
    }
    let nearby = index.of(&field.setup.map, field.units);
    let Control { tasks, ai, wakes, .. } = control;
    let blocks = tasks.blocks_mut().zip(ai.blocks_mut()).zip(wakes.blocks_mut()).enumerate();
    field.setup.workers.for_each(blocks, |(block, ((tasks, ai), wakes))| {
        pick_in_block(field, nearby, block * BLOCK, tasks, ai, wakes);
    });
}

fn pick_in_block(
    field: &Battlefield<'_>,
    nearby: Nearby<'_>,
    first: usize,
    mut tasks: BlockMut<'_, Task>,
    mut ai: BlockMut<'_, AiState>,
    mut wakes: BlockMut<'_, u32>,
) {
    let units = field.units;
    let rows = units.identities()[first..].iter().zip(&units.positions[first..]).take(tasks.len());
    for (index, (identity, &position)) in rows.enumerate() {
        let enemies = !(1 << identity.team | 1 << PASSIVE_TEAM) & nearby.teams_near(position);
        if enemies == 0
            || !identity.is_active()
            || identity.team == PASSIVE_TEAM
            || !wants_target(units, field.tick, &ai[index])
            || !tasks[index].kind.auto_targets()
        {
            continue;
        }
        let kind = tasks[index].kind;
        let target = choose_target(field, nearby, first + index, enemies, kind, &ai[index]);
        if let Some(foe) = target.map(|slot| units.id(slot)).filter(|&foe| foe != ai[index].foe) {
            if ai[index].is_at_post(&tasks[index]) {
                tasks.edit()[index].move_goal(position);
            }
            ai.edit()[index].engage(foe, kind);
            wakes.edit()[index] = field.tick;
        }
    }
}

/// A unit keeps a living foe that it is striking, unless that foe cannot fight. While it is still
/// walking toward its foe, it looks for a better one at every other search.
#[inline]
fn wants_target(units: &Units, tick: u32, ai: &AiState) -> bool {
    if matches!(ai.mode, AiMode::Leashed | AiMode::WindingUp) {
        return false;
    }
    let is_about_to_strike = ai.ready_at < tick + PERIOD;
    match units.find(ai.foe) {
        None => is_about_to_strike || !ai.has_foe(),
        Some(_) if ai.ready_at < tick => tick.is_multiple_of(2 * PERIOD),
        Some(foe) => is_about_to_strike && units.stats(foe).target_rank > 0,
    }
}

fn choose_target(
    field: &Battlefield<'_>,
    nearby: Nearby<'_>,
    slot: usize,
    teams: u32,
    task: TaskKind,
    ai: &AiState,
) -> Option<usize> {
    let stats = field.units.stats(slot);
    if !(stats.automatic || task == TaskKind::AttackMove && stats.target_layers != 0) {
        return None;
    }
    let stays = task == TaskKind::Hold || stats.pace == Fx::ZERO || ai.avoids_chasing(field.tick);
    let reach = stats.radius + if stays { stats.range } else { stats.acquire };
    let query = TargetQuery {
        from: field.units.positions[slot],
        reach,
        teams,
        layers: stats.target_layers,
    };
    nearby.best_target(field.setup.workers.level(), &query, |target| field.unit_sees(slot, target))
}

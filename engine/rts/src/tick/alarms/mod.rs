//! How units answer an attack: they strike back, their friends come to help, or they move away.

mod fleeing;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use tercio_core::{Fx, Pos};
use tercio_nav::BLOCK;

use super::planning;
use crate::derived::UnitIndex;
use crate::ids::{CREEP_TEAM, MAX_SEATS, PASSIVE_TEAM, UnitId};
use crate::mechanics::{Battlefield, Tasks};
use crate::rules::Stats;
use crate::space::Shape;
use crate::state::{AiMode, Alarm, Attacker, Control, Players, SlotState, TaskKind};
use crate::store::{bits, set_bits};
use crate::time::{NEVER, SECOND};

/// Units within this distance of a friend who is attacked come to help.
const HELP_RANGE: Fx = Fx::from_int(8);
/// After this many calls for help in a tick, a team's units call once from each small square.
const FREE_CALLS: u32 = 64;
const SQUARE_SHIFT: u32 = 2;
/// How many of an owner's units look for a refuge in a tick, and how many of its units add one to
/// that. The others flee from a later hit.
const FLIGHTS: u32 = 32;
const UNITS_PER_FLIGHT: u32 = 1024;
/// More alarms than this take turns to be answered first.
const FEW_ALARMS: usize = 256;

/// The calls for help in one tick.
#[derive(Default)]
struct Calls {
    /// By team.
    counts: [u32; MAX_SEATS + 2],
    squares: BTreeSet<(u8, bool, i32, i32)>,
}

impl Calls {
    /// Notes a call. Returns false if it would only reach those who have just heard another.
    fn add(&mut self, team: u8, is_general: bool, at: Pos) -> bool {
        let count = &mut self.counts[usize::from(team)];
        *count += 1;
        let [x, y] = [at.x, at.y].map(|it| it.floor() >> SQUARE_SHIFT);
        *count <= FREE_CALLS || self.squares.insert((team, is_general, x, y))
    }
}

/// An attacker, as the team of its victim knows it.
#[derive(Clone, Copy)]
struct Threat<'a> {
    id: UnitId,
    stats: &'a Stats,
    /// Where it stands if it is in sight, and otherwise where its attack came from.
    shape: Shape,
    /// Whether it is invisible, and so cannot be fought even where it stands.
    is_concealed: bool,
}

impl<'a> Threat<'a> {
    /// It is `None` for an attacker that is seen to be gone.
    #[inline]
    fn of(field: Battlefield<'a>, Alarm { victim, attacker }: Alarm) -> Option<Self> {
        let Attacker { id, owner, kind, from } = attacker;
        let (units, team) = (field.units, field.units.identity(victim).team);
        let stats = units.base_stats(owner, kind);
        let is_concealed = units.find(id).is_some_and(|it| units.is_concealed_from(team, it));
        let is_hidden = || {
            is_concealed
                || team == CREEP_TEAM && units.find(id).is_some()
                || !field.vision.team_sees(&field.setup.map, team, from)
        };
        let shape = field
            .known_shape(victim, id)
            .or_else(|| is_hidden().then(|| Shape::disc(from, stats.radius)))?;
        let is_in_view = || field.vision.team_sees(&field.setup.map, team, from);
        Some(Self { id, stats, shape, is_concealed: is_concealed && is_in_view() })
    }
}

/// Answers every alarm that has been raised.
pub(super) fn run(tasks: &mut Tasks<'_>, players: &Players, index: &mut UnitIndex) {
    let (field, units, mut teams_with_guards) = (tasks.field, tasks.field.units, None);
    let (mut calls, mut flights) = (Calls::default(), [0; MAX_SEATS + 2]);
    if tasks.control.alarms_mut().len() > FEW_ALARMS {
        planning::rotate(field.tick, tasks.control.alarms_mut());
    }
    while let Some(alarm @ Alarm { victim, attacker }) = tasks.control.pop_alarm() {
        if field.setup.is_cancelled() {
            return;
        }
        let (team, stats, here) =
            (units.identity(victim).team, units.stats(victim), units.positions[victim]);
        let is_hostile = ![players[attacker.owner].team, PASSIVE_TEAM].contains(&team)
            && units.identity(victim).is_present();
        let foe_rank =
            units.find(tasks.control.ai[victim].foe).map(|foe| units.stats(foe).target_rank);
        let mut has_guards = || {
            *teams_with_guards.get_or_insert_with(|| idle_teams(field, tasks.control)) >> team & 1
                != 0
        };
        // In a battle nearly every hit is on a unit that fights, among friends that do too.
        let is_news = foe_rank != Some(0);
        if !is_hostile || !is_news && !has_guards() {
            continue;
        }
        let Some(threat) = Threat::of(field, alarm) else { continue };
        let would_see_for_itself = foe_rank.is_none()
            && stats.automatic
            && threat.shape.is_within(stats.acquire + stats.radius + Fx::ONE, here);
        let is_general = is_news && !would_see_for_itself;
        let is_at_home = !tasks.control.ai[victim].left_post;
        let calls_friends = is_general || has_guards();
        retaliate(field, tasks.control, victim, threat);
        if !tasks.control.ai[victim].has_foe() && tasks.control.tasks[victim].kind == TaskKind::Idle
        {
            let owner = units.identity(victim).owner;
            let most = FLIGHTS + units.counts().of_owner(owner).units as u32 / UNITS_PER_FLIGHT;
            let flights = &mut flights[usize::from(owner)];
            if *flights < most {
                let nearby = index.of(&field.setup.map, units);
                *flights += u32::from(fleeing::flee(tasks, nearby, victim, threat));
            }
        }
        if calls_friends && calls.add(team, is_general, here) {
            let near = index.of(&field.setup.map, units).within(here, HELP_RANGE + stats.radius);
            for friend in near.filter(|&other| units.identity(other).team == team) {
                let is_called = is_general || tasks.control.wakes[friend] == NEVER;
                // A guard's leash also runs from its friend, unless that one has been lured away
                // itself.
                if is_called
                    && retaliate(field, tasks.control, friend, threat)
                    && tasks.control.tasks[friend].kind == TaskKind::Idle
                    && is_at_home
                {
                    tasks.control.chases.edit(friend).origin = here;
                }
            }
        }
    }
}

/// The bits of the teams in which some soldier stands idle.
fn idle_teams(field: Battlefield<'_>, control: &Control) -> u32 {
    let (units, teams) = (field.units, AtomicU32::new(0));
    let blocks = units.identities().chunks(BLOCK).zip(control.wakes.chunks(BLOCK)).enumerate();
    field.setup.workers.for_each(blocks, |(block, (identities, wakes))| {
        // A fold with no early exit is vectorised, and in a battle it finds only the dead.
        let has_sleepers = |wakes: &[u32]| wakes.iter().fold(false, |any, &it| any | (it == NEVER));
        let runs = (0..).step_by(32).zip(wakes.chunks(32)).filter(|run| has_sleepers(run.1));
        let mut found = 0;
        for (start, wakes) in runs {
            let rows = wakes.iter().zip(&identities[start..]);
            let idle =
                bits(rows.map(|(&wake, it)| (wake == NEVER) & (it.state == SlotState::Unit)));
            for slot in set_bits(idle).map(|bit| block * BLOCK + start + bit) {
                found |= u32::from(units.stats(slot).automatic) << units.identity(slot).team;
            }
        }
        teams.fetch_or(found, Relaxed);
    });
    teams.into_inner()
}

/// Makes a unit go for an attacker, if it picks its own targets and has none that can fight.
/// Returns whether it does.
fn retaliate(
    field: Battlefield<'_>,
    control: &mut Control,
    slot: usize,
    threat: Threat<'_>,
) -> bool {
    let (units, ai, kind) = (field.units, &control.ai[slot], control.tasks[slot].kind);
    let is_free = match units.find(ai.foe) {
        Some(_) if ai.mode == AiMode::Searching => false,
        Some(foe) => units.id(foe) != threat.id && units.stats(foe).target_rank > 0,
        // An attacker that fires slowly must not make it try the same way again after each shot.
        None => {
            ai.mode != AiMode::Leashed && !ai.avoids_chasing(field.tick.saturating_sub(2 * SECOND))
        }
    };
    if !is_free || kind == TaskKind::Hold || !can_answer(field, slot, kind, threat) {
        return false;
    }
    let Control { ai, tasks, chases, .. } = control;
    let (ai, chase) = (ai.edit(slot), chases.edit(slot));
    ai.start_chase(threat.id, units.positions[slot], tasks.edit(slot), chase);
    (ai.committed, ai.mode, chase.last_seen) = (true, AiMode::Searching, threat.shape.centre);
    control.wake(slot, field.tick);
    true
}

/// Whether a unit is willing and able to get within range of an attacker and harm it.
fn can_answer(field: Battlefield<'_>, slot: usize, task: TaskKind, threat: Threat<'_>) -> bool {
    let (units, stats) = (field.units, field.units.stats_against(slot, threat.stats));
    let is_too_near = || threat.shape.gap(units.positions[slot], stats) < stats.min_range;
    let is_in_reach = || {
        let (from, to) = (units.positions[slot], threat.shape);
        let nearest = field.ground_of(slot).nearest_reachable(stats.size, from, to.centre);
        to.gap(nearest, stats) <= stats.range + Fx::HALF
    };
    task.picks_targets(stats)
        && stats.pace > Fx::ZERO
        && stats.can_hit(threat.stats)
        && !threat.is_concealed
        && (stats.min_range == Fx::ZERO || !is_too_near())
        && (stats.flies || is_in_reach())
}

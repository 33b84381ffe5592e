//! In release 0.1 a whole group gives up for good at a way that units have closed.
//!
//! Units in a queue wait for a long time, because they cannot tell a slow gap from a closed one.
//! Left alone, each would step up to the blockade in turn and try it, which would take minutes.

use crate::state::{AiMode, Arrivals, Control, Units};

/// Each review reads every unit, so only this many are made in a tick. A group that is passed over
/// is reviewed when its next unit gives up.
const REVIEWS_PER_TICK: usize = 4;

/// Reviews the groups of the first few of these units, which have given up their marches.
pub(crate) fn review_all(
    units: &Units,
    arrivals: &Arrivals,
    control: &mut Control,
    slots: impl Iterator<Item = usize>,
) {
    slots.take(REVIEWS_PER_TICK).for_each(|slot| review(units, arrivals, control, slot));
}

/// The unit in `slot` has given up its march. The rest of its group give up with it, unless some of
/// them are arriving, getting through or fighting.
fn review(units: &Units, arrivals: &Arrivals, control: &mut Control, slot: usize) {
    let Control { tasks, ai, .. } = control;
    let (task, own) = (tasks[slot], units.identity(slot));
    let group = units.slots().filter(|&other| {
        tasks[other].to == task.to
            && tasks[other].kind.is_march()
            && units.identity(other).owner == own.owner
    });
    let is_hopeful = |other: usize| ai[other].has_foe() || !ai[other].is_hindered();
    if !arrivals.has_begun(task.place, own.team) && !group.clone().any(is_hopeful) {
        group.for_each(|other| ai.edit(other).mode = AiMode::Blocked);
    }
}

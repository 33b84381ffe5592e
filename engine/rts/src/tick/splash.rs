//! Splash damage. A tick's first splashes land one by one. The rest are merged, so that a unit takes
//! one hit for all that reach it, and the cost follows the units and not units times shots.

use std::collections::BTreeMap;

use tercio_core::{Fx, Pos};

use super::combat::hit;
use crate::ids::{MAX_SEATS, PASSIVE_TEAM};
use crate::mechanics::effects::hits::{Cause, scale};
use crate::mechanics::effects::targets;
use crate::mechanics::{Circle, Effects, ShapeTree};
use crate::rules::AttackRules;
use crate::state::{HitRoll, Shot, State};
use crate::world::World;

/// An owner's splashes land one by one in a tick until they have looked at this many units.
const MAX_SINGLE_WORK: u32 = 8192;

/// A shot that has landed, and has yet to harm those around.
pub(super) struct Splash<'a> {
    pub shot: Shot,
    pub weapon: &'a AttackRules,
    pub at: Pos,
    /// The unit that the shot itself hit.
    pub struck: Option<usize>,
}

impl Splash<'_> {
    fn circle(&self) -> Circle {
        (self.at, self.weapon.splash)
    }

    fn damage(&self) -> i64 {
        scale(self.shot.damage, self.weapon.splash_share).into()
    }

    /// Whether it harms units of this one's team and layer.
    fn can_harm(&self, state: &State, slot: usize) -> bool {
        let team = state.units.identity(slot).team;
        team != PASSIVE_TEAM
            && (self.weapon.friendly_fire || team != state.players[self.shot.owner].team)
            && self.weapon.layers() & state.units.stats(slot).layer != 0
    }

    /// The attacker, and the unit that it hit.
    fn spared(&self, state: &State) -> [Option<usize>; 2] {
        [state.units.find(self.shot.attacker).filter(|&it| Some(it) != self.struck), self.struck]
    }

    /// Splashes of one sort harm the same units alike, so their damage can be added up.
    fn sort(&self) -> impl Ord + use<> {
        let AttackRules { damage_type, friendly_fire, .. } = self.weapon;
        (
            self.shot.owner,
            damage_type.as_ref().map(|it| it.id()),
            *friendly_fire,
            self.weapon.layers(),
        )
    }
}

/// The splashes of one tick.
#[derive(Default)]
pub(super) struct Splashes<'a> {
    /// By owner.
    work: [u32; MAX_SEATS + 2],
    merged: Vec<Splash<'a>>,
}

impl<'a> Splashes<'a> {
    /// Lands a splash, or keeps it for [`land_merged`](Self::land_merged).
    pub fn land(&mut self, effects: &mut Effects<'_>, splash: Splash<'a>) {
        let World { setup, state, derived, scratch } = &mut *effects.world;
        let work = &mut self.work[usize::from(splash.shot.owner)];
        if setup.is_v1() {
            *work = 0;
        } else if *work >= MAX_SINGLE_WORK {
            return self.merged.push(splash);
        }
        let (nearby, spared) = (derived.index.of(&setup.map, &state.units), splash.spared(state));
        let near = targets::look(nearby, splash.circle(), work);
        scratch.splashed.clear();
        scratch
            .splashed
            .extend(near.filter(|&it| !spared.contains(&Some(it)) && splash.can_harm(state, it)));
        scratch.splashed.sort_unstable();
        for index in 0..scratch.splashed.len() {
            let victim = effects.world.scratch.splashed[index];
            hit(effects, &splash.shot, splash.weapon, victim, Cause::Splash);
        }
    }

    pub fn land_merged(self, effects: &mut Effects<'_>) {
        let mut sorts = BTreeMap::<_, Vec<_>>::new();
        self.merged.into_iter().for_each(|it| sorts.entry(it.sort()).or_default().push(it));
        // The order changes from tick to tick, so that no seat's splashes always land first.
        let mut sorts: Vec<_> = sorts.into_values().collect();
        if effects.world.state.tick.wrapping_add(effects.world.state.salt) & 1 != 0 {
            sorts.reverse();
        }
        for splashes in sorts {
            let whole = AttackRules { splash_share: Fx::ONE, ..splashes[0].weapon.clone() };
            for (victim, shot) in merge(effects.world, &splashes) {
                if effects.world.is_cancelled() {
                    return;
                }
                hit(effects, &shot, &whole, victim, Cause::Splash);
            }
        }
    }
}

/// Each victim of some splashes of one sort, with the first shot of another unit that reaches it.
/// That shot is given the damage of them all.
fn merge(world: &mut World, splashes: &[Splash<'_>]) -> Vec<(usize, Shot)> {
    let World { setup, state, derived, .. } = world;
    let (nearby, circles) =
        (derived.index.of(&setup.map, &state.units), splashes.iter().map(Splash::circle));
    let mut tree =
        ShapeTree::around(nearby, &state.units, circles, |it| splashes[0].can_harm(state, it));
    let wanted = splashes.iter().take_while(|_| !setup.is_cancelled());
    let mut sums: Vec<_> = tree.sums(wanted.map(|it| (it.circle(), it.damage()))).collect();
    sums.sort_unstable();
    let mut firsts = Vec::new();
    for (index, splash) in splashes.iter().enumerate() {
        tree.take_within(splash.circle(), |slot| firsts.push((slot, &splashes[index..])));
        for slot in splash.spared(state).into_iter().flatten() {
            if let Ok(index) = sums.binary_search_by_key(&slot, |it| it.0)
                && state.units.shape(slot).is_within(splash.weapon.splash, splash.at)
            {
                sums[index].1 -= splash.damage();
            }
        }
    }
    firsts.sort_unstable_by_key(|it| it.0);
    let mut sums = sums.into_iter();
    let merged = firsts.into_iter().filter_map(|(slot, from_first)| {
        let (_, sum) = sums.find(|it| it.0 == slot).filter(|it| it.1 > 0)?;
        let is_cause = |it: &&Splash<'_>| {
            it.shot.attacker != state.units.id(slot)
                && state.units.shape(slot).is_within(it.weapon.splash, it.at)
        };
        let shot = from_first.iter().find(is_cause)?.shot;
        let damage = sum.try_into().unwrap_or(i32::MAX);
        Some((slot, Shot { damage, roll: HitRoll::Plain, ..shot }))
    });
    merged.collect()
}

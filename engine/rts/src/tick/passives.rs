//! Renews the buffs of auras and of conditional passive abilities.

use std::collections::BTreeMap;

use crate::mechanics::effects::targets;
use crate::mechanics::{Battlefield, ShapeTree, Spell};
use crate::rules::{BuffType, Effect, EffectKind, Rules};
use crate::state::{Buff, Source, State, Work, stats};
use crate::world::World;

/// Ticks between renewals. Each lasts a tick longer, so that there is no gap.
const PERIOD: u32 = 20;
/// What each unit that an aura reaches counts as.
const WORK: u32 = 8;

/// An effect that is to be renewed, and the unit that has it.
struct Passive<'a> {
    bearer: usize,
    effect: &'a Effect,
    buff: BuffType,
}

/// Gives the buff of each aura to the units in its radius, and that of each conditional passive
/// ability to its own unit.
pub(super) fn renew(rules: &Rules, world: &mut World) {
    let tick = world.state.tick;
    if !tick.is_multiple_of(PERIOD) {
        return;
    }
    let passives = in_force(rules, world);
    for (index, subject) in subjects(world, &passives) {
        if world.is_cancelled() {
            return;
        }
        let (Passive { bearer, buff, .. }, units) = (&passives[index], &world.state.units);
        let source = Source { unit: units.id(*bearer), owner: units.identity(*bearer).owner };
        let buff =
            Buff::new(rules, *buff, tick + PERIOD + 1).given(&world.setup, tick, source, true);
        world.stats().add_buff(subject, buff);
    }
}

fn in_force<'a>(rules: &'a Rules, world: &mut World) -> Vec<Passive<'a>> {
    let (State { players, units, .. }, mut passives) = (&mut world.state, Vec::new());
    for (bearer, _) in units.statuses().filter(|&(slot, _)| units.identity(slot).is_active()) {
        let (owner, before) = (units.identity(bearer).owner, passives.len());
        // Passives have twice the limit, so that triggers and autocast cannot crowd them out.
        if players.overload(units, owner, Work::Effects) > 1 || world.setup.is_cancelled() {
            continue;
        }
        let spells =
            stats::passives(rules, units, bearer).map(|(id, rank)| Spell::new(rules, id, rank));
        for spell in spells.filter(|it| it.is_in_force(rules, units, bearer)) {
            let is_renewed =
                |it: &&Effect| it.kind == EffectKind::Aura || spell.ability.is_conditional();
            let effects = spell.rank.effects.iter().filter(is_renewed);
            passives.extend(effects.filter_map(|effect| {
                Some(Passive { bearer, effect, buff: effect.resolved.buff? })
            }));
        }
        players.charge(&world.setup, owner, Work::Effects, (passives.len() - before) as u32);
    }
    passives
}

/// Pairs of a passive's index and a slot that it acts on, in rising order. Like auras do not stack,
/// so a unit is paired only with the first of them that reaches it.
fn subjects(world: &mut World, passives: &[Passive<'_>]) -> Vec<(usize, usize)> {
    let World {
        setup, state: State { tick, players, units, terrain, vision, .. }, derived, ..
    } = world;
    let field = Battlefield { setup, tick: *tick, units, terrain, vision };
    let (mut pairs, mut alike) = (Vec::new(), BTreeMap::<_, Vec<usize>>::new());
    for (index, &Passive { bearer, effect, buff }) in passives.iter().enumerate() {
        let (identity, centre) = (units.identity(bearer), units.positions[bearer]);
        if effect.kind != EffectKind::Aura {
            pairs.push((index, bearer));
        } else if effect.count == 0 {
            let sort = (identity.team, buff.0, effect.audience() as u8, effect.resolved.filter);
            alike.entry(sort).or_default().push(index);
        } else if !players.is_overloaded(units, identity.owner, Work::Effects) {
            let (nearby, mut work) = (derived.index.of(&setup.map, units), 0);
            let chosen =
                targets::within_radius(field, nearby, identity.team, effect, centre, &mut work);
            pairs.extend(chosen.into_iter().map(|slot| (index, slot)));
            players.charge(setup, identity.owner, Work::Effects, work);
        }
    }
    let owner_of = |index: usize| units.identity(passives[index].bearer).owner;
    for ((team, ..), mut auras) in alike.into_iter().take_while(|_| !setup.is_cancelled()) {
        // Listing them may have used twice the limit, and some must still be served.
        auras.retain(|&it| players.overload(units, owner_of(it), Work::Effects) <= 2);
        let circle =
            |&it: &usize| (units.positions[passives[it].bearer], passives[it].effect.radius);
        let admits = |slot| targets::is_in_audience(field, team, passives[auras[0]].effect, slot);
        let nearby = derived.index.of(&setup.map, units);
        let mut audience = ShapeTree::around(nearby, units, auras.iter().map(circle), admits);
        for index in &auras {
            let before = pairs.len();
            audience.take_within(circle(index), |slot| pairs.push((*index, slot)));
            players.charge(
                setup,
                owner_of(*index),
                Work::Effects,
                WORK * (pairs.len() - before) as u32,
            );
        }
    }
    pairs.sort_unstable();
    pairs
}

#[cfg(test)]
mod tests {
    use tercio_core::SeatId;

    use super::*;
    use crate::testing::{at, kind, world};

    #[test]
    fn each_unit_is_given_an_aura_once_however_many_bear_it() {
        let mut world = world();
        for (seat, name, count) in [(0, "drummer", 300), (0, "soldier", 50), (1, "soldier", 20)] {
            world.spawn_group(SeatId(seat), kind(&world, name), at(16, 16), count);
        }
        let rules = world.rules().clone();
        let passives = in_force(&rules, &mut world);
        assert_eq!(passives.len(), 300);
        assert_eq!(subjects(&mut world, &passives), Vec::from_iter((0..350).map(|it| (0, it))));
    }
}

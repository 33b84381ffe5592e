//! Making units, and applying the effects of the rules to them.

use super::{Function, function, give};
use crate::script::arguments::Arguments;
use crate::script::values::{Outcome, list, unit};
use crate::world::World;

/// The most units that one call makes.
const MAX_COUNT: u32 = 10_000;

/// Makes a change, and gives the script `()`.
macro_rules! done {
    ($change:expr) => {{
        $change;
        give(())
    }};
}

pub(super) const ALL: &[Function] = &[
    function("create_unit(player, unit_type, at)", 20, |world, it| {
        let (owner, kind, at) = (it.owner()?, it.unit_type()?, it.place(world)?);
        // A fallen hero comes back only alone, and the others must not stand on each other.
        let id = match world.rules().unit(kind).hero {
            Some(_) => world.spawn(owner, kind, at),
            None => world.spawn_group(owner, kind, at, 1).pop(),
        };
        give(id.map(unit))
    }),
    function("create_units(player, unit_type, at, count)", 20, |world, it| {
        let (owner, kind, at, count) =
            (it.owner()?, it.unit_type()?, it.place(world)?, it.amount()?);
        if count > MAX_COUNT {
            return Err(format!("one call makes at most {MAX_COUNT} units"));
        }
        it.charge(8 * count as usize);
        list(world.spawn_group(owner, kind, at, count).into_iter().map(unit))
    }),
    function("kill(unit)", 8, |world, it| done!(world.kill(it.unit()?))),
    function("damage(unit, amount, player?)", 8, |world, it| {
        done!(world.damage(it.unit()?, it.amount()?, it.optional(Arguments::owner)?))
    }),
    function("heal(unit, amount)", 4, |world, it| {
        done!(world.restore_health(it.unit()?, it.amount()?))
    }),
    function("stun(unit, seconds)", 8, |world, it| done!(world.stun(it.unit()?, it.decimal()?))),
    function("add_status(unit, status, seconds?, giver?)", 20, |world, it| {
        let (id, status, seconds) = (it.unit()?, it.status()?, it.optional(Arguments::decimal)?);
        done!(world.add_status(id, status, seconds, it.optional(Arguments::unit)?))
    }),
    function("remove_status(unit, status)", 20, |world, it| {
        done!(world.remove_status(it.unit()?, it.status()?))
    }),
    function("dispel(unit, player)", 20, |world, it| done!(world.dispel(it.unit()?, it.owner()?))),
    function("limit_life(unit, seconds)", 8, |world, it| {
        done!(world.limit_life(it.unit()?, it.decimal()?))
    }),
    function("teleport(unit, at)", 40, |world, it| {
        give(world.teleport(it.unit()?, it.place(world)?))
    }),
    function("morph(unit, unit_type, seconds?)", 40, |world, it| {
        give(world.morph(it.unit()?, it.unit_type()?, it.optional(Arguments::decimal)?))
    }),
    function("convert(unit, player, seconds?)", 40, |world, it| {
        done!(world.convert(it.unit()?, it.owner()?, it.optional(Arguments::decimal)?))
    }),
    function("load(unit, carrier)", 20, |world, it| {
        give(world.load(it.unit()?, it.unit()?).is_ok())
    }),
    function("unload(carrier)", 200, |world, it| done!(world.unload(it.unit()?))),
    function("apply(caster, ability, target?, rank?)", 40, apply),
    function("grant_experience(hero, amount)", 20, |world, it| {
        done!(world.grant_experience(it.unit()?, it.amount()?))
    }),
    function("give_item(hero, item)", 20, |world, it| {
        give(world.grant_item(it.unit()?, it.item()?).is_ok())
    }),
    function("place_item(item, at)", 100, |world, it| {
        done!(world.place_item(it.item()?, it.place(world)?))
    }),
];

fn apply(world: &mut World, it: &Arguments<'_>) -> Outcome {
    let (caster, ability, target) = (it.unit()?, it.ability()?, it.target(world)?);
    let (rank, ranks) =
        (it.optional(Arguments::amount)?.unwrap_or(1), world.rules().ability(ability).ranks.len());
    if !(1..=ranks).contains(&(rank as usize)) {
        return Err(format!("the ability has the ranks 1 to {ranks}, and no rank {rank}"));
    }
    world.apply_ability(caster, ability, rank as u8, target);
    give(())
}

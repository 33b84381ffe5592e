//! Finding units, and measuring the map.

use tercio_core::{Fx, Pos};
use tercio_nav::Cell;

use super::{Function, function, give};
use crate::mechanics::OnFoot;
use crate::script::arguments::Arguments;
use crate::script::objects::search_work;
use crate::script::values::{Outcome, list, map, unit};
use crate::space::Shape;
use crate::world::World;

/// No map is wider, even from corner to corner.
const MAX_REACH: Fx = Fx::from_int(6000);

/// The fields of what `rules_of` gives.
pub(in crate::script) const RULES_FIELDS: [&str; 5] =
    ["name", "description", "gold", "lumber", "bounty"];

pub(super) const ALL: &[Function] = &[
    function("units(player?, unit_type?)", 4, |world, it| {
        let (owner, kind) =
            (it.optional(|it| it.owner_number(world))?, it.optional(Arguments::unit_type)?);
        let units = &world.state.units;
        let is_wanted = |&slot: &usize| {
            owner.is_none_or(|it| it == units.identity(slot).owner)
                && kind.is_none_or(|it| it == units.kind(slot))
                && units.health(slot) > 0
        };
        it.charge(units.len() / 16);
        list(units.slots().filter(is_wanted).map(|slot| unit(units.id(slot))))
    }),
    function("count(player, unit_type?)", 4, |world, it| {
        let (counts, owner) = (world.state.units.counts(), it.owner_number(world)?);
        give(match it.optional(Arguments::unit_type)? {
            Some(kind) => counts.of_type(owner, kind).finished.into(),
            None => counts.of_owner(owner).units + counts.of_owner(owner).buildings,
        })
    }),
    function("units_near(at, radius)", 8, |world, it| near(world, it, None)),
    function("enemies_near(player, at, radius)", 8, |world, it| {
        let owner = it.owner_number(world)?;
        near(world, it, Some(owner))
    }),
    function("nearest(units, at)", 2, |world, it| {
        let (all, at, units) = (it.units()?, it.place(world)?, &world.state.units);
        it.charge(all.len() / 2);
        let living =
            all.into_iter().filter_map(|id| units.find(id)).filter(|&it| units.health(it) > 0);
        give(
            living
                .min_by_key(|&slot| units.positions[slot].distance(at))
                .map(|slot| unit(units.id(slot))),
        )
    }),
    function("units_in(region)", 4, |world, it| {
        let (objects, mut work, mut all) = (world.setup.objects.clone(), 0, Vec::new());
        for region in objects.regions_named(it.value())? {
            all.extend(region.occupants(world, &mut work));
            if work > tercio_script::limits::MAX_WORK {
                break;
            }
        }
        it.charge(work as usize);
        all.sort_unstable();
        all.dedup();
        list(all.into_iter().map(unit))
    }),
    function("is_in(at, region)", 2, |world, it| {
        let (at, regions) = (it.place(world)?, world.setup.objects.regions_named(it.value())?);
        it.charge(regions.iter().map(|it| it.work()).sum());
        give(regions.iter().any(|region| region.contains(at)))
    }),
    function("has_tag(unit, tag)", 4, |world, it| {
        let (unit, tag) = (world.view().unit(it.unit()?), it.text()?);
        give(unit.is_some_and(|unit| world.rules().has_tag(unit.kind(), tag)))
    }),
    function("can_see(player, unit)", 2, |world, it| {
        give(world.view_of(it.seat()?).unit(it.unit()?).is_some())
    }),
    function("object(kind)", 2, |world, it| world.setup.objects.first(it.text()?).cloned()),
    function("objects(name)", 2, |world, it| {
        list(world.setup.objects.of_kind(it.text()?).cloned())
    }),
    function("map_size()", 1, |world, _| {
        give(Pos::from_ints(world.map().width(), world.map().height()))
    }),
    function("distance(from, to)", 2, |world, it| {
        give(it.place(world)?.distance(it.place(world)?))
    }),
    function("toward(from, to, length)", 2, |world, it| {
        give(it.place(world)?.towards(it.place(world)?, it.decimal()?))
    }),
    function("can_walk(from, to)", 8, |world, it| {
        give(on_foot(world).can_reach(it.place(world)?, Shape::point(it.place(world)?)))
    }),
    function("walk_distance(from, to)", 100, |world, it| {
        let (from, to, mut work) = (it.place(world)?, it.place(world)?, 0);
        let length = on_foot(world).measure(from, Shape::point(to), &mut work);
        it.charge(work as usize + from.distance(to).ceil() as usize);
        give(length)
    }),
    function("can_build(unit_type, at)", 16, |world, it| {
        let (kind, cell) = (it.unit_type()?, Cell::of(it.place(world)?));
        it.charge(
            world.state.units.len() / 16
                + usize::from(world.rules().unit(kind).footprint).pow(2) / 4,
        );
        give(world.view().check_site(kind, cell).is_ok())
    }),
    function("rules_of(unit_type)", 12, |world, it| {
        let (kind, rules) = (it.unit_type()?, world.rules());
        let (unit, title) = (rules.unit(kind), rules.unit_title(kind));
        let (description, numbers) = (&*unit.description, [unit.gold, unit.lumber, unit.bounty]);
        let values = [title.into(), description.into()].into_iter().chain(numbers.map(Into::into));
        map(RULES_FIELDS.into_iter().zip(values))
    }),
];

/// The ground as the smallest walker finds it, with no fog.
fn on_foot(world: &World) -> OnFoot<'_> {
    OnFoot { ground: world.state.terrain.ground(), size: 1 }
}

/// The units within a radius, the nearest first; or only the enemies that an owner sees.
fn near(world: &mut World, it: &Arguments<'_>, enemies_of: Option<u8>) -> Outcome {
    let (centre, reach) = (it.place(world)?, it.decimal()?.min(MAX_REACH));
    let index = world.derived.index.of(&world.setup.map, &world.state.units);
    let mut slots: Vec<_> = index.within(centre, reach).collect();
    it.charge(search_work(reach) + slots.len());
    let (field, units, players) = (world.field(), &world.state.units, &world.state.players);
    let is_enemy = |team: u8, slot: usize| {
        let other = units.identity(slot);
        other.team != team && other.owner <= world.setup.seats && field.team_knows(team, slot)
    };
    slots.retain(|&slot| {
        units.health(slot) > 0 && enemies_of.is_none_or(|it| is_enemy(players[it].team, slot))
    });
    slots.sort_by_cached_key(|&slot| (units.positions[slot].distance(centre), slot));
    list(slots.into_iter().map(|slot| unit(units.id(slot))))
}

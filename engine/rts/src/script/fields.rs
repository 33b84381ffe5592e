//! The fields of units and players. `docs/scripts.md` describes them.

use tercio_script::Value;

use super::arguments::{amount, unknown};
use super::values::{Outcome, list, parts_of, player, to_owner, unit, whole};
use crate::ids::{Owner, UnitId};
use crate::rules::{Goods, Rules};
use crate::time::TICK_RATE;
use crate::view::{PlayerView, UnitView};
use crate::world::World;

type Field<Of> = (&'static str, Of);
type OfUnit = fn(&UnitView<'_>, &Rules) -> Value;
type OfPlayer = fn(&PlayerView<'_>, &World) -> Value;

/// The most statuses that are listed, so that reading any field costs little.
const MAX_STATUSES: usize = 32;

pub(super) const OF_UNITS: &[Field<OfUnit>] = &[
    ("alive", |it, _| (it.health() > 0).into()),
    ("kind", |it, rules| rules.unit_name(it.kind()).into()),
    ("owner", |it, _| player(it.owner())),
    ("at", |it, _| it.position().into()),
    ("health", |it, _| it.health().into()),
    ("max_health", |it, _| it.stats().health.into()),
    ("mana", |it, _| it.mana().into()),
    ("max_mana", |it, _| it.stats().mana.into()),
    ("armour", |it, _| it.stats().armour.into()),
    ("speed", |it, _| (it.stats().pace * i32::from(TICK_RATE)).into()),
    ("is_building", |it, _| it.is_building().into()),
    ("is_finished", |it, _| it.construction().is_none().into()),
    ("is_hero", |it, _| it.rules().hero.is_some().into()),
    ("is_idle", |it, _| (it.is_idle() && it.jobs().is_empty()).into()),
    ("order", |it, rules| it.order().map(|order| parts_of(rules, order).0).into()),
    ("foe", |it, _| it.foe().map(unit).into()),
    ("carrier", |it, _| it.carrier().map(unit).into()),
    ("level", |it, _| it.hero().map(|hero| hero.level).into()),
    ("experience", |it, _| it.hero().map(|hero| hero.experience).into()),
    ("skill_points", |it, _| it.hero().map(|hero| hero.skill_points).into()),
    ("items", |it, rules| {
        let hero = it.hero();
        names(hero.iter().flat_map(|it| it.items()).flatten().map(|&it| rules.item_name(it)))
    }),
    ("abilities", |it, rules| {
        names(it.rules().abilities.iter().map(|it| rules.ability_name(it.id())))
    }),
    ("statuses", |it, rules| {
        names(it.statuses().take(MAX_STATUSES).map(|it| rules.status_name(it)))
    }),
];

/// A player also has a field for each resource.
pub(super) const OF_PLAYERS: &[Field<OfPlayer>] = &[
    ("seat", |it, _| it.seat().0.into()),
    ("team", |it, _| it.team().into()),
    ("is_playing", |it, _| it.is_playing().into()),
    ("start", |it, world| {
        world.state.script.progress.starts.get(it.seat().index()).copied().into()
    }),
    ("faction", |it, _| it.faction().into()),
    ("supply", |it, _| whole(it.supply_used())),
    ("supply_limit", |it, _| whole(it.supply_limit())),
    ("kills", |it, _| whole(it.tally().kills)),
    ("losses", |it, _| whole(it.tally().losses)),
];

fn names<'a>(names: impl Iterator<Item = Option<&'a str>>) -> Value {
    list(names.flatten()).unwrap_or_default()
}

pub(super) fn is_field(name: &str) -> bool {
    OF_UNITS.iter().any(|it| it.0 == name) || OF_PLAYERS.iter().any(|it| it.0 == name)
}

/// `others` are names that the caller has ruled out, and that may have been meant.
fn find<'a, Of: Copy>(
    fields: &[Field<Of>],
    name: &str,
    others: impl Iterator<Item = &'a str>,
) -> Result<Of, String> {
    let found = fields.iter().find(|it| it.0 == name).map(|it| it.1);
    found.ok_or_else(|| unknown("field", name, fields.iter().map(|it| it.0 as &str).chain(others)))
}

/// A unit that is gone and a neutral player have `()` in every field but `alive` and `is_playing`.
pub(super) fn read(world: &World, of: &Value, name: &str) -> Outcome {
    let (view, rules) = (world.view(), world.rules());
    let absent = || matches!(name, "alive" | "is_playing").then_some(false).into();
    if let Value::Unit(bits) = *of {
        let field = find(OF_UNITS, name, std::iter::empty())?;
        return Ok(view.unit(UnitId::from_bits(bits)).map_or_else(absent, |it| field(&it, rules)));
    }
    let seated = if let Owner::Seat(seat) = to_owner(of)? { view.player(seat) } else { None };
    match (OF_PLAYERS.iter().all(|it| it.0 != name)).then(|| rules.resource(name)).flatten() {
        Some(resource) => Ok(seated.map(|it| whole(it.amount(resource))).into()),
        None => {
            let resources = rules.resources().filter_map(|it| rules.resource_name(it));
            find(OF_PLAYERS, name, resources)
                .map(|field| seated.map_or_else(absent, |it| field(&it, world)))
        }
    }
}

pub(super) fn write(world: &mut World, of: &Value, name: &str, to: &Value) -> Result<(), String> {
    let fixed = || format!("`{name}` cannot be set; only health, mana and resources can");
    let Value::Unit(bits) = *of else {
        let resource = world.rules().resource(name).ok_or_else(fixed)?;
        let Owner::Seat(seat) = to_owner(of)? else { return Ok(()) };
        let held = world.view().player(seat).map_or(0, |it| it.amount(resource));
        let (held, wanted) = (held.try_into().unwrap_or(u32::MAX), amount(to)?);
        let goods = Goods::default().with(resource, u32::abs_diff(held, wanted));
        match wanted > held {
            true => world.grant_goods(seat, goods),
            false => _ = world.charge_goods(seat, goods),
        }
        return Ok(());
    };
    let (id, wanted) =
        (UnitId::from_bits(bits), to.to_int().map(|it| it.clamp(0, i32::MAX.into()) as i32));
    let now = world.view().unit(id).map(|it| (it.stats().health, it.mana()));
    match (name, now) {
        ("health" | "mana", None) => {}
        ("health", _) if wanted == Ok(0) => world.kill(id),
        ("health", Some((full, _))) => world.state.units.set_health(id.slot(), wanted?.min(full)),
        ("mana", Some((_, mana))) => world.change_mana(id, wanted? - mana),
        _ => return Err(fixed()),
    }
    Ok(())
}

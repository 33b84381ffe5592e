//! What a view of the RTS shows, with names in place of numbers and places as `[x, y]`.

use serde::Serialize;
use serde_json::{Map, Value, json};
use tercio::math::{Fx, Pos};
use tercio::nav::Cell;
use tercio::rts::{
    Event, Job, Mention, Order, Rts, Rules, Target, TimeOfDay, UnitColumns, UnitId, View,
};
use tercio::{SeatId, Session, Start};

use crate::orders::Point;
use crate::{Error, Result};

pub(crate) fn place(at: Pos) -> Value {
    json!([at.x.to_f32(), at.y.to_f32()])
}

fn names<'a, T: Copy>(all: &[Mention<T>], name: impl Fn(T) -> Option<&'a str>) -> Vec<&'a str> {
    all.iter().filter_map(|it| name(it.id())).collect()
}

/// The name and the fields of an enum's variant.
pub(crate) fn variant(of: impl Serialize) -> (String, Value) {
    match json!(of) {
        Value::Object(one) => one.into_iter().next().unwrap_or_default(),
        name => (name.as_str().unwrap_or_default().into(), Value::Null),
    }
}

/// What a seat sees, or with `None`, the view without fog.
pub fn view(session: &Session<Rts>, seat: Option<SeatId>) -> Result<View<'_>> {
    let game = session.runner().ok_or_else(Error::not_started)?;
    match seat {
        None => Ok(game.state().view_all()),
        Some(seat) if seat.index() < game.start().seats().len() => Ok(game.state().view(seat)),
        Some(seat) => Err(Error::input(format_args!("there is no seat {seat}"))),
    }
}

/// One fact of a seat's [`view`], by its name. `about` is the unit's id or the player's seat.
pub fn look(session: &Session<Rts>, seat: Option<SeatId>, fact: &str, about: i64) -> Result<Value> {
    let view = view(session, seat)?;
    Ok(match fact {
        "unit" => u32::try_from(about).map_or(Value::Null, |id| unit(&view, id)),
        "player" => u16::try_from(about).map_or(Value::Null, |it| player(&view, SeatId(it))),
        "things" => things(&view),
        "widgets" => json!(session.runner().map(|it| widgets(&view, it.start()))),
        "unit_types" => unit_types(view.rules()),
        "world" => world(&view),
        _ => Value::Null,
    })
}

/// The layer `terrain`, `fog` or `levels`, row by row.
pub fn cells(view: &View<'_>, layer: &str) -> Vec<u8> {
    let mut cells = Vec::new();
    match layer {
        "terrain" => view.read_terrain(&mut cells),
        "fog" => view.read_fog(&mut cells),
        _ => view.read_levels(&mut cells),
    }
    cells
}

/// Each type of unit, in the order of their numbers.
fn unit_types(rules: &Rules) -> Value {
    let unit_name = |it| rules.unit_name(it);
    let types = rules.unit_types().map(|kind| {
        let it = rules.unit(kind);
        json!({
            "name": unit_name(kind), "title": rules.unit_title(kind), "description": it.description,
            "health": it.health, "speed": it.speed.to_f32(), "radius": it.radius.to_f32(),
            "footprint": it.footprint, "flies": it.flies,
            "range": it.attack.as_ref().map(|attack| attack.range.to_f32()),
            "gold": it.gold, "lumber": it.lumber, "supply": it.supply,
            "builds": names(&it.builds, unit_name), "trains": names(&it.trains, unit_name),
            "upgrades": names(&it.upgrades, unit_name),
            "researches": names(&it.researches, |it| rules.research_name(it)),
            "abilities": names(&it.abilities, |it| rules.ability_name(it)),
        })
    });
    types.collect()
}

/// The map, the time and where the seats start.
fn world(view: &View<'_>) -> Value {
    let starts: Vec<_> = view.starts().into_iter().map(|it| place(it.centre())).collect();
    json!({
        "map": view.map().name(), "width": view.map().width(), "height": view.map().height(),
        "tick": view.tick(), "is_night": view.time_of_day() == TimeOfDay::Night, "starts": starts,
    })
}

/// One seat's stock and supply, or null if there is no such seat. An enemy's read as 0.
fn player(view: &View<'_>, seat: SeatId) -> Value {
    let (rules, Some(it)) = (view.rules(), view.player(seat)) else { return Value::Null };
    let stock = rules.resources().filter_map(|of| Some((rules.resource_name(of)?, it.amount(of))));
    let researched: Vec<_> = it.researched().iter().map(|&it| rules.research_name(it)).collect();
    json!({
        "seat": seat, "team": it.team(), "faction": it.faction(), "is_playing": it.is_playing(),
        "gold": it.gold(), "lumber": it.lumber(), "stock": stock.collect::<Value>(),
        "supply_used": it.supply_used(), "supply_limit": it.supply_limit(), "researched": researched,
    })
}

/// One unit in detail, or null if it is not in sight.
fn unit(view: &View<'_>, id: u32) -> Value {
    let (rules, Some(it)) = (view.rules(), view.unit(UnitId::from_bits(id))) else {
        return Value::Null;
    };
    let jobs = it.jobs().iter().map(|job| match *job {
        Job::Train(kind) | Job::Upgrade(kind) => rules.unit_name(kind),
        Job::Research(research) => rules.research_name(research),
        _ => None,
    });
    let abilities = it.abilities().map(|it| {
        json!({
            "name": rules.ability_name(it.ability), "rank": it.rank, "can_learn": it.can_learn,
            "cooldown": it.cooldown, "is_ready": it.obstacle.is_none(),
        })
    });
    let items = |hero: tercio::rts::HeroView| -> Value {
        hero.items().iter().map(|&item| rules.item_name(item?)).collect()
    };
    json!({
        "id": id, "type": rules.unit_name(it.kind()), "owner": UnitColumns::number_of(it.owner()),
        "position": place(it.position()), "health": it.health(), "max_health": it.stats().health,
        "mana": it.mana(), "max_mana": it.stats().mana,
        "built": it.construction().map_or(1.0, Fx::to_f32), "gold_left": it.gold_left(),
        "orders": it.orders().map(|it| order(rules, it)).collect::<Value>(),
        "jobs": jobs.collect::<Value>(), "job_progress": it.job_progress().map(Fx::to_f32),
        "abilities": abilities.collect::<Value>(),
        "level": it.hero().map(|hero| hero.level), "items": it.hero().map(items),
    })
}

/// An order, under the keys by which it is given.
pub(crate) fn order(rules: &Rules, order: Order) -> Map<String, Value> {
    let at = |to| Target::Point(to);
    let (target, detail) = match order {
        Order::Move(to) | Order::AttackMove(to) | Order::Patrol(to) | Order::Unload(to) => {
            (at(to), None)
        }
        Order::Attack(id)
        | Order::Follow(id)
        | Order::Mine(id)
        | Order::Construct(id)
        | Order::Board(id) => (Target::Unit(id), None),
        Order::Chop(cell) => (at(cell.centre()), None),
        Order::Build(kind, cell) => {
            (at(cell.centre()), Some(("unit", json!(rules.unit_name(kind)))))
        }
        Order::Cast(it, target) => (target, Some(("ability", json!(rules.ability_name(it))))),
        Order::UseItem(slot, target) => (target, Some(("slot", json!(slot)))),
        Order::Drop(slot, to) => (at(to), Some(("slot", json!(slot)))),
        Order::PickUp(item) => (Target::None, Some(("target", json!(item)))),
        _ => (Target::None, None),
    };
    let verb = ("do", variant(order).0.replace("use_item", "use").into());
    [Some(verb), aim(target), detail]
        .into_iter()
        .flatten()
        .map(|(key, it)| (key.into(), it))
        .collect()
}

pub(crate) fn aim(target: Target) -> Option<(&'static str, Value)> {
    match target {
        Target::Point(to) => Some(("to", place(to))),
        Target::Unit(id) => Some(("target", json!(id))),
        _ => None,
    }
}

/// What lies on the map apart from the units in sight: remembered buildings, shots and items.
fn things(view: &View<'_>) -> Value {
    let rules = view.rules();
    let remembered = view.remembered().map(|it| {
        let (kind, at) = (rules.unit_name(it.kind), place(it.position));
        json!({ "id": it.id, "type": kind, "owner": UnitColumns::number_of(it.owner), "position": at })
    });
    let projectiles = view.projectiles().map(|it| {
        let (kind, at) = (rules.unit_name(it.kind), place(it.position));
        json!({ "type": kind, "position": at, "progress": it.progress.to_f32() })
    });
    let items = view.items().map(|it| {
        json!({ "id": it.id, "type": rules.item_name(it.kind), "position": place(it.position) })
    });
    json!({
        "remembered": remembered.collect::<Value>(),
        "projectiles": projectiles.collect::<Value>(),
        "items": items.collect::<Value>(),
    })
}

/// What a custom game shows to the viewer.
fn widgets(view: &View<'_>, start: &Start) -> Value {
    let flat = view.widgets().map(|widget| {
        let (sort, mut fields) = variant(widget.with_names(start));
        fields["widget"] = sort.into();
        fields
    });
    flat.collect()
}

/// Why the viewer cannot build this type at a place now, if it cannot.
pub fn building_refusal(view: &View<'_>, unit: &str, at: Point) -> Result<Option<String>> {
    let kind = view.rules().require_unit(unit)?;
    let check = view.check_unit(kind).and_then(|()| view.check_site(kind, Cell::of(at.0)));
    Ok(check.err().map(|refusal| view.explain(refusal)))
}

/// An event of the game. Whether the viewer [notices](View::notices) it must be asked when it happens.
pub fn event(view: &View<'_>, event: &Event) -> Value {
    let mut fields = json!(event);
    for (key, value) in fields.as_object_mut().into_iter().flatten() {
        *value = readable(view.rules(), key, value).unwrap_or_else(|| value.clone());
    }
    if let Event::Refused { reason, .. } = *event {
        (fields["reason"], fields["text"]) =
            (variant(reason).0.into(), view.explain(reason).into());
    }
    fields
}

/// The value of a field of an event or a command, if it reads better than serde writes it.
pub(crate) fn readable(rules: &Rules, key: &str, value: &Value) -> Option<Value> {
    fn typed<T: serde::de::DeserializeOwned>(value: &Value) -> Option<T> {
        T::deserialize(value).ok()
    }
    Some(match key {
        "at" | "from" => place(typed(value)?),
        "owner" | "former" | "killer" => UnitColumns::number_of(typed(value)?).into(),
        "kind" => rules.unit_name(typed(value)?)?.into(),
        "ability" => rules.ability_name(typed(value)?)?.into(),
        "item" => rules.item_name(typed(value)?)?.into(),
        "research" => rules.research_name(typed(value)?)?.into(),
        "resource" => rules.resource_name(typed(value)?)?.into(),
        _ => return None,
    })
}

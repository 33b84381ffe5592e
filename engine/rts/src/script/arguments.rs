//! Reads the arguments of one call, in their order, as the engine's types.

use std::cell::Cell;

use tercio_core::{Fx, Pos, SeatId};
use tercio_script::Value;

use super::values::to_owner;
use crate::command::Target;
use crate::document::Fault;
use crate::ids::{Owner, UnitId};
use crate::rules::{AbilityType, ItemType, ResearchType, Resource, Rules, StatusType, UnitType};
use crate::world::World;

/// The most of anything that one call gives or takes.
const MAX_AMOUNT: i64 = 1_000_000_000;

pub(super) struct Arguments<'a> {
    rules: Rules,
    /// Those that are not yet read.
    rest: Cell<&'a [Value]>,
    /// What the call has cost beyond its fixed price.
    work: Cell<u32>,
}

/// Methods that read the name of something in the rules.
macro_rules! names {
    ($($method:ident, $sort:literal: $id:ty, $find:ident, $all:ident, $name:ident;)*) => {$(
        pub fn $method(&self) -> Result<$id, String> {
            let (name, rules) = (self.text()?, &self.rules);
            rules.$find(name).ok_or_else(|| unknown($sort, name, rules.$all().filter_map(|it| rules.$name(it))))
        }
    )*};
}

impl<'a> Arguments<'a> {
    pub fn new(world: &World, values: &'a [Value]) -> Self {
        Self::with_rules(world.rules(), values)
    }

    pub fn with_rules(rules: &Rules, values: &'a [Value]) -> Self {
        Self { rules: rules.clone(), rest: values.into(), work: 0.into() }
    }

    pub fn charge(&self, work: usize) {
        self.work.set(self.work.get().saturating_add(work.try_into().unwrap_or(u32::MAX)));
    }

    pub fn work(&self) -> u32 {
        self.work.get()
    }

    fn peek(&self) -> &'a Value {
        self.rest.get().first().unwrap_or(&Value::Nothing)
    }

    /// One that was left out reads as `()`.
    pub fn value(&self) -> &'a Value {
        let value = self.peek();
        self.rest.set(self.rest.get().get(1..).unwrap_or_default());
        value
    }

    /// Reads one that may be left out, or be `()`.
    pub fn optional<T>(
        &self,
        read: impl Fn(&Self) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        match self.peek() {
            Value::Nothing => Ok(Some(self.value()).and(None)),
            _ => read(self).map(Some),
        }
    }

    pub fn text(&self) -> Result<&'a str, String> {
        self.value().as_text()
    }

    /// Fails unless so many are still to be read.
    pub fn need(&self, count: usize) -> Result<(), String> {
        (self.rest.get().len() >= count)
            .then_some(())
            .ok_or_else(|| "an argument is missing".into())
    }

    /// Any value, as it prints.
    pub fn printed(&self) -> String {
        self.print(self.value())
    }

    pub fn print(&self, value: &Value) -> String {
        let text = value.to_text();
        self.charge(2 + text.len() / 8);
        text
    }

    pub fn whole(&self) -> Result<i64, String> {
        self.value().to_int()
    }

    pub fn amount(&self) -> Result<u32, String> {
        amount(self.value())
    }

    /// A length, a chance or a time in seconds.
    pub fn decimal(&self) -> Result<Fx, String> {
        match self.value().to_decimal()? {
            number if number < Fx::ZERO => Err("a number here cannot be below 0".into()),
            number => Ok(number),
        }
    }

    /// `()` stands for a unit that is gone.
    pub fn unit(&self) -> Result<UnitId, String> {
        to_unit(self.value())
    }

    /// The slot of a unit that is still there.
    pub fn slot(&self, world: &World) -> Result<Option<usize>, String> {
        self.unit().map(|id| world.state.units.find(id))
    }

    /// A unit or an array of them. Each is listed once.
    pub fn units(&self) -> Result<Vec<UnitId>, String> {
        let mut units = match self.value() {
            Value::List(list) => list.iter().map(to_unit).collect::<Result<_, _>>()?,
            one => vec![to_unit(one)?],
        };
        units.sort_unstable();
        units.dedup();
        Ok(units)
    }

    pub fn owner(&self) -> Result<Owner, String> {
        to_owner(self.value())
    }

    /// The engine's number for an owner.
    pub fn owner_number(&self, world: &World) -> Result<u8, String> {
        world.setup.owner_number(self.owner()?).ok_or_else(|| "the match has no such player".into())
    }

    pub fn seat(&self) -> Result<SeatId, String> {
        match self.owner()? {
            Owner::Seat(seat) => Ok(seat),
            _ => Err("expected a player with a seat, found a neutral one".into()),
        }
    }

    /// The player that the call starts with, if it does and more follows. A neutral one has no seat
    /// in the match, so that nobody is shown anything.
    pub fn audience(&self) -> Option<SeatId> {
        let [Value::Player(number), rest @ ..] = self.rest.get() else { return None };
        (!rest.is_empty()).then(|| self.rest.set(rest)).map(|()| SeatId((*number).into()))
    }

    /// A point, or where a unit or an object of the map is. It is brought onto the map.
    pub fn place(&self, world: &World) -> Result<Pos, String> {
        let (value, units) = (self.value(), &world.state.units);
        let at = match value {
            Value::Unit(_) => {
                let slot =
                    units.find(to_unit(value)?).ok_or("that unit is gone; test `alive` first")?;
                Some(units.positions[slot])
            }
            Value::Map(object) => object.field("at").and_then(to_point),
            other => to_point(other),
        };
        let at = at.ok_or_else(|| value.mismatch("a point, a unit or an object of the map"))?;
        Ok(world.setup.clamp_to_map(at))
    }

    pub fn target(&self, world: &World) -> Result<Target, String> {
        match self.peek() {
            Value::Unit(_) => self.unit().map(Target::Unit),
            _ => Ok(self.optional(|it| it.place(world))?.map_or(Target::None, Target::Point)),
        }
    }

    names! {
        unit_type, "unit": UnitType, unit_type, unit_types, unit_name;
        ability, "ability": AbilityType, ability_type, ability_types, ability_name;
        status, "status": StatusType, status_type, status_types, status_name;
        item, "item": ItemType, item_type, item_types, item_name;
        research, "research": ResearchType, research_type, research_types, research_name;
        resource, "resource": Resource, resource, resources, resource_name;
    }
}

pub(super) fn amount(value: &Value) -> Result<u32, String> {
    match value.to_int()? {
        amount @ 0..=MAX_AMOUNT => Ok(amount as u32),
        other => Err(format!("expected an amount from 0 to {MAX_AMOUNT}, found {other}")),
    }
}

/// Says that a name is not among the known ones of its sort, and what may be meant.
pub(super) fn unknown<'a>(
    sort: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let name = &name[..name.floor_char_boundary(64)];
    let Fault { cause, suggestion, .. } = Fault::unknown("", sort, name, known);
    format!("{cause}; {}", suggestion.unwrap_or_default())
}

fn to_unit(value: &Value) -> Result<UnitId, String> {
    match *value {
        Value::Unit(bits) => Ok(UnitId::from_bits(bits)),
        Value::Nothing => Ok(UnitId::NONE),
        _ => Err(value.mismatch("a unit")),
    }
}

fn to_point(value: &Value) -> Option<Pos> {
    if let Value::Point(at) = *value { Some(at) } else { None }
}

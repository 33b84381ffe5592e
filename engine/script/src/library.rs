//! The functions that every script has, whatever the game. `docs/scripts.md` lists them.

use tercio_core::{Angle, Fx, Pos};

use crate::collections::{Key, List, Map};
use crate::operators::{add, are_equal, compare, negate, text_of};
use crate::value::Value;
use crate::work::{BULK, charge};

pub(crate) type Outcome = Result<Value, String>;

/// A name, how many arguments it takes, and what it gives for them.
pub(crate) type Function = (&'static str, usize, fn(&[Value]) -> Outcome);
/// The same for one that changes its first argument, which the count leaves out.
pub(crate) type Mutator = (&'static str, usize, fn(&mut Value, &[Value]) -> Outcome);
/// One that is given an array, and what a closure gave for each of its items.
pub(crate) type Visitor = (&'static str, fn(&List, Vec<Value>) -> Outcome);

pub(crate) const FUNCTIONS: &[Function] = &[
    ("to_string", 1, |it| text_of(&it[0]).map(Value::from)),
    ("abs", 1, |it| if it[0].to_bits()? < 0 { negate(&it[0]) } else { Ok(it[0].clone()) }),
    ("min", 2, |it| Ok(it[usize::from(compare(&it[0], &it[1])?.is_gt())].clone())),
    ("max", 2, |it| Ok(it[usize::from(compare(&it[0], &it[1])?.is_lt())].clone())),
    ("floor", 1, |it| Ok(Value::Int((it[0].to_bits()? >> 16) as i64))),
    ("ceiling", 1, |it| Ok(Value::Int(((it[0].to_bits()? + 0xffff) >> 16) as i64))),
    ("round", 1, |it| it[0].to_int().map(Value::Int)),
    ("to_int", 1, |it| Ok(Value::Int((it[0].to_bits()? / (1 << 16)) as i64))),
    ("to_decimal", 1, |it| it[0].to_decimal().map(Value::Decimal)),
    ("sqrt", 1, |it| Ok(it[0].to_decimal()?.sqrt().into())),
    ("sin", 1, |it| Ok(degrees(&it[0])?.sin().into())),
    ("cos", 1, |it| Ok(degrees(&it[0])?.cos().into())),
    ("point", 2, |it| Ok(Pos::new(it[0].to_decimal()?, it[1].to_decimal()?).into())),
    ("parse_int", 1, |it| Ok(text(&it[0])?.trim_ascii().parse::<i64>().ok().into())),
    ("to_lower", 1, |it| Ok(text(&it[0])?.to_ascii_lowercase().into())),
    ("to_upper", 1, |it| Ok(text(&it[0])?.to_ascii_uppercase().into())),
    ("starts_with", 2, |it| Ok(text(&it[0])?.starts_with(text(&it[1])?).into())),
    ("ends_with", 2, |it| Ok(text(&it[0])?.ends_with(text(&it[1])?).into())),
    ("split", 1, |it| list(text(&it[0])?.split_ascii_whitespace())),
    ("split", 2, |it| list(text(&it[0])?.split(text(&it[1])?))),
    ("len", 1, |it| length(&it[0]).map(|length| Value::Int(length as i64))),
    ("is_empty", 1, |it| Ok((length(&it[0])? == 0).into())),
    ("contains", 2, |it| contains(&it[0], &it[1]).map(Value::Bool)),
    ("index_of", 2, |it| Ok(place_of(it[0].as_list()?, &it[1])?.map_or(-1, |it| it as i64).into())),
    ("keys", 1, |it| list(it[0].as_map()?.keys().cloned())),
    ("values", 1, |it| list(it[0].as_map()?.values().cloned())),
    ("sum", 1, |it| items(&it[0])?.iter().try_fold(Value::Int(0), |sum, it| add(&sum, it))),
    ("join", 2, |it| join(items(&it[0])?, text(&it[1])?)),
    ("range", 3, |it| range(it[0].to_int()?, it[1].to_int()?, it[2].to_int()?)),
];

pub(crate) const MUTATORS: &[Mutator] = &[
    ("push", 1, |of, it| insert(of, i64::MAX, &it[0])),
    ("insert", 2, |of, it| insert(of, it[0].to_int()?, &it[1])),
    ("pop", 0, |of, _| take_end(of, -1)),
    ("shift", 0, |of, _| take_end(of, 0)),
    ("remove", 1, |of, it| remove(of, &it[0])),
    ("append", 1, |of, it| replace(add(of, &it[0].as_list()?.clone().into()), of)),
    ("mixin", 1, |of, it| replace(add(of, &it[0].as_map()?.clone().into()), of)),
    ("reverse", 0, |of, _| replace(list(of.as_list()?.iter().rev().cloned()), of)),
    ("sort", 0, |of, _| replace(sorted(of.as_list()?, of.as_list()?.to_vec()), of)),
    ("clear", 0, |of, _| replace(emptied(of), of)),
];

/// Only these take a closure. So none is ever kept, and closures cannot come to hold each other.
pub(crate) const VISITORS: &[Visitor] = &[
    ("map", |_, results| list(results)),
    ("filter", |all, results| list(passing(all, &results)?)),
    ("find", |all, results| Ok(passing(all, &results)?.next().into())),
    ("some", |all, results| Ok(passing(all, &results)?.next().is_some().into())),
    ("all", |all, results| Ok((passing(all, &results)?.count() == all.len()).into())),
    ("sorted_by", sorted),
];

/// An array, at the price of making it.
pub(crate) fn list(items: impl IntoIterator<Item = impl Into<Value>>) -> Outcome {
    let list = List::new(items)?;
    charge(list.len() / 2).map(|()| list.into())
}

/// A string, at the price of reading it.
fn text(value: &Value) -> Result<&str, String> {
    let text = value.as_text()?;
    charge(text.len() / BULK).map(|()| text)
}

/// An array's items, at the price of working on each.
fn items(value: &Value) -> Result<&[Value], String> {
    let list = value.as_list()?;
    charge(list.len()).map(|()| &list[..])
}

fn degrees(value: &Value) -> Result<Angle, String> {
    Ok(Angle::from_bits((value.to_bits()?.div_euclid(360) & 0xffff) as u16))
}

fn length(value: &Value) -> Result<usize, String> {
    match value {
        Value::List(list) => Ok(list.len()),
        Value::Map(map) => Ok(map.len()),
        Value::Text(_) => Ok(text(value)?.chars().count()),
        _ => Err(value.mismatch("an array, a map or a string")),
    }
}

fn contains(whole: &Value, part: &Value) -> Result<bool, String> {
    match whole {
        Value::List(list) => Ok(place_of(list, part)?.is_some()),
        Value::Map(map) => Ok(Key::try_from(part).is_ok_and(|key| map.contains_key(&key))),
        Value::Text(_) => Ok(text(whole)?.contains(text(part)?)),
        _ => Err(whole.mismatch("an array, a map, a string or a range")),
    }
}

fn place_of(list: &List, wanted: &Value) -> Result<Option<usize>, String> {
    charge(list.len() * 2 / BULK)?;
    for (place, item) in list.iter().enumerate() {
        if are_equal(item, wanted)? {
            return Ok(Some(place));
        }
    }
    Ok(None)
}

fn join(items: &[Value], separator: &str) -> Outcome {
    charge(items.len() * separator.len() / 4)?;
    Ok(items.iter().map(text_of).collect::<Result<Vec<_>, _>>()?.join(separator).into())
}

fn range(from: i64, to: i64, step: i64) -> Outcome {
    let numbers = std::iter::successors(Some(from), |it| it.checked_add(step));
    list(numbers.take_while(|&it| if step < 0 { it > to } else { it < to }))
}

fn replace(new: Outcome, old: &mut Value) -> Outcome {
    *old = new?;
    Ok(Value::Nothing)
}

fn emptied(value: &Value) -> Outcome {
    match value {
        Value::Map(_) => Map::new(None::<(Key, Value)>).map(Value::Map),
        _ => list(value.as_list()?[..0].iter().cloned()),
    }
}

/// An index below 0 counts from the end, and one beyond either end stands for that end.
fn insert(of: &mut Value, index: i64, item: &Value) -> Outcome {
    let Value::List(list) = of else { return Err(of.mismatch("an array")) };
    let length = list.len() as i64;
    let place = if index < 0 { index + length } else { index };
    list.insert(place.clamp(0, length) as usize, item.clone()).map(Value::from)
}

fn take_end(of: &mut Value, index: i64) -> Outcome {
    if of.as_list()?.is_empty() { Ok(Value::Nothing) } else { remove(of, &index.into()) }
}

fn remove(of: &mut Value, key: &Value) -> Outcome {
    match of {
        Value::List(list) => list.remove(list.place(key)?),
        Value::Map(map) => map.remove(&key.try_into()?),
        _ => Err(of.mismatch("an array or a map")),
    }
}

fn passing<'a>(
    all: &'a List,
    results: &'a [Value],
) -> Result<impl Iterator<Item = Value> + 'a, String> {
    if let Some(other) = results.iter().find(|it| !matches!(it, Value::Bool(_))) {
        return Err(other.mismatch("true or false from the closure"));
    }
    Ok(all.iter().zip(results).filter(|it| *it.1 == Value::Bool(true)).map(|it| it.0.clone()))
}

/// The items in the rising order of their keys. Those with equal keys keep their order.
fn sorted(all: &List, keys: Vec<Value>) -> Outcome {
    let size: usize = keys.iter().map(|it| it.size() as usize).sum();
    charge(size * all.len().max(2).ilog2() as usize / 4)?;
    keys.iter().try_for_each(|key| compare(key, &keys[0]).map(drop))?;
    let mut pairs: Vec<_> = keys.iter().zip(all.iter()).collect();
    pairs.sort_by(|a, b| compare(a.0, b.0).expect("all keys are numbers, or all are strings"));
    list(pairs.into_iter().map(|(_, item)| item.clone()))
}

/// The `x` or `y` of a point.
pub(crate) fn axis<'a>(point: &'a mut Pos, name: &Value) -> Result<&'a mut Fx, String> {
    match name.as_text()? {
        "x" => Ok(&mut point.x),
        "y" => Ok(&mut point.y),
        other => Err(format!("a point has `x` and `y`, and no field `{other}`")),
    }
}

//! The operators. Rhai's own take little care: they cost nothing for a long string, and find
//! `() < 1` false.

use std::cmp::Ordering;

use tercio_core::Pos;

use crate::collections::{List, Map};
use crate::library::{Function, Outcome};
use crate::value::{Value, decimal};
use crate::work::charge;

pub(crate) const OPERATORS: &[Function] = &[
    ("+", 2, |it| add(&it[0], &it[1])),
    ("-", 2, |it| arithmetic("subtract", &it[0], &it[1], |a, b| Some(a - b))),
    ("*", 2, |it| {
        arithmetic("multiply", &it[0], &it[1], |a, b| quotient(a.checked_mul(b)?, 1 << 16))
    }),
    ("/", 2, |it| arithmetic("divide", &it[0], &it[1], |a, b| quotient(a << 16, b))),
    ("%", 2, |it| arithmetic("divide", &it[0], &it[1], i128::checked_rem)),
    ("-", 1, |it| negate(&it[0])),
    ("==", 2, |it| are_equal(&it[0], &it[1]).map(Value::Bool)),
    ("!=", 2, |it| are_equal(&it[0], &it[1]).map(|is_equal| Value::Bool(!is_equal))),
    ("<", 2, |it| Ok(compare(&it[0], &it[1])?.is_lt().into())),
    ("<=", 2, |it| Ok(compare(&it[0], &it[1])?.is_le().into())),
    (">", 2, |it| Ok(compare(&it[0], &it[1])?.is_gt().into())),
    (">=", 2, |it| Ok(compare(&it[0], &it[1])?.is_ge().into())),
];

pub(crate) fn add(a: &Value, b: &Value) -> Outcome {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => whole(a.checked_add(*b)),
        (Value::List(a), _) => {
            let more = b.as_list().map_or(std::slice::from_ref(b), |list| list);
            charge((a.len() + more.len()) / 2)?;
            List::new(a.iter().chain(more).cloned()).map(Value::List)
        }
        (Value::Map(a), Value::Map(b)) => {
            charge(a.len() + b.len())?;
            let entries = a.iter().chain(b.iter()).map(|(key, value)| (key.clone(), value.clone()));
            Map::new(entries).map(Value::Map)
        }
        (Value::Text(_), _) | (_, Value::Text(_)) => {
            Ok((text_of(a)? + text_of(b)?.as_str()).into())
        }
        _ => arithmetic("add", a, b, |a, b| Some(a + b)),
    }
}

/// An operator on two whole numbers. It gives nothing if the result is beyond 64 bits, or undefined.
pub(crate) type WholeOperator = (&'static str, fn(i64, i64) -> Option<i64>);

pub(crate) const WHOLE_OPERATORS: &[WholeOperator] = &[
    ("+", i64::checked_add),
    ("-", i64::checked_sub),
    ("*", i64::checked_mul),
    ("/", i64::checked_div),
    ("%", i64::checked_rem),
];

/// A value as a string, at the price of writing it.
pub(crate) fn text_of(value: &Value) -> Result<String, String> {
    let text = value.to_text();
    charge(text.len() / 4).map(|()| text)
}

pub(crate) fn negate(value: &Value) -> Outcome {
    match *value {
        Value::Int(number) => whole(number.checked_neg()),
        _ => arithmetic("negate", value, &Value::Int(0), |a, _| Some(-a)),
    }
}

pub(crate) fn whole(number: Option<i64>) -> Outcome {
    number.map(Value::Int).ok_or_else(|| "a whole number is beyond 64 bits".into())
}

/// Works on numbers in 65,536ths. A point is worked on axis by axis, with a number or another point.
fn arithmetic(verb: &str, a: &Value, b: &Value, work: fn(i128, i128) -> Option<i128>) -> Outcome {
    let axes = |value: &Value| match value {
        Value::Point(at) => Some([at.x, at.y].map(|it| it.to_bits().into())),
        _ => value.to_bits().ok().map(|bits| [bits; 2]),
    };
    let cause = || format!("cannot {verb} {} and {}", a.sort(), b.sort());
    let (left, right) = axes(a).zip(axes(b)).ok_or_else(cause)?;
    let along = |axis: usize| match work(left[axis], right[axis]) {
        None if right[axis] == 0 => Err("division by zero".to_owned()),
        bits => decimal(bits.unwrap_or(i128::MAX)),
    };
    match (a, b) {
        (Value::Point(_), _) | (_, Value::Point(_)) => Ok(Pos::new(along(0)?, along(1)?).into()),
        _ => Ok(along(0)?.into()),
    }
}

/// Rounds to the nearest and half away from zero, as `Fx` does.
fn quotient(dividend: i128, divisor: i128) -> Option<i128> {
    let half = divisor.abs() / 2 * dividend.signum();
    dividend.checked_add(half)?.checked_div(divisor)
}

pub(crate) fn are_equal(a: &Value, b: &Value) -> Result<bool, String> {
    match (a, b) {
        (Value::Int(_), Value::Decimal(_)) | (Value::Decimal(_), Value::Int(_)) => {
            Ok(a.to_bits() == b.to_bits())
        }
        _ => charge(a.size().min(b.size()) as usize / 4).map(|()| a == b),
    }
}

pub(crate) fn compare(a: &Value, b: &Value) -> Result<Ordering, String> {
    if let (Value::Text(a), Value::Text(b)) = (a, b) {
        return Ok(a.cmp(b));
    }
    let numbers = a.to_bits().ok().zip(b.to_bits().ok());
    let cause = || format!("cannot compare {} with {}", a.sort(), b.sort());
    numbers.map(|(a, b)| a.cmp(&b)).ok_or_else(cause)
}

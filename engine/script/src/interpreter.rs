//! An empty Rhai engine, with our limits, our library and a host's functions in it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use rhai::{
    Dynamic, Engine, EvalAltResult, FnPtr, FuncRegistration, ImmutableString, Module,
    NativeCallContext,
};
use scoped_tls_hkt::scoped_thread_local;
use tercio_core::Fx;

use crate::collections::{List, Map};
use crate::host::{Host, Signature};
use crate::library::{self, FUNCTIONS, MUTATORS, Outcome, VISITORS};
use crate::limits::*;
use crate::operators::{OPERATORS, WHOLE_OPERATORS, whole};
use crate::rewrite::{ARRAY, CONSTANT, COPY, DECIMAL, INDEX, LINE, MAP, MODULE, TYPE_OF};
use crate::value::Value;
use crate::work::{BULK, LAST_LINE, charge};

// A game's own use of Rhai can switch its features on for us too. Those that would change what a
// script does must stop the build. Most remove something that we call, and this catches the rest.
const _: i64 = rhai::INT::MAX;
const _: () = assert!(rhai::Position::START.line().is_some(), "scripts need Rhai's positions");

/// What a call of ours counts as, beside Rhai's operation. It takes that much longer.
const CALL_WORK: usize = 2;
/// Operations between two looks at whether the host is cancelled.
const POLL_PERIOD: u64 = 1024;

type Returned = Result<Dynamic, Box<EvalAltResult>>;

// Rhai's functions can borrow nothing, so they find the host here.
scoped_thread_local!(static mut HOST: for<'a> &'a mut (dyn Host + 'a));

thread_local! {
    /// What each variable of the state held before the running call first set it.
    static RETIRED: RefCell<BTreeMap<ImmutableString, Option<Value>>> = const { RefCell::new(BTreeMap::new()) };
}

/// Lends a host to the functions that `call` runs.
pub(crate) fn with_host<R>(host: &mut dyn Host, call: impl FnOnce() -> R) -> R {
    let result = HOST.set(host, call);
    RETIRED.with_borrow_mut(BTreeMap::clear);
    result
}

fn ask_host<T>(ask: impl FnOnce(&mut dyn Host) -> Result<T, String>) -> Result<T, String> {
    match HOST.is_set() {
        true => HOST.with(|host| ask(host)),
        false => Err("the game is not there yet; do this in a function, such as `on_start`".into()),
    }
}

/// What `state` stands for.
#[derive(Clone)]
struct State;

pub(crate) fn new(signatures: &[Signature], constants: BTreeMap<String, Value>) -> Engine {
    let mut engine = Engine::new_raw();
    set_limits(&mut engine);
    add_literals(&mut engine, constants);
    add_entries(&mut engine);
    add_state(&mut engine);
    add_library(&mut engine);
    for (index, &(name, count)) in signatures.iter().enumerate() {
        add_function(&mut engine, name, count, move |arguments| {
            let mut work = 0;
            let result = ask_host(|host| host.call(index, arguments, &mut work));
            let result = result.map_err(|cause| format!("in `{name}`: {cause}"))?;
            charge(work as usize).map(|()| result)
        });
    }
    engine
}

/// Each is set, because Rhai's own differ between debug and release builds.
fn set_limits(engine: &mut Engine) {
    engine
        .set_optimization_level(rhai::OptimizationLevel::None)
        .set_fast_operators(false)
        .set_strict_variables(true)
        .set_max_call_levels(MAX_CALL_DEPTH)
        .set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH)
        .set_max_variables(MAX_VARIABLES)
        .set_max_functions(MAX_FUNCTIONS)
        .set_max_string_size(MAX_TEXT_BYTES)
        .set_max_array_size(MAX_LITERAL_ENTRIES)
        .set_max_map_size(MAX_LITERAL_ENTRIES)
        .on_progress(|operations| {
            let is_cancelled = operations % POLL_PERIOD == 0
                && ask_host(|host| Ok(host.is_cancelled())) == Ok(true);
            charge(if is_cancelled { usize::MAX } else { 1 }).err().map(Dynamic::from)
        });
}

fn returned(outcome: Outcome) -> Returned {
    Ok(charge(CALL_WORK).and(outcome)?.into_dynamic())
}

fn values<const N: usize>(arguments: [Dynamic; N]) -> Result<[Value; N], String> {
    let mut values = [const { Value::Nothing }; N];
    for (value, argument) in values.iter_mut().zip(arguments) {
        *value = argument.try_into()?;
    }
    Ok(values)
}

fn add_function(
    engine: &mut Engine,
    name: &str,
    count: usize,
    run: impl Fn(&[Value]) -> Outcome + Send + Sync + 'static,
) {
    type D = Dynamic;
    type Boxed = Box<dyn Fn(&[Value]) -> Outcome + Send + Sync>;
    // It is boxed, so that each arm below is compiled once.
    let run: Boxed = Box::new(run);
    match count {
        0 => engine.register_fn(name, move || returned(run(&[]))),
        1 => engine.register_fn(name, move |a: D| returned(run(&values([a])?))),
        2 => engine.register_fn(name, move |a: D, b: D| returned(run(&values([a, b])?))),
        3 => engine.register_fn(name, move |a: D, b: D, c: D| returned(run(&values([a, b, c])?))),
        _ => engine
            .register_fn(name, move |a: D, b: D, c: D, d: D| returned(run(&values([a, b, c, d])?))),
    };
}

fn add_literals(engine: &mut Engine, constants: BTreeMap<String, Value>) {
    engine
        .register_type_with_name::<Value>("value")
        .register_fn(LINE, |line: i64| LAST_LINE.set(line as u32))
        .register_fn(COPY, |value: Dynamic| value)
        .register_fn(INDEX, |index: Dynamic| -> Returned {
            Ok(Dynamic::from(Value::try_from(index)?))
        })
        .register_fn(DECIMAL, |bits: i64| Value::Decimal(Fx::from_bits(bits as i32)))
        .register_fn(ARRAY, |items: rhai::Array| {
            let items: Result<Vec<Value>, _> = items.into_iter().map(Value::try_from).collect();
            returned(library::list(items?))
        })
        .register_fn(MAP, |entries: rhai::Map| {
            charge(entries.len())?;
            let entries =
                entries.iter().map(|(key, it)| Ok((key.as_str(), it.clone().try_into()?)));
            let entries: Result<Vec<_>, String> = entries.collect();
            returned(Map::new(entries?).map(Value::Map))
        })
        .register_fn(CONSTANT, move |name: &str| {
            let missing = || format!("one constant cannot use a function that reads `{name}`");
            returned(constants.get(name).cloned().ok_or_else(missing))
        });
    add_function(engine, TYPE_OF, 1, |it| Ok(it[0].type_name().into()));
}

/// Reading, writing and going through the entries of a value.
fn add_entries(engine: &mut Engine) {
    engine
        .register_indexer_get(|of: &mut Value, key: Dynamic| returned(entry(of, &key.try_into()?)))
        .register_indexer_set(|of: &mut Value, key: Dynamic, to: Dynamic| {
            let [key, to] = values([key, to])?;
            returned(set_entry(of, &key, to).map(Value::from)).map(drop)
        })
        .register_iterator::<Range<i64>>()
        .register_iterator::<RangeInclusive<i64>>()
        .register_iterator_result::<Value, Dynamic>()
        .register_fn("contains", |range: Range<i64>, it: i64| range.contains(&it))
        .register_fn("contains", |range: RangeInclusive<i64>, it: i64| range.contains(&it));
}

fn entry(of: &mut Value, key: &Value) -> Outcome {
    match of {
        Value::List(_) if key.as_text().is_ok() => {
            Err("an array has no fields; its length is `len()`".into())
        }
        Value::List(list) => Ok(list[list.place(key)?].clone()),
        Value::Map(map) => Ok(map.get(&key.try_into()?).cloned().unwrap_or_default()),
        Value::Point(point) => library::axis(point, key).map(|it| Value::Decimal(*it)),
        Value::Unit(_) | Value::Player(_) => ask_host(|host| host.field(of, key.as_text()?)),
        _ => Err(format!("{} has no fields or entries", of.sort())),
    }
}

fn set_entry(of: &mut Value, key: &Value, to: Value) -> Result<(), String> {
    match of {
        Value::List(list) => list.set(list.place(key)?, to),
        Value::Map(map) => map.set(key.try_into()?, to),
        Value::Point(point) => {
            to.to_decimal().and_then(|to| library::axis(point, key).map(|it| *it = to))
        }
        // Rhai writes a field back after a script's own function was called on it.
        _ => match entry(of, key)? == to {
            true => Ok(()),
            false => ask_host(|host| host.set_field(of, key.as_text()?, &to)),
        },
    }
}

/// What `for` goes through.
impl IntoIterator for Value {
    type Item = Returned;
    type IntoIter = Box<dyn Iterator<Item = Returned>>;

    fn into_iter(self) -> Self::IntoIter {
        let Value::List(list) = self else {
            let cause = self.mismatch("an array or a range, such as a map's `keys()`");
            return Box::new(std::iter::once(Err(cause.into())));
        };
        Box::new((0..list.len()).map(move |place| Ok(list[place].clone().into_dynamic())))
    }
}

fn add_state(engine: &mut Engine) {
    let mut module = Module::new();
    module.set_var("state", State);
    engine
        .register_static_module(MODULE, module.into())
        .register_type_with_name::<State>("state")
        .register_indexer_get(|_: &mut State, name: Dynamic| {
            let name = field_name(name)?;
            returned(ask_host(|host| Ok(host.variables().get(name.as_str()).cloned().into())))
        });
    // A module's variable is a constant, so its setter must claim to leave it alone.
    let setter = FuncRegistration::new_index_setter().with_purity(true);
    setter.register_into_engine(engine, |_: &mut State, name: Dynamic, to: Dynamic| {
        let name = field_name(name)?;
        charge(name.len() / BULK)?;
        let old = ask_host(|host| host.variables_mut().set(&name, to.try_into()?))?;
        RETIRED.with_borrow_mut(|retired| _ = retired.entry(name).or_insert(old));
        returned(Ok(Value::Nothing))
    });
}

/// It is a string if it was written after a dot, and boxed if in brackets.
fn field_name(name: Dynamic) -> Result<ImmutableString, String> {
    match name.is_string() {
        true => Ok(name.cast()),
        false => Ok(Value::try_from(name)?.as_text()?.into()),
    }
}

fn add_library(engine: &mut Engine) {
    for &(name, count, run) in OPERATORS.iter().chain(FUNCTIONS) {
        add_function(engine, name, count, run);
    }
    add_quick_operators(engine);
    for &(name, count, run) in MUTATORS {
        match count {
            0 => engine.register_fn(name, move |of: &mut Value| returned(run(of, &[]))),
            1 => engine.register_fn(name, move |of: &mut Value, a: Dynamic| {
                returned(run(of, &values([a])?))
            }),
            _ => engine.register_fn(name, move |of: &mut Value, a: Dynamic, b: Dynamic| {
                returned(run(of, &values([a, b])?))
            }),
        };
    }
    for &(name, finish) in VISITORS {
        engine.register_fn(name, move |context: NativeCallContext<'_>, of: Value, each: FnPtr| {
            let (list, mut results): (&List, _) = (of.as_list()?, Vec::new());
            for item in list.iter() {
                let result = each.call_raw(&context, None, [item.clone().into_dynamic()])?;
                results.push(Value::try_from(result)?);
                charge(CALL_WORK)?;
            }
            returned(finish(list, results))
        });
    }
}

/// The commonest operands need no conversion.
fn add_quick_operators(engine: &mut Engine) {
    for &(name, run) in WHOLE_OPERATORS {
        engine.register_fn(name, move |a: i64, b: i64| -> Returned {
            match run(a, b) {
                None if b == 0 => Err("division by zero".into()),
                result => Ok(whole(result)?.into_dynamic()),
            }
        });
    }
    engine
        .register_fn("==", |a: i64, b: i64| a == b)
        .register_fn("!=", |a: i64, b: i64| a != b)
        .register_fn("<", |a: i64, b: i64| a < b)
        .register_fn("<=", |a: i64, b: i64| a <= b)
        .register_fn(">", |a: i64, b: i64| a > b)
        .register_fn(">=", |a: i64, b: i64| a >= b)
        .register_fn("==", |a: ImmutableString, b: ImmutableString| a == b)
        .register_fn("!=", |a: ImmutableString, b: ImmutableString| a != b)
        .register_fn("!", |truth: bool| !truth)
        .register_fn(
            "-=",
            |_: &mut ImmutableString, _: Dynamic| -> Result<(), Box<EvalAltResult>> {
                Err("cannot subtract from a string".into())
            },
        );
}

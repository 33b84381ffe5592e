//! The functions through which a script reads and changes a match. `docs/scripts.md` describes them.
//!
//! What a function does, and the work that it counts as, decide a match. So once released they never
//! change.

mod effects;
mod interface;
mod orders;
mod players;
mod queries;
mod time;

use std::sync::LazyLock;

use tercio_script::{Signature, Value};

pub(super) use self::orders::{VERBS, check_verb};
pub(super) use self::players::option_index;
pub(super) use self::queries::RULES_FIELDS;
pub(super) use self::time::timer_function;
use super::arguments::Arguments;
use super::values::Outcome;
use crate::world::World;

type Run = fn(&mut World, &Arguments<'_>) -> Outcome;

pub(super) struct Function {
    /// As the manual writes it. A parameter that ends in `?` may be left out.
    pub signature: &'static str,
    /// The least that a call counts as.
    pub work: u32,
    pub run: Run,
}

const fn function(signature: &'static str, work: u32, run: Run) -> Function {
    Function { signature, work, run }
}

impl Function {
    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }

    pub fn parameters(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.signature.split(['(', ',', ')']).skip(1).map(str::trim).filter(|it| !it.is_empty())
    }
}

pub(super) fn all() -> impl Iterator<Item = &'static Function> {
    [time::ALL, players::ALL, queries::ALL, effects::ALL, orders::ALL, interface::ALL]
        .into_iter()
        .flatten()
}

/// Each function once for each count of arguments that it takes.
static FORMS: LazyLock<Vec<(Signature, &Function)>> = LazyLock::new(|| {
    let forms = |function: &'static Function| {
        let needed = function.parameters().filter(|it| !it.ends_with('?')).count();
        (needed..=function.parameters().count())
            .map(move |count| ((function.name(), count), function))
    };
    all().flat_map(forms).collect()
});

pub(super) fn signatures() -> Vec<Signature> {
    FORMS.iter().map(|form| form.0).collect()
}

/// The function with this index among the [`signatures`].
pub(super) fn by_index(index: usize) -> &'static Function {
    FORMS[index].1
}

pub(super) fn named(name: &str) -> Option<&'static Function> {
    all().find(|it| it.name() == name)
}

/// What a function gives, if it cannot fail any more.
fn give(value: impl Into<Value>) -> Outcome {
    Ok(value.into())
}

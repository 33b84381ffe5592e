//! What a script says of its game in the constants `GAME` and `OPTIONS`.

use tercio_core::Seat;
use tercio_script::{Fault, Key, Program, Value};

use crate::ids::MAX_SEATS;

const MAX_TITLE_BYTES: usize = 100;
const MAX_GOAL_BYTES: usize = 500;
const MAX_OPTIONS: usize = 8;
const MAX_VALUES: usize = 16;
/// The most bytes in an option's name, and in one of its values.
const MAX_OPTION_BYTES: usize = 32;

#[derive(Default)]
pub(super) struct Declarations {
    pub title: String,
    pub goal: String,
    pub teams: Option<u16>,
    /// The most seats that may be taken.
    pub players: Option<u16>,
    pub is_melee: Option<bool>,
    pub options: Vec<ScriptOption>,
}

/// Something that a script lets the match's owner choose, such as its difficulty.
#[derive(Clone, Debug)]
pub struct ScriptOption {
    name: String,
    pub(super) values: Vec<Value>,
}

impl ScriptOption {
    /// Its key among the options of seat 0.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What can be chosen. The first is the default.
    pub fn values(&self) -> impl Iterator<Item = String> {
        self.values.iter().map(Value::to_text)
    }

    /// The index of the value that the first seat has chosen.
    pub(super) fn choice(&self, seat: &Seat) -> Result<usize, String> {
        let Some(chosen) = seat.option(&self.name) else { return Ok(0) };
        self.values().position(|it| it.eq_ignore_ascii_case(chosen)).ok_or_else(|| {
            let (name, all) = (&self.name, self.values().collect::<Vec<_>>().join(", "));
            format!("the option `{name}` cannot be {chosen:?}; choose from {all}")
        })
    }
}

impl Declarations {
    pub fn read(program: &Program, text: &str) -> Result<Self, Fault> {
        type Reader = fn(&mut Declarations, &str, &Value) -> Result<(), String>;
        let mut all = Self::default();
        for (constant, read) in [("GAME", Self::set as Reader), ("OPTIONS", Self::add_option)] {
            let Some(value) = program.constant(constant) else { continue };
            let is_start = |line: &str| line.split_whitespace().take(2).eq(["const", constant]);
            let line = text.lines().position(is_start).unwrap_or(0) as u32 + 1;
            let fault = |cause| Fault::new(line, format!("in `{constant}`: {cause}"));
            for (key, value) in value.as_map().map_err(fault)?.iter() {
                let key = Value::from(Key::clone(key)).to_text();
                read(&mut all, &key, value).map_err(|cause| fault(format!("`{key}`: {cause}")))?;
            }
        }
        Ok(all)
    }

    fn set(&mut self, key: &str, value: &Value) -> Result<(), String> {
        let count = || match u16::try_from(value.to_int()?) {
            Ok(count) if (1..=MAX_SEATS).contains(&usize::from(count)) => Ok(Some(count)),
            _ => Err(format!("it must be from 1 to {MAX_SEATS}")),
        };
        match (key, value) {
            ("title", _) => self.title = within(MAX_TITLE_BYTES, value.as_text()?)?,
            ("goal", _) => self.goal = within(MAX_GOAL_BYTES, value.as_text()?)?,
            ("teams", _) => self.teams = count()?,
            ("players", _) => self.players = count()?,
            ("melee", &Value::Bool(is_melee)) => self.is_melee = Some(is_melee),
            ("melee", _) => return Err(value.mismatch("true or false")),
            _ => return Err("the keys are title, goal, teams, players and melee".into()),
        }
        Ok(())
    }

    fn add_option(&mut self, name: &str, values: &Value) -> Result<(), String> {
        let values = values.as_list()?.to_vec();
        let is_plain = |letter| matches!(letter, 'a'..='z' | '0'..='9' | '_');
        if self.options.len() == MAX_OPTIONS || !(1..=MAX_VALUES).contains(&values.len()) {
            return Err(format!(
                "a game has up to {MAX_OPTIONS} options, of 1 to {MAX_VALUES} values"
            ));
        } else if !name.chars().all(is_plain) || matches!(name, "" | "faction" | "skill") {
            return Err(
                "a name has small letters, digits and `_`, and is not faction or skill".into()
            );
        }
        values.iter().try_for_each(|it| within(MAX_OPTION_BYTES, &it.to_text()).map(drop))?;
        self.options.push(ScriptOption { name: within(MAX_OPTION_BYTES, name)?, values });
        Ok(())
    }
}

fn within(bytes: usize, text: &str) -> Result<String, String> {
    (text.len() <= bytes).then(|| text.into()).ok_or(format!("it has more than {bytes} bytes"))
}

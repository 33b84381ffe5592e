//! Why a script failed.

use rhai::{EvalAltResult, ParseError, ParseErrorType};
use serde::{Deserialize, Serialize};

use crate::limits::{MAX_CALL_DEPTH, MAX_EXPRESSION_DEPTH, MAX_LITERAL_ENTRIES, MAX_TEXT_BYTES};
use crate::rewrite::Definition;
use crate::value::Value;
use crate::work::LAST_LINE;

/// A longer cause is cut, since it may quote the script's own text.
const MAX_CAUSE_BYTES: usize = 400;

/// A mistake in a script, or a limit that it has passed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// Counted from 1.
    pub line: u32,
    /// A phrase with no full stop.
    pub cause: String,
}

impl Fault {
    /// A fault at a line.
    pub fn new(line: u32, cause: impl Into<String>) -> Self {
        let mut cause: String = cause.into();
        cause.truncate(cause.floor_char_boundary(MAX_CAUSE_BYTES));
        Self { line, cause }
    }

    pub(crate) fn of_syntax(ParseError(error, at): ParseError, functions: &[Definition]) -> Self {
        let cause = match *error {
            ParseErrorType::VariableUndefined(name)
                if functions.iter().any(|it| it.name == name) =>
            {
                format!("`{name}` is a function; call it with brackets, or give a timer \"{name}\"")
            }
            ParseErrorType::VariableUndefined(name) => format!("there is no variable `{name}`"),
            ParseErrorType::ExprTooDeep => format!(
                "this nests more than {MAX_EXPRESSION_DEPTH} levels deep; move a part into a function"
            ),
            ParseErrorType::AssignmentToInvalidLHS(_) | ParseErrorType::AssignmentToConstant(_) => {
                "a constant or a call's result cannot be assigned to; put it in a variable first"
                    .into()
            }
            other => phrase(other.to_string()),
        };
        Self::new(at.line().unwrap_or(1) as u32, cause)
    }

    /// It is placed in the innermost call, or else at `line`.
    pub(crate) fn of_run(mut error: EvalAltResult, line: u32) -> Self {
        use EvalAltResult::*;
        let line = match error.take_position().line() {
            _ if error.is_system_exception() => LAST_LINE.get(),
            found => found.map_or(line, |it| it as u32),
        };
        let cause = match error {
            ErrorInFunctionCall(.., inner, _) => return Self::of_run(*inner, line),
            ErrorRuntime(thrown, _) | ErrorTerminated(thrown, _) => {
                Value::try_from(thrown).map_or_else(|cause| cause, |it| it.to_text())
            }
            ErrorStackOverflow(_) => format!(
                "calls nest more than {MAX_CALL_DEPTH} deep; does a function call itself without end?"
            ),
            ErrorDataTooLarge(..) => format!(
                "a string has more than {MAX_TEXT_BYTES} bytes, or a literal has more than that or \
                 {MAX_LITERAL_ENTRIES} entries"
            ),
            ErrorIndexingType(what, _) if what.starts_with("()") => {
                "this is (), which has no fields or entries".into()
            }
            ErrorMismatchDataType(_, found, _) if found == "value" || found.ends_with("Value") => {
                "this has the wrong type here; a string or a number has no entries".into()
            }
            ErrorFunctionNotFound(call, _) if call == "! (())" => "cannot negate ()".into(),
            ErrorIndexingType(..) => "this has no fields or entries".into(),
            other => phrase(other.to_string()),
        };
        let has_nothing = cause.split([' ', ',']).any(|word| word == "()");
        Self::new(line, if has_nothing { format!("{cause}; is something unset?") } else { cause })
    }
}

/// One of Rhai's messages, without its capital letter.
fn phrase(mut message: String) -> String {
    message.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
    message
}

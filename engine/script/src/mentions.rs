//! The fields and the strings that a script mentions, for a host that looks for misspelt ones.

use std::collections::BTreeSet;

use crate::tokens::{self, Kind, Token};

/// What a script's text shows of the names that it looks up as it runs.
#[derive(Clone, Debug, Default)]
pub struct Mentions {
    /// The fields that it reads, in its own order.
    pub fields: Vec<Field>,
    /// The names that may be keys of its own maps: its strings, its literals' keys, and the fields
    /// that it assigns to.
    pub keys: BTreeSet<String>,
    /// Its tests of whether something equals a string, in its own order.
    pub comparisons: Vec<Comparison>,
}

/// A place at which a script reads `.NAME`.
#[derive(Clone, Debug)]
pub struct Field {
    /// What follows the dot.
    pub name: String,
    /// Whether `state` stands before the dot.
    pub is_of_state: bool,
    /// Where it stands.
    pub line: u32,
}

/// `.NAME == "TEXT"` or `NAME("ARGUMENT") == "TEXT"`, or either with `!=`.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The field or the function.
    pub name: String,
    /// A function's only argument.
    pub argument: Option<String>,
    /// The string.
    pub text: String,
    /// Where it stands.
    pub line: u32,
}

impl Mentions {
    /// Reads a script that compiles.
    pub fn of(text: &str) -> Self {
        let (tokens, mut all) = (tokens::of(text).unwrap_or_default(), Self::default());
        for (at, token) in tokens.iter().enumerate() {
            let (before, after) = (&tokens[..at], &tokens[at + 1..]);
            all.keys.extend(string(token));
            if token.kind != Kind::Name {
                continue;
            }
            let (name, line) = (token.text.to_owned(), token.line);
            let is_field = before.last().is_some_and(|it| it.is(".") || it.is("?."));
            let (argument, rest) = match after {
                [open, argument, close, rest @ ..] if open.is("(") && close.is(")") => {
                    (string(argument), rest)
                }
                _ => (None, after),
            };
            if let [sign, equals, text, next, ..] = rest
                && !next.is("+")
                && !next.is(".")
                && (sign.is("=") || sign.is("!"))
                && equals.is("=")
                && (argument.is_some() || is_field && rest.len() == after.len())
                && let Some(text) = string(text)
            {
                all.comparisons.push(Comparison { name: name.clone(), argument, text, line });
            }
            match after {
                [next, ..] if next.is("(") => {}
                [next, ..] if next.is(":") && !is_field => _ = all.keys.insert(name),
                _ if !is_field || token.is("len") || token.is("is_empty") => {}
                _ if assigns(after) => _ = all.keys.insert(name),
                _ => {
                    let is_of_state = matches!(before, [.., owner, _] if owner.is("state"));
                    all.fields.push(Field { name, is_of_state, line });
                }
            }
        }
        all
    }
}

/// Whether these tokens start with `=` alone.
fn assigns(tokens: &[Token<'_>]) -> bool {
    matches!(tokens, [first, second, ..] if first.is("=") && !second.is("=") && !second.is(">"))
}

fn string(token: &Token<'_>) -> Option<String> {
    Some(token.text.strip_prefix('"')?.strip_suffix('"')?.into())
}

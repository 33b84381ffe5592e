//! Finds the variable that a chain such as `scores.keys().filter(|it| scores[it] > 0)` starts with.
//!
//! Rhai locks that variable until the chain ends, so a closure in the chain could not read it. Such a
//! chain must start with a copy instead.

use crate::library::{MUTATORS, VISITORS};
use crate::tokens::{Kind, Token};

/// The index of each such variable's token. A chain that changes its variable is left alone.
pub(crate) fn roots(tokens: &[Token<'_>]) -> Vec<usize> {
    // The variable that the present chain starts with, and those of the chains around it.
    let (mut root, mut outer, mut found) = (None, Vec::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let is_member = at > 0 && (tokens[at - 1].is(".") || tokens[at - 1].is("?."));
        let is_called = tokens.get(at + 1).is_some_and(|next| next.is("("));
        match (token.kind, token.text) {
            (Kind::Name, name) if is_member && is_called => {
                if VISITORS.iter().any(|it| it.0 == name) {
                    found.extend(root.take());
                } else if MUTATORS.iter().any(|it| it.0 == name) {
                    root = None;
                }
            }
            (Kind::Name, _) if is_member => {}
            (Kind::Name, _) => root = (!is_called).then_some(at),
            (Kind::Mark, "." | "?.") => {}
            (Kind::Mark, "(" | "[" | "?[") => outer.push(root.take()),
            (Kind::Mark, ")" | "]") => root = outer.pop().flatten(),
            _ => root = None,
        }
    }
    found.sort_unstable();
    found
}

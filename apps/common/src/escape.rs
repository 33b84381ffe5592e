//! Names, chat and paths come from other people, and must not steer a terminal or a shell.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

/// Someone's text on one line, with control characters and direction overrides escaped.
pub fn line(text: &str) -> String {
    escape(text, |_| false, char::escape_default)
}

/// Like [`line()`], but keeps line breaks and tabs.
pub fn lines(text: &str) -> String {
    lines_with(text, char::escape_default)
}

/// Like [`lines()`], for a file format that has its own way to `spell` a character.
pub fn lines_with<S: Display>(text: &str, spell: impl Fn(char) -> S) -> String {
    escape(text, |c| matches!(c, '\n' | '\t'), spell)
}

/// A path on one line.
pub fn path(path: &Path) -> String {
    line(&path.to_string_lossy())
}

/// Someone's text as one word of a command that a user may copy into a shell.
pub fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", line(text).replace('\'', r"'\''")) }
}

/// Prints a message that may hold users' text on standard error.
pub fn complain(message: impl Display) {
    // With standard error gone there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{}", lines(&message.to_string()));
}

fn escape<S: Display>(
    text: &str,
    keep: impl Fn(char) -> bool,
    spell: impl Fn(char) -> S,
) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if (c.is_control() || reorders) && !keep(c) {
            escaped += &spell(c).to_string();
        } else {
            escaped.push(c);
        }
    }
    escaped
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    assert_eq!(line("Ré\x1b[2J\nok\u{202e}"), r"Ré\u{1b}[2J\nok\u{202e}");
    assert_eq!(lines("a\r\nb"), "a\\r\nb");
}

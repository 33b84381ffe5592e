//! Errors in the files that people write, and the helpers that all our readers share.

use std::borrow::Cow;
use std::fmt::{self, Write};

/// What is wrong with a map, rules or scenario file, and where.
///
/// ```
/// let error = tercio_rts::Rules::parse("mine.toml", b"[unit.ox]\nhelth = 9").unwrap_err();
/// assert_eq!((error.line(), error.suggestion()), (Some(2), Some("did you mean `health`?")));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    file: String,
    line: Option<u32>,
    cause: String,
    suggestion: Option<String>,
}

impl InputError {
    /// An error about `file` as a whole. `cause` is a phrase with no full stop.
    pub fn new(file: impl Into<String>, cause: impl Into<String>) -> InputError {
        InputError { file: file.into(), line: None, cause: cause.into(), suggestion: None }
    }

    /// Names the line, counted from 1.
    #[must_use]
    pub fn at_line(mut self, line: u32) -> InputError {
        self.line = Some(line);
        self
    }

    /// Names the line that holds byte `offset` of `text`.
    #[must_use]
    pub(crate) fn at_offset(self, text: &str, offset: usize) -> InputError {
        self.at_line(line_at(text.as_bytes(), offset))
    }

    /// Says what to do about it.
    #[must_use]
    pub(crate) fn suggest(mut self, suggestion: impl Into<String>) -> InputError {
        self.suggestion = Some(suggestion.into());
        self
    }

    /// Suggests the name among `known` that `wrong` most likely stands for, if any is close.
    #[must_use]
    pub(crate) fn suggest_nearest<S: AsRef<str>>(
        self,
        wrong: &str,
        known: impl IntoIterator<Item = S>,
    ) -> InputError {
        match nearest_name(wrong, known) {
            Some(name) => self.suggest(format!("did you mean `{}`?", name.as_ref())),
            None => self,
        }
    }

    /// The file's name, as the caller gave it.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, counted from 1, if the fault has one.
    pub fn line(&self) -> Option<u32> {
        self.line
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// What to do about it, if we can tell.
    pub fn suggestion(&self) -> Option<&str> {
        self.suggestion.as_deref()
    }
}

/// Prints `file:line: cause; suggestion` on one line, with control characters escaped.
impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_plain(f, &self.file)?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        for part in [(": ", Some(&self.cause)), ("; ", self.suggestion.as_ref())] {
            if let (separator, Some(text)) = part {
                f.write_str(separator)?;
                write_plain(f, text)?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for InputError {}

/// Messages quote the file, which must not be able to steer or flood a terminal.
fn write_plain(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    const LONGEST: usize = 500;
    let mut letters = text.chars();
    for letter in letters.by_ref().take(LONGEST) {
        if letter.is_control() {
            write!(f, "{}", letter.escape_default())?;
        } else {
            f.write_char(letter)?;
        }
    }
    f.write_str(if letters.next().is_some() { "..." } else { "" })
}

/// The text of a file, in which every line ends in `\n` alone.
pub(crate) fn decode_text<'a>(file: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, InputError> {
    tercio_core::decode_text(bytes).map_err(|error| {
        let refusal = InputError::new(file, "this is not UTF-8 text").at_line(error.line());
        refusal.suggest("save the file as UTF-8")
    })
}

/// The line, counted from 1, that holds byte `offset`.
pub(crate) fn line_at(text: impl AsRef<[u8]>, offset: usize) -> u32 {
    let breaks = text.as_ref().iter().take(offset).filter(|&&byte| byte == b'\n').count();
    u32::try_from(breaks + 1).unwrap_or(u32::MAX)
}

/// The first of the names nearest to `wrong`, ignoring case, if a few slips explain the difference.
pub(crate) fn nearest_name<S: AsRef<str>>(
    wrong: &str,
    known: impl IntoIterator<Item = S>,
) -> Option<S> {
    let wrong = wrong.to_lowercase();
    let allowed = (wrong.len() / 3).clamp(1, 4);
    known
        .into_iter()
        .filter(|name| name.as_ref().len().abs_diff(wrong.len()) <= allowed)
        .map(|name| (strsim::osa_distance(&wrong, &name.as_ref().to_lowercase()), name))
        .filter(|(slips, _)| *slips <= allowed)
        .min_by_key(|(slips, _)| *slips)
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_bytes_are_refused_with_their_line() {
        assert_eq!(decode_text("f", b"a\nb\n\xe9\n").unwrap_err().line(), Some(3));
    }

    #[test]
    fn only_close_names_are_suggested() {
        let known = ["archer", "pikeman", "speed"];
        assert_eq!(nearest_name("Pikemen", known), Some("pikeman"));
        assert_eq!(nearest_name("sepEd", known), Some("speed"));
        assert_eq!(nearest_name("dragon", known), None);
    }

    #[test]
    fn quoted_text_cannot_steer_or_flood_a_terminal() {
        assert_eq!(InputError::new("f", "`\x1b[2J`").to_string(), "f: `\\u{1b}[2J`");
        assert!(InputError::new("f", "x".repeat(9_999)).to_string().len() < 600);
    }
}

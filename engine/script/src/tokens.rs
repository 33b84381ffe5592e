//! Cuts a script into tokens, as far as [`rewrite`](crate::rewrite) needs to tell them apart.

use crate::fault::Fault;

/// Every other mark is one character. It is passed on with its spacing, so Rhai still sees `+=`.
const MARKS: [&str; 7] = ["#{", "?.", "?[", "..", "::", "||", "|="];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Name,
    Number,
    /// A string, a character, or a template's text up to the brace of its next expression.
    Text,
    Mark,
}

#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub line: u32,
    /// Whether a space or a comment stands before it.
    pub is_spaced: bool,
}

impl Token<'_> {
    /// Whether it is this name or mark.
    pub fn is(&self, word: &str) -> bool {
        self.kind != Kind::Text && self.text == word
    }
}

pub(crate) fn of(source: &str) -> Result<Vec<Token<'_>>, Fault> {
    let (mut rest, mut line, mut tokens) = (source, 1, Vec::<Token<'_>>::new());
    // For each open brace, whether a template goes on after it.
    let (mut braces, mut is_in_template, mut is_spaced) = (Vec::new(), false, false);
    while !rest.is_empty() {
        let next = match std::mem::take(&mut is_in_template) {
            true => template(rest, 0).map(|length| (Some(Kind::Text), length)),
            false => next(rest),
        };
        let (kind, length) = next.map_err(|cause| Fault::new(line, cause))?;
        let text;
        (text, rest) = rest.split_at(length);
        if let Some(kind) = kind {
            let token = Token { kind, text, line, is_spaced };
            if token.is("{") || token.is("#{") {
                braces.push(tokens.last().is_some_and(|it| it.text.ends_with('$')));
            } else if token.is("}") {
                is_in_template = braces.pop().unwrap_or(false);
            }
            tokens.push(token);
        }
        is_spaced = kind.is_none();
        line += text.matches('\n').count() as u32;
    }
    Ok(tokens)
}

/// The kind and the length of what `rest` starts with. Space and comments have no kind.
fn next(rest: &str) -> Result<(Option<Kind>, usize), String> {
    let word = |from: usize| {
        let tail = rest[from..].bytes();
        from + tail.take_while(|&it| it.is_ascii_alphanumeric() || it == b'_').count()
    };
    Ok(match *rest.as_bytes() {
        [b' ' | b'\t' | b'\r' | b'\n', ..] => (None, 1),
        [b'/', b'/', ..] => (None, rest.find('\n').unwrap_or(rest.len())),
        [b'/', b'*', ..] => (None, comment(rest.as_bytes())?),
        [quote @ (b'"' | b'\''), ..] => (Some(Kind::Text), quoted(rest.as_bytes(), quote)?),
        [b'`', ..] => (Some(Kind::Text), template(rest, 1)?),
        [b'0'..=b'9', ..] => match rest.as_bytes()[word(0)..] {
            [b'.', b'0'..=b'9', ..] => (Some(Kind::Number), word(word(0) + 1)),
            _ => (Some(Kind::Number), word(0)),
        },
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (Some(Kind::Name), word(0)),
        _ if MARKS.iter().any(|mark| rest.starts_with(mark)) => (Some(Kind::Mark), 2),
        [mark, ..] if mark.is_ascii_punctuation() && !b"#$".contains(&mark) => {
            (Some(Kind::Mark), 1)
        }
        _ => {
            let letter = rest.chars().next().unwrap_or_default();
            return Err(format!("{letter:?} can stand only in a string or a comment"));
        }
    })
}

/// Such comments nest.
fn comment(bytes: &[u8]) -> Result<usize, &'static str> {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        (at, depth) = match bytes[at..] {
            [] => return Err("this comment has no end"),
            [b'/', b'*', ..] => (at + 2, depth + 1),
            [b'*', b'/', ..] => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    Ok(at)
}

fn quoted(bytes: &[u8], quote: u8) -> Result<usize, &'static str> {
    let mut at = 1;
    loop {
        at += match bytes[at..] {
            [] | [b'\n', ..] => return Err("this string has no end"),
            [b'\\', _, ..] => 2,
            [byte, ..] if byte == quote => return Ok(at + 1),
            _ => 1,
        };
    }
}

/// The length up to the end of a template, or up to the brace of its next expression.
fn template(rest: &str, mut at: usize) -> Result<usize, String> {
    loop {
        at += match rest.as_bytes()[at..] {
            [] => return Err("this string has no end".into()),
            [b'\\', b'$', b'{', ..] => 3,
            [b'`', ..] | [b'$', b'{', ..] => return Ok(at + 1),
            _ => 1,
        };
    }
}

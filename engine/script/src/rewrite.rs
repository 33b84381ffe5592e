//! Turns a script into the Rhai that is run, line for line, and notes its functions and calls.
//!
//! | Written | Run |
//! |---|---|
//! | `1.5`, `[a, b]`, `#{ a: b }` | A call that makes the [`Value`](crate::Value) |
//! | `unit.health` | `unit["health"]`, which spares Rhai the search for a getter |
//! | `a[index]` | The index is boxed, so that Rhai's own slicing of strings never runs |
//! | A variable that starts a [chain](crate::chains) with a closure | A copy of it |
//! | `if false` | `if true && false`, since Rhai counts no work for a literal guard in a `switch` |
//! | `state` | A variable of a module, which every function and closure can see |
//! | A constant of the file, in a function | A call that gives its value |
//! | The body of a function or a loop | It first notes its line, which Rhai drops from an error at a limit |

use std::collections::BTreeSet;

use tercio_core::Fx;

use crate::chains;
use crate::fault::Fault;
use crate::library::{MUTATORS, VISITORS};
use crate::limits::{MAX_NAMES, MAX_RANGES};
use crate::tokens::{self, Kind, Token};

// The functions and the module that the rewritten text uses.
pub(crate) const DECIMAL: &str = "decimal_";
pub(crate) const ARRAY: &str = "array_";
pub(crate) const MAP: &str = "map_";
pub(crate) const CONSTANT: &str = "constant_";
pub(crate) const TYPE_OF: &str = "type_of_";
pub(crate) const INDEX: &str = "index_";
pub(crate) const COPY: &str = "copy_";
pub(crate) const LINE: &str = "line_";
pub(crate) const MODULE: &str = "game";

/// The parts of Rhai that would reach a file, run other text, keep a function or outlast a fault.
const REFUSED: [&str; 20] = [
    "import",
    "export",
    "private",
    "eval",
    "Fn",
    "call",
    "curry",
    "try",
    "debug",
    "is_def_fn",
    "is_def_var",
    "is_shared",
    DECIMAL,
    ARRAY,
    MAP,
    CONSTANT,
    TYPE_OF,
    LINE,
    INDEX,
    COPY,
];
/// An operand, and no operator, follows each of these.
const KEYWORDS: [&str; 14] = [
    "if", "else", "switch", "while", "until", "do", "loop", "for", "in", "return", "throw",
    "break", "continue", "let",
];

/// A function that a script defines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// Its name.
    pub name: String,
    /// How many it has.
    pub parameters: usize,
    /// Where it starts.
    pub line: u32,
}

/// A place at which a script calls a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    /// The function's name.
    pub name: String,
    /// For each argument, the string that it is, if it is written as one.
    pub arguments: Vec<Option<String>>,
    /// Whether it is written after a dot. What stands before that is then its first argument.
    pub is_method: bool,
    /// Where it stands.
    pub line: u32,
}

#[derive(Default)]
pub(crate) struct Rewritten {
    pub text: String,
    pub constants: BTreeSet<String>,
    pub definitions: Vec<Definition>,
    pub calls: Vec<Call>,
}

/// A bracket that is open.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    /// That of the call with this index. Its present argument starts at this token.
    Call {
        index: usize,
        argument: usize,
    },
    Array,
    Map,
    Index,
    Other,
}

struct Rewriter<'a> {
    tokens: &'a [Token<'a>],
    out: Rewritten,
    open: Vec<Open>,
    is_in_function: bool,
    /// Whether the last token ended an operand, so that `[` is an index and `|` an operator.
    is_after_operand: bool,
    /// While the body of a function or a loop is to come, how many brackets are open around it.
    body_depth: Option<usize>,
    /// The tokens of the variables that must be copied, in order.
    chain_roots: Vec<usize>,
    /// The names in the present function, and how many variables it declares.
    names: BTreeSet<&'a str>,
    declared: usize,
}

pub(crate) fn rewrite(source: &str) -> Result<Rewritten, Fault> {
    let tokens = &tokens::of(source)?[..];
    if let Some(range) = tokens.iter().filter(|it| it.is("..")).nth(MAX_RANGES) {
        return Err(Fault::new(
            range.line,
            format!("the script has more than {MAX_RANGES} ranges"),
        ));
    }
    let (out, open) = (declarations(tokens)?, Vec::new());
    let mut rewriter = Rewriter {
        tokens,
        out,
        open,
        is_in_function: false,
        is_after_operand: false,
        body_depth: None,
        chain_roots: chains::roots(tokens),
        names: BTreeSet::new(),
        declared: 0,
    };
    let mut line = 1;
    for (at, token) in tokens.iter().enumerate() {
        let text = rewriter.token(at).map_err(|cause| Fault::new(token.line, cause))?;
        let out = &mut rewriter.out.text;
        out.extend((line..token.line).map(|_| '\n').chain(token.is_spaced.then_some(' ')));
        out.push_str(&text);
        line = token.line + token.text.matches('\n').count() as u32;
    }
    Ok(rewriter.out)
}

/// The constants and the functions at the top of the file.
fn declarations(tokens: &[Token<'_>]) -> Result<Rewritten, Fault> {
    let (mut found, mut depth) = (Rewritten::default(), 0);
    for (at, pair) in tokens.windows(2).enumerate() {
        let (word, name) = (pair[0], pair[1].text.to_owned());
        depth += i32::from(word.is("{") || word.is("#{")) - i32::from(word.is("}"));
        if depth == 0 && word.is("const") {
            found.constants.insert(name);
        } else if depth == 0 && word.is("fn") {
            let header = tokens[at + 2..].iter().take_while(|it| !it.is(")") && !it.is("fn"));
            let parameters = header.filter(|it| it.kind == Kind::Name).count();
            found.definitions.push(Definition { name, parameters, line: word.line });
        } else if depth == 0 && word.is("let") {
            let advice = format!("write `const {name}`, or set `state.{name}` in `on_start`");
            return Err(Fault::new(word.line, format!("no function could see this; {advice}")));
        }
    }
    Ok(found)
}

impl<'a> Rewriter<'a> {
    /// Whether the token so many places from `at` is one of these names or marks.
    fn has(&self, at: usize, offset: isize, words: &[&str]) -> bool {
        let token = at.checked_add_signed(offset).and_then(|it| self.tokens.get(it));
        token.is_some_and(|token| words.iter().any(|word| token.is(word)))
    }

    /// What is run in place of a token.
    fn token(&mut self, at: usize) -> Result<String, String> {
        let Token { kind, text, .. } = self.tokens[at];
        let is_after_operand = std::mem::replace(&mut self.is_after_operand, kind != Kind::Mark);
        match kind {
            Kind::Name if is_after_operand && matches!(text, "and" | "or") => {
                Err("write `&&` for `and`, and `||` for `or`".into())
            }
            Kind::Name => self.name(at, text),
            Kind::Number => number(text),
            Kind::Text => Ok(text.into()),
            Kind::Mark => self.mark(at, text, is_after_operand),
        }
    }

    fn name(&mut self, at: usize, name: &'a str) -> Result<String, String> {
        let (is_called, is_after_dot) = (self.has(at, 1, &["("]), self.has(at, -1, &[".", "?."]));
        let is_key = self.open.last() == Some(&Open::Map) && self.has(at, 1, &[":"]);
        if is_after_dot && self.is_field(at) {
            return Ok(format!("\"{name}\"]"));
        } else if is_after_dot && !is_called {
            return Ok(format!("{name}()"));
        } else if is_key {
            return Ok(format!("\"{name}\""));
        } else if REFUSED.contains(&name) {
            return Err(format!("a script cannot use `{name}`"));
        }
        self.is_in_function |= name == "fn";
        self.count_name(name)?;
        match name {
            "fn" | "loop" | "while" | "for" | "do" => self.body_depth = Some(self.open.len()),
            "switch" => self.body_depth = None,
            _ => {}
        }
        self.is_after_operand = !KEYWORDS.contains(&name);
        let is_constant = self.is_in_function && self.out.constants.contains(name);
        let changes = MUTATORS.iter().map(|it| it.0).collect::<Vec<_>>();
        if is_called && !is_after_dot && changes.contains(&name) && !self.is_defined(name) {
            return Err(format!("write this after a dot, as in `array.{name}(...)`"));
        } else if is_constant
            && self.has(at, 1, &["."])
            && self.has(at, 2, &changes)
            && self.has(at, 3, &["("])
        {
            return Err(format!("the constant `{name}` cannot change; keep it in `state`"));
        }
        Ok(match name {
            "if" if self.has(at, 1, &["false", "("]) => "if true &&".into(),
            "type_of" => TYPE_OF.into(),
            "global" if self.has(at, 1, &["::"]) => String::new(),
            _ if is_called || KEYWORDS.contains(&name) => name.into(),
            _ if name != "state" && !is_constant => match self.chain_roots.binary_search(&at) {
                Ok(_) => format!("{COPY}({name})"),
                Err(_) => name.into(),
            },
            _ if self.has(at, -1, &["let", "const", "for"]) => {
                return Err(format!("the name `{name}` is taken"));
            }
            "state" => format!("{MODULE}::state"),
            _ => format!("{CONSTANT}(\"{name}\")"),
        })
    }

    fn count_name(&mut self, name: &'a str) -> Result<(), String> {
        if name == "fn" {
            (self.names, self.declared) = Default::default();
        }
        self.names.insert(name);
        self.declared += usize::from(matches!(name, "let" | "const"));
        match self.names.len().max(self.declared).max(self.out.constants.len()) > MAX_NAMES {
            true => Err(format!("there are more than {MAX_NAMES} names here; split the function")),
            false => Ok(()),
        }
    }

    fn is_defined(&self, name: &str) -> bool {
        self.out.definitions.iter().any(|it| it.name == name)
    }

    /// Whether a name that follows a dot is a field. Rhai lets two functions do without brackets.
    fn is_field(&self, at: usize) -> bool {
        !self.has(at, 1, &["("]) && !self.has(at, 0, &["len", "is_empty"])
    }

    fn mark(&mut self, at: usize, mark: &str, is_after_operand: bool) -> Result<String, String> {
        let is_before_name = self.tokens.get(at + 1).is_some_and(|it| it.kind == Kind::Name);
        let (opens, text) = match mark {
            "." | "?." if !is_before_name => return Err("a name must follow a dot".into()),
            "." | "?." if self.is_field(at + 1) => (None, mark.replace('.', "[")),
            "::" if self.has(at, -1, &["global"]) => (None, String::new()),
            "::" => return Err("a script has no modules".into()),
            "|" | "||" if !is_after_operand => {
                (None, self.check_closure(at).map(|()| mark.into())?)
            }
            "[" if !is_after_operand => (Some(Open::Array), format!("{ARRAY}([")),
            "#{" => (Some(Open::Map), format!("{MAP}(#{{")),
            "(" => (Some(self.open_bracket(at, is_after_operand)), mark.into()),
            "{" if self.body_depth.take_if(|it| *it == self.open.len()).is_some() => {
                (Some(Open::Other), format!("{{{LINE}({});", self.tokens[at].line))
            }
            "[" | "?[" => (Some(Open::Index), format!("{mark}{INDEX}(")),
            "{" => (Some(Open::Other), mark.into()),
            ")" | "]" | "}" => (None, self.close(at, mark)),
            "," => {
                self.end_argument(at);
                (None, mark.into())
            }
            _ => (None, mark.into()),
        };
        self.open.extend(opens);
        Ok(text)
    }

    fn open_bracket(&mut self, at: usize, is_after_operand: bool) -> Open {
        let callee = self.tokens[at.saturating_sub(1)];
        if !is_after_operand || callee.kind != Kind::Name || self.has(at, -2, &["fn"]) {
            return Open::Other;
        }
        let is_method = self.has(at, -2, &[".", "?."]);
        let (name, arguments) = (callee.text.into(), vec![None; is_method.into()]);
        self.out.calls.push(Call { name, arguments, is_method, line: callee.line });
        Open::Call { index: self.out.calls.len() - 1, argument: at + 1 }
    }

    fn end_argument(&mut self, at: usize) {
        let Some(Open::Call { index, argument }) = self.open.last_mut() else { return };
        let string = match self.tokens[std::mem::replace(argument, at + 1)..at] {
            [] => return,
            [Token { text, .. }] => text.strip_prefix('"').and_then(|it| it.strip_suffix('"')),
            _ => None,
        };
        self.out.calls[*index].arguments.push(string.map(str::to_owned));
    }

    fn close(&mut self, at: usize, mark: &str) -> String {
        self.end_argument(at);
        let open = self.open.pop();
        let is_literal = matches!(open, Some(Open::Array | Open::Map));
        // After a block, a bracket or a bar may start the next statement.
        self.is_after_operand = is_literal || mark != "}";
        self.is_in_function &= !self.open.is_empty() || mark != "}";
        match open {
            Some(Open::Index) => format!("){mark}"),
            _ if is_literal => format!("{mark})"),
            _ => mark.into(),
        }
    }

    fn check_closure(&self, at: usize) -> Result<(), String> {
        let names = VISITORS.iter().map(|visitor| visitor.0);
        let is_taken = self.has(at, -1, &["("])
            && names.clone().any(|name| self.has(at, -2, &[name]) && !self.is_defined(name));
        let all = || names.collect::<Vec<_>>().join(", ");
        is_taken.then_some(()).ok_or_else(|| format!("a closure can be given only to {}", all()))
    }
}

/// No number may be one that Rhai would read as a float.
fn number(text: &str) -> Result<String, String> {
    let digits = text.replace('_', "");
    let has_radix = ["0x", "0o", "0b"].iter().any(|it| digits.starts_with(it));
    if !digits.contains('.') && (has_radix || digits.parse::<i64>().is_ok()) {
        return Ok(text.into());
    }
    let is_plain = digits.contains('.') && !digits.contains(char::is_alphabetic);
    let decimal = digits.parse::<Fx>().ok().filter(|_| is_plain);
    let cause = || format!("`{text}` is neither a whole number nor a decimal of up to 32,767");
    decimal.map(|it| format!("{DECIMAL}({})", it.to_bits())).ok_or_else(cause)
}

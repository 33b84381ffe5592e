//! Reads the small tables of numbers that traces are, as spreadsheets save them.

/// Why a link's description or a trace cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub(crate) String);

/// One row's values in the wanted columns, and its line.
pub(crate) struct Row<'a, const N: usize> {
    line: usize,
    /// The mark that might group thousands in this file.
    grouping: &'static [char],
    names: [&'static str; N],
    values: [&'a str; N],
}

impl<const N: usize> Row<'_, N> {
    pub fn error(&self, cause: impl std::fmt::Display) -> ParseError {
        ParseError(format!("line {}: {cause}", self.line))
    }

    pub fn text(&self, column: usize) -> &str {
        self.values[column]
    }

    /// A number from 0 to `most`. A comma is a decimal mark, unless it might group thousands.
    pub fn number(&self, column: usize, most: f64) -> Result<f64, ParseError> {
        let (name, text) = (self.names[column], self.values[column]);
        if text.rsplit_once(self.grouping).is_some_and(|(_, decimals)| decimals.len() == 3) {
            return Err(
                self.error(format!("{name} {text:?} is ambiguous; write it with no separator, or with other than three decimals"))
            );
        }
        let number = text.replace(',', ".").parse().ok().filter(|n| (0.0..=most).contains(n));
        number
            .ok_or_else(|| self.error(format!("{name} is {text:?}, not a number from 0 to {most}")))
    }
}

/// The rows under the first line that names all of `names`. Lines above it, blank rows and lines
/// that start with `#` are skipped.
pub(crate) fn read<'a, const N: usize>(
    text: &'a str,
    names: [&'static str; N],
) -> Result<Vec<Row<'a, N>>, ParseError> {
    let text = text.trim_start_matches('\u{feff}');
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    let mut lines = (1..).zip(text.split(ending)).filter(|(_, line)| !is_comment(line));
    let header = lines.find_map(|(_, line)| {
        [',', ';', '\t', '|'].into_iter().find_map(|separator| {
            let cells = split(line, separator);
            let column = |name| {
                cells
                    .iter()
                    .position(|cell| cell.replace([' ', '-'], "_").eq_ignore_ascii_case(name))
            };
            let columns: Option<Vec<_>> = names.into_iter().map(column).collect();
            Some((separator, columns?, cells.len()))
        })
    });
    let wanted = names.join(", ");
    let (separator, columns, width) =
        header.ok_or_else(|| ParseError(format!("no line names the columns {wanted}")))?;
    let grouping: &[char] = if separator == ';' { &[',', '.'] } else { &[','] };
    let mut rows = Vec::new();
    for (line, text) in lines {
        let cells = split(text, separator);
        let values = std::array::from_fn(|index| cells.get(columns[index]).copied().unwrap_or(""));
        let row = Row { line, grouping, names, values };
        if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            return Err(row.error(format!("it has {} values under {width} columns", cells.len())));
        }
        rows.extend(cells.iter().any(|cell| !cell.is_empty()).then_some(row));
    }
    if rows.is_empty() {
        Err(ParseError(format!("there are no rows under {wanted}")))
    } else {
        Ok(rows)
    }
}

/// A spreadsheet's errors, such as `#N/A`, are no comments.
fn is_comment(line: &str) -> bool {
    line.trim_start()
        .strip_prefix('#')
        .is_some_and(|rest| !rest.starts_with(|char: char| char.is_ascii_uppercase()))
}

fn split(line: &str, separator: char) -> Vec<&str> {
    let mut is_quoted = false;
    let is_border = |char| {
        is_quoted ^= char == '"';
        char == separator && !is_quoted
    };
    line.split(is_border).map(|cell| cell.trim().trim_matches('"').trim()).collect()
}

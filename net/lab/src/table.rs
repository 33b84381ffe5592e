//! Reads the small tables of numbers that traces are, as spreadsheets save them.

use csv::{ReaderBuilder, StringRecord};
use tercio_core::decode_text;

/// Why a link's description or a trace cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub(crate) String);

/// One row's values in the wanted columns, and its line.
pub(crate) struct Row<const N: usize> {
    line: u64,
    /// The mark that might group thousands in this file.
    grouping: &'static [char],
    names: [&'static str; N],
    values: [String; N],
}

impl<const N: usize> Row<N> {
    pub fn error(&self, cause: impl std::fmt::Display) -> ParseError {
        ParseError(format!("line {}: {cause}", self.line))
    }

    pub fn text(&self, column: usize) -> &str {
        &self.values[column]
    }

    /// A number from 0 to `most`. A comma is a decimal mark, unless it might group thousands.
    pub fn number(&self, column: usize, most: f64) -> Result<f64, ParseError> {
        let (name, text) = (self.names[column], self.text(column));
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

/// The rows under the first line that names all of `names`, with whichever separator that line has.
/// Lines above it, blank rows and lines that start with `#` are skipped.
pub(crate) fn read<const N: usize>(
    text: &str,
    names: [&'static str; N],
) -> Result<Vec<Row<N>>, ParseError> {
    let wanted = names.join(", ");
    let text = decode_text(text.as_bytes()).map_err(|error| ParseError(error.to_string()))?;
    // A blank line or a comment becomes an empty cell, so that the reader's positions count it.
    let lines = text.lines().map(|it| if it.is_empty() || is_comment(it) { " " } else { it });
    let text: String = lines.flat_map(|line| [line, "\n"]).collect();
    let header = [b',', b';', b'\t', b'|'].into_iter().find_map(|separator| {
        let mut records = records(&text, separator);
        let (columns, width) = records.find_map(|it| Some((columns(&it, names)?, it.len())))?;
        Some((separator, columns, width, records))
    });
    let (separator, columns, width, records) =
        header.ok_or_else(|| ParseError(format!("no line names the columns {wanted}")))?;
    let grouping: &[char] = if separator == b';' { &[',', '.'] } else { &[','] };
    let mut rows = Vec::new();
    for record in records.filter(|record| cells(record).any(|cell| !cell.is_empty())) {
        let cell = |index: usize| cells(&record).nth(columns[index]).unwrap_or_default().to_owned();
        let line = record.position().map_or(0, csv::Position::line);
        let row = Row { line, grouping, names, values: std::array::from_fn(cell) };
        if cells(&record).skip(width).any(|cell| !cell.is_empty()) {
            return Err(row.error(format!("it has {} values under {width} columns", record.len())));
        }
        // The reader takes all that follows an open quote for one cell, and reports nothing.
        let last = record.iter().next_back().unwrap_or_default();
        if last.ends_with('\n') && text.ends_with(&last.replace('"', "\"\"")) {
            return Err(row.error("it opens a quote that is never closed"));
        }
        rows.push(row);
    }
    if rows.is_empty() {
        Err(ParseError(format!("there are no rows under {wanted}")))
    } else {
        Ok(rows)
    }
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    let records = builder.from_reader(text.as_bytes()).into_records();
    records.map(|record| record.expect("it is text in memory, and rows may have any length"))
}

/// To CSV, the quotes in `1, "a"` are part of the cell, because a space comes before them.
fn cells(record: &StringRecord) -> impl Iterator<Item = &str> {
    record.iter().map(|cell| cell.trim().trim_matches('"').trim())
}

/// Where each of `names` is, if the record has them all.
fn columns<const N: usize>(record: &StringRecord, names: [&str; N]) -> Option<Vec<usize>> {
    let is_named = |cell: &str, name| cell.replace([' ', '-'], "_").eq_ignore_ascii_case(name);
    names.into_iter().map(|name| cells(record).position(|cell| is_named(cell, name))).collect()
}

/// A spreadsheet's errors, such as `#N/A`, are no comments.
fn is_comment(line: &str) -> bool {
    line.trim_start()
        .strip_prefix('#')
        .is_some_and(|rest| !rest.starts_with(|char: char| char.is_ascii_uppercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(text: &str) -> Result<Vec<(u64, [String; 2])>, String> {
        let rows = read(text, ["a", "b"]).map_err(|error| error.to_string())?;
        Ok(rows.into_iter().map(|row| (row.line, row.values)).collect())
    }

    #[test]
    fn a_row_keeps_its_line_among_comments_blank_lines_and_quoted_notes() {
        let text =
            "# a,\"b\r\n\r\nB,note,A\r\n\r\n2,\"one,\r\n\"\"two\"\"\r\n\",1\r\n\r\n4,, \"3\"";
        let row = |line, values: [&str; 2]| (line, values.map(String::from));
        assert_eq!(pairs(text), Ok(vec![row(5, ["1", "2"]), row(9, ["3", "4"])]));
    }

    #[test]
    fn an_open_quote_does_not_swallow_the_rows_below() {
        let error = pairs("a,b,note\n1,2,\"fast\n3,4,slow\n").unwrap_err();
        assert_eq!(error, "line 2: it opens a quote that is never closed");
    }
}

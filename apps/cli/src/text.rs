//! Figures, times and tables as text for a terminal.

pub use tercio_common::escape::{line, lines, lines_with, path, shell_word};

/// The word that stands for a variant in JSON.
pub fn word(variant: impl serde::Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

/// `count(1200, "turn")` is "1,200 turns".
pub fn count(n: u64, noun: &str) -> String {
    let ending = match n {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", indicatif::HumanCount(n))
}

/// A length of game time as "m:ss" or "h:mm:ss".
pub fn clock(seconds: f64) -> String {
    let seconds = seconds.round() as u64;
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, m, s) => format!("{m}:{s:02}"),
        (h, m, s) => format!("{h}:{m:02}:{s:02}"),
    }
}

/// Seconds since 1970 as a date and time.
pub fn utc(unix_seconds: u64) -> String {
    const END_OF_9999: u64 = 253_402_300_799;
    let time =
        std::time::UNIX_EPOCH + std::time::Duration::from_secs(unix_seconds.min(END_OF_9999));
    humantime::format_rfc3339_seconds(time).to_string()
}

/// Lays out rows in columns under a header: the first column to the left, the others to the right.
pub fn table(header: &[&str], rows: &[Vec<String>]) -> String {
    let mut cells = vec![header.iter().map(|title| title.to_string()).collect::<Vec<_>>()];
    cells.extend(rows.iter().map(|row| row.iter().map(|cell| line(cell)).collect()));
    let width = |column: usize| {
        cells.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max()
    };
    let widths: Vec<usize> = (0..header.len()).filter_map(width).collect();
    let lay_out = |row: &Vec<String>| {
        let padded = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if column == 0 { format!("{cell:<width$}") } else { format!("  {cell:>width$}") }
        });
        padded.collect::<String>().trim_end().to_owned()
    };
    cells.iter().map(lay_out).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up() {
        let rows =
            [vec!["Ana".to_owned(), "7".to_owned()], vec!["Bo".to_owned(), "1234".to_owned()]];
        assert_eq!(table(&["who", "n"], &rows), "who     n\nAna     7\nBo   1234");
    }

    #[test]
    fn figures_read_naturally() {
        assert_eq!(count(1200, "turn"), "1,200 turns");
        assert_eq!(count(2, "match"), "2 matches");
        assert_eq!(clock(59.6), "1:00");
        assert_eq!(clock(3725.0), "1:02:05");
    }
}

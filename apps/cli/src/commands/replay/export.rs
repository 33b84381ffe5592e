//! `tercio replay export`.

use std::io::Read;
use std::path::PathBuf;

use clap::ValueEnum;
use csv::{QuoteStyle, WriterBuilder};
use serde_json::{Map, Value, json};
use tercio::replay::Playback;
use tercio::rts::Rts;
use tercio::{Header, SeatId};

use super::unknown::Recording;
use crate::failure::{Failure, Result, Status};
use crate::game::{CustomGame, Playable, rts};
use crate::output::Output;
use crate::text;

#[derive(clap::Args)]
pub struct Args {
    /// The replay
    file: PathBuf,

    /// A row for each command, or for each player at intervals
    #[arg(long, value_enum, ignore_case = true, default_value = "commands")]
    what: Subject,

    /// --json always gives JSON Lines, with a summary after them
    #[arg(long, value_enum, ignore_case = true, default_value = "jsonl")]
    format: Format,

    /// Game time between rows of statistics
    #[arg(long, value_name = "TIME", default_value = "10", value_parser = super::game_time)]
    every: f64,
}

#[derive(Clone, Copy, ValueEnum)]
enum Subject {
    Commands,
    Statistics,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Jsonl,
    Csv,
}

struct Rows<'a> {
    out: &'a Output,
    format: Format,
    count: u64,
}

pub fn run<E: CustomGame>(args: &Args, out: &Output) -> Result<Status> {
    super::with_playback!(E, &args.file, out, show(args, out) else |source| show_unknown(source, args, out))
}

/// A game that extends the RTS has the RTS's commands. Any other's are given as bytes.
fn show_unknown(source: impl Read, args: &Args, out: &Output) -> Result<Status> {
    let recording = Recording::read(&args.file, source, out)?;
    if let Subject::Statistics = args.what {
        return Err(Failure::file(
            &args.file,
            "statistics need the game's code; use its own command",
        ));
    }
    let (setup, mut rows) =
        (rts::setup_of(&recording.header), Rows { out, format: args.format, count: 0 });
    for turn in recording.turns.iter().take_while(|_| !out.is_closed()) {
        for envelope in turn.commands() {
            let known = tercio::decode(envelope.bytes()).ok().zip(setup.as_ref());
            let known = known.and_then(|(command, setup)| <Rts>::describe(&command, setup));
            let (kind, command) =
                known.unwrap_or_else(|| ("custom".into(), json!({ "bytes": envelope.bytes() })));
            let (number, details) = (turn.number(), json!({ "kind": kind, "command": command }));
            rows.print(&recording.header, (number, number), envelope.seat(), details);
        }
    }
    out.record(&json!({ "rows": rows.count }));
    Ok(recording.status())
}

fn show<G: Playable>(mut playback: Playback<G>, args: &Args, out: &Output) -> Result<Status> {
    let mut rows = Rows { out, format: args.format, count: 0 };
    match args.what {
        Subject::Commands => {
            for (turn, seat, command) in playback.commands().take_while(|_| !out.is_closed()) {
                let setup = playback.runner().setup();
                let (kind, command) = command.and_then(|it| G::describe(&it, setup)).unzip();
                rows.print(
                    playback.header(),
                    (turn, turn),
                    seat,
                    json!({ "kind": kind, "command": command }),
                );
            }
        }
        Subject::Statistics => {
            playback.discard_snapshots();
            let stride = super::position_at(&playback, args.every).max(1);
            while !out.is_closed() && playback.position() < playback.length() {
                playback.seek(playback.position().saturating_add(stride));
                for (seat, figures) in G::statistics(playback.runner()) {
                    let position = playback.position();
                    rows.print(playback.header(), (position - 1, position), seat, figures);
                }
            }
        }
    }
    out.record(&json!({ "rows": rows.count }));
    Ok(super::soundness(&mut playback, out))
}

impl Rows<'_> {
    /// The row is about `turn`, at the moment when `position` turns have run.
    fn print(
        &mut self,
        header: &Header,
        (turn, position): (u64, u64),
        seat: SeatId,
        details: Value,
    ) {
        let name = header.start().seats().get(seat.index()).map(|seat| seat.name());
        let lead = json!({ "turn": turn, "game_seconds": header.game_time(position).as_secs_f64(), "player": seat.0, "name": name });
        let row: Map<_, _> =
            [lead, details].iter().filter_map(Value::as_object).flat_map(Map::clone).collect();
        self.out.emit(&row, || match self.format {
            Format::Jsonl => ascii_json(&json!(row)),
            Format::Csv => csv_row(&row, self.count == 0),
        });
        self.count += 1;
    }
}

/// JSON in which every character that could steer a terminal is escaped.
fn ascii_json(value: &Value) -> String {
    let escape = |unit: u16| match char::from_u32(unit.into()) {
        Some(letter @ ' '..='~') => letter.to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    value.to_string().encode_utf16().map(escape).collect()
}

/// A line of CSV without its line break, under a line of titles if it `is_first`.
fn csv_row(row: &Map<String, Value>, is_first: bool) -> String {
    let line = |quotes, fields: Vec<String>| {
        let mut writer = WriterBuilder::new().quote_style(quotes).from_writer(Vec::new());
        writer.write_record(fields).expect("memory takes any record");
        let bytes = writer.into_inner().expect("memory takes any record");
        String::from_utf8(bytes).expect("the fields are text")
    };
    let titles = is_first.then(|| line(QuoteStyle::Necessary, row.keys().cloned().collect()));
    let values = line(QuoteStyle::NonNumeric, row.values().map(csv_field).collect());
    titles.unwrap_or_default() + values.trim_end_matches('\n')
}

/// Text that a spreadsheet would run as a formula gets a leading apostrophe.
fn csv_field(value: &Value) -> String {
    let text = match value {
        Value::Null => return String::new(),
        Value::Number(number) => return number.to_string(),
        Value::String(text) => text::line(text),
        other => ascii_json(other),
    };
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text() {
        let row = json!({ "gold": -5, "name": "=1+\"A\",\n", "kind": "-5" });
        let (row, line) = (row.as_object().unwrap(), r#"-5,"'=1+""A"",\n","'-5""#);
        assert_eq!(csv_row(row, false), line);
        assert_eq!(csv_row(row, true), format!("gold,name,kind\n{line}"));
        assert_eq!(ascii_json(&json!("é\u{202e}😀")), r#""\u00e9\u202e\ud83d\ude00""#);
    }
}

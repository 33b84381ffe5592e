//! Writing a replay after the fact, and describing one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use tercio::net::Ending;
use tercio::replay::{Footer, Playback, Provenance, Recorder, Verification};
use tercio::rts::{Command, Rts, Rules};
use tercio::{Runner, Session, Simulation};

use crate::{Error, Result, facts, lobby};

/// Writes the match so far, which it runs again for the hashes. One that goes on makes a saved game.
/// If the name is taken, the file gets a free one beside it. Returns its path.
pub fn save_replay<S: Simulation>(session: &Session<S>, path: &Path) -> Result<PathBuf> {
    let status = session.status();
    let turns: Vec<_> = (0..).map_while(|number| session.turn(number)).collect();
    // A thin client's header has the true seed only once it has the turns.
    let header = session.header().ok_or_else(Error::not_started)?;
    let played = match &status.ending {
        Some(Ending::Finished(verdict)) => Some(verdict.turns()),
        _ if status.is_thin() => None,
        _ => Some(session.confirmed().map_or(0, Runner::turns)),
    };
    if played.is_none_or(|played| (turns.len() as u64) < played) {
        return Err(Error::State(
            "this player does not have the match's turns yet; under state sync, and in a \
             matchmaker's match, a player has no log until the end"
                .into(),
        ));
    }
    let unwritable = |error| Error::File(format!("cannot write {}: {error}", path.display()));
    let (mut game, recorder) =
        (Runner::<S>::new(&header)?, Recorder::create(path).map_err(unwritable)?);
    recorder.start(header, Provenance::default());
    for turn in turns {
        game.run_turn(&turn);
        recorder.turn(turn);
        recorder.check(game.turns() - 1, game.hash());
    }
    if matches!(status.ending, Some(Ending::Finished(_))) {
        recorder
            .finish(Footer::new().with_final_hash(game.hash()).with_outcome(game.outcome()), None);
    }
    let written = recorder.path().unwrap_or(path).to_owned();
    recorder.close().map(|()| written).map_err(unwritable)
}

/// What running a replay again has shown.
pub fn verification(it: &Verification) -> Value {
    json!({
        "status": it.status(), "message": it.message(), "turns": it.turns(),
        "seconds": it.game_time().as_secs_f64(), "first_bad_turn": it.first_bad_turn(),
        "hash": it.final_hash().map(|it| it.to_string()),
        "signed_by": it.signed_by().map(|it| it.to_string()),
        "outcome": it.outcome().map(lobby::outcome),
    })
}

const COLUMNS: [&str; 9] = ["turn", "second", "seat", "do", "name", "x", "y", "target", "selected"];

/// A replay's commands, as a list for each column. A row has null where a column does not apply.
pub fn command_columns(playback: &Playback<Rts>) -> Value {
    let (rules, mut columns) = (playback.runner().setup().rules(), COLUMNS.map(|_| Vec::new()));
    // The size of each selection, where its command gives that.
    let mut sizes = BTreeMap::new();
    for (turn, seat, command) in playback.commands() {
        let selected = match &command {
            Some(Command::Select { selection, units }) => {
                Some(*sizes.entry((seat, *selection)).insert_entry(units.iter().count()).get())
            }
            Some(
                Command::SelectBox { selection: to, .. }
                | Command::CopySelection { to, add: true, .. },
            ) => sizes.remove(&(seat, *to)).and(None),
            Some(Command::CopySelection { from, to, .. }) => match sizes.get(&(seat, *from)) {
                Some(&size) => Some(*sizes.entry((seat, *to)).insert_entry(size).get()),
                None => sizes.remove(&(seat, *to)).and(None),
            },
            Some(Command::Order { selection, .. }) => sizes.get(&(seat, *selection)).copied(),
            _ => None,
        };
        let it = Value::Object(command.map(|it| fields(rules, it)).unwrap_or_default());
        let names = ["unit", "research", "ability", "item", "resource", "name", "text"];
        let row = [
            json!(turn),
            json!(playback.header().game_time(turn).as_secs_f64()),
            json!(seat),
            it["do"].clone(),
            json!(names.iter().find_map(|&key| it[key].as_str())),
            it["to"][0].clone(),
            it["to"][1].clone(),
            it["target"].clone(),
            json!(selected),
        ];
        columns.iter_mut().zip(row).for_each(|(column, cell)| column.push(cell));
    }
    COLUMNS.into_iter().zip(columns).collect()
}

fn fields(rules: &Rules, command: Command) -> Map<String, Value> {
    let (verb, raw) = facts::variant(&command);
    let mut fields = Map::from_iter([("do".to_owned(), verb.into())]);
    let aim = match command {
        Command::Order { order, .. } => return facts::order(rules, order),
        Command::Rally { target, .. } => facts::aim(target),
        Command::Ping { at } => Some(("to", facts::place(at))),
        _ => None,
    };
    for (key, value) in raw.as_object().into_iter().flatten().filter(|(key, _)| *key != "target") {
        // A command calls a type `unit`, where an event calls it `kind`.
        let readable = facts::readable(rules, if key == "unit" { "kind" } else { key }, value);
        fields.insert(key.clone(), readable.unwrap_or_else(|| value.clone()));
    }
    fields.extend(aim.map(|(key, value)| (key.to_owned(), value)));
    fields
}

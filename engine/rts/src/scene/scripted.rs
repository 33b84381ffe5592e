//! The part of a scenario that tests a custom game: its options, its players' input and what is
//! expected of it.

use tercio_core::{Seat, SeatId, Simulation};

use super::file::{Expect, File};
use super::steps::time;
use crate::command::Command;
use crate::document::{Fault, canonical};
use crate::game::Rts;
use crate::script::Script;

/// Gives the first seat the scenario's options.
pub(super) fn choose_options(
    file: &File,
    script: Option<&Script>,
    seat: &mut Seat,
) -> Result<(), Fault> {
    let known = script.into_iter().flat_map(Script::options).map(|it| it.name());
    for name in file.options.keys() {
        if !known.clone().any(|it| it == name) {
            return Err(Fault::unknown("options", "option", name, known));
        }
        *seat =
            seat.clone().with_option(name, file.options.get::<String>(name).unwrap_or_default());
    }
    Ok(())
}

/// Each input's tick, seat and command, in reverse order.
pub(super) fn inputs(file: &File) -> Result<Vec<(u32, SeatId, Command)>, Fault> {
    let mut all = Vec::new();
    for (index, input) in file.input.iter().enumerate() {
        let path = format!("input[{index}]");
        let command = match (&input.chat, &input.press) {
            (Some(line), None) => Command::from_chat(line),
            (None, Some(name)) => Some(Command::Press { name: name.clone(), answer: input.answer }),
            _ => None,
        };
        let cause = "an input needs either `press`, or a line of `chat` that starts with `-`";
        let command = command.ok_or_else(|| Fault::new(&path, cause))?;
        all.push((time(path + ".second", input.second)?, SeatId(input.player), command));
    }
    all.sort_by_key(|&(tick, ..)| tick);
    all.reverse();
    Ok(all)
}

/// The script's fault, and each way in which the match is not as expected.
pub(super) fn failures(expect: &Expect, rts: &Rts) -> Vec<String> {
    let outcome = rts.outcome();
    let winner = expect.winner.filter(|&team| outcome.winner() != Some(team));
    let winner = winner.map(|team| format!("team {team} has not won"));
    let variables = expect.state.keys().filter_map(|name| {
        let found = rts.view_all().script_variables().find(|it| canonical(it.0) == name);
        let (found, wanted) =
            (found.map_or("()".into(), |it| it.1), expect.state.get::<String>(name).ok()?);
        (found != wanted).then(|| format!("`state.{name}` is {found}, not {wanted}"))
    });
    outcome.fault().map(str::to_owned).into_iter().chain(winner).chain(variables).collect()
}

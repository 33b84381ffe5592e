//! How a match went for one peer, and its summary.

use std::path::PathBuf;

use serde_json::json;
use tercio::net::{self, Confirmation, Ending, Report, Verdict};
use tercio::{EndReason, Header, Outcome, Seat, SeatOutcome, SeatResult};

use crate::failure::{Failure, Result, Status};
use crate::game::rts;
use crate::output::Output;
use crate::{records, report, text};

/// How a match went for one peer.
pub struct PeerResult {
    pub report: Report,
    pub ending: Option<Ending>,
    /// The match, if it started.
    pub header: Option<Header>,
    pub seed: Option<u64>,
    /// The match's game, if this peer was refused for playing another.
    pub other_game: Option<String>,
    pub replay: Option<PathBuf>,
    pub recording: std::io::Result<()>,
}

impl PeerResult {
    pub fn verdict(&self) -> Option<&Verdict> {
        if let Some(Ending::Finished(verdict)) = &self.ending { Some(verdict) } else { None }
    }

    /// The result. In a match that this peer had to abandon, every seat is undecided.
    fn outcome(&self) -> Option<Outcome> {
        let (Some(Ending::Failed(net::Failure::NoMajority)), Some(header)) =
            (&self.ending, &self.header)
        else {
            return self.verdict().map(Verdict::outcome).cloned();
        };
        let undecided = |seat: &Seat| SeatOutcome::new(seat.team(), SeatResult::Undecided);
        Some(Outcome::new(header.start().seats().iter().map(undecided)).ended(EndReason::Abandoned))
    }

    pub fn status(&self) -> Status {
        match &self.ending {
            Some(Ending::Finished(verdict)) => {
                let agrees = verdict.final_hash().is_none()
                    || verdict.final_hash() == self.report.final_hash;
                let desynced = verdict.outcome().end() == Some(EndReason::Desync)
                    || verdict.confirmation() == Confirmation::Disputed;
                Status::of_check(agrees && !desynced && verdict.outcome().fault().is_none())
            }
            Some(Ending::Failed(_)) => Status::Remote,
            _ => Status::Success,
        }
    }
}

pub fn summarize(played: PeerResult, out: &Output) -> Result<Status> {
    let failure = if let Some(Ending::Failed(failure)) = &played.ending {
        Some(failure.to_string())
    } else {
        None
    };
    if let (None, Some(failure)) = (&played.header, &failure) {
        return Err(Failure::remote(text::line(failure)));
    }
    let verdict = played.verdict();
    let replay = played.replay.as_deref().filter(|_| played.header.is_some());
    let mut record = records::report(&played.report);
    record["seed"] = json!(played.seed);
    record["winner"] = json!(verdict.and_then(|verdict| verdict.outcome().winner()));
    record["outcome"] = json!(played.outcome());
    record["factions"] = json!(played.header.as_ref().map(rts::factions));
    record["confirmation"] = json!(verdict.map(Verdict::confirmation));
    record["replay"] = json!(replay.map(|path| path.to_string_lossy()));
    record["message"] = json!(failure);
    out.emit(&record, || {
        let Some(header) = &played.header else { return "The match did not start.".into() };
        let unfinished = match played.ending {
            Some(Ending::Failed(net::Failure::NoMajority)) => {
                "Abandoned. To play on, give the replay to `tercio host --resume`."
            }
            _ => "Left before the end.",
        };
        let result = verdict.map_or(unfinished.into(), |verdict| {
            let outcome = verdict.outcome();
            format!(
                "Result, {}: {}.\n\n{}",
                verdict.confirmation(),
                report::result(outcome),
                report::seats(header, outcome)
            )
        });
        let replay =
            replay.map(|path| format!("\n\nReplay: {}", text::path(path))).unwrap_or_default();
        format!("{result}\n\n{}{replay}", report::peers(std::slice::from_ref(&played.report)))
    });
    failure.iter().for_each(|failure| out.note(format_args!("error: {}", text::line(failure))));
    let (Some(_), Err(cause)) = (&played.header, &played.recording) else {
        return Ok(played.status());
    };
    out.note(format_args!("error: the replay could not be written in full: {cause}"));
    Ok(played.status().max(Status::BadInput))
}

//! One peer without a display, as `host`, `join` and `demo` run it.

mod console;
mod events;
mod flags;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::ProgressBar;
use serde_json::json;
use tercio::net::{self, Client, Confirmation, Ending, Event, Peer, Report, Verdict};
use tercio::{EndReason, Outcome, Seat, SeatId, SeatOutcome, SeatResult, Start};

use self::console::Typed;
pub use self::flags::PlayerFlags;
use crate::failure::{Failure, Result, Status};
use crate::game::Playable;
use crate::output::Output;
use crate::signals::Interrupt;
use crate::thin_flags::ThinFlags;
use crate::{records, report, text};

/// How soon a typed line or Ctrl-C is noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How often `--json` says how far the match is.
const PROGRESS_TURNS: u64 = 100;

pub struct Player<G: Playable> {
    client: Client<G>,
    /// Whether a bot plays this peer's own seat.
    is_bot: bool,
    bots: BTreeMap<SeatId, G::Bot>,
}

/// How a match went for one peer.
pub struct Played {
    pub report: Report,
    pub ending: Ending,
    pub start: Option<Start>,
    pub seed: Option<u64>,
    /// The match's game, if this peer was refused for playing another.
    pub other_game: Option<String>,
    pub replay: Option<PathBuf>,
    pub recording: std::io::Result<()>,
}

impl<G: Playable> Player<G> {
    pub fn new(mut client: Client<G>, is_bot: bool, thin: &ThinFlags) -> Self {
        client.enable_state_sync(thin.sync());
        Self { client, is_bot, bots: BTreeMap::new() }
    }

    /// Plays to the end. `between` runs after each update, with the events since the last.
    pub fn play(
        mut self,
        interrupt: &Interrupt,
        mut between: impl FnMut(&mut Client<G>, Vec<Event>),
    ) -> Played {
        let ending = loop {
            self.update();
            let ending = self.client.peer().ending();
            let events = std::iter::from_fn(|| self.client.peer_mut().poll_event()).collect();
            between(&mut self.client, events);
            match ending {
                Some(ending) => break ending,
                None if interrupt.is_asked() => self.client.peer_mut().quit(),
                None => {}
            }
            self.client.peer().wait(POLL_INTERVAL);
        };
        let start = self.client.runner().map(|runner| runner.start().clone());
        let seed = known_seed(self.client.peer());
        let recording = self.client.peer_mut().close();
        let replay = self.client.peer().replay_path().map(Path::to_owned);
        let (report, other_game) = (self.client.peer().report(), self.client.peer().other_game());
        Played { report, ending, start, seed, other_game, replay, recording }
    }

    fn update(&mut self) {
        self.seat_bots();
        let mut all_moves = Vec::new();
        self.client.update_with(|runner| {
            let bots = self.bots.iter_mut();
            all_moves.extend(bots.map(|(&seat, bot)| (seat, G::think(bot, runner, seat))));
        });
        self.client.drain_events().for_each(drop);
        // A bot whose move is turned down, as at the end of a match, just thinks again.
        for (seat, moves) in all_moves {
            let is_own = self.client.peer().seat() == Some(seat);
            if let Some(input) = moves.input {
                let _ = match is_own {
                    true => self.client.set_input(&input),
                    false => self.client.set_input_for(seat, &input),
                };
            }
            for command in moves.commands {
                let _ = match is_own {
                    true => self.client.send(&command),
                    false => self.client.send_for(seat, &command),
                };
            }
        }
    }

    /// Bots' seats pass to another player when theirs leaves.
    fn seat_bots(&mut self) {
        let (peer, Some(runner)) = (self.client.peer(), self.client.runner()) else { return };
        let seats: Vec<_> =
            peer.seat().filter(|_| self.is_bot).into_iter().chain(peer.bots()).collect();
        self.bots.retain(|seat, _| seats.contains(seat));
        for seat in seats {
            self.bots.entry(seat).or_insert_with(|| G::bot(seat, runner.start().seed()));
        }
    }
}

impl Played {
    pub fn verdict(&self) -> Option<&Verdict> {
        if let Ending::Finished(verdict) = &self.ending { Some(verdict) } else { None }
    }

    /// The result, or what stands for one in a match that this peer had to abandon.
    fn outcome(&self) -> Option<Outcome> {
        let (Ending::Failed(net::Failure::NoMajority), Some(start)) = (&self.ending, &self.start)
        else {
            return self.verdict().map(Verdict::outcome).cloned();
        };
        let undecided = |seat: &Seat| SeatOutcome::new(seat.team(), SeatResult::Undecided);
        Some(Outcome::new(start.seats().iter().map(undecided)).ended(EndReason::Abandoned))
    }

    pub fn status(&self) -> Status {
        match &self.ending {
            Ending::Finished(verdict) => {
                let agrees = verdict.final_hash().is_none()
                    || verdict.final_hash() == self.report.final_hash;
                let desynced = verdict.outcome().end() == Some(EndReason::Desync)
                    || verdict.confirmation() == Confirmation::Disputed;
                Status::of_check(agrees && !desynced)
            }
            Ending::Failed(_) => Status::Remote,
            _ => Status::Success,
        }
    }
}

/// A bar that counts a match's turns.
pub fn turn_bar<G: Playable>(client: &Client<G>, out: &Output) -> ProgressBar {
    out.progress(client.peer().header().and_then(|header| header.turn_limit()), "turns")
}

/// Plays as `host` and `join` do: with events printed, and perhaps a console.
pub fn narrated<G: Playable>(
    mut client: Client<G>,
    flags: &PlayerFlags,
    interrupt: &Interrupt,
    out: &Output,
) -> Played {
    if let Some(turn) = flags.inject_desync {
        client.inject_desync(turn, G::tamper);
    }
    if let Some(cause) = client.peer().home_trouble() {
        out.note(format_args!(
            "warning: {}; play goes on, but set TERCIO_HOME to a folder that can keep the replay and the seat",
            text::line(cause)
        ));
    }
    if flags.console {
        out.note(console::HELP);
    }
    let (mut bar, mut trouble, mut new_seat) = (ProgressBar::hidden(), None, None);
    let played = Player::new(client, flags.bot, &flags.thin).play(interrupt, |client, events| {
        for event in events {
            match &event {
                Event::Joined { seat, .. } => new_seat = *seat,
                Event::Lobby(lobby) if !lobby.is_closed() => match new_seat.take() {
                    Some(seat) => flags.take_seat(client.peer_mut(), seat),
                    None => flags.stay_ready(client.peer_mut(), lobby),
                },
                Event::Started => bar = turn_bar(client, out),
                Event::Ended(_) => bar.set_message("until all players have heard the result"),
                _ => {}
            }
            events::print(&event, client, &flags.desync_dir, out);
        }
        let turns = client.runner().map_or(0, |runner| runner.turns());
        if turns / PROGRESS_TURNS > bar.position() / PROGRESS_TURNS {
            out.record(&json!({ "event": "progress", "turns": turns }));
        }
        bar.set_position(turns);
        if flags.console && client.peer().lobby().is_some() {
            console::lines().iter().for_each(|line| obey(line, client, out));
        }
        let before = std::mem::replace(&mut trouble, client.peer().recording_trouble());
        if let (None, Some(cause)) = (before, &trouble) {
            out.note(format_args!("warning: the replay cannot be written ({cause}); play goes on"));
        }
    });
    drop(bar);
    played
}

fn obey<G: Playable>(line: &str, client: &mut Client<G>, out: &Output) {
    match console::parse(line, client.peer().seat()) {
        Ok(Typed::Request(request)) => client.peer_mut().request(request),
        Ok(Typed::Quit) => client.peer_mut().quit(),
        Err(why) => out.note(why),
    }
}

/// A thin client learns the seed only with the log, after the result.
fn known_seed(peer: &Peer) -> Option<u64> {
    peer.header().filter(|_| peer.knows_seed()).map(|header| header.start().seed())
}

pub fn summarize(played: Played, out: &Output) -> Result<Status> {
    let failure =
        if let Ending::Failed(failure) = &played.ending { Some(failure.to_string()) } else { None };
    if let (None, Some(failure)) = (&played.start, &failure) {
        return Err(Failure::remote(text::line(failure)));
    }
    let verdict = played.verdict();
    let replay = played.replay.as_deref().filter(|_| played.start.is_some());
    let mut record = records::report(&played.report);
    record["seed"] = json!(played.seed);
    record["winner"] = json!(verdict.and_then(|verdict| verdict.outcome().winner()));
    record["outcome"] = json!(played.outcome());
    record["confirmation"] = json!(verdict.map(Verdict::confirmation));
    record["replay"] = json!(replay.map(|path| path.to_string_lossy()));
    record["message"] = json!(failure);
    out.emit(&record, || {
        let Some(start) = &played.start else { return "The match did not start.".into() };
        let unfinished = match played.ending {
            Ending::Failed(net::Failure::NoMajority) => {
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
                report::seats(start, outcome)
            )
        });
        let replay =
            replay.map(|path| format!("\n\nReplay: {}", text::path(path))).unwrap_or_default();
        format!("{result}\n\n{}{replay}", report::peers(std::slice::from_ref(&played.report)))
    });
    failure.iter().for_each(|failure| out.note(format_args!("error: {}", text::line(failure))));
    let (Some(_), Err(cause)) = (&played.start, &played.recording) else {
        return Ok(played.status());
    };
    out.note(format_args!("error: the replay could not be written in full: {cause}"));
    Ok(played.status().max(Status::BadInput))
}

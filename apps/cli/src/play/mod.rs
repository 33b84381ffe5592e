//! One peer without a display, as `host`, `join` and `demo` run it.

mod console;
mod events;
mod flags;
mod result;

use std::time::Duration;

use indicatif::ProgressBar;
use serde_json::json;
use tercio::net::{Client, Event, Peer, Request};
use tercio::session::{Closed, Move};
use tercio::{Runner, Session};

use self::console::Line;
pub use self::flags::PeerFlags;
pub use self::result::{PeerResult, summarize};
use crate::game::Playable;
use crate::output::Output;
use crate::script_log::ScriptLog;
use crate::signals::Interrupt;
use crate::text;

/// How soon a typed line or Ctrl-C is noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How often `--json` says how far the match is.
const PROGRESS_TURNS: u64 = 100;

pub fn client<G: Playable>(session: &Session<G>) -> &Client<G> {
    session.client().expect("these commands play online")
}

fn client_mut<G: Playable>(session: &mut Session<G>) -> &mut Client<G> {
    session.client_mut().expect("these commands play online")
}

/// Plays an online match. `between` runs after each update, with the events since the last.
pub fn to_the_end<G: Playable>(
    mut session: Session<G>,
    interrupt: &Interrupt,
    mut between: impl FnMut(&mut Session<G>, Vec<Event>),
) -> PeerResult {
    loop {
        session.update(Duration::ZERO);
        // This is read before the events are, so that the last of them is not missed.
        let is_over = session.is_over();
        let events = std::iter::from_fn(|| session.poll_net_event()).collect();
        between(&mut session, events);
        if is_over {
            break;
        } else if interrupt.is_asked() {
            client_mut(&mut session).peer_mut().quit();
        }
        client(&session).peer().wait(POLL_INTERVAL);
    }
    let started = session.runner().zip(session.header());
    let header = started.map(|(runner, header)| {
        header.clone().with_start(with_present_names(runner.start(), &session))
    });
    let peer = client(&session).peer();
    let (seed, other_game) = (known_seed(peer), peer.other_game());
    let Closed { status, recording } = session.close().wait();
    let (report, ending, replay) = (status.report, status.ending, status.replay_path);
    PeerResult { report, ending, header, seed, other_game, replay, recording }
}

/// A bar that counts a match's turns.
pub fn turn_bar<G: Playable>(session: &Session<G>, out: &Output) -> ProgressBar {
    out.progress(session.header().and_then(|header| header.turn_limit()), "turns")
}

/// Plays as `host` and `join` do: with events printed, and perhaps a console.
pub fn narrated<G: Playable>(
    mut session: Session<G>,
    flags: &PeerFlags,
    interrupt: &Interrupt,
    out: &Output,
) -> PeerResult {
    if let Some(turn) = flags.inject_desync {
        client_mut(&mut session).inject_desync(turn, G::corrupt);
    }
    if let Some(cause) = client(&session).peer().home_trouble() {
        out.note(format_args!(
            "warning: {}; play goes on, but set TERCIO_HOME to a folder that can keep the replay and the seat",
            text::line(cause)
        ));
    }
    if flags.console {
        out.note(console::HELP);
    }
    let (mut bar, mut trouble, mut new_seat) = (ProgressBar::hidden(), None, None);
    let mut log = ScriptLog::default();
    to_the_end(session, interrupt, move |session, events| {
        for event in events {
            match &event {
                Event::Joined { seat, .. } => new_seat = *seat,
                Event::Lobby(lobby) if !lobby.is_closed() => match new_seat.take() {
                    Some(seat) => flags.take_seat(seat).for_each(|it| session.request(it)),
                    None => {
                        let request = flags.stay_ready(session.seat(), lobby);
                        request.into_iter().for_each(|it| session.request(it));
                    }
                },
                Event::Started => bar = turn_bar(session, out),
                Event::Ended(_) => bar.set_message("until all players have heard the result"),
                _ => {}
            }
            events::print(&event, client(session), &flags.desync_dir, out);
        }
        session.confirmed().into_iter().for_each(|it| log.note(it.state().script_log(), out));
        let turns = session.runner().map_or(0, Runner::turns);
        if turns / PROGRESS_TURNS > bar.position() / PROGRESS_TURNS {
            out.record(&json!({ "event": "progress", "turns": turns }));
        }
        bar.set_position(turns);
        if flags.console && session.status().lobby.is_some() {
            console::lines().iter().for_each(|line| obey(line, session, out));
        }
        let before = std::mem::replace(&mut trouble, client(session).peer().recording_trouble());
        if let (None, Some(cause)) = (before, &trouble) {
            out.note(format_args!("warning: the replay cannot be written ({cause}); play goes on"));
        }
    })
}

fn obey<G: Playable>(line: &[u8], session: &mut Session<G>, out: &Output) {
    match console::read(line, session.seat()) {
        Ok(Some(Line::Request(request))) => {
            if let (Request::Chat(line), Some(_)) = (&request, session.runner())
                && let Some(Err(why)) =
                    G::chat_command(line).map(|it| session.submit(None, &Move::Command(it)))
            {
                out.note(why);
            }
            session.request(request);
        }
        Ok(Some(Line::Quit)) => client_mut(session).peer_mut().quit(),
        Ok(None) => {}
        Err(why) => out.note(why),
    }
}

/// A thin client learns the seed only with the log, after the result.
pub fn known_seed(peer: &Peer) -> Option<u64> {
    peer.header().filter(|_| peer.knows_seed()).map(|header| header.start().seed())
}

/// A late player has given a bot's seat another name.
fn with_present_names<G: Playable>(start: &tercio::Start, session: &Session<G>) -> tercio::Start {
    let lobby = session.status().lobby.unwrap_or_default();
    let named = |(index, seat): (usize, &tercio::Seat)| {
        seat.clone().with_name(lobby.seats().get(index).map_or(seat.name(), |it| it.seat().name()))
    };
    start.clone().with_seats(start.seats().iter().enumerate().map(named))
}

//! A match's events, as JSON lines or as sentences.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tercio::net::{Client, DesyncReport, Event, Lobby, LobbySeat, Peer, Route, Spectator};
use tercio::{LeaveReason, Occupant, SeatId, Simulation};

use crate::output::Output;
use crate::{files, records, text};

pub fn print(event: &Event, client: &Client<impl Simulation>, desync_dir: &Path, out: &Output) {
    let described = match event {
        Event::Desync(report) => Some(desync(report, client, desync_dir, out)),
        other => of_match(other, client.peer()).or_else(|| of_link(other, client.peer())),
    };
    if let Some((record, sentence)) = described {
        out.emit(&record, || sentence);
    }
}

fn name(peer: &Peer, seat: SeatId) -> String {
    let lobby = peer.lobby().unwrap_or_default();
    lobby
        .seats()
        .get(seat.index())
        .map_or(format!("Seat {seat}"), |place| text::line(place.seat().name()))
}

fn of_match(event: &Event, peer: &Peer) -> Option<(Value, String)> {
    Some(match event {
        Event::Joined { seat, .. } => (
            json!({ "event": "joined", "player": seat, "invite": peer.invitation(), "link": peer.link() }),
            seat.map_or("Joined as a spectator.".into(), |seat| format!("Joined in seat {seat}."))
                + guests_invitation(peer).as_str(),
        ),
        Event::Lobby(lobby) if !lobby.is_closed() => of_lobby(lobby),
        Event::Started => {
            let seed = super::known_seed(peer);
            let with_seed = seed.map(|seed| format!(", with seed {seed}")).unwrap_or_default();
            (
                json!({ "event": "started", "player": peer.seat(), "seed": seed }),
                format!("The match is on{with_seed}."),
            )
        }
        Event::Chat { from, team_only, text, .. } => {
            let (who, to) = (
                from.map_or("A spectator".into(), |seat| name(peer, seat)),
                if *team_only { " to allies" } else { "" },
            );
            let record =
                json!({ "event": "chat", "player": from, "team_only": team_only, "text": text });
            (record, format!("<{who}{to}> {}", text::line(text)))
        }
        Event::Paused(seat) => {
            (json!({ "event": "paused", "player": seat }), format!("{} paused.", name(peer, *seat)))
        }
        Event::Resumed(seat) => {
            (json!({ "event": "resumed", "player": seat }), "Play goes on.".into())
        }
        Event::Speed(permille) => {
            let speed = f64::from(*permille) / 1000.0;
            (json!({ "event": "speed", "speed": speed }), format!("The speed is {speed}x."))
        }
        Event::Spectators(spectators) => of_spectators(spectators),
        Event::KeptBehind(ms) => (
            json!({ "event": "kept_behind", "delay_ms": ms }),
            format!("This spectator stays {} s behind until the match ends.", ms.div_ceil(1_000)),
        ),
        Event::Missed(count) => (
            json!({ "event": "missed", "events": count }),
            format!("{} came too fast to be shown.", text::count(*count, "event")),
        ),
        Event::Repaired => {
            (json!({ "event": "repaired" }), "This peer's state has been repaired.".into())
        }
        Event::Denied(why) => {
            (json!({ "event": "denied", "message": why }), format!("Denied: {}.", text::line(why)))
        }
        _ => return None,
    })
}

/// A host has printed its own already.
fn guests_invitation(peer: &Peer) -> String {
    let is_guest = peer.hosting_player().is_none_or(|host| Some(host) != peer.seat());
    peer.link()
        .or(peer.invitation().map(|it| it.to_string()))
        .filter(|_| is_guest)
        .map(|it| format!(" The invitation is {it}"))
        .unwrap_or_default()
}

fn of_link(event: &Event, peer: &Peer) -> Option<(Value, String)> {
    let about = |event: &str, seat: &SeatId, words: &str| {
        (json!({ "event": event, "player": seat }), format!("{} {words}.", name(peer, *seat)))
    };
    Some(match event {
        Event::Lagging(seats) => {
            let names: Vec<_> = seats.iter().map(|&seat| name(peer, seat)).collect();
            let sentence = if names.is_empty() {
                "Nobody lags.".into()
            } else {
                format!("Lagging: {}.", names.join(", "))
            };
            (json!({ "event": "lagging", "lagging": seats }), sentence)
        }
        Event::Away(seat) => about("away", seat, "is out of reach; play goes on"),
        Event::Returned(seat) => about("returned", seat, "is back"),
        Event::TookSeat { seat, name, .. } => {
            let (mut record, sentence) = about("took_seat", seat, "takes over from a bot");
            record["name"] = json!(name);
            (record, sentence)
        }
        Event::Route(route) => {
            let way = if *route == Route::Direct { "directly" } else { "through the relay" };
            (json!({ "event": "route", "route": route }), format!("The host is reached {way}."))
        }
        Event::Retired(seat) => about("retired", seat, "is out of the game, and only watches"),
        Event::Left(seat, reason) => {
            let words = match reason {
                LeaveReason::Quit => "left",
                LeaveReason::Desynced => "was dropped for desyncing too often",
                LeaveReason::Removed => "was removed by the relay's operator",
                _ => "was dropped",
            };
            let (mut record, sentence) = about("left", seat, words);
            record["reason"] = json!(reason);
            (record, sentence)
        }
        Event::HostChanged { host, majority, .. } => {
            let words = if *majority {
                "hosts now"
            } else {
                "hosts a minority, whose result will be unconfirmed"
            };
            let (mut record, sentence) = about("host_changed", host, words);
            (record["majority"], record["invite"]) = (json!(majority), json!(peer.invitation()));
            let invitation = peer.invitation().map(|it| format!(" The invitation is now {it}"));
            (record, sentence + invitation.unwrap_or_default().as_str())
        }
        Event::LinkLost => {
            (json!({ "event": "link_lost" }), "The host is out of reach; trying again.".into())
        }
        Event::Reconnected => (json!({ "event": "reconnected" }), "Connected again.".into()),
        Event::MatchNotFound(replay) => of_lost_match(replay.as_deref()),
        Event::Expired(_) => {
            (json!({ "event": "expired" }), "A command was too old, and was dropped.".into())
        }
        _ => return None,
    })
}

fn of_lost_match(replay: Option<&Path>) -> (Value, String) {
    let advice = replay.map(|path| {
        let file = text::shell_word(&path.to_string_lossy());
        format!(" To play on from its replay, run `tercio host` with:\n  --resume {file}")
    });
    (
        json!({ "event": "match_not_found", "replay": replay.map(Path::to_string_lossy) }),
        format!(
            "The match that this player was in could not be found: it is over, or its players are \
             out of reach. Any lobby that follows is a new match.{}",
            advice.unwrap_or_default()
        ),
    )
}

fn of_spectators(spectators: &[Spectator]) -> (Value, String) {
    let record = |it: &Spectator| json!({ "name": it.name(), "delay_ms": it.delay_ms() });
    let words = |it: &Spectator| {
        let name = it.name().map_or("somebody".into(), text::line);
        match it.delay_ms() {
            0 => format!("{name} (live)"),
            ms => format!("{name} ({} s behind)", ms.div_ceil(1_000)),
        }
    };
    let records: Vec<_> = spectators.iter().map(record).collect();
    let sentence = match spectators {
        [] => "Nobody watches.".into(),
        _ => format!("Watching: {}.", spectators.iter().map(words).collect::<Vec<_>>().join(", ")),
    };
    (json!({ "event": "spectators", "spectators": records }), sentence)
}

fn of_lobby(lobby: &Lobby) -> (Value, String) {
    let state = |place: &LobbySeat| match place.seat().occupant() {
        Occupant::Bot => "bot",
        Occupant::Empty => "closed",
        _ if place.is_open() => "open",
        _ if place.is_ready() => "ready",
        _ => "not_ready",
    };
    let record = |(index, place): (usize, &LobbySeat)| json!({ "player": index, "name": place.seat().name(), "team": place.seat().team(), "state": state(place) });
    let words = |place: &LobbySeat| match state(place) {
        state @ ("open" | "closed") => state.to_owned(),
        state => {
            let (seat, state) = (place.seat(), state.replace('_', " "));
            format!("{} (team {}, {state})", text::line(seat.name()), seat.team())
        }
    };
    (
        json!({ "event": "lobby", "owner": lobby.owner(), "seats": lobby.seats().iter().enumerate().map(record).collect::<Vec<_>>() }),
        format!("Seats: {}.", lobby.seats().iter().map(words).collect::<Vec<_>>().join(", ")),
    )
}

fn desync(
    report: &DesyncReport,
    client: &Client<impl Simulation>,
    folder: &Path,
    out: &Output,
) -> (Value, String) {
    let saved = save(report, client, folder).unwrap_or_else(|error| {
        out.note(format_args!(
            "warning: the desync cannot be saved in {}: {error}",
            text::path(folder)
        ));
        Vec::new()
    });
    let mut record = records::desync(report);
    record["saved_files"] = saved.iter().map(|path| path.to_string_lossy()).collect();
    let saved: String =
        saved.iter().map(|path| format!("\n  saved {}", text::path(path))).collect();
    (record, format!("Desync: {report}{saved}"))
}

/// The peer that compared the two states saves them, field by field, beside the report.
fn save(
    report: &DesyncReport,
    client: &Client<impl Simulation>,
    folder: &Path,
) -> io::Result<Vec<PathBuf>> {
    // A state shows what fog hides.
    let states =
        report.states().filter(|_| !client.peer().lobby().is_some_and(|it| it.is_matchmade()));
    let Some((actual, expected)) = states.and_then(|states| client.decode_states(states)) else {
        return Ok(Vec::new());
    };
    let seed = client.runner().map_or(0, |runner| runner.start().seed());
    let who = report.player().map_or("spectator".into(), |seat| format!("player{seat}"));
    let texts = [
        ("report", format!("{report}\n")),
        ("actual", tercio::check::dump(&actual)),
        ("expected", tercio::check::dump(&expected)),
    ];
    fs::create_dir_all(folder)?;
    let write = |(kind, text): (_, String)| {
        let path = folder.join(format!("desync-seed{seed}-turn{}-{who}-{kind}.txt", report.turn()));
        files::write(&path, false, |sink| sink.write_all(text.as_bytes()))
    };
    texts.into_iter().map(write).collect()
}

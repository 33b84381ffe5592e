//! The match itself, whatever its game: its seats, requests, news and result.

use serde::Deserialize;
use serde_json::{Value, json};
use tercio::net::{Ending, Event, Lobby, Request};
use tercio::replay::Playback;
use tercio::{Occupant, Outcome, Seat, SeatId, Session, Simulation};

use crate::{Error, Result};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
enum Verb {
    Ready { on: Option<bool> },
    Start {},
    Chat { text: String },
    TeamChat { text: String },
    Pause {},
    Resume {},
    Speed { factor: f64 },
    Name { seat: SeatId, name: String },
    Team { seat: SeatId, team: u16 },
    Option { seat: SeatId, key: String, value: String },
    Bot { seat: SeatId, on: Option<bool> },
    Kick { seat: SeatId },
    VoteDrop { seat: SeatId },
}

/// Asks the host for something. `details` has the verb's own keys.
pub fn request<S: Simulation>(
    session: &mut Session<S>,
    verb: &str,
    mut details: Value,
) -> Result<()> {
    let keys = details.as_object_mut().ok_or_else(|| Error::input("details are a dictionary"))?;
    keys.insert("do".into(), verb.into());
    session.request(match crate::read(details)? {
        Verb::Ready { on } => Request::SetReady(on.unwrap_or(true)),
        Verb::Start {} => Request::Start,
        Verb::Chat { text } => Request::Chat(text),
        Verb::TeamChat { text } => Request::TeamChat(text),
        Verb::Pause {} => Request::Pause,
        Verb::Resume {} => Request::Resume,
        Verb::Speed { factor } => Request::SetSpeed((factor * 1_000.0).round() as u32),
        Verb::Name { seat, name } => Request::SetName(seat, name),
        Verb::Team { seat, team } => Request::SetTeam(seat, team),
        Verb::Option { seat, key, value } => Request::SetOption(seat, key, value),
        Verb::Bot { seat, on: Some(false) } => Request::SetOccupant(seat, Occupant::Player),
        Verb::Bot { seat, .. } => Request::SetOccupant(seat, Occupant::Bot),
        Verb::Kick { seat } => Request::Kick(seat),
        Verb::VoteDrop { seat } => Request::VoteDrop(seat),
    });
    Ok(())
}

/// One fact of the match, by its name. It is null while it is not known. Asking for `news` takes it.
pub fn tell<S: Simulation>(session: &mut Session<S>, fact: &str) -> Value {
    let (runner, playback) = (session.runner(), session.playback());
    match fact {
        "seat" => json!(session.seat()),
        "seats" => seats(session),
        "seed" => json!(runner.map(|it| it.start().seed())),
        "invitation" => {
            json!(session.client().and_then(|it| it.peer().invitation()).map(|it| it.to_string()))
        }
        "turn" => json!(session.confirmed().map(|it| it.turns())),
        "seconds" => json!(runner.map(|it| it.ticks() as f64 / f64::from(it.start().tick_rate()))),
        "tick_progress" => json!(session.tick_progress()),
        "is_over" => json!(session.is_over()),
        "outcome" => outcome_of(session),
        "length" => json!(playback.map(Playback::length)),
        "damage" => json!(playback.and_then(Playback::fault).map(|it| it.to_string())),
        "hash" => json!(session.hash().map(|it| it.to_string())),
        "news" => std::iter::from_fn(|| session.poll_net_event()).filter_map(news).collect(),
        _ => Value::Null,
    }
}

/// One seat of a match that has started.
pub fn seat(seat: &Seat) -> Value {
    json!({
        "name": seat.name(), "team": seat.team(), "is_bot": seat.occupant() == Occupant::Bot,
        "options": seat.options().collect::<Value>(), "is_open": false, "is_ready": true,
    })
}

fn lobby_seats(lobby: &Lobby) -> Value {
    let seats = lobby.seats().iter().map(|it| {
        let mut fields = seat(it.seat());
        (fields["is_open"], fields["is_ready"]) = (it.is_open().into(), it.is_ready().into());
        fields
    });
    seats.collect()
}

/// The seats as they stand. There are none before a guest has been let in.
fn seats<S: Simulation>(session: &Session<S>) -> Value {
    match session.status().lobby {
        Some(lobby) => lobby_seats(&lobby),
        None => session.runner().iter().flat_map(|it| it.start().seats()).map(seat).collect(),
    }
}

/// How a match stands, or how it ended.
pub(crate) fn outcome(outcome: &Outcome) -> Value {
    let seats = outcome.seats().iter().map(|it| {
        json!({ "team": it.team(), "result": it.result(), "rank": it.rank(), "statistics": it.statistics() })
    });
    json!({
        "end": outcome.end(), "winner": outcome.winner(), "fault": outcome.fault(),
        "seats": seats.collect::<Value>(),
    })
}

/// The host's verdict if there is one, since under state sync a player knows no other. Until then, a
/// player is not told the statistics of other teams.
fn outcome_of<S: Simulation>(session: &Session<S>) -> Value {
    if let Some(Ending::Finished(verdict)) = session.status().ending {
        return outcome(verdict.outcome());
    }
    let mut standing = session.confirmed().map_or(Value::Null, |it| outcome(&it.outcome()));
    let seats = standing.get_mut("seats").and_then(Value::as_array_mut);
    if let Some((own, seats)) = session.seat().zip(seats) {
        let team = seats[own.index()]["team"].clone();
        seats
            .iter_mut()
            .filter(|it| it["team"] != team)
            .for_each(|it| it["statistics"] = json!({}));
    }
    standing
}

/// An event about the match itself. Those that only a full client needs give `None`.
fn news(event: Event) -> Option<Value> {
    let (name, mut fields) = match &event {
        Event::Joined { seat, .. } => ("joined", json!({ "seat": seat })),
        Event::Lobby(lobby) => ("lobby", json!({ "seats": lobby_seats(lobby) })),
        Event::Started => ("started", json!({})),
        Event::Chat { from, team_only, text } => {
            ("chat", json!({ "seat": from, "team_only": team_only, "text": text }))
        }
        Event::Paused(seat) => ("paused", json!({ "seat": seat })),
        Event::Resumed(seat) => ("resumed", json!({ "seat": seat })),
        Event::Speed(permille) => ("speed", json!({ "factor": f64::from(*permille) / 1_000.0 })),
        Event::Lagging(seats) => ("lagging", json!({ "seats": seats })),
        Event::Away(seat) => ("away", json!({ "seat": seat })),
        Event::Left(seat, reason) => ("left", json!({ "seat": seat, "reason": reason })),
        Event::Returned(seat) | Event::TookSeat { seat, .. } => {
            ("returned", json!({ "seat": seat }))
        }
        Event::HostChanged { host, .. } => ("host_changed", json!({ "seat": host })),
        Event::LinkLost => ("link_lost", json!({})),
        Event::Reconnected => ("reconnected", json!({})),
        Event::Desync(report) => {
            let (turn, seat) = (report.turn(), report.player());
            ("desync", json!({ "text": report.to_string(), "turn": turn, "seat": seat }))
        }
        Event::Repaired => ("repaired", json!({})),
        Event::Denied(text) => ("denied", json!({ "text": text })),
        Event::Ended(Ending::Finished(verdict)) => ("ended", outcome(verdict.outcome())),
        Event::Ended(Ending::Failed(failure)) => ("failed", json!({ "text": failure.to_string() })),
        _ => return None,
    };
    fields["event"] = name.into();
    Some(fields)
}

//! `POST /matches`: a matchmaker describes a match, and gets a ticket for each seat.

use std::collections::BTreeMap;
use std::sync::{Arc, mpsc};

use base64::Engine;
use http_body_util::{BodyExt, Limited};
use hyper::StatusCode;
use hyper::body::Incoming;
use serde::Deserialize;
use serde_json::{Value, json};
use tercio_core::{Header, Occupant, Seat, Start, encode_named};
use tercio_proto::{MatchConfig, Settings};
use tercio_quic::door::{Knock, MAX_TEXT_BYTES};
use tercio_quic::{Secret, hex, random_bytes};
use tercio_replay::Creator;

use super::{Response, answer, error};
use crate::entrance::SEATS_AND_SETTINGS_BYTES;
use crate::games::{Games, Template};
use crate::hub::{Hub, Refusal};
use crate::opening::random_seed;
use crate::papers::{MatchId, Papers};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wanted {
    seats: Vec<WantedSeat>,
    name: Option<String>,
    password: Option<String>,
    game: Option<String>,
    revision: Option<u32>,
    tick_rate: Option<u16>,
    seed: Option<u64>,
    turn_ms: Option<u32>,
    seconds: Option<u64>,
    setup: Option<Value>,
    setup_base64: Option<String>,
    #[serde(default)]
    settings: serde_json::Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WantedSeat {
    account: Option<String>,
    name: Option<String>,
    team: Option<u16>,
    occupant: Option<Occupant>,
    #[serde(default)]
    options: BTreeMap<String, String>,
}

/// A match, and the tickets that its papers know only by their hashes.
struct Described {
    papers: Papers,
    config: MatchConfig,
    tickets: Vec<Option<String>>,
}

pub(super) async fn create(hub: &Arc<Hub>, body: Incoming) -> Response {
    let limit_bytes =
        hub.config.match_limits.setup_bytes as usize / 3 * 4 + SEATS_AND_SETTINGS_BYTES;
    let Ok(body) = Limited::new(body, limit_bytes).collect().await else {
        return error(
            StatusCode::PAYLOAD_TOO_LARGE,
            "too_large",
            &format!("the body is cut, or above {limit_bytes} bytes"),
        );
    };
    let (issue, issued) = mpsc::channel();
    let created = hub.create(move |hub| {
        let Described { papers, config, tickets } = describe(&body.to_bytes(), &hub.games)?;
        let _ = issue.send((tickets, config.header().start().seed()));
        Ok((papers, config.into()))
    });
    match created.await {
        Ok(room) => {
            let (tickets, seed) = issued.try_recv().unwrap_or_default();
            let body = json!({
                "id": room.papers.id.to_string(),
                "name": room.papers.name,
                "address": hub.address,
                "fingerprint": hub.keys.identity.fingerprint(),
                "seed": seed,
                "tickets": tickets,
            });
            answer(StatusCode::CREATED, &body)
        }
        Err(Refusal { reason, message }) => {
            hub.metrics.count_refusal(reason);
            let status = match reason {
                Refusal::INVALID => StatusCode::BAD_REQUEST,
                Refusal::NAME_TAKEN => StatusCode::CONFLICT,
                _ => StatusCode::SERVICE_UNAVAILABLE,
            };
            error(status, reason, &message)
        }
    }
}

/// The match that a `POST /matches` body describes, if it is sound. This is the fuzzer's way in.
pub fn match_from_json(body: &[u8]) -> Option<MatchConfig> {
    describe(body, &Games::default()).ok().map(|described| described.config)
}

fn describe(body: &[u8], games: &Games) -> Result<Described, String> {
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    let wanted: Wanted = serde_json::from_slice(body)
        .map_err(|error| format!("the body is not a match: {error}"))?;
    let id = MatchId::new();
    let name = wanted.name.clone().unwrap_or_else(|| id.to_string());
    let knock = Knock { name, password: wanted.password.clone(), ..Knock::default() };
    knock.validate().map_err(|error| error.to_string())?;
    if wanted
        .seats
        .iter()
        .any(|seat| seat.account.as_ref().is_some_and(|account| account.len() > MAX_TEXT_BYTES))
    {
        return Err(format!("an account may have at most {MAX_TEXT_BYTES} bytes"));
    }

    let header = wanted.header(games.template(wanted.game.as_deref()))?;
    let ticket =
        |seat: &Seat| (seat.occupant() == Occupant::Player).then(|| hex(&random_bytes::<16>()));
    let tickets: Vec<_> = header.start().seats().iter().map(ticket).collect();
    let papers = Papers {
        tickets: tickets.iter().map(|ticket| ticket.as_deref().map(Secret::of)).collect(),
        accounts: wanted.seats.iter().map(|seat| seat.account.clone()).collect(),
        ..Papers::new(id, &knock.name, Creator::Matchmaker, knock.password.as_deref())
    };
    Ok(Described { papers, config: MatchConfig::new(header, settings(wanted.settings)?), tickets })
}

/// On the wire an unknown setting comes from a newer peer. Here it is a mistake.
fn settings(given: serde_json::Map<String, Value>) -> Result<Settings, String> {
    let known = json!(Settings::default());
    if let Some(unknown) = given.keys().find(|key| known.get(key).is_none()) {
        return Err(format!("settings has no field {unknown:?}"));
    }
    serde_json::from_value(given.into()).map_err(|error| format!("settings: {error}"))
}

impl Wanted {
    fn header(&self, template: Option<&Template>) -> Result<Header, String> {
        let lacks = |field| format!("{field} is needed for a game that this relay does not know");
        let game = self
            .game
            .as_deref()
            .or(template.map(|known| known.game.name()))
            .ok_or_else(|| lacks("game"))?;
        let tick_rate = self
            .tick_rate
            .or(template.map(|known| known.tick_rate))
            .ok_or_else(|| lacks("tick_rate"))?;
        let revision = self.revision.or(template.map(|known| known.game.revision())).unwrap_or(1);
        let seed = self.seed.unwrap_or_else(random_seed);
        let seats = self.seats.iter().zip(0..=u16::MAX).map(|(seat, number)| seat.to_seat(number));
        let start = Start::new(seed, tick_rate).with_revision(revision).with_seats(seats);

        let header = Header::new(game, start, Vec::new()).with_turn_ms(self.turn_ms.unwrap_or(100));
        header.validate().map_err(|error| error.to_string())?;
        let setup = self.setup(template, header.start()).map_err(|why| format!("setup: {why}"))?;
        let header = header.with_setup(setup);
        Ok(self.seconds.into_iter().fold(header, Header::with_limit_seconds))
    }

    fn setup(&self, template: Option<&Template>, start: &Start) -> Result<Vec<u8>, String> {
        match (&self.setup, &self.setup_base64, template) {
            (Some(_), Some(_), _) => Err("give setup or setup_base64, not both".into()),
            (_, Some(text), _) => {
                let digits: String = text.split_ascii_whitespace().collect();
                base64::engine::general_purpose::STANDARD
                    .decode(digits)
                    .map_err(|error| error.to_string())
            }
            (setup, _, Some(template)) => {
                (template.make_setup)(setup.as_ref().unwrap_or(&json!({})), start)
            }
            (setup, _, None) => Ok(encode_named(setup)),
        }
    }
}

impl WantedSeat {
    fn to_seat(&self, number: u16) -> Seat {
        let name = self.name.clone().unwrap_or_else(|| format!("Player {number}"));
        let seat = Seat::new(name, self.team.unwrap_or(number))
            .with_occupant(self.occupant.unwrap_or(Occupant::Player));
        self.options.iter().fold(seat, |seat, (key, value)| seat.with_option(key, value))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const BODY: &str = r#"{"game":"tug","tick_rate":20,"turn_ms":200,"seconds":9,"setup":{"length":5},
        "seats":[{"account":"ana","team":7},{"occupant":"bot"}],"settings":{"pauses":0}}"#;

    fn complaint(from: &str, to: &str) -> String {
        describe(BODY.replace(from, to).as_bytes(), &Games::default()).err().unwrap()
    }

    #[test]
    fn a_players_seat_gets_a_ticket_that_only_it_fits() {
        let Described { papers, config, tickets } =
            describe(BODY.as_bytes(), &Games::default()).unwrap();
        assert_eq!((config.header().turn_limit(), config.settings().pauses), (Some(45), 0));
        assert!(tickets[1].is_none());
        let knock = |ticket: Option<String>| papers.admit(&Knock { ticket, ..Knock::default() });
        assert_eq!(knock(tickets[0].clone()), Ok(Some(tercio_core::SeatId(0))));
        assert!(knock(Some("0".repeat(32))).is_err());
    }

    #[test]
    fn a_mistake_is_named() {
        assert!(complaint("seconds", "second").contains("unknown field `second`"));
        assert!(complaint("pauses", "pause").contains(r#"no field "pause""#));
        assert!(complaint(r#""tick_rate":20,"#, "").contains("tick_rate is needed"));
        assert!(complaint(":20,", ":0,").contains("tick rate is 0"));
    }

    proptest! {
        #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_garbled_body_is_refused_or_gives_a_valid_header(
            place in 0..BODY.len(),
            removed in 0..3_usize,
            inserted in r#"[0-9]{0,20}|[-"{}\[\],:e]"#,
        ) {
            let body = format!("{}{inserted}{}", &BODY[..place], BODY.get(place + removed..).unwrap_or(""));
            if let Ok(described) = describe(body.as_bytes(), &Games::default()) {
                prop_assert!(described.config.header().validate().is_ok());
            }
        }
    }
}

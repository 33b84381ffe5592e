//! `POST /matches`: a matchmaker describes a match, and gets a ticket for each seat.

use std::collections::BTreeMap;
use std::sync::{Arc, mpsc};

use base64::Engine;
use http_body_util::BodyExt;
use hyper::StatusCode;
use hyper::body::Incoming;
use serde::Deserialize;
use serde_json::{Value, json};
use tercio_core::{Header, Occupant, Seat, Start, encode_named};
use tercio_proto::handshake::MAX_TEXT_BYTES;
use tercio_proto::{MatchConfig, Settings};
use tercio_quic::{Charge, hex, random_bytes, secret};
use tercio_replay::Creator;

use super::json::{from_value, whole};
use super::{Response, answer, error, refuse};
use crate::callers::SEATS_AND_SETTINGS_BYTES;
use crate::games::{Games, Template};
use crate::hub::{Hub, Refusal};
use crate::meta::{MatchId, MatchMeta};
use crate::opening::random_seed;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wanted {
    seats: Vec<WantedSeat>,
    name: Option<String>,
    password: Option<String>,
    game: Option<String>,
    #[serde(default, deserialize_with = "whole")]
    revision: Option<u32>,
    #[serde(default, deserialize_with = "whole")]
    tick_rate: Option<u16>,
    #[serde(default, deserialize_with = "whole")]
    seed: Option<u64>,
    #[serde(default, deserialize_with = "whole")]
    turn_ms: Option<u32>,
    #[serde(default, deserialize_with = "whole")]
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
    #[serde(default, deserialize_with = "whole")]
    team: Option<u16>,
    occupant: Option<Occupant>,
    #[serde(default)]
    options: BTreeMap<String, String>,
}

/// A match, and the tickets that its meta know only by their hashes.
struct Described {
    meta: MatchMeta,
    config: MatchConfig,
    tickets: Vec<Option<[u8; 16]>>,
}

/// Reads the body, which counts against the memory budget for as long as the charge lasts.
async fn read(hub: &Hub, mut body: Incoming) -> Result<(Vec<u8>, Charge), Response> {
    let limit_bytes =
        hub.config.match_limits.setup_bytes as usize / 3 * 4 + SEATS_AND_SETTINGS_BYTES;
    let (mut bytes, mut charge) = (Vec::new(), hub.memory.newcomers.empty_charge());
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(|cause| {
            refuse(hub, Refusal::invalid(format_args!("the body is cut: {cause}")))
        })?;
        bytes.extend_from_slice(&frame.into_data().unwrap_or_default());
        if bytes.len() > limit_bytes {
            let message = format!("the body is above {limit_bytes} bytes");
            return Err(error(StatusCode::PAYLOAD_TOO_LARGE, "too_large", &message));
        } else if !charge.try_set(2 * bytes.len()) {
            return Err(refuse(hub, hub.lacks_memory()));
        }
    }
    Ok((bytes, charge))
}

pub(super) async fn create(hub: &Arc<Hub>, body: Incoming) -> Response {
    let (body, _charge) = match read(hub, body).await {
        Ok(read) => read,
        Err(response) => return response,
    };
    let (issue, issued) = mpsc::channel();
    let created = hub.create(&hub.api_workers, move |hub| {
        let Described { meta, config, tickets } = describe(&body, &hub.games)?;
        let _ = issue.send((tickets, config.header().start().seed()));
        Ok((meta, config.into()))
    });
    match created.await {
        Ok(room) => {
            let (tickets, seed) = issued.try_recv().unwrap_or_default();
            let invitation = hub.invitation(&room.listing());
            let invite =
                |ticket: &Option<[u8; 16]>| ticket.map(|it| invitation.clone().with_ticket(it));
            let body = json!({
                "id": room.meta.id.to_string(),
                "name": room.meta.name,
                "address": hub.public_address,
                "fingerprint": hub.keys.tls.identity().fingerprint(),
                "seed": seed,
                "tickets": tickets.iter().map(|it| it.map(|it| hex(&it))).collect::<Vec<_>>(),
                "invite": invitation,
                "link": hub.page.as_ref().map(|page| invitation.link(page)),
                "links": tickets.iter().map(|it| Some(invite(it)?.link(hub.page.as_ref()?))).collect::<Vec<_>>(),
                "invites": tickets.iter().map(invite).collect::<Vec<_>>(),
            });
            answer(StatusCode::CREATED, &body)
        }
        Err(refusal) => refuse(hub, refusal),
    }
}

/// The match that a `POST /matches` body describes, if it is sound. This is the fuzzer's way in.
pub fn match_from_json(body: &[u8]) -> Option<MatchConfig> {
    Wanted::parse(body).and_then(|wanted| wanted.config(&Games::default())).ok()
}

fn describe(body: &[u8], games: &Games) -> Result<Described, String> {
    let wanted = Wanted::parse(body)?;
    let (id, config) = (MatchId::new(), wanted.config(games)?);
    let name = wanted.name.clone().unwrap_or_else(|| id.to_string());
    let ticket = |seat: &Seat| (seat.occupant() == Occupant::Player).then(random_bytes);
    let tickets: Vec<Option<[u8; 16]>> =
        config.header().start().seats().iter().map(ticket).collect();
    let meta = MatchMeta {
        tickets: tickets.iter().map(|ticket| ticket.map(|it| secret(&hex(&it)))).collect(),
        accounts: wanted.seats.iter().map(|seat| seat.account.clone()).collect(),
        ..MatchMeta::new(id, &name, Creator::Matchmaker, wanted.password.as_deref())
    };
    Ok(Described { meta, config, tickets })
}

/// On the wire an unknown setting comes from a newer peer. Here it is a mistake.
fn settings(mut given: serde_json::Map<String, Value>) -> Result<Settings, String> {
    let known = json!(Settings::default());
    if let Some(unknown) = given.keys().find(|key| known.get(key).is_none()) {
        return Err(format!("settings has no field {unknown:?}"));
    }
    // Whoever names a broadcast delay means it for every spectator, even if it is 0.
    if given.contains_key("broadcast_delay_ms") {
        given.entry("late_spectator_delay_ms").or_insert(0.into());
    }
    from_value("settings", given.into())
}

/// Checks a text that must not be blank.
fn check_text(field: &str, text: Option<&str>) -> Result<(), String> {
    match text.is_some_and(|text| text.trim().is_empty() || text.len() > MAX_TEXT_BYTES) {
        true => Err(format!("{field}: it must have 1 to {MAX_TEXT_BYTES} bytes of text")),
        false => Ok(()),
    }
}

impl Wanted {
    fn parse(body: &[u8]) -> Result<Self, String> {
        let body = tercio_core::decode_text(body)
            .map_err(|error| format!("the body is not a match: {error}"))?;
        let mut json = serde_json::Deserializer::from_str(&body);
        let not_a_match = |error: &serde_json::Error| format!("the body is not a match: {error}");
        let wanted: Self = serde_path_to_error::deserialize(&mut json).map_err(|error| {
            let is_in_a_field = error.inner().is_data() && error.path().iter().len() > 0;
            if is_in_a_field { error.to_string() } else { not_a_match(error.inner()) }
        })?;
        json.end().map_err(|error| not_a_match(&error))?;

        check_text("name", wanted.name.as_deref())?;
        check_text("password", wanted.password.as_deref())?;
        let is_long =
            |seat: &WantedSeat| seat.account.as_ref().is_some_and(|it| it.len() > MAX_TEXT_BYTES);
        if let Some(seat) = wanted.seats.iter().position(is_long) {
            return Err(format!(
                "seats[{seat}].account: it may have at most {MAX_TEXT_BYTES} bytes"
            ));
        }
        match (wanted.seconds, wanted.turn_ms) {
            (Some(0), _) => Err("seconds: it must be at least 1; leave it out for no limit".into()),
            (_, Some(0)) => Err("turn_ms: it must be at least 1".into()),
            _ => Ok(wanted),
        }
    }

    fn config(&self, games: &Games) -> Result<MatchConfig, String> {
        let header = self.header(games.template(self.game.as_deref()))?;
        Ok(MatchConfig::new(header, settings(self.settings.clone())?))
    }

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
        let start = Start::new(seed, tick_rate).with_revision(revision);

        // Each step adds one field, so that an error is known to be about that one.
        let checked = |field: &str, header: Header| match header.validate() {
            Ok(()) => Ok(header),
            Err(error) => Err(format!("{field}: {error}")),
        };
        let header = Header::new(game, start.clone().with_players(1), Vec::new());
        let header = checked("tick_rate", header.with_ticks_per_turn(1))?;
        let header = checked("turn_ms", header.with_turn_ms(self.turn_ms.unwrap_or(100)))?;
        let header = checked("seats", header.with_start(start.with_seats(seats)))?;
        let setup = self.setup(template, header.start())?;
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
                    .map_err(|error| format!("setup_base64: {error}"))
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
    use tercio_proto::handshake::{Credentials, Ticket};

    use super::*;

    const BODY: &str = r#"{"game":"tug","tick_rate":20,"turn_ms":200,"seconds":9,"setup":{"length":5},
        "seats":[{"account":"ana","team":7},{"occupant":"bot"}],"settings":{"pauses":0}}"#;

    fn complaint(from: &str, to: &str) -> String {
        describe(BODY.replace(from, to).as_bytes(), &Games::default()).err().unwrap()
    }

    #[test]
    fn a_players_seat_gets_a_ticket_that_only_it_fits() {
        let Described { meta, config, tickets } =
            describe(BODY.as_bytes(), &Games::default()).unwrap();
        assert_eq!((config.header().turn_limit(), config.settings().pauses), (Some(45), 0));
        assert!(tickets[1].is_none());
        let access = meta.access(&[0; 32], &Credentials::default());
        let admit = |ticket| access.admit(&Credentials { ticket, ..Credentials::default() });
        assert_eq!(
            admit(tickets[0].map(|it| hex(&it))),
            Ok(Some(Ticket::Seat(tercio_core::SeatId(0))))
        );
        assert!(admit(Some("0".repeat(32))).is_err());
    }

    #[test]
    fn a_mistake_is_named() {
        assert!(complaint("seconds", "second").contains("unknown field `second`"));
        assert!(complaint("pauses", "pause").contains(r#"no field "pause""#));
        assert!(complaint(r#""tick_rate":20,"#, "").contains("tick_rate is needed"));
        assert!(complaint(":20,", ":0,").contains("tick rate is 0"));
    }

    #[test]
    fn an_error_begins_with_its_field() {
        let cases = [
            (r#""seconds":9"#, r#""seconds":0"#, "seconds: "),
            (r#""seconds":9"#, r#""seconds":9.5"#, "seconds: "),
            (r#""seconds":9"#, r#""seconds":"9""#, "seconds: "),
            (r#""seconds":9"#, r#""seed":1e19"#, "seed: "),
            (r#""seconds":9"#, r#""name":" ""#, "name: "),
            (r#""setup":{"length":5}"#, r#""setup_base64":"*""#, "setup_base64: "),
            (":200,", ":0,", "turn_ms: "),
            (":200,", ":2000000,", "turn_ms: "),
            (":20,", ":0,", "tick_rate: "),
            (":7", ":-7", "seats[0].team: "),
            ("bot", "cat", "seats[1].occupant: "),
            (r#""pauses":0"#, r#""pauses":true"#, "settings.pauses: "),
        ];
        for (from, to, field) in cases {
            assert!(complaint(from, to).starts_with(field), "{to}: {}", complaint(from, to));
        }
    }

    #[test]
    fn a_whole_number_may_be_written_as_a_float() {
        let config = |body: &str| match_from_json(body.as_bytes()).unwrap().with_seed(0);
        let floats = [(":20,", ":2e1,"), (":9,", ":9.0,"), (":7", ":7.0"), (":0}", ":0.0}")];
        let body = floats.iter().fold(BODY.to_owned(), |body, (from, to)| body.replace(from, to));
        assert_eq!(config(&body), config(BODY));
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

//! `POST /matches`: a matchmaker describes a match, and gets a ticket for each seat.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base64::Engine;
use hyper::StatusCode;
use hyper::header::HeaderValue;
use serde::Deserialize;
use serde_json::{Value, json};
use tercio_core::{Header, Occupant, Seat, Start, encode_named};
use tercio_proto::handshake::MAX_TEXT_BYTES;
use tercio_proto::{MatchConfig, Settings};
use tercio_quic::{hex, random_bytes, secret};
use tercio_replay::Creator;

use super::json::{from_value, parse, whole};
use super::{Response, answer, error, refuse};
use crate::bans::BanSubject;
use crate::games::{Games, Template};
use crate::hub::Hub;
use crate::meta::{MatchId, MatchMeta, Request};
use crate::opening;
use crate::opening::random_seed;
use crate::refusal::Refusal;
use crate::room::{Room, RoomCommand};

const REQUEST_CONTEXT: &str = "tercio relay: a matchmaker's request";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MatchRequest {
    seats: Vec<SeatRequest>,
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
#[serde(deny_unknown_fields, expecting = r#"a seat, such as {"account": "ana"}"#)]
struct SeatRequest {
    account: Option<String>,
    name: Option<String>,
    #[serde(default, deserialize_with = "whole")]
    team: Option<u16>,
    occupant: Option<Occupant>,
    #[serde(default)]
    options: BTreeMap<String, String>,
}

/// With a `key`, a request that is repeated gets the first one's answer.
pub(super) async fn create(hub: &Arc<Hub>, key: Option<&HeaderValue>, body: Vec<u8>) -> Response {
    let is_repeatable = key.is_some();
    let key = key.map_or(random_bytes::<32>().into(), |it| it.as_bytes().to_vec());
    if !(1..=MAX_TEXT_BYTES).contains(&key.len()) {
        return refuse(
            hub,
            Refusal::invalid(format_args!(
                "Idempotency-Key: it must have 1 to {MAX_TEXT_BYTES} bytes"
            )),
        );
    }
    let secret = *blake3::keyed_hash(&blake3::derive_key(REQUEST_CONTEXT, &hub.keys.mac_key), &key)
        .as_bytes();
    let request = Request {
        key: blake3::hash(&secret).into(),
        body: blake3::keyed_hash(&secret, &body).into(),
        seed: 0,
    };
    let lock = &hub.idempotency_locks[usize::from(request.key[0])];
    let _held = if is_repeatable { Some(lock.lock().await) } else { None };
    let created = match hub.rooms.latest(|it| it.request.is_some_and(|it| it.key == request.key)) {
        Some(room) => check_accounts(hub, &room.meta).map(|()| room),
        None => {
            let describe = move |hub: &Hub| {
                let (meta, config) =
                    describe(&body, &hub.games, &secret).map_err(Refusal::invalid)?;
                check_accounts(hub, &meta)?;
                let request = Some(Request { seed: config.header().start().seed(), ..request });
                Ok((MatchMeta { request, ..meta }, config.into()))
            };
            opening::create(hub, &hub.api_workers, describe).await.and_then(|room| {
                // A ban may have come while the match was being saved.
                let checked = check_accounts(hub, &room.meta);
                checked
                    .inspect_err(|_| room.send(RoomCommand::Abort("one of its players is banned")))
                    .map(|()| room)
            })
        }
    };
    match created {
        Ok(room) if room.meta.request.is_some_and(|it| it.body == request.body) => {
            answer(StatusCode::CREATED, &receipt(hub, &room, &secret))
        }
        Ok(_) => error(
            StatusCode::UNPROCESSABLE_ENTITY,
            "key_reused",
            "that Idempotency-Key came with another body before",
        ),
        Err(refusal) => refuse(hub, refusal),
    }
}

fn check_accounts(hub: &Hub, meta: &MatchMeta) -> Result<(), Refusal> {
    meta.accounts.iter().try_for_each(|it| {
        hub.bans.check(BanSubject { account: it.as_deref(), ..BanSubject::default() })
    })
}

fn receipt(hub: &Hub, room: &Room, secret: &[u8; 32]) -> Value {
    let (meta, invitation) = (&room.meta, hub.invitation(&room.listing()));
    let tickets: Vec<_> = meta
        .tickets
        .iter()
        .enumerate()
        .map(|(seat, it)| it.as_ref().map(|_| ticket(secret, meta.id, seat)))
        .collect();
    let page = hub.page();
    let invite = |ticket: &Option<[u8; 16]>| ticket.map(|it| invitation.clone().with_ticket(it));
    json!({
        "id": meta.id.to_string(),
        "name": meta.name,
        "address": hub.public_address(),
        "fingerprint": hub.keys.tls.identity().fingerprint(),
        "seed": meta.request.map(|it| it.seed),
        "tickets": tickets.iter().map(|it| it.map(|it| hex(&it))).collect::<Vec<_>>(),
        "invite": invitation,
        "link": page.as_ref().map(|page| invitation.link(page)),
        "links": tickets.iter().map(|it| Some(invite(it)?.link(page.as_ref()?))).collect::<Vec<_>>(),
        "invites": tickets.iter().map(invite).collect::<Vec<_>>(),
    })
}

/// The relay stores only a ticket's hash, so it must follow from the request to be told again.
fn ticket(secret: &[u8; 32], id: MatchId, seat: usize) -> [u8; 16] {
    let mut ticket = [0; 16];
    blake3::Hasher::new_keyed(secret)
        .update(&id.0)
        .update(&(seat as u64).to_le_bytes())
        .finalize_xof()
        .fill(&mut ticket);
    ticket
}

/// The match that a `POST /matches` body describes, if it is sound. This is the fuzzer's way in.
pub fn match_from_json(body: &[u8]) -> Option<MatchConfig> {
    MatchRequest::parse(body).and_then(|wanted| wanted.config(&Games::default())).ok()
}

fn describe(
    body: &[u8],
    games: &Games,
    own_secret: &[u8; 32],
) -> Result<(MatchMeta, MatchConfig), String> {
    let wanted = MatchRequest::parse(body)?;
    let (id, config) = (MatchId::new(), wanted.config(games)?);
    let name = wanted.name.clone().unwrap_or_else(|| id.to_string());
    let hashed = |(number, seat): (usize, &Seat)| {
        (seat.occupant() == Occupant::Player).then(|| secret(&hex(&ticket(own_secret, id, number))))
    };
    let meta = MatchMeta {
        tickets: config.header().start().seats().iter().enumerate().map(hashed).collect(),
        accounts: wanted.seats.iter().map(|seat| seat.account.clone()).collect(),
        ..MatchMeta::new(id, &name, Creator::Matchmaker, wanted.password.as_deref())
    };
    Ok((meta, config))
}

/// On the wire an unknown setting comes from a newer peer. Here it is a mistake.
fn settings(mut given: serde_json::Map<String, Value>) -> Result<Settings, String> {
    let known = json!(Settings::default());
    if let Some(unknown) = given.keys().find(|key| known.get(key).is_none()) {
        let names: Vec<_> =
            known.as_object().into_iter().flat_map(|it| it.keys()).map(String::as_str).collect();
        return Err(format!("settings has no field {unknown:?}; it has {}", names.join(", ")));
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

impl MatchRequest {
    fn parse(body: &[u8]) -> Result<Self, String> {
        let wanted: Self = parse("a match", body)?;
        check_text("name", wanted.name.as_deref())?;
        check_text("password", wanted.password.as_deref())?;
        if wanted.seats.is_empty() {
            return Err("seats: a match needs at least one".into());
        }
        let mut accounts = BTreeSet::new();
        for (number, SeatRequest { account, .. }) in wanted.seats.iter().enumerate() {
            let field = format!("seats[{number}].account");
            check_text(&field, account.as_deref())?;
            if account.as_ref().is_some_and(|it| !accounts.insert(it)) {
                return Err(format!("{field}: an earlier seat has the same one"));
            }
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
        let lacks = |field| {
            format!(
                "{field} is needed for a game that this relay does not know; letter case counts in `game`"
            )
        };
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
        if self.setup_base64.is_none() && template.is_some_and(|it| !it.game.plays(game, revision))
        {
            return Err(format!(
                "revision: this relay cannot set up revision {revision} of {game:?}"
            ));
        }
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

impl SeatRequest {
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
        describe(BODY.replace(from, to).as_bytes(), &Games::default(), &[0; 32]).err().unwrap()
    }

    #[test]
    fn a_players_seat_gets_a_ticket_that_only_it_fits() {
        let (meta, config) = describe(BODY.as_bytes(), &Games::default(), &[0; 32]).unwrap();
        assert_eq!((config.header().turn_limit(), config.settings().pauses), (Some(45), 0));
        assert!(meta.tickets[1].is_none());
        let access = meta.access(&[0; 32], &Credentials::default());
        let admit = |ticket| access.admit(&Credentials { ticket, ..Credentials::default() });
        assert_eq!(
            admit(Some(hex(&super::ticket(&[0; 32], meta.id, 0)))),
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
            ("ana", " ", "seats[0].account: "),
            (r#""occupant":"bot""#, r#""account":"ana""#, "seats[1].account: "),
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
            if let Ok((_, config)) = describe(body.as_bytes(), &Games::default(), &[0; 32]) {
                prop_assert!(config.header().validate().is_ok());
            }
        }
    }
}

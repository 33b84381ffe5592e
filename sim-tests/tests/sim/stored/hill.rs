//! The RTS with a user's extension, rules and bot, and a replay that release 0.1 recorded of it.

use serde::{Deserialize, Serialize};
use tercio::math::Pos;
use tercio::nav::Cell;
use tercio::replay::{self, Provenance, Status, Writer};
use tercio::rts::{Command, Death, Extension, Map, MapObject, Order, Owner, Refusal, Rts, Rules};
use tercio::rts::{Setup, Skirmish, TICK_RATE, View, World};
use tercio::{Game, Header, SeatId, SetupError, Start};

const RULES: &str = r#"
[faction.host]
units = { guard = 1 }

[unit.guard]
health = 60
speed = 4
sight = 12
attack = { damage = [8, 12], cooldown = 1 }
"#;

/// Players buy guards. Whoever has killed five wins.
#[derive(Clone, Serialize, Deserialize)]
struct Hill {
    top: Pos,
    kills: [u32; 2],
}

impl Extension for Hill {
    const GAME: Game = Game::new("hill", 1);
    type Command = u8;

    fn new(world: &mut World, _: &Start) -> Result<Self, SetupError> {
        world.grant(SeatId(0), 200, 0);
        world.grant(SeatId(1), 50, 0);
        Ok(Self { top: world.landmark("hill")?, kills: [0; 2] })
    }

    fn command(&mut self, world: &mut World, seat: SeatId, count: u8) -> Result<(), Refusal> {
        world.charge(seat, 10 * u32::from(count), 0)?;
        let (guard, home) =
            (world.rules().unit_type("guard").unwrap(), Cell::new(5 + 30 * i32::from(seat.0), 20));
        let guards = world.spawn_group(seat, guard, home, count.into());
        world.order(&guards, Order::AttackMove(self.top), false)
    }

    fn on_death(&mut self, world: &mut World, death: &mut Death) {
        if let Some(Owner::Seat(seat)) = death.credit() {
            self.kills[seat.index()] += 1;
            world.emit(1, 0, Some(death.position()));
        }
    }

    fn judge(&mut self, world: &mut World) {
        if let Some(team) = self.kills.iter().position(|&kills| kills >= 5) {
            world.declare_victory(Some(team as u16));
        }
    }
}

fn buyer(view: &View<'_>, commands: &mut Vec<Command>) {
    if view.tick() == 0 {
        let gold = view.player(view.seat().unwrap()).unwrap().gold();
        commands.push(Command::custom(&((gold / 10) as u8)));
    }
}

fn check(file: &[u8]) {
    let verification = replay::verify::<Rts<Hill>>(file).unwrap();
    assert_eq!(
        (verification.status(), verification.outcome().unwrap().winner()),
        (Status::Ok, Some(0))
    );
    assert_eq!(verification.checked_turns(), verification.turns());
    assert_eq!(replay::verify::<Rts>(file).unwrap().status(), Status::Unsupported);
}

#[test]
fn the_richer_player_wins_and_the_replay_verifies() {
    let map = Map::open(40, 40).with_object(MapObject::new("hill", Cell::new(20, 20)));
    let setup = Setup::new(map, Rules::parse("hill.toml", RULES.as_bytes()).unwrap()).sandbox();
    let header = Header::of::<Rts<Hill>>(&setup, Start::new(1, TICK_RATE).with_players(2))
        .with_limit_seconds(120);
    let mut skirmish = Skirmish::<Hill>::new(&header)
        .unwrap()
        .with_bot(SeatId(0), buyer)
        .with_bot(SeatId(1), buyer);

    let mut writer = Writer::new(Vec::new(), &header, &Provenance::default()).unwrap();
    while let Some(turn) = skirmish.step() {
        writer.turn(&turn).unwrap();
        writer.check(turn.number(), skirmish.hash()).unwrap();
    }
    let file = writer.finish(&Default::default(), None).unwrap();
    check(&file);
}

#[test]
fn its_recorded_match_verifies() {
    check(include_bytes!("../../../fixtures/v0.1/replays/hill.tercio"));
}

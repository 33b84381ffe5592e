//! Headless apps that play through the plugin.

use std::io::{BufRead, BufReader};
use std::process::{self, Child, Stdio};
use std::time::{Duration, Instant};

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_state::prelude::*;
use bevy_time::TimeUpdateStrategy;
use bevy_transform::components::Transform;
use tercio::lab::LinkSpec;
use tercio::math::{Offset, Pos};
use tercio::net::{self, Invitation, MatchConfig, Options, Request, Settings, SyncMode};
use tercio::rts::{Command, Event, Map, Order, Owner, Rts, Rules, Selection, Setup, TICK_RATE};
use tercio::session::Move;
use tercio::sync::StateSync;
use tercio::{Header, Occupant, Seat, SeatId, Session, Start};
use tercio_bevy::*;

const FRAME: Duration = Duration::from_millis(10);

#[derive(Resource, Default)]
struct Heard {
    game: Vec<Event>,
    net: Vec<net::Event>,
    phases: Vec<MatchPhase>,
}

fn listen(
    mut heard: ResMut<Heard>,
    mut game: MessageReader<GameEvent<Rts>>,
    mut net: MessageReader<NetEvent>,
    mut phases: MessageReader<StateTransitionEvent<MatchPhase>>,
) {
    heard.game.extend(game.read().map(|it| it.0));
    heard.net.extend(net.read().map(|it| it.0.clone()));
    heard.phases.extend(phases.read().filter_map(|it| it.entered));
}

fn app(session: Session<Rts>) -> App {
    let mut app = App::new();
    app.add_plugins((bevy_time::TimePlugin, bevy_state::app::StatesPlugin))
        .add_plugins((TercioPlugin::<Rts>::default(), MirrorPlugin::<Rts>::ground(1.0)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .insert_resource(Match::new(session))
        .init_resource::<Heard>()
        .add_systems(Update, listen);
    app
}

/// Two allies, so that each sees the other's units.
fn header(second: Occupant) -> Header {
    let setup = Setup::new(Map::open(160, 160).prepared(3, 7).unwrap(), Rules::built_in());
    let seats = [
        Seat::new("Ana", 0),
        Seat::new("Bo", 0).with_occupant(second),
        Seat::new("Idle", 1).with_occupant(Occupant::Bot),
    ];
    Header::of::<Rts>(&setup, Start::new(7, TICK_RATE).with_seats(seats))
}

fn run_until(app: &mut App, phase: MatchPhase, pause: Duration) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while *app.world().resource::<State<MatchPhase>>() != phase {
        assert!(Instant::now() < deadline, "{:?}", app.world().resource::<Heard>().net);
        app.update();
        std::thread::sleep(pause);
    }
}

fn units(app: &mut App) -> Vec<(Entity, Unit, Transform)> {
    let world = app.world_mut();
    world
        .query::<(Entity, &Unit, &Transform)>()
        .iter(world)
        .map(|(id, unit, at)| (id, *unit, *at))
        .collect()
}

fn worker(app: &mut App, seat: u16) -> (Entity, Unit, Transform) {
    let kind = Rules::built_in().unit_type("worker").unwrap();
    let owned = units(app).into_iter().filter(|it| it.1.owner == Owner::Seat(SeatId(seat)));
    owned.filter(|it| it.1.kind == kind).min_by_key(|it| it.1.id).unwrap()
}

fn march(unit: Unit, to: Pos) -> [Command; 2] {
    [Command::select(Selection(0), [unit.id]), Command::order(Selection(0), Order::Move(to))]
}

#[test]
fn messages_reach_the_game_and_entities_last_as_long_as_their_match() {
    let local = || Session::<Rts>::builder().local(&header(Occupant::Bot)).unwrap();
    let mut app = app(local());
    app.update();
    let (entity, unit, before) = worker(&mut app, 0);
    app.world_mut().get_mut::<Transform>(entity).unwrap().translation.y = 3.0;
    let goal = Plane::Ground(1.0).to_game(before.translation) + Offset::from_ints(0, 3);
    app.world_mut().write_message_batch(march(unit, goal).map(SendCommand::<Rts>));
    app.world_mut().write_message(SendCommand::<Rts>(Command::Ping { at: goal }));
    app.world_mut().write_message(NetRequest(Request::Chat("hello".into())));
    (0..200).for_each(|_| app.update());

    let after = *app.world().get::<Transform>(entity).unwrap();
    assert!(
        after.translation.distance(before.translation + Vec3::new(0.0, 3.0, 3.0)) < 0.5,
        "{after:?}"
    );
    assert!((after.rotation * Vec3::X).z > 0.8, "it faces the way that it went: {after:?}");
    let heard = app.world().resource::<Heard>();
    assert_eq!(heard.game.iter().filter(|it| matches!(it, Event::Pinged { .. })).count(), 1);
    assert!(
        heard.net.iter().any(|it| matches!(it, net::Event::Chat { text, .. } if text == "hello"))
    );
    let in_sight = app.world().resource::<Match<Rts>>().session().view().unwrap().unit_count();
    assert_eq!(units(&mut app).len(), in_sight);

    app.insert_resource(Match::new(local())).update();
    assert!(app.world().get_entity(entity).is_err());
    assert_eq!(worker(&mut app, 0).2, before);
    app.world_mut().remove_resource::<Match<Rts>>();
    app.update();
    assert!(units(&mut app).is_empty());
    assert_eq!(
        app.world().resource::<Heard>().phases,
        [MatchPhase::None, MatchPhase::Running, MatchPhase::Running, MatchPhase::None]
    );
}

/// The second seat's worker turns round now and then, which no other peer can foresee.
fn zigzag(seat: SeatId, _: &Start) -> impl tercio::session::Bot<Rts> + use<> {
    struct Zigzag(bool, u64);
    impl tercio::session::Bot<Rts> for Zigzag {
        fn act(&mut self, seat: SeatId, game: &tercio::Runner<Rts>) -> Vec<Move<Rts>> {
            let (view, leg) = (game.state().view(seat), game.ticks() / 30 + 1);
            if !self.0 || std::mem::replace(&mut self.1, leg) == leg {
                return Vec::new();
            }
            let unit = view.own_units().find(|it| !it.is_building()).unwrap();
            let to = Pos::from_ints(if leg % 2 == 0 { 10 } else { 150 }, 80);
            let commands = [
                Command::select(Selection(0), [unit.id()]),
                Command::order(Selection(0), Order::Move(to)),
            ];
            commands.map(Move::Command).into()
        }
    }
    Zigzag(seat == SeatId(1), 0)
}

#[test]
fn a_unit_moves_a_little_in_each_frame_in_every_sync_mode() {
    for sync in [SyncMode::Lockstep, SyncMode::Rollback, SyncMode::State] {
        let mut settings = Settings::default();
        settings.sync = sync;
        let (config, link) =
            (MatchConfig::new(header(Occupant::Player), settings), LinkSpec::default());
        let builder = Session::<Rts>::builder().with_bots(zigzag).with_state_sync(StateSync::new());
        let mut app = app(builder
            .simulated(config, Some(link.with_delay(Duration::from_millis(80))))
            .unwrap());
        run_until(&mut app, MatchPhase::Running, Duration::ZERO);
        (0..200).for_each(|_| app.update());

        let (entity, _, mut last) = worker(&mut app, 1);
        let (mut steps, mut corrections) = (Vec::new(), 0);
        for _ in 0..600 {
            app.update();
            let now = *app.world().get::<Transform>(entity).unwrap();
            steps.push(std::mem::replace(&mut last, now).translation.distance(now.translation));
            corrections +=
                usize::from(app.world().resource::<Match<Rts>>().session().correction().is_some());
        }
        // A tick takes five frames, in which a worker goes about a sixth of a cell.
        let longest = steps.iter().copied().fold(0.0, f32::max);
        let moving = steps.iter().filter(|&&it| it > 0.0).count();
        assert!(longest < 0.15 && moving > 500, "{sync:?}: {longest} at most, in {moving} frames");
        assert_eq!(corrections > 0, sync == SyncMode::Rollback);
    }
}

/// The `tercio` command, which TERCIO names.
struct Process(Child);

impl Process {
    fn start(folder: &tempfile::TempDir, arguments: &str) -> Self {
        let mut command = process::Command::new(std::env::var("TERCIO").expect("set TERCIO"));
        command.args(arguments.split(' ')).arg("--json").env("TERCIO_HOME", folder.path());
        Self(command.current_dir(folder).stdout(Stdio::piped()).spawn().unwrap())
    }

    /// The next value of a field of its JSON lines.
    fn field(&mut self, name: &str) -> String {
        let mut lines = BufReader::new(self.0.stdout.as_mut().unwrap()).lines();
        let value = |line: String| {
            Some(line.split_once(&format!("\"{name}\":\""))?.1.split('"').next()?.to_owned())
        };
        lines.find_map(|line| value(line.unwrap())).unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
fn an_app_plays_the_commands_bot_through_a_relay_and_ends_on_its_hash() {
    let folder = tempfile::tempdir().unwrap();
    let mut relay = Process::start(&folder, "relay --listen 127.0.0.1:0");
    let place: Invitation = relay.field("invite").parse().unwrap();
    let config =
        MatchConfig::new(header(Occupant::Player).with_limit_seconds(4), Settings::default());
    let options = Options::new("duel").creating(config);
    let mut app = app(Session::<Rts>::builder().join(&place.address(), &place, options).unwrap());
    while !app
        .world()
        .resource::<Heard>()
        .net
        .iter()
        .any(|it| matches!(it, net::Event::Lobby(_) | net::Event::Ended(_)))
    {
        app.update();
        std::thread::sleep(FRAME);
    }
    app.world_mut().write_message(SendCommand::<Rts>(Command::Resign));
    let invitation =
        app.world().resource::<Match<Rts>>().session().client().unwrap().peer().invitation();
    let mut bot = Process::start(&folder, &format!("join {} --bot", invitation.unwrap()));

    run_until(&mut app, MatchPhase::Running, FRAME);
    let (entity, unit, before) = worker(&mut app, 0);
    app.world_mut()
        .write_message_batch(march(unit, Pos::from_ints(80, 80)).map(SendCommand::<Rts>));
    run_until(&mut app, MatchPhase::Over, FRAME);

    assert_ne!(app.world().get::<Transform>(entity).unwrap().translation, before.translation);
    let heard = app.world().resource::<Heard>();
    assert_eq!(heard.phases[1..], [MatchPhase::Lobby, MatchPhase::Running, MatchPhase::Over]);
    assert!(
        heard.net.iter().any(|it| matches!(it, net::Event::Denied(_))),
        "nobody resigns in a lobby"
    );
    let hash = app.world().resource::<Match<Rts>>().session().hash().unwrap();
    assert_eq!(hash.to_string(), bot.field("final_hash"));
}

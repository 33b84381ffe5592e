//! Tag for two, under rollback. Run it to host on your network, and again with the invitation that it prints.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use tercio::math::{Fx, Offset, Pos};
use tercio::net::{MatchConfig, Options, Settings, SyncMode};
use tercio::{Game, Header, SeatId, Session, SetupError, Simulation, Start, Tick};
use tercio_bevy::{Match, MirrorPlugin, Mirrored, Pose, SetInput, TercioPlugin};

#[derive(Clone, Serialize, Deserialize)]
struct Tag {
    places: [Pos; 2],
    chaser: u16,
}

const STARTS: [Pos; 2] = [Pos::from_ints(-6, 0), Pos::from_ints(6, 0)];

impl Simulation for Tag {
    const GAME: Game = Game::new("tag", 1);
    type Setup = ();
    type Command = ();
    type Input = (i8, i8);
    type Event = ();

    fn new(_: &(), _: &Start) -> Result<Self, SetupError> {
        Ok(Tag { places: STARTS, chaser: 0 })
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        for (seat, place) in (0..).zip(&mut self.places) {
            let (x, y) = tick.input(SeatId(seat));
            let pace = Fx::ratio(if seat == self.chaser { 6 } else { 5 }, 30);
            let to = *place + Offset::from_ints(x.into(), y.into()).with_length(pace);
            let within = |along: Fx, side: i32| along.clamp(Fx::ONE * -side, Fx::ONE * side);
            *place = Pos::new(within(to.x, 15), within(to.y, 8));
        }
        if self.places[0].is_within(Fx::ONE, self.places[1]) {
            *self = Tag { places: STARTS, chaser: 1 - self.chaser };
        }
    }
}

#[derive(Component, PartialEq)]
#[require(Sprite::sized(Vec2::splat(40.0)))]
struct Runner {
    is_chaser: bool,
}

impl Mirrored for Tag {
    type Thing = Runner;

    fn things(&self, _: Option<SeatId>, mut show: impl FnMut(u64, Pose, Runner)) {
        for (seat, &place) in (0..).zip(&self.places) {
            show(seat.into(), place.into(), Runner { is_chaser: seat == self.chaser });
        }
    }
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut input: MessageWriter<SetInput<Tag>>) {
    use KeyCode::*;
    let axis = |less, more| i8::from(keys.pressed(more)) - i8::from(keys.pressed(less));
    input.write(SetInput((axis(ArrowLeft, ArrowRight), axis(ArrowUp, ArrowDown))));
}

fn paint(runners: Query<(&Runner, &mut Sprite), Changed<Runner>>) {
    for (runner, mut sprite) in runners {
        sprite.color = if runner.is_chaser { Color::srgb(1.0, 0.3, 0.2) } else { Color::WHITE };
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (builder, options) = (Session::<Tag>::builder(), Options::new("tag"));
    let session = if let Some(invitation) = std::env::args().nth(1) {
        builder.join_by(&invitation.parse()?, options)?
    } else {
        let header = Header::of::<Tag>(&(), Start::new(7, 30).with_players(2));
        let mut settings = Settings::default();
        settings.sync = SyncMode::Rollback;
        let host = builder.host("0.0.0.0:0", MatchConfig::new(header, settings), options)?;
        host.client().and_then(|it| it.peer().invitation()).inspect(|it| println!("{it}"));
        host
    };
    App::new()
        .add_plugins((DefaultPlugins, TercioPlugin::<Tag>::default()))
        .add_plugins(MirrorPlugin::<Tag>::flat(40.0))
        .insert_resource(Match::new(session))
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
        .add_systems(Update, (steer, paint))
        .run();
    Ok(())
}

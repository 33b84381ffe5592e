//! Measures mirroring 10,000 units beside simulating their tick. Run it with `--release`.

use std::time::{Duration, Instant};

use bevy_app::{App, PreUpdate};
use bevy_ecs::prelude::*;
use bevy_time::TimeUpdateStrategy;
use tercio::math::Pos;
use tercio::rts::{Command, Map, Order, Rts, Rules, Selection, Setup, TICK_RATE};
use tercio::session::Move;
use tercio::{Header, Occupant, Seat, SeatId, Session, Start};
use tercio_bevy::{Match, MirrorPlugin, TercioPlugin, TercioSystems, Unit};

const TICKS: u32 = 600;

/// Three moments of each frame: before the tick, after it, and after mirroring.
#[derive(Resource, Default)]
struct Moments(Vec<Instant>);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // With no player there is no fog, so every unit is mirrored.
    let seats = [0, 1].map(|team| Seat::new("Army", team).with_occupant(Occupant::Bot));
    let setup = Setup::new(Map::open(320, 320).prepared(2, 7)?, Rules::built_in()).with_army(5_000);
    let header = Header::of::<Rts>(&setup, Start::new(7, TICK_RATE).with_seats(seats));
    let mut session = Session::<Rts>::builder().local(&header)?;
    let (selection, [from, middle, to]) =
        (Selection(0), [0, 160, 320].map(|it| Pos::from_ints(it, it)));
    for seat in [0, 1].map(SeatId) {
        for command in [
            Command::SelectBox { selection, from, to },
            Command::order(selection, Order::AttackMove(middle)),
        ] {
            session.submit(Some(seat), &Move::Command(command))?;
        }
    }

    let note = || |mut moments: ResMut<Moments>| moments.0.push(Instant::now());
    let mut app = App::new();
    app.add_plugins((bevy_time::TimePlugin, bevy_state::app::StatesPlugin))
        .add_plugins((TercioPlugin::<Rts>::default(), MirrorPlugin::<Rts>::ground(1.0)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / u32::from(TICK_RATE),
        ))
        .insert_resource(Match::new(session))
        .init_resource::<Moments>()
        .add_systems(PreUpdate, note().before(TercioSystems::Update))
        .add_systems(PreUpdate, note().after(TercioSystems::Update).before(TercioSystems::Mirror))
        .add_systems(PreUpdate, note().after(TercioSystems::Mirror));
    (0..TICKS).for_each(|_| app.update());

    let world = app.world_mut();
    let units = world.query::<&Unit>().iter(world).count();
    let frames = world.resource::<Moments>().0.chunks(3);
    let [tick, mirror] =
        [0, 1].map(|it| frames.clone().map(|at| at[it + 1] - at[it]).sum::<Duration>() / TICKS);
    println!(
        "{units} units at the end: a tick {tick:.0?}, mirroring {mirror:.0?}, or {:.2} ticks",
        mirror.div_duration_f64(tick)
    );
    Ok(())
}

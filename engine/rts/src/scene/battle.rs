//! The standard battle, on which speed is measured. `docs/performance.md` describes it.

use tercio_core::{Fx, Offset, Pos, SeatId, SetupError, Start};
use tercio_nav::Workers;

use super::Scene;
use crate::command::{Command, Order, Selection};
use crate::ids::MAX_UNITS;
use crate::map::Map;
use crate::rules::{Rules, UnitType};
use crate::setup::Setup;
use crate::time::TICK_RATE;

const RULES: &str = "
[unit.soldier]
radius = 0.5
speed = 3.75
health = 300
sight = 25
attack = { range = 12.5, cooldown = 1, projectile_speed = 37.5, damage = [8, 12] }
";

const FIELD_UNITS: u32 = 10_000;
/// A field's cells, with room around it so that none sees into the next.
const FIELD_WIDTH: i32 = 510;
const FIELD_HEIGHT: i32 = 200;
const RANK: u32 = 250;
const SPACING: Fx = Fx::ratio(7, 4);
const BETWEEN_FRONTS: i32 = 50;
const ADVANCE: i32 = 94;

impl Scene {
    /// The length of the standard battle.
    pub const BATTLE_TICKS: u32 = 600;

    /// The standard battle: pairs of blocks of soldiers, ordered to attack-move through each other.
    ///
    /// # Errors
    /// When `units` is below 2 or above [`MAX_UNITS`].
    pub fn standard_battle(units: u32, seed: u64, workers: Workers) -> Result<Self, SetupError> {
        if !(2..=MAX_UNITS as u32).contains(&units) {
            return Err(SetupError::new(format!(
                "a battle has 2 to {MAX_UNITS} units, not {units}"
            )));
        }
        let fields = units.div_ceil(FIELD_UNITS) as i32;
        let columns = (fields * FIELD_HEIGHT / FIELD_WIDTH + 1).isqrt();
        let map = Map::open(columns * FIELD_WIDTH, (fields + columns - 1) / columns * FIELD_HEIGHT);
        let rules = Rules::parse("the standard battle", RULES.as_bytes())
            .map_err(|error| SetupError::new(error.to_string()))?;
        let setup = Setup::new(map, rules).sandbox().with_workers(workers);
        let mut scene = Self::new(setup, &Start::new(seed, TICK_RATE).with_players(2))?;
        let mut commands = Vec::new();
        scene.rts.arrange(|world| {
            for field in 0..fields {
                let middle = Pos::from_ints(
                    field % columns * FIELD_WIDTH + FIELD_WIDTH / 2,
                    field / columns * FIELD_HEIGHT + FIELD_HEIGHT / 2,
                );
                let count = (units - field as u32 * FIELD_UNITS).min(FIELD_UNITS);
                for (seat, count, forward) in
                    [(SeatId(0), count.div_ceil(2), 1), (SeatId(1), count / 2, -1)]
                {
                    let (places, centre) = block(middle, count, forward);
                    let ids = places.filter_map(|place| world.spawn(seat, UnitType(0), place));
                    commands.push((seat, Command::select(Selection(0), ids)));
                    commands.push((
                        seat,
                        Command::order(
                            Selection(0),
                            Order::AttackMove(centre + Offset::from_ints(0, forward * ADVANCE)),
                        ),
                    ));
                }
            }
        });
        commands.into_iter().for_each(|(seat, command)| scene.command(seat, command));
        Ok(scene)
    }
}

/// The places of a block that faces `forward` along y toward `middle`, and its centre.
fn block(middle: Pos, count: u32, forward: i32) -> (impl Iterator<Item = Pos>, Pos) {
    let (files, ranks) = (count.clamp(1, RANK) as i32, count.div_ceil(RANK).max(1) as i32);
    let front = middle + Offset::from_ints(0, -forward * BETWEEN_FRONTS / 2);
    let place = move |index: i32| {
        front
            + Offset::new(
                SPACING * (2 * (index % files) + 1 - files) / 2,
                SPACING * (-forward * (index / files)),
            )
    };
    (
        (0..count as i32).map(place),
        front + Offset::new(Fx::ZERO, SPACING * (-forward * (ranks - 1)) / 2),
    )
}

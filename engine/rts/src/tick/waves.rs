//! Sends the waves of the rules when they are due. The dice choose how many units come.

use tercio_core::{Dice, Fx, Pos, SeatId};

use crate::command::Order;
use crate::document::canonical;
use crate::event::Event;
use crate::ids::Owner;
use crate::map::{MapObject, seat_starts};
use crate::mechanics::on_foot::nearest_by_walk;
use crate::mechanics::{Battlefield, OnFoot, Orders, Spawner, Tasks};
use crate::rules::WaveRules;
use crate::setup::MatchSetup;
use crate::space::Shape;
use crate::state::{Loot, Players, Standing};
use crate::time::ticks;

pub(super) fn run(
    spawner: &mut Spawner<'_>,
    loot: &Loot,
    dice: &mut Dice,
    events: &mut Vec<Event>,
) {
    let (setup, tick) = (spawner.setup, spawner.tick);
    for wave in setup.rules.waves().iter().take_while(|_| !setup.is_cancelled()) {
        let owner = setup.owner_number(wave.seat.map_or(Owner::Creeps, |seat| SeatId(seat).into()));
        let Some((owner, number)) = owner.zip(number_due(wave, tick)) else { continue };
        let scale = Fx::ONE + wave.growth * number.min(i16::MAX as u32) as i32;
        for (source, goal) in trips(spawner, wave) {
            let slots = spawner.add_roster(dice, owner, &wave.units, source, scale);
            let Spawner { players, units, control, terrain, vision, .. } = spawner;
            let tasks = Tasks {
                field: Battlefield { setup, tick, units, terrain, vision },
                control,
                events,
            };
            // The order is refused if nothing in the wave can walk. Such a wave just appears.
            _ = Orders { tasks, players, loot }.give(&slots, Order::AttackMove(goal), false);
        }
    }
}

/// How many of this wave have come before, if one is due now.
fn number_due(wave: &WaveRules, tick: u32) -> Option<u32> {
    let (since, every) = (tick.checked_sub(ticks(wave.first))?, ticks(wave.every));
    let number = since.checked_div(every).unwrap_or(0);
    (since == number * every && (wave.count == 0 || number < wave.count)).then_some(number)
}

/// Where each group of a wave appears, and where it goes.
fn trips(spawner: &Spawner<'_>, wave: &WaveRules) -> Vec<(Pos, Pos)> {
    let Spawner { setup, players, terrain, .. } = spawner;
    let [sources, goals] = [&wave.from, &wave.to].map(|kind| landmarks(setup, players, kind));
    let on_foot = OnFoot { ground: terrain.ground(), size: 1 };
    let nearest = |to: Pos, among: &[Pos]| {
        (!setup.is_cancelled()).then_some(())?;
        // A landmark may lie under a building, as a start does.
        let beside = |at| on_foot.ground.nearest_fit(1, at).filter(|_| !setup.is_v1());
        let walk = |from| on_foot.distance(beside(from)?, Shape::point(beside(to)?));
        nearest_by_walk(among.iter().map(|&it| (it.distance(to), it)), walk)
    };
    if wave.each_destination {
        goals.iter().filter_map(|&goal| Some((nearest(goal, &sources)?, goal))).collect()
    } else {
        sources.iter().filter_map(|&source| Some((source, nearest(source, &goals)?))).collect()
    }
}

/// The places of the map's objects of a kind. A start counts only while its seat is playing.
fn landmarks(setup: &MatchSetup, players: &Players, kind: &str) -> Vec<Pos> {
    if kind == MapObject::START {
        let starts = seat_starts(setup, players).into_iter().zip(players.seated());
        let in_play = starts.filter(|(_, player)| player.standing == Standing::Playing);
        return in_play.map(|(start, _)| start.centre()).collect();
    }
    let objects = setup.map.objects().iter().filter(|object| canonical(&object.kind) == kind);
    objects.map(|object| object.at.centre()).collect()
}

//! Sends the waves of the rules when they are due. The dice choose how many units come.
//!
//! What their owner may not [place](Work::Placing) in one tick follows in the next ones.

use tercio_core::{Dice, Fx, Pos, SeatId};

use crate::command::Order;
use crate::event::Event;
use crate::ids::Owner;
use crate::map::{MapObject, seat_starts};
use crate::mechanics::on_foot::nearest_by_walk;
use crate::mechanics::{Battlefield, Landmarks, OnFoot, Orders, Spawner, Tasks};
use crate::rules::WaveRules;
use crate::space::Shape;
use crate::state::{DueWave, Loot, Standing, Work};
use crate::time::ticks;

/// What choosing a group's way counts as, beside the searches for it.
const TRIP_WORK: u32 = 40;

pub(super) fn run(
    spawner: &mut Spawner<'_>,
    loot: &Loot,
    dice: &mut Dice,
    events: &mut Vec<Event>,
) {
    let (setup, tick) = (spawner.setup, spawner.tick);
    let mut sender = Sender { spawner, loot, dice, events };
    (0..setup.owners()).for_each(|owner| sender.send_due(owner));
    for (index, wave) in (0..).zip(setup.rules.waves()) {
        let owner = setup.owner_number(wave.seat.map_or(Owner::Creeps, |seat| SeatId(seat).into()));
        let Some((owner, number)) = owner.zip(number_due(wave, tick)) else { continue };
        let due = &mut sender.spawner.players.edit(owner).workload.waves;
        match due.iter_mut().find(|it| it.index == index) {
            Some(late) => late.last = number,
            None => due.push_back(DueWave { index, number, last: number, ..DueWave::default() }),
        }
        sender.send_due(owner);
    }
}

/// How many of this wave have come before, if one is due now.
fn number_due(wave: &WaveRules, tick: u32) -> Option<u32> {
    let (since, every) = (tick.checked_sub(ticks(wave.first))?, ticks(wave.every));
    let number = since.checked_div(every).unwrap_or(0);
    (since == number * every && (wave.count == 0 || number < wave.count)).then_some(number)
}

struct Sender<'a, 'b> {
    spawner: &'a mut Spawner<'b>,
    loot: &'a Loot,
    dice: &'a mut Dice,
    events: &'a mut Vec<Event>,
}

impl Sender<'_, '_> {
    fn may_place(&self, owner: u8) -> bool {
        let Spawner { setup, players, units, .. } = &self.spawner;
        !players.is_overloaded(units, owner, Work::Placing) && !setup.is_cancelled()
    }

    /// Sends an owner's waves in the order in which they fell due, for as long as it may.
    fn send_due(&mut self, owner: u8) {
        while let Some(&(mut due)) = self.spawner.players[owner].workload.waves.front()
            && self.may_place(owner)
        {
            let is_sent = self.send(owner, &mut due);
            let waves = &mut self.spawner.players.edit(owner).workload.waves;
            waves.pop_front();
            if !is_sent {
                waves.push_front(due);
            } else if due.number < due.last {
                waves.push_back(DueWave { number: due.number + 1, groups: 0, entries: 0, ..due });
            }
        }
    }

    /// Sends more of a wave. Returns whether all of it has left.
    fn send(&mut self, owner: u8, due: &mut DueWave) -> bool {
        let (setup, seats) = (self.spawner.setup, self.starts());
        let starts = Landmarks::new(seats.iter().flatten().copied().collect());
        let wave = &setup.rules.waves()[usize::from(due.index)];
        let [sources, goals] = [&wave.from, &wave.to]
            .map(|kind| if kind == MapObject::START { &starts } else { &setup.landmarks[kind] });
        let (each, among) = if wave.each_destination { (goals, sources) } else { (sources, goals) };
        // Starts are counted by seat, so that a defeat while the wave is under way skips no other.
        let is_by_seat =
            if wave.each_destination { &wave.to } else { &wave.from } == MapObject::START;
        let count = if is_by_seat { seats.len() } else { each.places.len() };
        let scale = Fx::ONE + wave.growth * due.number.min(i16::MAX as u32) as i32;
        self.spawner.players.charge(setup, owner, Work::Placing, TRIP_WORK);
        let place_of =
            |group: usize| if is_by_seat { seats[group] } else { Some(each.places[group]) };
        for place in (due.groups as usize..count).map(place_of) {
            let Some(place) = place else {
                (due.groups, due.entries) = (due.groups + 1, 0);
                continue;
            };
            let Some(other) = self.nearest(owner, place, among) else { break };
            let (source, goal) =
                if wave.each_destination { (other, place) } else { (place, other) };
            let (mut entries, mut slots) = (wave.units.iter().skip(due.entries.into()), Vec::new());
            // A group that has begun may use the limit twice over, so that only a large one is parted.
            for entry in entries.by_ref() {
                slots.extend(self.spawner.add_rolled(self.dice, owner, entry, source, scale));
                due.entries += 1;
                if self.spawner.players.overload(self.spawner.units, owner, Work::Placing) > 1 {
                    break;
                }
            }
            self.order(&slots, goal);
            if entries.next().is_some() {
                return false;
            }
            (due.groups, due.entries) = (due.groups + 1, 0);
            if !self.may_place(owner) {
                return due.groups as usize == count;
            }
        }
        true
    }

    /// Each seat's start, for as long as that seat is playing.
    fn starts(&self) -> Vec<Option<Pos>> {
        let Spawner { setup, players, .. } = &self.spawner;
        if !setup.landmarks.contains_key(MapObject::START) {
            return Vec::new();
        }
        let starts = seat_starts(setup, players).into_iter().zip(players.seated());
        starts
            .map(|(start, it)| (it.standing == Standing::Playing).then(|| start.centre()))
            .collect()
    }

    /// The landmark with the shortest walk to a place.
    fn nearest(&mut self, owner: u8, to: Pos, among: &Landmarks) -> Option<Pos> {
        let Spawner { setup, players, terrain, .. } = self.spawner;
        let (on_foot, mut work) = (OnFoot { ground: terrain.ground(), size: 1 }, TRIP_WORK);
        // A landmark may lie under a building, as a start does.
        let beside = |at| (!setup.is_v1()).then(|| on_foot.ground.nearest_fit(1, at))?;
        let walk = |from| on_foot.measure(beside(from)?, Shape::point(beside(to)?), &mut work);
        let nearest = nearest_by_walk(among.near(to), walk);
        players.charge(setup, owner, Work::Placing, work);
        nearest
    }

    fn order(&mut self, slots: &[usize], goal: Pos) {
        let Spawner { setup, tick, players, units, control, terrain, vision, .. } = self.spawner;
        let field = Battlefield { setup, tick: *tick, units, terrain, vision };
        let tasks = Tasks { field, control, events: self.events };
        // The order is refused if nothing in the wave can walk. Such a wave just appears.
        _ = Orders { tasks, players, loot: self.loot }.give(slots, Order::AttackMove(goal), false);
    }
}

//! Neutral camps, and waves on a timer. The dice choose how many come.

use tercio_core::{Fx, Pos, SeatId};

use crate::command::Order;
use crate::document::canonical;
use crate::ids::Owner;
use crate::map::MapObject;
use crate::rules::limits::MAX_COUNT;
use crate::rules::{Roster, WaveRules};
use crate::state::{Standing, World};
use crate::time::ticks;

impl World {
    /// Adds a roster's units around `at`, each count multiplied by `scale`. Returns their slots.
    pub(super) fn add_roster(
        &mut self,
        owner: u8,
        roster: &Roster,
        at: Pos,
        scale: Fx,
    ) -> Vec<u32> {
        let mut slots = Vec::new();
        for (kind, count) in roster.iter() {
            let count = (Fx::from_int(self.dice.creeps.between(count.low, count.high)) * scale)
                .round()
                .min(MAX_COUNT);
            slots.extend(self.add_units(owner, kind, at, count as u32));
        }
        slots
    }

    pub(super) fn send_waves(&mut self) {
        for index in 0..self.cache.rules.waves().len() {
            if let Some(number) = self.wave_due(&self.cache.rules.waves()[index]) {
                self.send_wave(&self.cache.rules.clone().waves()[index], number);
            }
        }
    }

    /// How many of this wave have come before, if one is due now.
    fn wave_due(&self, wave: &WaveRules) -> Option<u32> {
        let (since, every) = (self.tick.checked_sub(ticks(wave.first))?, ticks(wave.every));
        let number = since.checked_div(every).unwrap_or(0);
        (since == number * every && (wave.count == 0 || number < wave.count)).then_some(number)
    }

    fn send_wave(&mut self, wave: &WaveRules, number: u32) {
        let Some(owner) =
            self.index_of(wave.seat.map_or(Owner::Creeps, |seat| Owner::Seat(SeatId(seat))))
        else {
            return;
        };
        let (sources, goals) = (self.landmarks(&wave.from), self.landmarks(&wave.to));
        let nearest =
            |to: Pos, among: &[Pos]| among.iter().copied().min_by_key(|place| place.distance(to));
        let trips: Vec<(Pos, Pos)> = if wave.each_destination {
            goals.iter().filter_map(|&goal| Some((nearest(goal, &sources)?, goal))).collect()
        } else {
            sources.iter().filter_map(|&source| Some((source, nearest(source, &goals)?))).collect()
        };
        let scale = Fx::ONE + wave.growth * number.min(i16::MAX as u32) as i32;
        for (source, goal) in trips {
            let slots = self.add_roster(owner, &wave.units, source, scale);
            // A wave of things that cannot walk just appears.
            self.give_order(&slots, Order::AttackMove(goal), false, None).ok();
        }
    }

    /// The places of the map's objects of a kind; of starts, only those of seats still playing.
    fn landmarks(&self, kind: &str) -> Vec<Pos> {
        let map = &self.cache.map;
        if kind == MapObject::START {
            let starts = map.starts().into_iter().zip(&self.players[..self.seats()]);
            return starts
                .filter(|(_, player)| player.standing == Standing::Playing)
                .map(|(start, _)| start.centre())
                .collect();
        }
        map.objects()
            .iter()
            .filter(|object| canonical(&object.kind) == kind)
            .map(|object| object.at.centre())
            .collect()
    }
}

//! Sets a match up: checks the seats, and places the map's mines and camps and each seat's base.

use std::cmp::Reverse;

use tercio_core::{Dice, Fx, Occupant, Pos, Seat, SetupError, Start};
use tercio_nav::Cell;

use crate::document::canonical;
use crate::ids::{MAX_SEATS, MAX_UNITS};
use crate::map::{MapObject, check_chosen_starts, seat_starts};
use crate::mechanics::on_foot::nearest_by_walk;
use crate::mechanics::{OnFoot, Spawner};
use crate::rules::{FactionRules, MineRules, Resource, UnitType};
use crate::setup::Setup;
use crate::state::Work;
use crate::time::TICK_RATE;
use crate::v1;

/// How far from its start, toward the nearest mine, a seat's first units appear.
const WORKER_OFFSET: Fx = Fx::from_int(4);
/// How far from its start, toward the map's middle, a seat's extra soldiers appear.
const ARMY_OFFSET: Fx = Fx::from_int(10);
/// The most cells that are searched for room for all the camps of a map.
const MAX_CAMP_WORK: u32 = 4_000_000;

/// Refuses a start that the RTS cannot play.
pub(crate) fn check_start(setup: &Setup, start: &Start) -> Result<(), SetupError> {
    let (rate, seats, army) = (start.tick_rate(), start.seats().len(), setup.army());
    let cause = if rate != TICK_RATE {
        format!("the RTS runs at {TICK_RATE} ticks a second, not {rate}")
    } else if !(1..=MAX_SEATS).contains(&seats) {
        format!("the RTS has 1 to {MAX_SEATS} seats, not {seats}")
    } else if u64::from(army) * seats as u64 > MAX_UNITS as u64 {
        format!("{seats} armies of {army} are more than {MAX_UNITS} units")
    } else {
        return Ok(());
    };
    Err(SetupError::new(cause))
}

/// Places what stands on the map before the first tick.
pub(crate) struct Opening<'a> {
    pub spawner: Spawner<'a>,
    pub dice: &'a mut Dice,
}

impl Opening<'_> {
    pub fn place_all(mut self, setup: &Setup, seats: &[Seat]) -> Result<(), SetupError> {
        for object in setup.map().objects() {
            if self.spawner.setup.is_cancelled() {
                return Ok(());
            }
            if object.kind == MapObject::MINE {
                self.place_mine(object)?;
            } else if object.kind == MapObject::CAMP {
                self.place_camp(object)?;
            } else if object.kind == MapObject::NEUTRAL
                && let Some(kind) = self.named_type(object)?
            {
                self.add_all(self.spawner.setup.seats + 1, kind, object.at, 1)?;
            }
        }
        if setup.is_sandbox() { Ok(()) } else { self.place_bases(setup, seats) }
    }

    /// If the rules have no mine, the map's mines are left out.
    fn place_mine(&mut self, object: &MapObject) -> Result<(), SetupError> {
        let (rules, nobody) = (&self.spawner.setup.rules, self.spawner.setup.seats + 1);
        let is_gold = |mine: &MineRules| mine.yields() == Resource::Gold;
        let mines =
            rules.unit_types().filter_map(|kind| Some((kind, rules.unit(kind).mine.as_ref()?)));
        let first = mines.min_by_key(|(_, mine)| !is_gold(mine)).map(|(kind, _)| kind);
        let usual = rules.game().mine.as_ref().map(|mine| mine.id()).or(first);
        let Some(kind) = self.named_type(object)?.or(usual) else {
            return Ok(());
        };
        let slot = self.add_all(nobody, kind, object.at, 1)?[0];
        if let Some((mine, gold)) = self.spawner.units.building_mut(slot).zip(object.number("gold"))
        {
            mine.gold = u32::max(gold, 1);
        }
        Ok(())
    }

    /// The type that an object's property `unit` names.
    fn named_type(&self, object: &MapObject) -> Result<Option<UnitType>, SetupError> {
        let setup = self.spawner.setup;
        let find = |name: &str| {
            let MapObject { kind, at, .. } = object;
            let cause = format!("the {kind} at {at} is {name:?}, which the rules do not define");
            setup.rules.unit_type(name).ok_or_else(|| SetupError::new(cause))
        };
        object.property("unit").filter(|_| !setup.is_v1()).map(find).transpose()
    }

    /// If the rules have no camp, the map's camps are left out.
    fn place_camp(&mut self, object: &MapObject) -> Result<(), SetupError> {
        let (mut camps, creeps) = (self.spawner.setup.rules.camps(), self.spawner.setup.seats);
        let (count, at, name) = (camps.len() as u32, object.at, object.property("camp"));
        if count == 0 {
            return Ok(());
        }
        let camp = match name {
            None => camps.nth(self.dice.below(count) as usize),
            Some(name) => camps.find(|(known, _)| *known == canonical(name)),
        };
        let (_, camp) = camp.ok_or_else(|| {
            let name = name.unwrap_or_default();
            SetupError::new(format!("the camp at {at} is {name:?}, which the rules do not define"))
        })?;
        for entry in camp.units.iter() {
            self.spawner.add_rolled(self.dice, creeps, entry, at.centre(), Fx::ONE);
            if self.spawner.players[creeps].workload.count(Work::Placing) > MAX_CAMP_WORK {
                return Err(SetupError::new(format!(
                    "the camps up to the one at {at} are too crowded: finding room for them takes \
                     more than {MAX_CAMP_WORK} cells; make them fewer, smaller or further apart"
                )));
            }
        }
        Ok(())
    }

    fn place_bases(&mut self, setup: &Setup, seats: &[Seat]) -> Result<(), SetupError> {
        check_chosen_starts(&self.spawner.setup.map, self.spawner.players)?;
        let starts = seat_starts(self.spawner.setup, self.spawner.players);
        if starts.len() < seats.len() {
            let cause = format!("the map has {} starts for {} seats", starts.len(), seats.len());
            return Err(SetupError::new(cause));
        }
        let mut bases = Vec::new();
        for ((owner, seat), start) in (0..).zip(seats).zip(starts) {
            if seat.occupant() != Occupant::Empty {
                let faction = faction_of(setup, owner, seat)?;
                self.place_base(owner, faction, start)?;
                bases.push((owner, faction, start));
            }
        }
        // Every base is placed before any army, which might otherwise cover its site.
        for (owner, faction, start) in bases {
            self.place_army(owner, faction, start, setup.army())?;
        }
        Ok(())
    }

    fn place_base(
        &mut self,
        owner: u8,
        faction: &FactionRules,
        start: Cell,
    ) -> Result<(), SetupError> {
        let rules = &self.spawner.setup.rules;
        self.spawner.players.edit(owner).grant(faction.goods());
        let beside = Cell::of(self.first_units(start));
        let mut roster: Vec<_> = faction.units.iter().collect();
        roster.sort_by_key(|&(kind, _)| Reverse(rules.unit(kind).footprint));
        for (kind, count) in roster {
            let (unit, count) = (rules.unit(kind), self.dice.between(count.low, count.high) as u32);
            if unit.mine.is_some() && unit.invulnerable && !self.spawner.setup.is_v1() {
                let behind = Cell::of(self.behind(start.centre(), beside.centre()));
                self.add_all(self.spawner.setup.seats + 1, kind, behind, count)?;
            } else {
                self.add_all(owner, kind, if unit.is_building() { start } else { beside }, count)?;
            }
        }
        let has_base = self.spawner.units.counts().of_owner(owner).buildings > 0;
        self.spawner.players.edit(owner).has_base = has_base;
        Ok(())
    }

    fn place_army(
        &mut self,
        owner: u8,
        faction: &FactionRules,
        start: Cell,
        army: u32,
    ) -> Result<(), SetupError> {
        if army > 0 && faction.army.is_empty() {
            return Err(SetupError::new(
                "extra soldiers need an `army` list in the faction's rules",
            ));
        }
        let (at, kinds) = (Cell::of(self.army(start.centre())), faction.army.len() as u32);
        for (index, kind) in (0..).zip(&faction.army) {
            self.add_all(owner, kind.id(), at, army / kinds + u32::from(index < army % kinds))?;
        }
        Ok(())
    }

    /// Where the mines of a faction's own appear: on the other side of the start from its units.
    fn behind(&self, start: Pos, units: Pos) -> Pos {
        let on_foot = OnFoot { ground: self.spawner.terrain.ground(), size: 1 };
        let away = start + (start - units) + (start - units);
        on_foot.step_toward(start, self.spawner.setup.clamp_to_map(away), WORKER_OFFSET * 2)
    }

    /// Where a seat's first units appear: on the way to its nearest mine.
    fn first_units(&self, start: Cell) -> Pos {
        let Spawner { setup, terrain, units, .. } = &self.spawner;
        if setup.is_v1() {
            return v1::places::first_units(&setup.map, start, WORKER_OFFSET);
        }
        let (on_foot, start) = (OnFoot { ground: terrain.ground(), size: 1 }, start.centre());
        let is_mine = |&slot: &usize| setup.rules.unit(units.kind(slot)).mine.is_some();
        let mines =
            units.buildings().map(|(slot, _)| slot).filter(is_mine).map(|it| units.shape(it));
        let mines = mines.map(|mine| (mine.nearest(start, Fx::ZERO).distance(start), mine));
        let mine = nearest_by_walk(mines, |mine| on_foot.distance(start, mine));
        on_foot.step_toward(start, mine.map_or(start, |mine| mine.centre), WORKER_OFFSET)
    }

    /// Where a seat's extra soldiers appear: on the way to the map's middle.
    fn army(&self, start: Pos) -> Pos {
        let Spawner { setup, terrain, .. } = &self.spawner;
        let (ground, middle) = (terrain.ground(), setup.map.bounds().centre());
        if setup.is_v1() {
            return v1::places::army(ground, start, middle, ARMY_OFFSET);
        }
        let on_foot = OnFoot { ground, size: 1 };
        let outside = on_foot.near_side(middle, start).unwrap_or(start);
        on_foot.step_toward(outside, middle, (ARMY_OFFSET - start.distance(outside)).max(Fx::ZERO))
    }

    /// Adds all `count`, or says that there is no room.
    fn add_all(
        &mut self,
        owner: u8,
        kind: UnitType,
        at: Cell,
        count: u32,
    ) -> Result<Vec<usize>, SetupError> {
        let slots = self.spawner.add(owner, kind, at.centre(), count);
        if slots.len() == count as usize {
            return Ok(slots);
        }
        let (placed, name) =
            (slots.len(), self.spawner.setup.rules.unit_name(kind).unwrap_or_default());
        Err(SetupError::new(format!(
            "there is room for only {placed} of {count} `{name}` around {at}"
        )))
    }
}

fn faction_of<'a>(
    setup: &'a Setup,
    owner: u8,
    seat: &Seat,
) -> Result<&'a FactionRules, SetupError> {
    let name = seat.option("faction");
    setup.rules().faction(name).ok_or_else(|| match name {
        Some(name) => SetupError::new(format!(
            "seat {owner} chose the faction {name:?}, which the rules do not define"
        )),
        None => SetupError::new(
            "the rules define no faction to start with; add a `[faction.NAME]` table",
        ),
    })
}

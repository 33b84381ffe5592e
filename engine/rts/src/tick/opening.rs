//! Sets the world up: players, the map's mines and camps, and each seat's base.

use tercio_core::{Fx, Occupant, Seat, SetupError, Start};
use tercio_nav::Cell;

use crate::document::canonical;
use crate::ids::{CREEP_TEAM, MAX_SEATS, MAX_UNITS, PASSIVE_TEAM};
use crate::map::MapObject;
use crate::rules::{FactionRules, UnitType};
use crate::setup::Setup;
use crate::space::Fog;
use crate::state::{Cache, Cups, Player, Standing, World};
use crate::time::TICK_RATE;

/// How far toward the map's middle from its start a seat's extra soldiers gather, at the least.
const PARADE_GROUND: Fx = Fx::from_int(10);

impl World {
    pub(crate) fn new(setup: &Setup, start: &Start) -> Result<Self, SetupError> {
        let mut world = Self::bare(setup, start)?;
        for object in setup.map().objects() {
            world.place_object(object)?;
        }
        if !setup.is_sandbox() {
            world.found_bases(setup, start.seats())?;
        }
        Ok(world)
    }

    /// The terrain and the players, with nothing placed.
    pub(crate) fn bare(setup: &Setup, start: &Start) -> Result<Self, SetupError> {
        // A newer release may allow what is refused below.
        setup.switches()?;
        let seats = start.seats();
        if start.tick_rate() != TICK_RATE {
            return Err(SetupError::new(format!(
                "the RTS runs at {TICK_RATE} ticks a second, not {}",
                start.tick_rate()
            )));
        }
        if !(1..=MAX_SEATS).contains(&seats.len()) {
            return Err(SetupError::new(format!(
                "the RTS has 1 to {MAX_SEATS} seats, not {}",
                seats.len()
            )));
        }
        if u64::from(setup.army()) * seats.len() as u64 > MAX_UNITS as u64 {
            return Err(SetupError::new(format!(
                "{} armies of {} are more than {MAX_UNITS} units",
                seats.len(),
                setup.army()
            )));
        }
        Self::empty(setup, start)
    }

    fn empty(setup: &Setup, start: &Start) -> Result<Self, SetupError> {
        let mut teams: Vec<u16> = start.seats().iter().map(Seat::team).collect();
        teams.sort_unstable();
        teams.dedup();
        let seated = start.seats().iter().map(|seat| Player {
            team_name: seat.team(),
            team: teams.partition_point(|&team| team < seat.team()) as u8,
            standing: if seat.occupant() == Occupant::Empty {
                Standing::Absent
            } else {
                Standing::Playing
            },
            ..Player::default()
        });
        let players: Vec<Player> = seated
            .chain([CREEP_TEAM, PASSIVE_TEAM].map(|team| Player { team, ..Player::default() }))
            .collect();
        let mut world = Self {
            tick: 0,
            contested: !setup.is_sandbox(),
            end: None,
            dice: Cups::new(start.seed()),
            salt: 0,
            cache: Cache::new(setup, players.len())?,
            fog: teams.iter().map(|_| Fog::new(setup.map())).collect(),
            players: Default::default(),
            units: Default::default(),
            queues: Default::default(),
            buildings: Default::default(),
            heroes: Default::default(),
            statuses: Default::default(),
            selections: Default::default(),
            shots: Default::default(),
            routes: Default::default(),
            traffic: Default::default(),
            berths: Default::default(),
            chopped: Default::default(),
            loot: Default::default(),
            ruins: Default::default(),
            scratch: Default::default(),
        };
        *world.players.edit() = players;
        world.salt = world.dice.ties.next_u32();
        (0..world.players.len() as u8).for_each(|owner| world.work_out_plain_stats(owner));
        Ok(world)
    }

    /// Rules with no mine or no camp pass over the map's.
    fn place_object(&mut self, object: &MapObject) -> Result<(), SetupError> {
        let (rules, creeps) = (self.cache.rules.clone(), self.seats() as u8);
        if object.kind == MapObject::MINE {
            let first = || rules.unit_types().find(|&kind| rules.unit(kind).mine.is_some());
            let Some(kind) = rules.game().mine.as_ref().map(|mine| mine.id()).or_else(first) else {
                return Ok(());
            };
            let slot = self.add_all(creeps + 1, kind, object.at, 1)?[0];
            if let Some(gold) = object.number("gold") {
                self.buildings.entry(slot).gold = gold.max(1);
            }
        } else if object.kind == MapObject::CAMP && rules.camps().len() > 0 {
            let camp = match object.property("camp") {
                None => {
                    rules.camps().nth(self.dice.creeps.below(rules.camps().len() as u32) as usize)
                }
                Some(name) => rules.camps().find(|(known, _)| *known == canonical(name)),
            };
            let unknown = || {
                format!(
                    "the camp at {} is {:?}, which the rules do not define",
                    object.at,
                    object.property("camp").unwrap_or("")
                )
            };
            self.add_roster(
                creeps,
                &camp.ok_or_else(|| SetupError::new(unknown()))?.1.units,
                object.at.centre(),
                Fx::ONE,
            );
        }
        Ok(())
    }

    fn found_bases(&mut self, setup: &Setup, seats: &[Seat]) -> Result<(), SetupError> {
        let (rules, starts) = (setup.rules(), setup.map().starts());
        if starts.len() < seats.len() {
            return Err(SetupError::new(format!(
                "the map has {} starts for {} seats",
                starts.len(),
                seats.len()
            )));
        }
        let mut bases = Vec::new();
        for (owner, seat) in
            seats.iter().enumerate().filter(|(_, seat)| seat.occupant() != Occupant::Empty)
        {
            let faction = rules.faction(seat.option("faction")).ok_or_else(|| {
                SetupError::new(match seat.option("faction") {
                    Some(name) => format!(
                        "seat {owner} chose the faction {name:?}, which the rules do not define"
                    ),
                    None => {
                        "the rules define no faction to start with; add a `[faction.NAME]` table"
                            .to_owned()
                    }
                })
            })?;
            self.found_base(owner as u8, faction, starts[owner])?;
            bases.push((owner as u8, faction, starts[owner]));
        }
        // Every base stands before any army, which might otherwise cover its site.
        bases.into_iter().try_for_each(|(owner, faction, start)| {
            self.raise_army(owner, faction, start, setup.army())
        })
    }

    fn found_base(
        &mut self,
        owner: u8,
        faction: &FactionRules,
        start: Cell,
    ) -> Result<(), SetupError> {
        self.player_mut(owner).grant(faction.gold, faction.lumber);
        let mut roster: Vec<_> = faction.units.iter().collect();
        roster.sort_by_key(|&(kind, _)| std::cmp::Reverse(self.cache.rules.unit(kind).footprint));
        let mines = self.cache.map.objects().iter().filter(|object| object.kind == MapObject::MINE);
        let mine = mines
            .map(|mine| mine.at)
            .min_by_key(|mine| mine.distance_squared(start))
            .unwrap_or(start);
        let door = Cell::of(start.centre().towards(mine.centre(), Fx::from_int(4)));
        for (kind, count) in roster {
            let at = if self.cache.rules.unit(kind).is_building() { start } else { door };
            let count = self.dice.creeps.between(count.low, count.high) as u32;
            self.add_all(owner, kind, at, count)?;
        }
        self.player_mut(owner).has_base = self.cache.census[usize::from(owner)].buildings > 0;
        Ok(())
    }

    fn raise_army(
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
        let (ground, middle) = (&self.cache.ground, self.cache.map.bounds().centre());
        let door = ground.nearest_fit(1, start.centre()).unwrap_or(start.centre());
        let parade = Cell::of(ground.nearest_reachable(
            1,
            door,
            start.centre().towards(middle, PARADE_GROUND),
        ));
        let kinds = faction.army.len() as u32;
        for (index, kind) in (0..).zip(&faction.army) {
            self.add_all(owner, kind.id(), parade, army / kinds + u32::from(index < army % kinds))?;
        }
        Ok(())
    }

    /// Adds all `count`, or says that there is no room.
    pub(crate) fn add_all(
        &mut self,
        owner: u8,
        kind: UnitType,
        at: Cell,
        count: u32,
    ) -> Result<Vec<u32>, SetupError> {
        let slots = self.add_units(owner, kind, at.centre(), count);
        if slots.len() == count as usize {
            return Ok(slots);
        }
        let name = self.cache.rules.unit_name(kind).unwrap_or_default();
        Err(SetupError::new(format!(
            "there is room for only {} of {count} `{name}` around {at}",
            slots.len()
        )))
    }
}

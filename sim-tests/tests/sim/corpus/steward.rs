//! The custom game of `replays/corpus/steward.custom`. That file's hashes rest on this code.

use serde::{Deserialize, Serialize};
use tercio::math::{Fx, Pos};
use tercio::rts::{
    AbilityType, Command, Death, Extension, ItemType, Order, Owner, Refusal, ResearchType, Target,
    UnitId, UnitType, World,
};
use tercio::{Game, SeatId, SetupError, Start};

/// Players pay a toll for boons. After 200 seconds, the team of whoever had most of them wins.
#[derive(Clone, Serialize, Deserialize)]
pub struct Steward {
    toll: u32,
    well: Pos,
    boons: Vec<u32>,
    /// Dead heroes, to raise again.
    fallen: Vec<(Owner, UnitType)>,
}

/// The number picks what is done to the unit, and with which type.
#[derive(Serialize, Deserialize)]
pub struct Boon {
    pub number: u16,
    pub unit: UnitId,
}

impl Extension for Steward {
    const GAME: Game = Game::new("steward", 1);
    const REFUSALS: &[&str] = &["the steward wants quiet"];
    type Command = Boon;

    fn new(world: &mut World, start: &Start) -> Result<Self, SetupError> {
        let (toll, well) = (world.rules().custom().get("toll")?, world.landmark("Old Well")?);
        world.spawn(Owner::Nobody, world.rules().require_unit("stall")?, well);
        Ok(Self { toll, well, boons: vec![0; start.seats().len()], fallen: Vec::new() })
    }

    fn allows(&self, _: &World, seat: SeatId, command: &Command) -> bool {
        seat.0 > 0 || !matches!(command, Command::Research { .. })
    }

    fn check(&self, world: &World, seat: SeatId, command: &Command) -> Result<(), Refusal> {
        match command {
            Command::Ping { .. } => Err(Refusal::Custom(0)),
            _ => self.allows(world, seat, command).then_some(()).ok_or(Refusal::Vetoed),
        }
    }

    fn command(&mut self, world: &mut World, seat: SeatId, boon: Boon) -> Result<(), Refusal> {
        let (Boon { number, unit }, kind) = (boon, world.dice().below(20) as u16);
        let at = world.view_of(seat).unit(unit).ok_or(Refusal::NotVisible)?.position();
        let hero = world.view().units().find(|it| it.hero().is_some()).map_or(unit, |it| it.id());
        world.charge(seat, self.toll, 1)?;
        self.boons[seat.index()] += 1;
        world.emit(1, number.into(), Some(at));
        match number % 11 {
            0 => drop(world.spawn(seat, UnitType(kind), at)),
            1 => drop(world.spawn_group(Owner::Creeps, UnitType(kind), at, 2)),
            2 => world.damage(unit, 50, Some(seat.into())),
            3 => world.restore_health(unit, 40),
            4 => world.kill(unit),
            5 => world.grant_research(seat, ResearchType(kind % 3)),
            6 => world.grant_experience(hero, 35),
            7 => world.grant_item(hero, ItemType(kind % 7))?,
            8 => world.place_item(ItemType(kind % 7), at),
            9 => world.order(&[unit], Order::Move(self.well), kind % 2 == 0)?,
            _ => {
                let target = [Target::None, Target::Point(at), Target::Unit(hero)];
                world.apply_ability(unit, AbilityType(kind), 1, target[usize::from(number % 3)]);
            }
        }
        Ok(())
    }

    fn before_units(&mut self, world: &mut World) {
        if world.tick().is_multiple_of(100) {
            (0..self.boons.len() as u16).for_each(|seat| world.grant(SeatId(seat), 90, 15));
        }
    }

    fn on_death(&mut self, world: &mut World, death: &mut Death) {
        if world.rules().unit(death.kind()).hero.is_some() {
            self.fallen.push((death.owner(), death.kind()));
        } else if death.killer().is_none() && world.dice().chance(Fx::HALF) {
            death.set_credit(Some(SeatId(1).into()));
        }
    }

    fn after_units(&mut self, world: &mut World) {
        for (owner, kind) in self.fallen.drain(..) {
            world.spawn(owner, kind, self.well);
        }
    }

    fn judge(&mut self, world: &mut World) {
        if world.tick() == 3_000 {
            world.defeat(SeatId(3));
        } else if world.tick() == 4_000 {
            let most = (0..).zip(&self.boons).max_by_key(|(_, boons)| **boons);
            let player = most.and_then(|(seat, _)| world.view().player(SeatId(seat)));
            world.declare_victory(player.map(|it| it.team()));
        }
    }
}

//! A co-operative tower defence: the players share their lives, and bounty goes to the poorest.

use std::error::Error;

use serde::{Deserialize, Serialize};
use tercio::math::{Fx, Pos};
use tercio::nav::{Cell, Rect};
use tercio::replay::{self, Footer, Provenance, Writer};
use tercio::rts::{
    Command, Death, Extension, Map, MapObject, Order, Owner, Refusal, Rts, Rules, Setup, Skirmish,
    TICK_RATE, Tile, UnitType, View, World,
};
use tercio::{Game, Header, Seat, SeatId, SetupError, Start};

const TEAM: u16 = 0;

#[derive(Clone, Serialize, Deserialize)]
struct Defence {
    lives: u32,
    wave: u32,
    last_wave: u32,
    gate: Pos,
    exit: Pos,
    tower: UnitType,
    rat: UnitType,
    ogre: UnitType,
}

#[derive(Serialize, Deserialize)]
enum Action {
    RaiseTower(Cell),
}

impl Extension for Defence {
    const GAME: Game = Game::new("tower-defence", 1);
    type Command = Action;

    fn new(world: &mut World, start: &Start) -> Result<Self, SetupError> {
        let rules = world.rules().clone();
        for seat in (0..start.seats().len() as u16).map(SeatId) {
            world.grant(seat, rules.custom().get("gold")?, 0);
        }
        Ok(Defence {
            lives: rules.custom().get("lives")?,
            wave: 0,
            last_wave: rules.custom().get("waves")?,
            gate: world.landmark("gate")?,
            exit: world.landmark("exit")?,
            tower: rules.require_unit("tower")?,
            rat: rules.require_unit("rat")?,
            ogre: rules.require_unit("ogre")?,
        })
    }

    /// Towers may be aimed, but not at a friend's.
    fn allows(&self, world: &World, _: SeatId, command: &Command) -> bool {
        let Command::Order { order: Order::Attack(target), .. } = *command else { return true };
        world.view().unit(target).is_none_or(|unit| unit.owner() == Owner::Creeps)
    }

    fn command(&mut self, world: &mut World, seat: SeatId, action: Action) -> Result<(), Refusal> {
        let Action::RaiseTower(cell) = action;
        let site = world.view().check_site(self.tower, cell)?;
        if site.cells().any(|cell| world.map().tile(cell.x, cell.y) == Tile::Shallows) {
            return Err(Refusal::Blocked); // The stream is the creeps' way, and stays open.
        }
        world.charge(seat, world.rules().unit(self.tower).gold, 0)?;
        world.spawn(seat, self.tower, cell);
        Ok(())
    }

    /// A wave sets out when the one before is gone.
    fn before_units(&mut self, world: &mut World) {
        if is_clear(world) && self.wave < self.last_wave {
            self.wave += 1;
            let rats = 3 * self.wave + world.dice().below(3);
            let mut creeps = world.spawn_group(Owner::Creeps, self.rat, self.gate, rats);
            creeps.extend(world.spawn_group(Owner::Creeps, self.ogre, self.gate, self.wave / 3));
            world.order(&creeps, Order::Move(self.exit), false).ok();
        }
    }

    fn on_death(&mut self, world: &mut World, death: &mut Death) {
        if death.credit().is_some() {
            let players = world.view().players().filter(|player| player.is_playing());
            death.set_credit(players.min_by_key(|it| it.gold()).map(|it| it.seat().into()));
        }
    }

    /// A creep that gets through takes its toll, and pays no bounty.
    fn after_units(&mut self, world: &mut World) {
        let creeps = world.view().units().filter(|unit| unit.owner() == Owner::Creeps);
        let through = creeps.filter(|unit| unit.position().is_within(Fx::from_int(3), self.exit));
        let tolls: Vec<_> =
            through.map(|unit| (unit.id(), unit.rules().custom.get("toll"))).collect();
        for (creep, toll) in tolls {
            self.lives = self.lives.saturating_sub(toll.unwrap_or(1));
            world.kill(creep);
        }
    }

    fn judge(&mut self, world: &mut World) {
        if self.lives == 0 {
            world.declare_victory(None);
        } else if self.wave == self.last_wave && is_clear(world) {
            world.declare_victory(Some(TEAM));
        }
    }
}

fn is_clear(world: &World) -> bool {
    world.view().units().all(|unit| unit.owner() != Owner::Creeps)
}

fn header() -> Result<Header, Box<dyn Error>> {
    let map = Map::open(64, 24)
        .with_tiles(Rect::new(0, 10, 64, 5), Tile::Shallows)
        .with_object(MapObject::new("gate", Cell::new(2, 12)))
        .with_object(MapObject::new("exit", Cell::new(61, 12)));
    let setup =
        Setup::new(map, Rules::parse("rules.toml", include_bytes!("rules.toml"))?).sandbox();
    let start =
        Start::new(1, TICK_RATE).with_seats(["Ana", "Bo"].map(|name| Seat::new(name, TEAM)));
    Ok(Header::of::<Rts<Defence>>(&setup, start))
}

/// A player who lines one bank with towers.
fn builder(row: i32) -> impl FnMut(&View<'_>, &mut Vec<Command>) {
    move |view, commands| {
        let Some(tower) = view.rules().unit_type("tower") else { return };
        let mut bank = (16..56).step_by(3).map(|column| Cell::new(column, row));
        let free = bank.find(|&cell| view.check_site(tower, cell).is_ok());
        if let (Some(cell), Ok(())) = (free, view.check_unit(tower)) {
            commands.push(Command::custom(&Action::RaiseTower(cell)));
        }
    }
}

/// Plays a match to its end, and returns its replay.
fn play(header: &Header) -> Result<Vec<u8>, Box<dyn Error>> {
    let skirmish = Skirmish::<Defence>::new(header)?;
    let mut skirmish = skirmish.with_bot(SeatId(0), builder(8)).with_bot(SeatId(1), builder(17));
    let mut writer = Writer::new(Vec::new(), header, &Provenance::default())?;
    while let Some(turn) = skirmish.step() {
        writer.turn(&turn)?;
        writer.check(turn.number(), skirmish.hash())?;
    }
    let defence = skirmish.game().extension();
    println!("Wave {} ended with {} lives left.", defence.wave, defence.lives);
    Ok(writer.finish(&Footer::new().with_outcome(skirmish.outcome()), None)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let file = play(&header()?)?;
    println!("The replay is {}.", replay::verify::<Rts<Defence>>(&file[..])?.status());
    Ok(())
}

#[cfg(test)]
mod tests;

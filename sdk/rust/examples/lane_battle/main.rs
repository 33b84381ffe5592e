//! A lane battle: each side steers one hero among its minions, shops, respawns, and guards a fort.

use std::error::Error;

use serde::{Deserialize, Serialize};
use tercio::math::Pos;
use tercio::nav::Cell;
use tercio::replay::{self, Footer, Provenance, Writer};
use tercio::rts::{
    Command, Death, Extension, Map, MapObject, Order, Refusal, Rts, Rules, Selection, Setup,
    Skirmish, TICK_RATE, UnitId, UnitType, View, World,
};
use tercio::{Game, Header, Seat, SeatId, SetupError, Start};

/// Each seat's end of the lane, as the map names it.
const ENDS: [&str; 2] = ["west", "east"];

#[derive(Clone, Serialize, Deserialize)]
struct Lane {
    sides: [Side; 2],
    respawn_ticks: u32,
    buyback_gold: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Side {
    seat: SeatId,
    home: Pos,
    fort: UnitId,
    hero: UnitType,
    /// The tick at which the hero appears, while it is away.
    due: Option<u32>,
}

#[derive(Serialize, Deserialize)]
enum Action {
    /// Pays to have a fallen hero back at once.
    BuyBack,
}

impl Extension for Lane {
    const GAME: Game = Game::new("lane-battle", 1);
    type Command = Action;

    fn new(world: &mut World, start: &Start) -> Result<Self, SetupError> {
        let rules = world.rules().clone();
        let [west, east] = start.seats() else {
            return Err(SetupError::new("a lane battle is for two"));
        };
        let mut side = |seat: SeatId, choices: &Seat| {
            let home = world.landmark(ENDS[seat.index()])?;
            let fort = world.spawn(seat, rules.require_unit("fort")?, home);
            let fort = fort.ok_or(SetupError::new("there is no room for a fort"))?;
            let hero = rules.require_unit(choices.option("hero").unwrap_or("knight"))?;
            Ok(Side { seat, home, fort, hero, due: Some(0) })
        };
        let sides = [side(SeatId(0), west)?, side(SeatId(1), east)?];
        let respawn_seconds: u16 = rules.custom().get("respawn_seconds")?;
        let respawn_ticks = u32::from(respawn_seconds) * u32::from(TICK_RATE);
        Ok(Lane { sides, respawn_ticks, buyback_gold: rules.custom().get("buyback_gold")? })
    }

    /// Only heroes take orders.
    fn allows(&self, world: &World, seat: SeatId, command: &Command) -> bool {
        let Command::Order { selection, .. } = *command else { return true };
        world.view_of(seat).selection(selection).all(|unit| unit.hero().is_some())
    }

    fn command(&mut self, world: &mut World, seat: SeatId, action: Action) -> Result<(), Refusal> {
        let Action::BuyBack = action;
        let due = self.sides[seat.index()].due.as_mut().filter(|due| **due > world.tick());
        let due = due.ok_or(Refusal::Unable)?;
        world.charge(seat, self.buyback_gold, 0)?;
        *due = world.tick();
        Ok(())
    }

    /// A hero comes back with its levels and items.
    fn before_units(&mut self, world: &mut World) {
        for side in &mut self.sides {
            if side.due.take_if(|due| *due <= world.tick()).is_some() {
                world.spawn(side.seat, side.hero, side.home);
            }
        }
    }

    /// A hero's death always pays the other side, so being killed by a friend denies them nothing.
    fn on_death(&mut self, world: &mut World, death: &mut Death) {
        for side in &mut self.sides {
            if death.owner() == side.seat.into() && death.kind() == side.hero {
                side.due = Some(world.tick() + self.respawn_ticks);
                death.set_credit(Some(SeatId(1 - side.seat.0).into()));
            }
        }
    }

    fn judge(&mut self, world: &mut World) {
        for side in &self.sides {
            if world.view().unit(side.fort).is_none() {
                world.defeat(side.seat);
            }
        }
        world.crown_the_last_team();
    }
}

fn header() -> Result<Header, Box<dyn Error>> {
    let map = Map::open(80, 16)
        .with_object(MapObject::new(ENDS[0], Cell::new(6, 8)))
        .with_object(MapObject::new(ENDS[1], Cell::new(74, 8)));
    let setup =
        Setup::new(map, Rules::parse("rules.toml", include_bytes!("rules.toml"))?).sandbox();
    let seats = [Seat::new("Ana", 0), Seat::new("Bo", 1).with_option("hero", "ranger")];
    let start = Start::new(1, TICK_RATE).with_seats(seats);
    Ok(Header::of::<Rts<Lane>>(&setup, start).with_limit_seconds(1800))
}

/// A player who spends what they can at home, and then pushes down the lane.
fn pusher(view: &View<'_>, commands: &mut Vec<Command>) {
    let hero = view.own_units().find(|unit| unit.hero().is_some() && unit.is_idle());
    let fort = view.own_units().find(|unit| unit.is_building());
    let (Some(hero), Some(fort), Some(seat)) = (hero, fort, view.seat()) else { return };
    for item in fort.rules().sells.iter().map(|item| item.id()) {
        commands.extend(vec![Command::Buy { hero: hero.id(), shop: fort.id(), item }; 3]);
    }
    let goal = view.map().objects()[1 - seat.index()].at;
    commands.push(Command::select(Selection(0), [hero.id()]));
    commands.push(Command::order(Selection(0), Order::AttackMove(goal.centre())));
}

/// Plays a match to its end, and returns its replay.
fn play(header: &Header) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut skirmish =
        Skirmish::<Lane>::new(header)?.with_bot(SeatId(0), pusher).with_bot(SeatId(1), pusher);
    let mut writer = Writer::new(Vec::new(), header, &Provenance::default())?;
    while let Some(turn) = skirmish.step() {
        writer.turn(&turn)?;
        writer.check(turn.number(), skirmish.hash())?;
    }
    let (winner, time) = (skirmish.outcome().winner(), header.game_time(skirmish.turns()));
    let winner = winner.map_or("Nobody", |team| header.start().seats()[usize::from(team)].name());
    println!("{winner} won after {time:?}.");
    Ok(writer.finish(&Footer::new().with_outcome(skirmish.outcome()), None)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let file = play(&header()?)?;
    println!("The replay is {}.", replay::verify::<Rts<Lane>>(&file[..])?.status());
    Ok(())
}

#[cfg(test)]
mod tests;

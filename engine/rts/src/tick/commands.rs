//! Runs players' commands.

use tercio_core::{Dice, Issued, SeatId};

use crate::command::{Command, Order, Selection, Target, UnitSet, coarse};
use crate::event::{Event, Refusal};
use crate::ids::{MAX_SEATS, UnitId};
use crate::mechanics::on_foot::MAX_MEASURED;
use crate::mechanics::{
    Battlefield, Heroes, InstantCast, Orders, Tasks, construction, jobs, spells, teams,
};
use crate::rules::{ItemType, UnitType};
use crate::setup::MatchSetup;
use crate::state::{
    Control, Job, Loot, Players, Selections, StatEditor, Terrain, Units, Vision, Work,
};
use crate::v1;

/// What measuring one unit's walk counts as, where giving a unit an order counts as 1.
const WALK_WORK: usize = 40;

/// The commands that this match knows, seat by seat. When several seats act in one tick, the dice
/// choose the order of the seats.
pub(super) fn in_turn<'a>(
    setup: &MatchSetup,
    dice: &mut Dice,
    commands: impl Iterator<Item = &'a Issued<Command>>,
) -> Vec<&'a Issued<Command>> {
    let is_known = |issued: &&Issued<Command>| {
        issued.seat().0 < u16::from(setup.seats)
            && (!setup.is_v1() || v1::commands::has_command(issued.command()))
    };
    let mut known: Vec<_> = commands.filter(is_known).collect();
    let mut waiting = known.iter().fold(0_u32, |seats, issued| seats | 1 << issued.seat().0);
    let mut turn_of = [0; MAX_SEATS];
    for turn in 0..waiting.count_ones() {
        let choice = if waiting.is_power_of_two() { 0 } else { dice.below(waiting.count_ones()) };
        let seat = (0..choice).fold(waiting, |seats, _| seats & (seats - 1)).trailing_zeros();
        waiting &= !(1 << seat);
        turn_of[seat as usize] = turn;
    }
    known.sort_by_key(|issued| turn_of[issued.seat().index()]);
    known
}

/// What a command leaves for its caller to do, because it needs more than [`Commands`] may write.
pub(super) enum FollowUp<'a> {
    Cast(InstantCast),
    Hire {
        shop: UnitId,
        unit: UnitType,
    },
    Buy {
        hero: usize,
        shop: UnitId,
        item: ItemType,
    },
    Resign,
    Press {
        name: &'a str,
        answer: Option<u16>,
    },
    Say(&'a str),
    Think,
    /// The encoding of one of the extension's own commands.
    Custom(&'a [u8]),
}

/// What running a command reads and writes.
pub(super) struct Commands<'a> {
    pub setup: &'a MatchSetup,
    pub tick: u32,
    pub terrain: &'a Terrain,
    pub vision: &'a Vision,
    pub loot: &'a Loot,
    pub players: &'a mut Players,
    pub units: &'a mut Units,
    pub control: &'a mut Control,
    pub selections: &'a mut Selections,
    pub events: &'a mut Vec<Event>,
}

impl Commands<'_> {
    pub fn run(mut self, seat: SeatId, command: &Command) -> Result<Option<FollowUp<'_>>, Refusal> {
        let (owner, tick, rules) = (seat.0 as u8, self.tick, &self.setup.rules);
        let work = self.work_of(owner, command);
        let Self { setup, players, units, selections, events, .. } = &mut self;
        players.charge(setup, owner, Work::Commands, work);
        let owners = players.commanded_by(owner);
        let own = |id| units.find_own(owners, id);
        match *command {
            Command::Select { selection, units: ref set } => {
                selections.store(owner, selection, own_among(units, owners, set))?
            }
            Command::SelectBox { selection, from, to } => {
                let ids = units.in_box(owner, coarse::round(from), coarse::round(to));
                selections.store(owner, selection, ids)?
            }
            Command::CopySelection { from, to, add } => {
                let mut ids = Vec::new();
                for source in [Some(from), add.then_some(to)].into_iter().flatten() {
                    ids.extend(
                        selections.slots(units, players, owner, source)?.map(|slot| units.id(slot)),
                    );
                }
                selections.store(owner, to, ids)?
            }
            Command::Order { selection, order, queue } => {
                return Ok(self
                    .order(owner, selection, order.rounded(), queue)?
                    .map(FollowUp::Cast));
            }
            Command::Train { building, unit } => {
                let slot = own(building)?;
                jobs::enqueue(rules, tick, players, units, slot, Job::Train(unit))?
            }
            Command::Research { building, research } => {
                let slot = own(building)?;
                jobs::enqueue(rules, tick, players, units, slot, Job::Research(research))?
            }
            Command::Cancel { building, index } => {
                let slot = own(building)?;
                jobs::cancel(rules, tick, players, units, slot, index.into())?
            }
            Command::CancelConstruction { building } => {
                let slot = own(building)?;
                construction::cancel(rules, players, units, slot)?
            }
            Command::Rally { building, target } => {
                let slot = own(building)?;
                self.set_rally(slot, target.rounded())?
            }
            Command::Learn { hero, ability } => {
                let slot = own(hero)?;
                self.heroes().learn(slot, ability)?
            }
            Command::Buy { hero, shop, item } => {
                let slot = own(hero)?;
                return Ok(Some(FollowUp::Buy { hero: slot, shop, item }));
            }
            Command::Upgrade { building, unit } => {
                let slot = own(building)?;
                jobs::enqueue(rules, tick, players, units, slot, Job::Upgrade(unit))?
            }
            Command::Hire { shop, unit } => return Ok(Some(FollowUp::Hire { shop, unit })),
            Command::Autocast { selection, ability, on } => {
                let slots: Vec<usize> =
                    selections.slots(units, players, owner, selection)?.collect();
                let results =
                    slots.into_iter().map(|it| spells::set_autocast(rules, units, it, ability, on));
                results.reduce(Result::or).ok_or(Refusal::NothingSelected)??
            }
            Command::Ping { at } => events.push(teams::ping(
                players,
                tick,
                seat,
                setup.clamp_to_map(coarse::round(at)),
            )?),
            Command::Give { to, resource, amount } => {
                events.push(teams::give(players, seat, to, resource, amount)?)
            }
            Command::ShareControl { with, on } => {
                events.push(teams::share_control(players, seat, with, on)?)
            }
            Command::Resign => return Ok(Some(FollowUp::Resign)),
            Command::Press { ref name, answer } => {
                return Ok(Some(FollowUp::Press { name, answer }));
            }
            Command::Say { ref text } => return Ok(Some(FollowUp::Say(text))),
            Command::Think => return Ok(Some(FollowUp::Think)),
            Command::Custom(ref bytes) => return Ok(Some(FollowUp::Custom(bytes))),
        }
        Ok(None)
    }

    /// About how many units a command concerns.
    fn work_of(&self, owner: u8, command: &Command) -> u32 {
        let size = |selection| self.selections.len(owner, selection);
        let work = match *command {
            Command::Select { ref units, .. } => units.iter().take(self.units.len()).count() / 4,
            Command::SelectBox { .. } => self.units.len() / 64,
            Command::CopySelection { from, to, add } => {
                (size(from) + usize::from(add) * size(to)) / 4
            }
            Command::Order { selection, order, .. } if is_for_one(order) => {
                size(selection) + WALK_WORK * size(selection).saturating_sub(1).min(MAX_MEASURED)
            }
            Command::Order { selection, .. } | Command::Autocast { selection, .. } => {
                size(selection)
            }
            _ => 0,
        };
        work as u32
    }

    fn order(
        self,
        owner: u8,
        selection: Selection,
        order: Order,
        queue: bool,
    ) -> Result<Option<InstantCast>, Refusal> {
        let Self {
            setup,
            tick,
            terrain,
            vision,
            loot,
            players,
            units,
            control,
            selections,
            events,
        } = self;
        let obeys = |&slot: &usize| !setup.rules.unit(units.kind(slot)).autonomous;
        let slots: Vec<_> =
            selections.slots(units, players, owner, selection)?.filter(obeys).collect();
        let field = Battlefield { setup, tick, units, terrain, vision };
        let mut orders = Orders { tasks: Tasks { field, control, events }, players, loot };
        orders.give(&slots, orders.apply_fog(owner, order)?, queue)
    }

    fn set_rally(&mut self, slot: usize, target: Target) -> Result<(), Refusal> {
        if self.field().rules_of(slot).trains.is_empty() {
            return Err(Refusal::Unable);
        }
        if let Target::Unit(id) = target {
            jobs::rally_point(self.field(), slot, id).ok_or(Refusal::NotVisible)?;
        }
        self.units.building_mut(slot).ok_or(Refusal::Unable)?.rally = target;
        Ok(())
    }

    fn field(&self) -> Battlefield<'_> {
        let Self { setup, tick, units, terrain, vision, .. } = self;
        Battlefield { setup, tick: *tick, units, terrain, vision }
    }

    fn heroes(&mut self) -> Heroes<'_> {
        let Self { setup, tick, units, control, events, .. } = self;
        Heroes { stats: StatEditor { rules: &setup.rules, tick: *tick, units, control }, events }
    }
}

/// Whether an order goes to the one selected unit with the shortest walk.
fn is_for_one(order: Order) -> bool {
    use Order::{Build, Cast, Drop, PickUp, UseItem};
    matches!(order, Build(..) | Cast(..) | UseItem(..) | PickUp(_) | Drop(..))
}

/// The units in a set of the owners with these bits. A few bytes can claim every id, so this goes through the set or the
/// slots, whichever is smaller.
fn own_among(units: &Units, owners: u32, set: &UnitSet) -> Vec<UnitId> {
    let is_own = |&id: &UnitId| units.find_own(owners, id).is_ok();
    if set.iter().nth(units.len()).is_none() {
        return set.iter().filter(is_own).collect();
    }
    let holds = set.membership();
    units
        .slots()
        .map(|slot| units.id(slot))
        .filter(is_own)
        .filter(|id| holds(id.to_bits()))
        .collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::testing::world;

    #[test]
    fn either_seat_may_go_first_and_each_keeps_the_order_of_its_own_commands() {
        let (setup, mut dice) = (world().setup, Dice::new(1, 0));
        let sent = [(0, 1), (1, 2), (9, 3), (0, 4)];
        let commands =
            sent.map(|(seat, tag)| Issued::new(SeatId(seat), Command::Custom(vec![tag])));
        let place = |issued: &Issued<Command>| {
            commands.iter().position(|it| std::ptr::eq(it, issued)).unwrap()
        };
        let orders: BTreeSet<Vec<usize>> = (0..20)
            .map(|_| in_turn(&setup, &mut dice, commands.iter()).into_iter().map(place).collect())
            .collect();
        assert_eq!(orders, BTreeSet::from([vec![0, 3, 1], vec![1, 0, 3]]));
    }
}

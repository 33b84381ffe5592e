//! Runs players' commands, and keeps their selections.

use tercio_core::{Issued, Pos, SeatId, decode};

use crate::command::{Command, MAX_SELECTIONS, Selection, UnitSet, coarse};
use crate::event::Refusal;
use crate::extension::Extension;
use crate::ids::UnitId;
use crate::state::{Standing, World};

impl World {
    /// When several seats act in one tick, the dice choose who goes first.
    pub(super) fn run_commands<E: Extension>(
        &mut self,
        extension: &mut E,
        commands: &[Issued<Command>],
    ) {
        let seats = self.seats() as u16;
        let mut acting = commands
            .iter()
            .filter(|issued| issued.seat().0 < seats && self.knows(issued.command()))
            .fold(0_u32, |bits, issued| bits | 1 << issued.seat().0);
        while acting != 0 {
            let choice = if acting.is_power_of_two() {
                0
            } else {
                self.dice.ties.below(acting.count_ones())
            };
            let seat =
                (0..choice).fold(acting, |bits, _| bits & (bits - 1)).trailing_zeros() as u16;
            acting &= !(1 << seat);
            for issued in commands.iter().filter(|issued| issued.seat().0 == seat) {
                if self.knows(issued.command())
                    && let Err(reason) = self.run_command(extension, SeatId(seat), issued.command())
                {
                    self.refuse(seat as u8, reason);
                }
            }
        }
    }

    fn knows(&self, command: &Command) -> bool {
        command.exists(&|switch| self.has(switch))
    }

    fn run_command<E: Extension>(
        &mut self,
        extension: &mut E,
        seat: SeatId,
        command: &Command,
    ) -> Result<(), Refusal> {
        let owner = seat.0 as u8;
        if self.player(owner).standing != Standing::Playing {
            return Err(Refusal::NotPlaying);
        }
        if !extension.allows(self, seat, command) {
            return Err(Refusal::Vetoed);
        }
        match *command {
            Command::Select { selection, ref units } => {
                self.store_selection(owner, selection, self.own_among(owner, units))
            }
            Command::SelectBox { selection, from, to } => self.store_selection(
                owner,
                selection,
                self.in_box(owner, coarse::round(from), coarse::round(to)),
            ),
            Command::CopySelection { from, to, add } => {
                let sources = [Some(from), add.then_some(to)].into_iter().flatten();
                let mut ids = Vec::new();
                for source in sources {
                    ids.extend(self.selected(owner, source)?.map(|slot| self.units.id(slot)));
                }
                self.store_selection(owner, to, ids)
            }
            Command::Order { selection, order, queue } => {
                selection_key(owner, selection)?;
                self.with_list(
                    |world, slots| {
                        slots.extend(
                            world
                                .selected(owner, selection)
                                .into_iter()
                                .flatten()
                                .map(|slot| slot as u32),
                        )
                    },
                    |world, slots| world.give_order(slots, order.rounded(), queue, Some(owner)),
                )
            }
            Command::Train { building, unit } => self.train(self.own(owner, building)?, unit),
            Command::Research { building, research } => {
                self.research(self.own(owner, building)?, research)
            }
            Command::Cancel { building, index } => {
                self.cancel_job(self.own(owner, building)?, index.into())
            }
            Command::CancelConstruction { building } => {
                self.cancel_construction(self.own(owner, building)?)
            }
            Command::Rally { building, target } => {
                self.set_rally(self.own(owner, building)?, target.rounded())
            }
            Command::Learn { hero, ability } => self.learn(self.own(owner, hero)?, ability),
            Command::Buy { hero, shop, item } => self.buy(self.own(owner, hero)?, shop, item),
            Command::Resign => {
                self.defeat(seat);
                Ok(())
            }
            Command::Custom(ref bytes) => {
                extension.command(self, seat, decode(bytes).map_err(|_| Refusal::Malformed)?)
            }
        }
    }

    /// The slot of one of this owner's units. The dead and the foreign get one answer, which tells nothing.
    pub(crate) fn own(&self, owner: u8, id: UnitId) -> Result<usize, Refusal> {
        self.units
            .find(id)
            .filter(|&slot| self.units.identities[slot].owner == owner)
            .ok_or(Refusal::NotYours)
    }

    /// An owner's units in a set. A few bytes can claim every id, so it goes through the set or the
    /// world, whichever is smaller.
    fn own_among(&self, owner: u8, set: &UnitSet) -> Vec<UnitId> {
        let is_own = |&id: &UnitId| self.own(owner, id).is_ok();
        if set.iter().nth(self.units.len()).is_none() {
            return set.iter().filter(is_own).collect();
        }
        let holds = set.membership();
        let is_named = |id: &UnitId| holds(id.to_bits());
        self.units.slots().map(|slot| self.units.id(slot)).filter(is_own).filter(is_named).collect()
    }

    /// The slots of the living in a selection.
    pub(crate) fn selected(
        &self,
        owner: u8,
        selection: Selection,
    ) -> Result<impl Iterator<Item = usize>, Refusal> {
        let ids =
            self.selections.get(selection_key(owner, selection)?).map_or(&[][..], Vec::as_slice);
        Ok(ids.iter().filter_map(move |&id| self.own(owner, id).ok()))
    }

    /// An owner's units between two corners; or if there are none, its buildings there.
    pub(crate) fn in_box(&self, owner: u8, from: Pos, to: Pos) -> Vec<UnitId> {
        let inside = |&slot: &usize| {
            let (at, margin) = (self.units.positions[slot], self.stats(slot).radius);
            self.units.identities[slot].owner == owner
                && (from.x.min(to.x) - margin..=from.x.max(to.x) + margin).contains(&at.x)
                && (from.y.min(to.y) - margin..=from.y.max(to.y) + margin).contains(&at.y)
        };
        let (buildings, units): (Vec<_>, Vec<_>) = self
            .units
            .slots()
            .filter(inside)
            .partition(|&slot| self.units.identities[slot].is_building());
        if units.is_empty() { buildings } else { units }
            .into_iter()
            .map(|slot| self.units.id(slot))
            .collect()
    }

    fn store_selection(
        &mut self,
        owner: u8,
        selection: Selection,
        mut ids: Vec<UnitId>,
    ) -> Result<(), Refusal> {
        let key = selection_key(owner, selection)?;
        ids.sort_unstable();
        ids.dedup();
        if ids.is_empty() {
            self.selections.remove(key);
        } else {
            *self.selections.entry(key) = ids;
        }
        Ok(())
    }
}

fn selection_key(owner: u8, selection: Selection) -> Result<u32, Refusal> {
    let key = u32::from(owner) * u32::from(MAX_SELECTIONS) + u32::from(selection.0);
    if selection.0 < MAX_SELECTIONS { Ok(key) } else { Err(Refusal::Malformed) }
}

//! Pays for kills, and removes the dead.

use crate::death::Death;
use crate::event::Event;
use crate::mechanics::Heroes;
use crate::rules::{Goods, Layer, Resource, Rules};
use crate::setup::MatchSetup;
use crate::state::{
    Cargo, Control, Corpse, DiceStreams, Dying, GhostBuilding, Loot, Players, SlotState,
    StatEditor, State, Terrain, Units, raise,
};
use crate::time::ticks;

/// What paying for a kill reads and writes.
pub(super) struct Rewards<'a> {
    pub setup: &'a MatchSetup,
    pub tick: u32,
    pub terrain: &'a Terrain,
    pub dice: &'a mut DiceStreams,
    pub players: &'a mut Players,
    pub units: &'a mut Units,
    pub control: &'a mut Control,
    pub loot: &'a mut Loot,
    pub events: &'a mut Vec<Event>,
}

impl Rewards<'_> {
    /// Reports a death. If an enemy has the credit, it gives bounty and experience and drops loot.
    pub fn settle(self, slot: usize, death: &Death, list: &mut Vec<usize>) {
        let Self { setup, tick, terrain, dice, players, units, control, loot, events } = self;
        let (rules, identity, at) = (&setup.rules, units.identity(slot), units.positions[slot]);
        let (kind, killer) =
            (identity.kind(), death.credit().and_then(|it| setup.owner_number(it)));
        let (true_kind, mut bounty) = (units.counts_as(slot).unwrap_or(kind), 0);
        if killer.is_some() {
            raise(&mut players.edit(identity.owner).tally.losses, 1_u8);
        }
        if let Some(killer) = killer.filter(|&killer| players[killer].team != identity.team) {
            let (victim, player) = (rules.unit(true_kind), players.edit(killer));
            raise(&mut player.tally.kills, 1_u8);
            bounty = victim.bounty;
            player.grant(Goods::new(bounty, 0));
            let (team, stats) = (player.team, StatEditor { rules, tick, units, control });
            Heroes { stats, events }.share_experience(team, at, victim.experience, list);
            for drop in victim
                .drops
                .iter()
                .filter(|drop| dice.loot(killer, identity.owner).chance(drop.chance))
            {
                loot.place(terrain, drop.item.id(), 0, at);
            }
        }
        let (unit, owner, killer) = (death.unit(), death.owner(), death.credit());
        if rules.uses_corpses() && leaves_corpse(rules, units, slot) {
            loot.add_corpse(
                Corpse { unit, kind: true_kind, owner, position: at },
                tick + ticks(rules.game().corpse_time),
            );
        }
        let was_hidden = identity.state == SlotState::Aboard || units.stats(slot).is_invisible();
        events.push(Event::Died { unit, kind, owner, at, killer, bounty, was_hidden });
    }
}

fn leaves_corpse(rules: &Rules, units: &Units, slot: usize) -> bool {
    let unit = rules.unit(units.kind(slot));
    let is_summoned = units.status(slot).is_some_and(|status| status.expires_at.is_some());
    unit.leaves_corpse
        && unit.hero.is_none()
        && Layer::of(unit) == Layer::Land
        && !is_summoned
        && units.identity(slot).is_present()
}

/// Removes every unit that is listed as dying.
pub(super) fn remove_all(setup: &MatchSetup, state: &mut State) {
    let (tick, State { players, units, control, terrain, routes, vision, .. }) =
        (state.tick, state);
    let rules = &setup.rules;
    while let Some(Dying { slot, killer, .. }) = units.pop_dying() {
        if setup.is_cancelled() {
            return;
        }
        let (id, identity) = (units.id(slot), units.identity(slot));
        let (position, mut cargo) = (units.positions[slot], units.cargo[slot]);
        cargo.gold *= u16::from(units.ore(slot).0 == Resource::Gold);
        if identity.state == SlotState::Aboard {
            StatEditor { rules, tick, units, control }.set_carrier(slot, None);
        }
        let (owner, kind, removed) =
            (identity.owner, identity.kind(), units.remove(rules, control, slot));
        if let Some(building) = removed.building {
            building.queue().iter().for_each(|job| players.edit(owner).refund(job.price(rules)));
            let footprint = rules.unit(kind).footprint_at(position);
            match rules.unit(kind).passable {
                true => terrain.set_passable(footprint, false),
                false => terrain.unblock(routes, footprint),
            }
            // Other teams that know of the building and neither raze it nor see it fall go on
            // remembering it.
            let witnesses = vision.teams_seeing(&setup.map, footprint) | 1 << identity.team;
            let killer = killer.and_then(|it| units.find(it)).filter(|_| !setup.is_v1());
            let witnesses = witnesses | killer.map_or(0, |it| 1 << units.identity(it).team);
            let known_by = building.known_by & !witnesses;
            vision.add_ghost(setup, GhostBuilding { id, kind, owner, position, known_by });
        }
        // A hero that dies in another form or in another's service comes back as it was before. A
        // summoned one is only a likeness.
        let status = removed.status.unwrap_or_default();
        if let Some(hero) = removed.hero.filter(|_| status.expires_at.is_none() || setup.is_v1()) {
            let first_form =
                status.counts_as().filter(|&it| rules.unit(kind).can_become(rules.unit(it)));
            let owner = status.returns.map_or(owner, |(owner, _)| owner);
            players.edit(owner).fallen.push((first_form.unwrap_or(kind), hero));
        }
        if cargo != Cargo::default() {
            let tally = &mut players.edit(owner).tally;
            raise(&mut tally.gold_dropped, cargo.gold);
            raise(&mut tally.lumber_dropped, cargo.lumber);
        }
    }
}

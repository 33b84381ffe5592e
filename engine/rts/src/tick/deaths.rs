//! Pays for kills, and removes the dead.

use crate::death::Death;
use crate::event::Event;
use crate::mechanics::Heroes;
use crate::setup::MatchSetup;
use crate::state::{
    Building, Cargo, Control, DiceStreams, Dying, GhostBuilding, Loot, Players, Routes, StatEditor,
    Terrain, Units, Vision, raise,
};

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
        if killer.is_some() {
            raise(&mut players.edit(identity.owner).tally.losses, 1_u8);
        }
        if let Some(killer) = killer.filter(|&killer| players[killer].team != identity.team) {
            let (victim, player) = (rules.unit(kind), players.edit(killer));
            raise(&mut player.tally.kills, 1_u8);
            player.grant(victim.bounty, 0);
            let (team, stats) = (player.team, StatEditor { rules, tick, players, units, control });
            Heroes { stats, events }.share_experience(team, at, victim.experience, list);
            for drop in victim
                .drops
                .iter()
                .filter(|drop| dice.loot(killer, identity.owner).chance(drop.chance))
            {
                loot.place(terrain, drop.item.id(), at);
            }
        }
        let (unit, owner, killer) = (death.unit(), death.owner(), death.credit());
        events.push(Event::Died { unit, kind, owner, at, killer });
    }
}

/// Removes every unit that is listed as dying.
pub(super) fn remove_all(
    setup: &MatchSetup,
    players: &mut Players,
    units: &mut Units,
    control: &mut Control,
    terrain: &mut Terrain,
    routes: &mut Routes,
    vision: &mut Vision,
) {
    let rules = &setup.rules;
    while let Some(Dying { slot, killer, .. }) = units.pop_dying() {
        let (id, identity) = (units.id(slot), units.identity(slot));
        let (position, cargo) = (units.positions[slot], units.cargo[slot]);
        let (owner, kind, removed) =
            (identity.owner, identity.kind(), units.remove(rules, control, slot));
        if let Some(building) = removed.building {
            refund_jobs(setup, players, owner, &building);
            let footprint = rules.unit(kind).footprint_at(position);
            terrain.unblock(routes, footprint);
            // Other teams that know of the building and neither raze it nor see it fall go on
            // remembering it.
            let witnesses = vision.teams_seeing(&setup.map, footprint) | 1 << identity.team;
            let killer = killer.and_then(|it| units.find(it)).filter(|_| !setup.is_v1());
            let witnesses = witnesses | killer.map_or(0, |it| 1 << units.identity(it).team);
            let known_by = building.known_by & !witnesses;
            vision.add_ghost(GhostBuilding { id, kind, owner, position, known_by });
        }
        if let Some(hero) = removed.hero {
            players.edit(owner).fallen.push((kind, hero));
        }
        if cargo != Cargo::default() {
            let tally = &mut players.edit(owner).tally;
            raise(&mut tally.gold_dropped, cargo.gold);
            raise(&mut tally.lumber_dropped, cargo.lumber);
        }
    }
}

fn refund_jobs(setup: &MatchSetup, players: &mut Players, owner: u8, building: &Building) {
    for (gold, lumber) in building.queue().iter().map(|job| job.price(&setup.rules)) {
        players.edit(owner).refund(gold, lumber);
    }
}

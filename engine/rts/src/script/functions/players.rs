//! Players, what they have, and the result.

use tercio_core::SeatId;

use super::{Function, function, give};
use crate::ids::Owner;
use crate::mechanics::jobs;
use crate::rules::Goods;
use crate::script::Script;
use crate::script::arguments::{Arguments, unknown};
use crate::script::values::{Outcome, list, player};
use crate::state::{Standing, State};
use crate::world::World;

pub(super) const ALL: &[Function] = &[
    function("players(team?)", 4, |world, it| {
        let team = it.optional(Arguments::whole)?;
        let playing = world.view().players().filter(|it| it.is_playing());
        list(
            playing
                .filter(|it| team.is_none_or(|team| team == i64::from(it.team())))
                .map(|it| player(it.seat())),
        )
    }),
    function("player(seat)", 1, |world, it| {
        let seat = u16::try_from(it.whole()?).ok().map(SeatId);
        let is_taken = |seat: &SeatId| {
            world
                .state
                .players
                .seated()
                .get(seat.index())
                .is_some_and(|it| it.standing != Standing::Absent)
        };
        give(seat.filter(is_taken).map(player))
    }),
    function("creeps()", 1, |_, _| give(player(Owner::Creeps))),
    function("nobody()", 1, |_, _| give(player(Owner::Nobody))),
    function("are_enemies(player, other)", 1, |world, it| {
        let (one, other) = (it.owner_number(world)?, it.owner_number(world)?);
        let are_active = ![one, other].iter().any(|&it| world.setup.owner(it) == Owner::Nobody);
        give(are_active && world.state.players[one].team != world.state.players[other].team)
    }),
    function("option(option)", 2, |world, it| {
        let script = world.setup.script.as_ref().ok_or("no script")?;
        let index = option_index(script, it.text()?)?;
        let choice = world.state.script.progress.choices.get(index).copied().unwrap_or(0);
        give(script.options()[index].values.get(usize::from(choice)).cloned())
    }),
    function("pay(player, resource, amount)", 4, |world, it| {
        let (seat, goods) = (it.seat()?, Goods::default().with(it.resource()?, it.amount()?));
        give(world.charge_goods(seat, goods).is_ok())
    }),
    function("has_research(player, research)", 4, |world, it| {
        let player = &world.state.players[it.owner_number(world)?];
        give(player.researched().binary_search(&it.research()?).is_ok())
    }),
    function("grant_research(player, research)", 100, grant_research),
    function("record(player, name, number)", 4, |world, it| {
        let statistics = world.state.script.statistics.edit();
        statistics.set(it.seat()?.0 as u8, it.text()?, it.whole()?).and_then(give)
    }),
    function("defeat(player)", 4, |world, it| {
        it.seat().map(|seat| world.defeat(seat)).and_then(give)
    }),
    function("win(team)", 8, |world, it| {
        let team =
            it.value().to_int().map_err(|cause| format!("{cause}; write `win(player.team)`"))?;
        let declared = world.setup.script.as_ref().and_then(Script::teams).unwrap_or(0);
        let exists =
            |&team: &u16| team < declared || world.view().players().any(|it| it.team() == team);
        let known = team.try_into().ok().filter(exists);
        world.declare_victory(Some(
            known.ok_or(format!("there is no team {team}; teams count from 0"))?,
        ));
        give(())
    }),
    function("lose()", 8, |world, _| {
        world.declare_victory(None);
        give(())
    }),
    function("draw()", 1, |world, _| {
        world.declare_draw();
        give(())
    }),
];

pub(in crate::script) fn option_index(script: &Script, name: &str) -> Result<usize, String> {
    let names = script.options().iter().map(|it| it.name());
    names.clone().position(|it| it == name).ok_or_else(|| unknown("option", name, names))
}

/// The neutral owners can have research too.
fn grant_research(world: &mut World, it: &Arguments<'_>) -> Outcome {
    let (owner, research) = (it.owner_number(world)?, it.research()?);
    let World { setup, state: State { tick, players, units, control, .. }, scratch, .. } = world;
    let event = jobs::complete_research(setup, *tick, players, units, control, owner, research);
    // Every type's stats are worked out again, with all of the owner's research.
    let types = setup.rules.unit_types().len() * (4 + players[owner].researched().len() / 4);
    it.charge(if event.is_some() { units.len() / 2 + types } else { 0 });
    scratch.events.extend(event.filter(|_| setup.seat(owner).is_some()));
    give(())
}

//! One tick of the RTS. [`step`] lists its phases in order, and each has a module here.
//!
//! A phase never gets the [`World`]. It gets the parts that it reads as `&` and those that it
//! writes as `&mut`: either as parameters, or as the fields of a struct such as [`Production`]. The
//! world is taken apart again after each call to the extension or the script, which get all of it,
//! and after each step that applies [`Effects`], which may call them.

mod actions;
mod alarms;
mod autocast;
mod combat;
mod commands;
mod deaths;
mod detection;
mod goals;
mod hooks;
mod motion;
mod passives;
pub(crate) mod planning;
mod posts;
mod production;
mod splash;
mod squads;
mod statuses;
mod survey;
mod targeting;
pub(crate) mod thinking;
mod traffic;
mod vision;
mod waves;

use std::ops::ControlFlow::{self, Break, Continue};

use tercio_core::{Issued, SeatChange};

pub(crate) use self::actions::ActionQueue;
use self::goals::Goals;
pub(crate) use self::planning::Requests;
use self::production::Production;
use self::survey::Survey;
pub(crate) use self::thinking::DueList;
pub(crate) use self::vision::SightBuffer;
use crate::command::Command;
use crate::derived::Derived;
use crate::event::Event;
use crate::extension::Extension;
use crate::mechanics::effects::summoning;
use crate::mechanics::{Battlefield, Effects, Spawner, Tasks, teams, transport};
use crate::scratch::Scratch;
use crate::script;
use crate::state::{StatEditor, State};
use crate::time::LAST_TICK;
use crate::world::World;

/// A phase of the tick, for a profiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Players' commands are run.
    Commands,
    /// Buildings finish jobs, statuses are renewed or end, units regenerate and waves are sent.
    Upkeep,
    /// Invisible units are detected, casters cast by themselves, and units pick targets.
    Targeting,
    /// Units decide where to walk and when to strike.
    Thinking,
    /// Their attacks are rolled and their work is done.
    Actions,
    /// Routes are found.
    Planning,
    /// Bodies steer, collide and move.
    Motion,
    /// Shots land, the dead are removed and the match is judged.
    Combat,
    /// The fog of war is updated.
    Vision,
}

/// Runs one tick, unless the match is over or the tick is cancelled. `after` is told as each phase ends.
#[rustfmt::skip] // With a line for each field, the steps would not fit on one screen.
pub(crate) fn step(
    world: &mut World,
    extension: &mut impl Extension,
    commands: &[Issued<Command>],
    seat_changes: &[SeatChange],
    mut after: impl FnMut(Phase),
) -> ControlFlow<()> {
    if world.state.end.is_some() {
        return Break(());
    }
    let cancellation = world.setup.workers.cancellation().clone();
    let mut finish = |phase| {
        after(phase);
        if cancellation.is_cancelled() { Break(()) } else { Continue(()) }
    };
    let (tick, salt) = (world.state.tick, world.state.salt);

    script::begin_tick(world);

    // Players who have left are defeated, and the others' commands are run.
    for change in seat_changes {
        if let SeatChange::Left(seat) = *change {
            teams::leave(world, seat);
        }
    }
    hooks::run_commands(world, extension, commands);
    finish(Phase::Commands)?;

    // Whatever runs on a timer takes its turn.
    let World { setup, state, derived: Derived { index, .. }, scratch } = world;
    let State { players, units, control, terrain, loot, vision, .. } = state;
    let Scratch { events, list, .. } = scratch;

    Production { setup, tick, terrain, vision, loot, players, units, control, index, events }
        .run(list);
    list.clone().into_iter().for_each(|slot| production::upgrade(world, slot));
    Effects::on(world, extension, |effects| {
        statuses::run_timers(effects);
        passives::renew(effects.rules, effects.world);
    });

    let World { setup, state, derived: Derived { index, .. }, scratch } = world;
    let State { dice, players, units, control, routes, terrain, loot, vision, .. } = state;
    let Scratch { events, list, .. } = scratch;

    statuses::expire(&mut StatEditor { rules: &setup.rules, tick, units, control }, list);
    statuses::regenerate(tick, units, !setup.is_v1());
    loot.remove_old_corpses(tick);
    let spawner =
        &mut Spawner { setup, tick, vision, players, units, control, terrain, routes, index };
    summoning::place_waiting(&mut spawner.mobile());
    waves::run(spawner, loot, &mut dice.creeps, events);
    extension.before_units(world);
    script::run_timers(world);
    finish(Phase::Upkeep)?;

    // Units decide. Each writes only its own row as it picks a target or thinks, so threads share
    // those.
    if tick.is_multiple_of(targeting::PERIOD) {
        detection::run(&world.setup.map, &mut world.state.units, &mut world.derived.index);
    }
    Effects::on(world, extension, autocast::run);

    let World { setup, state, derived: Derived { index, .. }, scratch } = world;
    let State { units, control, routes, terrain, vision, .. } = state;
    let Scratch { events, actions, due, list, search, overlay, .. } = scratch;

    let field = Battlefield { setup, tick, units, terrain, vision };
    Goals { tasks: Tasks { field, control, events }, routes, index, search, overlay }.run();
    targeting::run(&field, index, control);
    finish(Phase::Targeting)?;
    squads::run(&mut Tasks { field, control, events }, routes, index, list);
    posts::run(field, index, control);
    thinking::run(&field, routes, salt, control, actions, due);
    finish(Phase::Thinking)?;

    // What they asked for is done, one action at a time.
    Effects::on(world, extension, actions::run);
    finish(Phase::Actions)?;

    let World { setup, state, derived: Derived { index, last_motion, .. }, scratch } = world;
    let State { units, control, routes, arrivals, terrain, vision, .. } = state;
    let Scratch { events, requests, list, crowd, edited, search, overlay, .. } = scratch;

    // Those who asked for a route get one, and those who are held up may get a better one.
    routes.tidy(tick, &control.ai, list);
    arrivals.forget_expired(tick);
    let field = Battlefield { setup, tick, units, terrain, vision };
    let tasks = &mut Tasks { field, control, events };
    planning::run(tasks, routes, &mut requests.routes, search);
    traffic::run(tasks, routes, index, requests, search, overlay);
    finish(Phase::Planning)?;

    // Every body moves.
    motion::run(setup, terrain, units, &mut control.bodies, last_motion, crowd, edited);
    transport::carry(units, list);
    finish(Phase::Motion)?;

    // Shots land. The extension may kill too, so the dead are removed after each of its turns.
    Effects::on(world, extension, combat::land_shots);
    script::watch_regions(world);
    hooks::settle(world, extension);
    extension.after_units(world);
    hooks::settle(world, extension);
    extension.judge(world);
    hooks::settle(world, extension);
    finish(Phase::Combat)?;

    // Every few ticks each team's fog is drawn again, and its units plan on what it has learnt.
    update_knowledge(world, vision::is_due(tick));
    finish(Phase::Vision)?;

    let World { setup, state, scratch: Scratch { events, .. }, .. } = world;
    state.tick += 1;
    state.interface.remove_ended(state.tick);
    let report = |owner| events.push(Event::Overloaded { owner: setup.owner(owner) });
    state.players.allow_more_work(&state.units, tick, report);
    let time = world.stats().follow_time_of_day();
    world.scratch.events.extend(time.map(|time| Event::TimeChanged { time }));
    if world.state.tick >= LAST_TICK {
        world.declare_draw();
    }
    Continue(())
}

/// Finishes a change that was made between ticks: the dead are removed, the fog is brought up to
/// date, and the events are dropped.
pub(crate) fn settle(world: &mut World, extension: &mut impl Extension) {
    hooks::remove_dead(world, extension);
    if world.is_cancelled() {
        return;
    }
    detection::run(&world.setup.map, &mut world.state.units, &mut world.derived.index);
    update_knowledge(world, true);
    world.state.players.forget_work();
    world.scratch.events.clear();
}

fn update_knowledge(world: &mut World, with_fog: bool) {
    let World { setup, state, derived, scratch } = world;
    let State { tick, terrain, units, vision, routes, control, .. } = state;
    if with_fog {
        vision::update(
            setup,
            terrain,
            units,
            vision,
            derived,
            &mut scratch.sight,
            &mut scratch.list,
        );
    }
    let index = &mut derived.index;
    Survey { setup, tick: *tick, units, vision, terrain, routes, control, index }.run();
}

//! The steps that call the extension and the script between one item and the next.
//!
//! Each is handed the whole [`World`], so these take it too. They hold no rules of play.

use tercio_core::{Issued, SeatId, decode};

use super::alarms;
use super::commands::{self, Commands, FollowUp};
use super::deaths::{self, Rewards};
use crate::command::Command;
use crate::death::Death;
use crate::event::{Event, Refusal};
use crate::extension::Extension;
use crate::ids::MAX_SEATS;
use crate::mechanics::effects::{casting, triggers};
use crate::mechanics::{Battlefield, Effects, Tasks, shops, teams, transforming, transport};
use crate::rules::Trigger;
use crate::scratch::Scratch;
use crate::script;
use crate::state::{Dying, State, Work};
use crate::widget::Widget;
use crate::world::World;

/// Once a seat's commands have done this much [work](Work::Commands) in a tick, its others wait for
/// the next. So orders for a huge army take a few ticks, and make none of them long.
const WORK_PER_TICK: u32 = 1 << 16;
/// The most commands of one seat that wait.
const MAX_WAITING: usize = 1024;
/// The most bytes in a line of chat that is meant for the game.
const MAX_CHAT_BYTES: usize = 512;

/// Runs the commands that the extension allows, and reports each that is refused.
pub(super) fn run_commands(
    world: &mut World,
    extension: &mut impl Extension,
    commands: &[Issued<Command>],
) {
    let (waiting, mut done) = (world.state.players.take_waiting_commands(), [0; MAX_SEATS]);
    for issued in
        commands::in_turn(&world.setup, &mut world.state.dice.ties, waiting.iter().chain(commands))
    {
        if world.is_cancelled() {
            return;
        }
        let (seat, owner) = (issued.seat(), issued.seat().0 as u8);
        let workload = &world.state.players[owner].workload;
        let before = workload.count(Work::Commands);
        let result = match workload.commands.len() {
            _ if done[seat.index()] < WORK_PER_TICK => {
                run_command(world, extension, seat, issued.command())
            }
            MAX_WAITING.. => Err(Refusal::Overloaded),
            _ => {
                world.state.players.edit(owner).workload.commands.push(issued.command().clone());
                Ok(())
            }
        };
        done[seat.index()] += world.state.players[owner].workload.count(Work::Commands) - before;
        if let Err(reason) = result {
            world.scratch.events.push(Event::Refused { seat, reason });
        }
    }
}

fn run_command(
    world: &mut World,
    extension: &mut impl Extension,
    seat: SeatId,
    command: &Command,
) -> Result<(), Refusal> {
    if !world.is_playing(seat) {
        return Err(Refusal::NotPlaying);
    }
    let State { players, units, .. } = &world.state;
    if players.is_overloaded(units, seat.0 as u8, Work::Commands) && *command != Command::Resign {
        return Err(Refusal::Overloaded);
    }
    extension.check(world, seat, command)?;
    script::check_command(world, seat, command)?;
    let (setup, tick, events) = (&world.setup, world.state.tick, &mut world.scratch.events);
    let State { terrain, vision, loot, players, units, control, selections, .. } = &mut world.state;
    let commands = Commands {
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
    };
    match commands.run(seat, command)? {
        None => {}
        Some(FollowUp::Cast(it)) => Effects::on(world, extension, |effects| {
            casting::cast_at_once(effects, it.caster, &it.task)
        })?,
        Some(FollowUp::Hire { shop, unit }) => _ = shops::hire(world, seat.0 as u8, shop, unit)?,
        Some(FollowUp::Buy { hero, shop, item }) => shops::buy(world, hero, shop, item)?,
        Some(FollowUp::Press { name, answer }) => press(world, extension, seat, name, answer)?,
        Some(FollowUp::Say(text)) if text.len() > MAX_CHAT_BYTES => return Err(Refusal::Malformed),
        Some(FollowUp::Say(text)) => {
            script::hear_chat(world, seat, text)?;
            extension.on_chat(world, seat, text)?
        }
        Some(FollowUp::Think) => script::play_for(world, seat),
        Some(FollowUp::Resign) => teams::leave(world, seat),
        Some(FollowUp::Custom(bytes)) => {
            extension.command(world, seat, decode(bytes).map_err(|_| Refusal::Malformed)?)?
        }
    }
    Ok(())
}

/// Presses a button that the seat has, or answers a choice and takes it away.
fn press(
    world: &mut World,
    extension: &mut impl Extension,
    seat: SeatId,
    name: &str,
    answer: Option<u16>,
) -> Result<(), Refusal> {
    let widget = world.view_of(seat).widgets().find(|it| it.name() == Some(name));
    let text = match (widget, answer) {
        (Some(Widget::Button { .. }), None) => None,
        (Some(Widget::Choice { answers, .. }), Some(index)) => {
            Some(answers.get(usize::from(index)).ok_or(Refusal::Malformed)?.clone())
        }
        (None, _) => return Err(Refusal::NotReady),
        _ => return Err(Refusal::Malformed),
    };
    script::check_request(world, seat)?;
    if text.is_some() {
        world.hide(Some(seat), name);
    }
    script::hear_press(world, seat, name, text.zip(answer));
    extension.on_press(world, seat, name, answer)
}

/// Removes the dead, and lets the script hear of all that has happened. It first hears while the
/// dead can still be looked at. Its limit on work ends a chain of deaths that it causes.
pub(super) fn settle(world: &mut World, extension: &mut impl Extension) {
    script::hear_events(world);
    remove_dead(world, extension);
    while script::hear_events(world) {
        remove_dead(world, extension);
    }
}

/// Shows each death to the extension and the script, and pays for it, lets units answer the hits that they and
/// their friends took, and then removes the dead. Nobody is removed before all are paid for, so
/// that the extension can look at them. It may kill more meanwhile.
pub(super) fn remove_dead(world: &mut World, extension: &mut impl Extension) {
    let (mut next, living) = (0, world.state.units.living());
    while let Some(&dying) = world.state.units.dying().get(next) {
        if world.is_cancelled() {
            return;
        }
        let mut death = Death::new(&world.setup, &world.state.units, dying);
        extension.on_death(world, &mut death);
        script::hear_death(world, &death);
        transport::evacuate(world, dying);
        // Units that the dead call up may die at once and call up more. This ends such a chain.
        if next < living {
            Effects::on(world, extension, |effects| fire_death_triggers(effects, dying));
        }
        let World { setup, state, scratch: Scratch { events, list, .. }, .. } = world;
        let State { tick, terrain, dice, players, units, control, loot, .. } = state;
        Rewards { setup, tick: *tick, terrain, dice, players, units, control, loot, events }
            .settle(dying.slot, &death, list);
        next += 1;
    }
    transforming::release_all_attackers(world);
    let World { setup, state, derived, scratch: Scratch { events, .. } } = world;
    let State { tick, players, units, control, terrain, vision, .. } = state;
    let field = Battlefield { setup, tick: *tick, units, terrain, vision };
    alarms::run(&mut Tasks { field, control, events }, players, &mut derived.index);
    deaths::remove_all(setup, state);
}

fn fire_death_triggers(effects: &mut Effects<'_>, Dying { slot, killer, .. }: Dying) {
    let killer = killer.and_then(|id| effects.world.state.units.find(id));
    triggers::fire(effects, slot, Trigger::Death, killer, 0);
    if let Some(killer) = killer.filter(|&it| it != slot) {
        triggers::fire(effects, killer, Trigger::Kill, Some(slot), 0);
    }
}

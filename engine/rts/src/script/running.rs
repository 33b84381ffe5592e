//! Calls a script's hooks at their points in the tick. Each function here does nothing in a match
//! without a script.
//!
//! The script's work is counted, and an allowance is taken off the count in each tick. The script
//! fails when the count passes its limit.

use tercio_core::{EndReason, Occupant, SeatId, SetupError, Start};
use tercio_script::limits::MAX_WORK;
use tercio_script::{Definition, Value};

use super::Script;
use super::hooks::{self, Hook};
use super::host::WorldHost;
use super::values::{self, living, player, unit};
use crate::command::Command;
use crate::death::Death;
use crate::event::Refusal;
use crate::ids::UnitId;
use crate::rules::TimeOfDay;
use crate::state::Work;
use crate::time::SECOND;
use crate::widget::Widget;
use crate::world::World;

/// The work that a tick allows, and the more for each unit and building in the match.
const ALLOWANCE: u32 = 25_000;
const ALLOWANCE_PER_UNIT: u32 = 8;
/// What entering the script counts as.
const CALL_WORK: u32 = 8;
/// The ticks between two looks at who is in the regions.
const REGION_PERIOD: u32 = 4;
/// How long the reason for a veto is shown.
const VETO_TICKS: u32 = 3 * SECOND;

/// Checks the seats against the script, and notes what it may ask of them.
pub(crate) fn prepare(world: &mut World, start: &Start) -> Result<(), SetupError> {
    let Some(script) = world.setup.script.clone() else { return Ok(()) };
    let taken = start.seats().iter().filter(|it| it.occupant() != Occupant::Empty).count();
    if let Some(most) = script.0.declarations.players.filter(|&most| taken > usize::from(most)) {
        return Err(SetupError::new(format!("this game is for up to {most} players, not {taken}")));
    }
    let choices = script.options().iter().map(|it| it.choice(&start.seats()[0]).map(|it| it as u8));
    let choices = choices.collect::<Result<_, _>>().map_err(SetupError::new)?;
    let starts = world.view().starts().into_iter().map(|cell| cell.centre()).collect();
    let progress = world.state.script.progress.edit();
    (progress.choices, progress.starts) = (choices, starts);
    Ok(())
}

/// Allows more work, and in the first tick starts the script.
pub(crate) fn begin_tick(world: &mut World) {
    if world.setup.script.is_none() {
        return;
    }
    let allowance = ALLOWANCE + ALLOWANCE_PER_UNIT * world.state.units.living() as u32;
    let progress = world.state.script.progress.edit();
    progress.work = progress.work.saturating_sub(allowance);
    world.scratch.events_heard = 0;
    if !std::mem::replace(&mut progress.has_started, true) {
        call(world, Hook::Start, &[]);
    }
}

/// Runs the timers that are due, and then `on_tick`.
pub(crate) fn run_timers(world: &mut World) {
    let Some(script) = world.setup.script.clone() else { return };
    let (tick, is_night) = (world.tick(), world.state.units.time_of_day() == TimeOfDay::Night);
    if std::mem::replace(&mut world.state.script.progress.edit().is_night, is_night) != is_night {
        call(world, Hook::TimeOfDay, &[if is_night { "night" } else { "day" }.into()]);
    }
    while world.state.script.timers.has_due(tick) && world.state.end.is_none() {
        let timer = world.state.script.timers.edit().take_first(tick);
        let function = |index: u16| script.0.program.definitions().get(usize::from(index));
        if let Some((function, value)) =
            timer.and_then(|it| Some((function(it.function)?, it.value)))
        {
            run(world, &script, function, &[value]);
        }
    }
    call(world, Hook::Tick, &[]);
}

/// Tells the script of the events that it has not heard. Returns whether it ran.
pub(crate) fn hear_events(world: &mut World) -> bool {
    let mut has_run = false;
    while world.setup.script.is_some()
        && let Some(&event) = world.scratch.events.get(world.scratch.events_heard)
    {
        world.scratch.events_heard += 1;
        if let Some((hook, arguments)) = hooks::hearing(world, event) {
            has_run |= call(world, hook, &arguments).is_some();
        }
    }
    has_run
}

pub(crate) fn hear_death(world: &mut World, death: &Death) {
    if has(world, Hook::Death) {
        let (killer, credit) = (living(world, death.killer()), death.credit().map(player));
        call(world, Hook::Death, &[unit(death.unit()), killer, credit.into()]);
    }
}

/// The damage that a hit deals once the script has had its say.
pub(crate) fn modify_damage(
    world: &mut World,
    victim: usize,
    attacker: Option<UnitId>,
    damage: i32,
) -> i32 {
    let arguments = [unit(world.state.units.id(victim)), living(world, attacker), damage.into()];
    let modified = call(world, Hook::ModifyDamage, &arguments).and_then(|it| it.to_int().ok());
    modified.map_or(damage, |it| it.clamp(0, i32::MAX.into()) as i32)
}

/// Tells the script who has entered or left a region. A unit that dies there does not leave.
pub(crate) fn watch_regions(world: &mut World) {
    let is_wanted = has(world, Hook::Enter) || has(world, Hook::Leave);
    if !is_wanted || !(world.tick() + 1).is_multiple_of(REGION_PERIOD) {
        return;
    }
    let (Some(script), objects) = (world.setup.script.clone(), world.setup.objects.clone()) else {
        return;
    };
    // Targeting needs the index in the next tick, so bringing it up to date now adds no work.
    world.derived.index.of(&world.setup.map, &world.state.units);
    for (number, region, object) in objects.regions() {
        let mut work = world.state.script.progress.work;
        let now = script.probed(|| region.occupants(world, &mut work));
        world.state.script.progress.edit().work = work;
        if work > MAX_WORK {
            // The hook is called, so that it fails with its own line.
            [Hook::Enter, Hook::Leave].into_iter().for_each(|hook| _ = call(world, hook, &[]));
            return;
        }
        if world.state.script.occupants.get(&number).map_or(&[][..], Vec::as_slice) == now {
            continue;
        }
        let before = world.state.script.occupants.edit().insert(number, now.clone());
        let before = before.unwrap_or_default();
        for (hook, these, those) in [(Hook::Leave, &before, &now), (Hook::Enter, &now, &before)] {
            for &id in these.iter().filter(|id| those.binary_search(id).is_err()) {
                if world.view().unit(id).is_some_and(|it| it.health() > 0) {
                    call(world, hook, &[unit(id), object.clone()]);
                }
            }
        }
    }
}

/// Lets the script veto a command. It may give a reason, which the player is shown.
pub(crate) fn check_command(world: &mut World, seat: SeatId, it: &Command) -> Result<(), Refusal> {
    let described = has(world, Hook::AllowCommand).then(|| values::command(world, seat, it));
    let Some(command) = described.flatten() else { return Ok(()) };
    check_load(world)?;
    match call_for(world, seat, Hook::AllowCommand, [command]) {
        Some(Value::Bool(false)) => Err(Refusal::Vetoed),
        Some(Value::Text(reason)) => {
            let until = world.tick() + VETO_TICKS;
            world.show(Some(seat), Widget::Message { text: reason.to_string(), until })?;
            Err(Refusal::Vetoed)
        }
        _ => Ok(()),
    }
}

/// Refuses what a player asks of a script that is busy, so that no flood of commands makes it fail.
fn check_load(world: &World) -> Result<(), Refusal> {
    (world.state.script.progress.work <= MAX_WORK / 2).then_some(()).ok_or(Refusal::Overloaded)
}

/// The same for a button or a line of chat, either of which may start a timer each time.
pub(crate) fn check_request(world: &World, seat: SeatId) -> Result<(), Refusal> {
    let has_room = !world.state.script.timers.are_used_up_by(seat.0 as u8);
    check_load(world).and(has_room.then_some(()).ok_or(Refusal::Overloaded))
}

pub(crate) fn hear_chat(world: &mut World, seat: SeatId, text: &str) -> Result<(), Refusal> {
    check_request(world, seat).map(|()| _ = call_for(world, seat, Hook::Chat, [text.into()]))
}

/// A choice comes with its answer's text and index.
pub(crate) fn hear_press(
    world: &mut World,
    seat: SeatId,
    name: &str,
    answer: Option<(String, u16)>,
) {
    match answer {
        Some((text, index)) => {
            call_for(world, seat, Hook::Choice, [name.into(), text.into(), index.into()])
        }
        None => call_for(world, seat, Hook::Button, [name.into()]),
    };
}

/// Lets the script play for a seat, unless it has just done so.
pub(crate) fn play_for(world: &mut World, seat: SeatId) {
    if has(world, Hook::Bot) && check_load(world).is_ok() {
        let (tick, progress) = (world.state.tick, world.state.script.progress.edit());
        let next = progress.next_thoughts.entry(seat.0 as u8).or_default();
        if *next <= tick {
            // A bot sends one each second, and the network may bring two a little closer.
            *next = tick + SECOND / 2;
            call_for(world, seat, Hook::Bot, []);
        }
    }
}

fn has(world: &World, hook: Hook) -> bool {
    world.setup.script.as_ref().is_some_and(|it| it.hook(hook).is_some())
}

/// Runs a hook that a player has set off. Its work also counts as that player's commands.
fn call_for<const N: usize>(
    world: &mut World,
    seat: SeatId,
    hook: Hook,
    more: [Value; N],
) -> Option<Value> {
    let arguments: Vec<_> = std::iter::once(player(seat)).chain(more).collect();
    let before = world.state.script.progress.work;
    world.scratch.script_caller = Some(seat.0 as u8);
    let result = call(world, hook, &arguments);
    world.scratch.script_caller = None;
    let result = result?;
    let given: u32 = arguments.iter().map(Value::size).sum();
    let work = world.state.script.progress.work.saturating_sub(before) + given;
    world.state.players.charge(&world.setup, seat.0 as u8, Work::Commands, work);
    Some(result)
}

fn call(world: &mut World, hook: Hook, arguments: &[Value]) -> Option<Value> {
    let script = world.setup.script.as_ref().filter(|it| it.hook(hook).is_some())?.clone();
    run(world, &script, script.hook(hook)?, arguments)
}

/// Returns the function's result. If it fails, the match ends.
fn run(
    world: &mut World,
    script: &Script,
    function: &Definition,
    arguments: &[Value],
) -> Option<Value> {
    let progress = &world.state.script.progress;
    if !progress.has_started || world.state.end.is_some() || world.scratch.is_in_script {
        return None;
    }
    let mut work = progress.work.saturating_add(CALL_WORK);
    world.scratch.is_in_script = true;
    let result = script
        .probed(|| script.0.program.call(&mut WorldHost(world), function, arguments, &mut work));
    world.scratch.is_in_script = false;
    let progress = world.state.script.progress.edit();
    progress.work = work;
    // A result that the script has declared stands, whatever goes wrong after that.
    if let (Err(fault), None) = (&result, world.state.end) {
        (progress.fault, world.state.end) = (Some(fault.clone()), Some(EndReason::Fault));
    }
    result.ok()
}

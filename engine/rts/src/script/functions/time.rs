//! Time, timers and dice.

use tercio_script::Value;

use super::{Function, function, give};
use crate::rules::TimeOfDay;
use crate::script::Script;
use crate::script::arguments::{Arguments, unknown};
use crate::script::values::{Outcome, list};
use crate::state::Timer;
use crate::time::SECOND;
use crate::world::World;

pub(super) const ALL: &[Function] = &[
    function("tick()", 1, |world, _| give(world.tick())),
    function("seconds()", 1, |world, _| give(world.tick() / SECOND)),
    function("is_night()", 1, |world, _| give(world.view().time_of_day() == TimeOfDay::Night)),
    function("after(seconds, function, value?)", 8, |world, it| start_timer(world, it, false)),
    function("every(seconds, function, value?)", 8, |world, it| start_timer(world, it, true)),
    function("cancel(timer)", 2, |world, it| {
        let timers = world.state.script.timers.edit();
        it.charge(timers.len() / 16);
        give(it.optional(Arguments::whole)?.map(|number| timers.cancel(number)))
    }),
    function("roll(low, high)", 2, |world, it| {
        let [low, high] = [it.whole()?, it.whole()?].map(i32::try_from);
        let range = low.ok().zip(high.ok()).filter(|(low, high)| low <= high);
        let (low, high) = range.ok_or("the numbers must rise, and lie within 2,147,483,647")?;
        give(world.dice().between(low, high))
    }),
    function("chance(share)", 2, |world, it| give(world.dice().chance(it.decimal()?))),
    function("pick(array)", 2, |world, it| {
        let all = it.value().as_list()?;
        give(all.get(world.dice().below(all.len() as u32) as usize).cloned())
    }),
    function("shuffled(array)", 2, |world, it| {
        let mut all: Vec<Value> = it.value().as_list()?.to_vec();
        world.dice().shuffle(&mut all);
        list(all)
    }),
];

pub(in crate::script) fn timer_function(script: &Script, name: &str) -> Result<usize, String> {
    let fitting = script.0.program.definitions().iter().filter(|it| it.parameters <= 1);
    let sort = "function with at most one parameter named";
    script.timer_function(name).ok_or_else(|| unknown(sort, name, fitting.map(|it| &it.name[..])))
}

fn start_timer(world: &mut World, it: &Arguments<'_>, repeats: bool) -> Outcome {
    let (due, script) =
        (world.after(it.decimal()?), world.setup.script.as_ref().ok_or("no script")?);
    let function = timer_function(script, it.text()?)?;
    let period = repeats.then_some(due - world.tick());
    let timers = world.state.script.timers.edit();
    it.charge((timers.len() / 4 + function) / 16);
    let (number, value) = (timers.new_number(), it.value().clone());
    timers.add(Timer {
        number,
        due,
        period,
        function: function as u16,
        value,
        caller: world.scratch.script_caller,
    })?;
    give(number)
}

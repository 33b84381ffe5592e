//! What players are shown, and the log.

use tercio_script::Value;

use super::{Function, function, give};
use crate::event::Event;
use crate::script::arguments::Arguments;
use crate::script::values::Outcome;
use crate::time::SECOND;
use crate::widget::Widget;
use crate::world::World;

const MESSAGE_TICKS: u32 = 8 * SECOND;

pub(super) const ALL: &[Function] = &[
    function("say(player?, text)", 8, |world, it| {
        show(world, it, 1, |world| {
            Ok(Widget::Message { text: it.printed(), until: world.tick() + MESSAGE_TICKS })
        })
    }),
    function("scoreboard(player?, title, rows)", 8, |world, it| {
        show(world, it, 2, |_| {
            let (title, rows) = (it.printed(), it.value().as_list()?);
            Ok(Widget::Scoreboard {
                title,
                rows: rows.iter().map(|row| texts(it, row)).collect::<Result<_, _>>()?,
            })
        })
    }),
    function("countdown(player?, label, seconds)", 8, |world, it| {
        show(world, it, 2, |world| {
            Ok(Widget::Countdown { label: it.printed(), ends_at: world.after(it.decimal()?) })
        })
    }),
    function("button(player?, name, label, hint?)", 8, |world, it| {
        show(world, it, 2, |_| {
            let (name, label) = (it.text()?.into(), it.printed());
            Ok(Widget::Button {
                name,
                label,
                hint: it.optional(|it| Ok(it.printed()))?.unwrap_or_default(),
            })
        })
    }),
    function("ask(player?, name, prompt, answers)", 100, |world, it| {
        show(world, it, 3, |_| match (it.text()?.into(), it.printed(), texts(it, it.value())?) {
            (.., answers) if answers.is_empty() => Err("a choice needs an answer".into()),
            (name, prompt, answers) => Ok(Widget::Choice { name, prompt, answers }),
        })
    }),
    function("hide(player?, name)", 16, |world, it| {
        world.hide(it.audience(), &it.printed());
        give(())
    }),
    function("ping(player, at)", 100, |world, it| {
        let (seat, at) = (it.seat()?, it.place(world)?);
        world.scratch.events.push(Event::Pinged { seat, at });
        give(())
    }),
    function("print(value)", 8, |world, it| {
        world.state.script.log.edit().add(world.state.tick, it.printed());
        give(())
    }),
];

/// `needed` is how many arguments must follow the player.
fn show(
    world: &mut World,
    it: &Arguments<'_>,
    needed: usize,
    read: impl Fn(&World) -> Result<Widget, String>,
) -> Outcome {
    let (audience, widget) = (it.audience(), it.need(needed).and_then(|()| read(world))?);
    let cause = match widget.bytes() > Widget::MAX_BYTES {
        true => format!("it has more than {} bytes of text", Widget::MAX_BYTES),
        false => format!("more than {} things are shown at once; `hide` some", Widget::MAX_SHOWN),
    };
    world.show(audience, widget).map_err(|_| cause).and_then(give)
}

/// Each item of an array, as it prints.
fn texts(it: &Arguments<'_>, array: &Value) -> Result<Vec<String>, String> {
    Ok(array.as_list()?.iter().map(|item| it.print(item)).collect())
}

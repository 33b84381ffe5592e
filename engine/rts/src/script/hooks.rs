//! The functions of a script that the engine calls. `docs/scripts.md` describes them.

use tercio_script::Value;

use super::values::{living, player, unit};
use crate::event::Event;
use crate::world::World;

macro_rules! hooks {
    ($($hook:ident: $name:ident($($parameter:ident),*),)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(super) enum Hook {
            $($hook,)*
        }

        impl Hook {
            pub const ALL: &[Self] = &[$(Self::$hook),*];

            pub fn name(self) -> &'static str {
                [$(stringify!($name)),*][self as usize]
            }

            /// A script may leave out those at the end.
            pub fn parameters(self) -> &'static [&'static str] {
                const ALL: &[&[&str]] = &[$(&[$(stringify!($parameter)),*]),*];
                ALL[self as usize]
            }
        }
    };
}

hooks! {
    Start: on_start(),
    Tick: on_tick(),
    Bot: on_bot(player),
    Chat: on_chat(player, text),
    Button: on_button(player, name),
    Choice: on_choice(player, name, answer, index),
    AllowCommand: allow_command(player, command),
    ModifyDamage: modify_damage(unit, attacker, damage),
    Death: on_death(unit, killer, player),
    Enter: on_enter(unit, region),
    Leave: on_leave(unit, region),
    TimeOfDay: on_time_of_day(time),
    Attack: on_attack(unit, target),
    Hit: on_hit(unit, attacker, damage),
    Heal: on_heal(unit, amount),
    Cast: on_cast(unit, ability, at),
    Placed: on_placed(building),
    Built: on_built(building),
    Trained: on_trained(unit),
    Researched: on_researched(player, research),
    Delivered: on_delivered(worker, resource, amount),
    Level: on_level(hero, level),
    Item: on_item(hero, item),
    Morph: on_morph(unit),
    OwnerChange: on_owner_change(unit, former),
    Load: on_load(unit, carrier),
    Unload: on_unload(unit, carrier),
    Defeat: on_defeat(player),
}

/// The hook that hears an event, if one does, and what it is given.
#[rustfmt::skip] // One event a line reads as a table.
pub(super) fn hearing(world: &World, event: Event) -> Option<(Hook, [Value; 3])> {
    const NONE: Value = Value::Nothing;
    let rules = world.rules();
    Some(match event {
        Event::Attacked { attacker, target, .. } => (Hook::Attack, [unit(attacker), unit(target), NONE]),
        Event::Hit { target, attacker, damage, .. } => (Hook::Hit, [unit(target), living(world, attacker), damage.into()]),
        Event::Healed { target, amount, .. } => (Hook::Heal, [unit(target), amount.into(), NONE]),
        Event::Cast { caster, ability, at } => (Hook::Cast, [unit(caster), rules.ability_name(ability).into(), at.into()]),
        Event::Placed { building, .. } => (Hook::Placed, [unit(building), NONE, NONE]),
        Event::Built { building, .. } => (Hook::Built, [unit(building), NONE, NONE]),
        Event::Trained { unit: id, .. } => (Hook::Trained, [unit(id), NONE, NONE]),
        Event::Researched { seat, research } => (Hook::Researched, [player(seat), rules.research_name(research).into(), NONE]),
        Event::Delivered { worker, resource, amount, .. } => (Hook::Delivered, [unit(worker), rules.resource_name(resource).into(), amount.into()]),
        Event::Levelled { hero, level, .. } => (Hook::Level, [unit(hero), level.into(), NONE]),
        Event::TookItem { hero, item, .. } => (Hook::Item, [unit(hero), rules.item_name(item).into(), NONE]),
        Event::Morphed { unit: id, .. } => (Hook::Morph, [unit(id), NONE, NONE]),
        Event::ChangedOwner { unit: id, former, .. } => (Hook::OwnerChange, [unit(id), player(former), NONE]),
        Event::Loaded { unit: id, carrier, .. } => (Hook::Load, [unit(id), unit(carrier), NONE]),
        Event::Unloaded { unit: id, carrier, .. } => (Hook::Unload, [unit(id), unit(carrier), NONE]),
        Event::Defeated { seat } => (Hook::Defeat, [player(seat), NONE, NONE]),
        _ => return None,
    })
}

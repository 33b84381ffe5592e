//! What each event of the RTS sounds like.

use tercio::SeatId;
use tercio::math::{Fx, Pos};
use tercio::rts::{Event, Resource, View};

use crate::sound::Cue;

/// The sound of an event, and its place unless it is heard everywhere. What the view does not show
/// makes none. `own` is the listener's seat.
pub fn of(event: &Event, view: &View<'_>, own: Option<SeatId>) -> Option<(Cue, Option<Pos>)> {
    let (rules, is_own) = (view.rules(), |seat| Some(seat) == own);
    let sound = match *event {
        Event::Refused { seat, .. } if is_own(seat) => (Cue::Refusal, None),
        Event::Built { seat, .. } | Event::Researched { seat, .. } if is_own(seat) => {
            (Cue::Finished, None)
        }
        Event::Trained { seat, .. } if is_own(seat) => (Cue::Recruit, None),
        Event::Pinged { .. } => (Cue::Ping, None),
        Event::Attacked { attacker, at, .. } => {
            let weapon = view.unit(attacker)?.rules().attack.as_ref()?;
            let cue = match (weapon.splash > Fx::ZERO, weapon.projectile_speed > Fx::ZERO) {
                (true, true) => Cue::Boom,
                (_, true) => Cue::Bow,
                _ => Cue::Clash,
            };
            (cue, Some(at))
        }
        Event::Hit { at, .. } => (Cue::Thud, Some(at)),
        Event::Died { kind, at, .. } if rules.unit(kind).is_building() => (Cue::Collapse, Some(at)),
        Event::Died { at, .. } => (Cue::Death, Some(at)),
        Event::Cast { at, .. } | Event::Teleported { at, .. } => (Cue::Spell, Some(at)),
        Event::Healed { at, .. } => (Cue::Heal, Some(at)),
        Event::Levelled { at, .. } => (Cue::Level, Some(at)),
        Event::TookItem { at, .. } => (Cue::Coins, Some(at)),
        Event::Placed { at, .. } => (Cue::Hammer, Some(at)),
        Event::Felled { at, .. } => (Cue::Timber, Some(at)),
        Event::Delivered { worker, resource: Resource::Gold, .. } => {
            (Cue::Coins, Some(view.unit(worker)?.position()))
        }
        _ => return None,
    };
    view.notices(event).then_some(sound)
}

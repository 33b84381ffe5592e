//! What allies do for each other: pings, gifts, shared control, and taking over from one who leaves.

use tercio_core::{Pos, SeatId};

use super::transforming;
use crate::event::{Event, Refusal};
use crate::rules::{Goods, Resource};
use crate::state::Players;
use crate::time::SECOND;
use crate::world::World;

/// The fewest ticks between two pings of one player.
const PING_INTERVAL: u32 = SECOND / 2;

pub(crate) fn ping(
    players: &mut Players,
    tick: u32,
    seat: SeatId,
    at: Pos,
) -> Result<Event, Refusal> {
    if tick < players[seat.0 as u8].next_ping {
        return Err(Refusal::NotReady);
    }
    players.edit(seat.0 as u8).next_ping = tick + PING_INTERVAL;
    Ok(Event::Pinged { seat, at })
}

pub(crate) fn give(
    players: &mut Players,
    seat: SeatId,
    to: SeatId,
    resource: Resource,
    amount: u32,
) -> Result<Event, Refusal> {
    let gift = Goods::default().with(resource, amount);
    let ally = allies(players, seat).find(|&it| it == to).ok_or(Refusal::NotAnAlly)?;
    gift.iter().next().ok_or(Refusal::Malformed)?;
    players.edit(seat.0 as u8).pay(gift)?;
    players.edit(ally.0 as u8).grant(gift);
    Ok(Event::Gave { seat, to, resource, amount })
}

pub(crate) fn share_control(
    players: &mut Players,
    seat: SeatId,
    with: SeatId,
    on: bool,
) -> Result<Event, Refusal> {
    let ally = allies(players, seat).find(|&it| it == with).ok_or(Refusal::NotAnAlly)?;
    let bits = &mut players.edit(seat.0 as u8).shares_control;
    *bits = *bits & !(1 << ally.0) | u32::from(on) << ally.0;
    Ok(Event::SharedControl { seat, with, on })
}

/// Puts a player who resigns or leaves out of the match. Its allies share its resources evenly. The
/// one who uses the least supply gets its units.
pub(crate) fn leave(world: &mut World, seat: SeatId) {
    let inherits = world.is_playing(seat) && world.rules().game().allies_inherit;
    world.defeat(seat);
    let (rules, state, owner) = (&world.setup.rules, &mut world.state, seat.0 as u8);
    let heirs: Vec<u8> = inherits
        .then(|| allies(&state.players, seat))
        .into_iter()
        .flatten()
        .map(|it| it.0 as u8)
        .collect();
    let Some(&heir) = heirs.iter().min_by_key(|&&it| state.units.counts().supply(rules, it).0)
    else {
        return;
    };
    for resource in rules.resources() {
        let share = state.players[owner].amount(resource) / heirs.len() as u64;
        for &ally in heirs.iter().filter(|_| share > 0) {
            let amount = share.try_into().unwrap_or(u32::MAX);
            world.scratch.events.extend(give(
                &mut state.players,
                seat,
                SeatId(ally.into()),
                resource,
                amount,
            ));
        }
    }
    let fallen = std::mem::take(&mut state.players.edit(owner).fallen);
    state.players.edit(heir).fallen.extend(fallen);
    let summons = std::mem::take(&mut state.players.edit(owner).workload.summons);
    state.players.edit(heir).workload.summons.extend(summons);
    let on_loan = state.units.statuses().filter_map(|(slot, it)| Some((slot, it.returns?)));
    for (slot, (_, at)) in on_loan.filter(|(_, it)| it.0 == owner).collect::<Vec<_>>() {
        state.units.status_mut(slot).returns = Some((heir, at));
    }
    let units = &state.units;
    for slot in units.slots().filter(|&it| units.identity(it).owner == owner).collect::<Vec<_>>() {
        let returns = world.state.units.status(slot).and_then(|status| status.returns);
        transforming::convert(world, slot, heir, returns.map(|(_, at)| at));
    }
}

/// The other seats of a seat's team that are still playing.
fn allies(players: &Players, seat: SeatId) -> impl Iterator<Item = SeatId> {
    let seats = (0..).map(SeatId).zip(players.seated());
    seats
        .filter(move |&(other, it)| {
            other != seat && it.team == players[seat.0 as u8].team && players.is_playing(other)
        })
        .map(|(other, _)| other)
}

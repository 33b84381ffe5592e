//! Carries soldiers to an enemy that cannot be reached on foot.

use tercio_rts::{Order, UnitId};

use super::Context;
use super::issuer::CommandIssuer;
use super::observation::{KnownUnit, is_near};
use super::roles::is_transport;

/// A transport within this of its dock takes passengers.
const DOCK_RADIUS: i32 = 16;
/// Transports that are not full wait until they carry this many between them.
const LEAST_LANDING: usize = 8;

/// Loads the transports, sends them over together and brings them back. Returns the units that it
/// leads, which the army must leave alone.
pub(super) fn lead(context: &Context<'_>, issuer: &mut CommandIssuer) -> Vec<UnitId> {
    let Context { observation, intel, harbour, .. } = *context;
    let Some(landing) = intel.landing else { return Vec::new() };
    let transports: Vec<_> =
        observation.own.iter().filter(|it| is_transport(observation.unit(it))).collect();
    let mut waiting: Vec<_> = observation.soldiers().filter(|it| context.is_stranded(it)).collect();
    let mut led: Vec<_> = transports.iter().map(|it| it.id).collect();
    if observation.intruders().next().is_some() {
        return led;
    }
    let is_boarding = |it: &&KnownUnit| matches!(it.order, Some(Order::Board(_)));
    led.extend(waiting.iter().copied().filter(is_boarding).map(|it| it.id));
    let mut is_loading = waiting.iter().any(is_boarding);
    let mut loaded = Vec::new();
    for transport in transports.into_iter().filter(|it| it.order.is_none() || it.foe.is_some()) {
        let rules = observation.unit(transport);
        let dock = harbour.filter(|_| !rules.flies).map_or(intel.rally_point, |it| it.water);
        let aboard = observation.passengers(transport).count();
        if !is_near(transport.at, DOCK_RADIUS, dock) && aboard == 0 && !is_loading {
            issuer.order(&[transport.id], &[Order::Move(dock)]);
            continue;
        }
        let board = Some(Order::Board(transport.id));
        let bulk = |it: &KnownUnit| i32::from(observation.unit(it).bulk);
        let coming = waiting.iter().copied().filter(|it| it.order == board);
        let taken: i32 = observation.passengers(transport).chain(coming).map(bulk).sum();
        let mut room = rules.transport.as_ref().map_or(0, |it| i32::from(it.capacity)) - taken;
        let mut called = Vec::new();
        waiting.retain(|it| {
            let fits = !is_boarding(it) && bulk(it) <= room && observation.can_board(it, transport);
            room -= if fits { bulk(it) } else { 0 };
            called.extend(fits.then_some(it.id));
            !fits
        });
        is_loading |= !called.is_empty();
        issuer.order(&called, &[Order::Board(transport.id)]);
        led.append(&mut called);
        loaded.extend((aboard > 0).then_some((transport.id, aboard, room == 0)));
    }
    let is_enough = loaded.iter().all(|&(.., is_full)| is_full)
        || loaded.iter().map(|&(_, aboard, _)| aboard).sum::<usize>() >= LEAST_LANDING;
    if is_enough && !is_loading && observation.now >= context.personality.attack_at {
        issuer.order(&loaded.iter().map(|it| it.0).collect::<Vec<_>>(), &[Order::Unload(landing)]);
    }
    led
}

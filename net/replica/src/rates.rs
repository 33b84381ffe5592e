//! What a client asks for, and what the match's settings make of that. Both ends work it out alike.

use serde::{Deserialize, Serialize};
use tercio_core::{Fx, Header};
use tercio_proto::{SUBTICKS, Settings};

use crate::motion::{Grid, fine};

/// A client draws at most this many update intervals behind.
const MAX_RATIO: Fx = Fx::from_int(4);

/// What a client asks of the referee. Rates count per game second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RequestedRates {
    pub update_rate: u32,
    pub send_rate: u32,
    pub byte_rate: u32,
    /// The order of dead reckoning, or 0 for updates at a fixed rate.
    pub order: u8,
    pub threshold: Fx,
    /// How many update intervals it draws behind.
    pub ratio: Fx,
}

/// Requested rates within the match's bounds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GrantedRates {
    pub tick_rate: i64,
    /// Ticks between updates: a whole number of turns.
    pub interval: u64,
    pub send_rate: u32,
    pub byte_rate: u32,
    pub order: u8,
    pub threshold: i64,
    /// How far the client draws behind its updates, in [`SUBTICKS`].
    pub delay: i64,
    pub grid: Grid,
}

impl GrantedRates {
    pub fn grant(
        requested: &RequestedRates,
        header: &Header,
        settings: &Settings,
        precision: Fx,
    ) -> Self {
        let within = |wish: u32, least: u32, most: u32| wish.max(least).min(most).max(1);
        let rate =
            within(requested.update_rate, settings.min_update_rate, settings.max_update_rate);
        let (tick_rate, per_turn) = (header.start().tick_rate(), header.ticks_per_turn().max(1));
        let interval = u64::from(tick_rate).div_ceil(rate.into()).next_multiple_of(per_turn.into());
        let ratio = i64::from(requested.ratio.clamp(Fx::ZERO, MAX_RATIO).to_bits());
        let order = requested.order.min(2);
        Self {
            tick_rate: tick_rate.into(),
            interval,
            send_rate: within(requested.send_rate, settings.min_send_rate, settings.max_send_rate),
            byte_rate: within(requested.byte_rate, settings.min_byte_rate, settings.max_byte_rate),
            order,
            threshold: fine(requested.threshold.max(Fx::ZERO)),
            delay: if order == 0 { (interval as i64 * SUBTICKS * ratio) >> 16 } else { 0 },
            grid: Grid::new(precision, order),
        }
    }

    /// So much game time in [`SUBTICKS`].
    pub fn subticks(&self, ms: u32) -> i64 {
        i64::from(ms) * self.tick_rate * SUBTICKS / 1_000
    }
}

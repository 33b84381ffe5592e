//! Turning the frames' time into ticks, for a source that has no host to follow.

use std::time::Duration;

use crate::net::{Event, Request, Settings};

/// The most of one frame's time that counts.
pub(super) const LONGEST_FRAME: Duration = Duration::from_millis(250);

/// One tick, in nanoseconds times ticks a second times thousandths of the normal speed.
const TICK: u128 = 1_000_000_000 * 1_000;

#[derive(Clone)]
pub(super) struct Pace {
    tick_rate: u16,
    speed_permille: u32,
    pub is_paused: bool,
    /// The part of the next tick's time that has passed, out of [`TICK`].
    passed: u128,
}

impl Pace {
    pub fn new(tick_rate: u16) -> Self {
        Self { tick_rate, speed_permille: 1_000, is_paused: false, passed: 0 }
    }

    /// Lets time pass, and returns how many ticks fell due.
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        if !self.is_paused {
            let rate = u128::from(self.tick_rate) * u128::from(self.speed_permille);
            self.passed += elapsed.as_nanos() * rate;
        }
        let ticks = self.passed / TICK;
        self.passed %= TICK;
        ticks as u32
    }

    pub fn tick_progress(&self) -> f32 {
        self.passed as f32 / TICK as f32
    }

    /// Pauses, resumes or sets the speed. Any other request is denied.
    pub fn obey(&mut self, request: &Request) -> Result<(), Event> {
        match *request {
            Request::Pause | Request::Resume => self.is_paused = *request == Request::Pause,
            Request::SetSpeed(permille) if Settings::SPEEDS.contains(&permille) => {
                self.speed_permille = permille;
            }
            Request::SetSpeed(_) => return Err(denied("the speed must be 0.01 to 1000")),
            _ => return Err(denied("that request is for a match over a network")),
        }
        Ok(())
    }
}

fn denied(reason: &str) -> Event {
    Event::Denied(reason.into())
}

//! The input delay of a match that waits for its players' batches, or that levels their latencies.

use tercio_core::Entry;

use super::clients::Clients;
use super::decision::Decision;
use super::facts::Facts;
use crate::config::Settings;
use crate::log::Roster;
use crate::time::{MS, Micros, SECOND, Time, from_ms};

/// The delay starts to fall once no link has needed all of it for this long.
const MEMORY: Micros = 5 * SECOND;
/// The delay never adapts beyond this: a link that needs more stalls instead.
const MAX_DELAY: Micros = 1_000 * MS;

pub(super) struct InputDelay {
    falls_after: Time,
}

impl InputDelay {
    pub fn new(now: Time) -> Self {
        Self { falls_after: now + MEMORY }
    }

    /// Raises the delay at once to what the slowest link needs, and lowers it a step each second.
    pub fn adapt(&mut self, facts: &Facts, clients: &Clients, plan: &Roster) -> Option<Decision> {
        let settings = facts.settings();
        if !(settings.waits() || settings.levels()) || settings.fixed_delay().is_some() {
            return None;
        }
        let playing = clients.iter().filter(|it| it.seat.is_some_and(|seat| plan.plays(seat)));
        let need_ms = playing.map(|client| client.header.need_ms).max().filter(|ms| *ms > 0)?;
        let tick = facts.config.tick_period(plan.speed);
        let need = from_ms(need_ms.into());
        let need = match settings.levels() {
            // Nobody stalls if this is a little short, so it is not rounded up.
            true => ((need + tick / 2) / tick).min(from_ms(settings.level_latency_ms) / tick),
            false => (need.min(MAX_DELAY) + tick - 1) / tick,
        } as u32;
        let (need, delay) = (need.min(Settings::MAX_DELAY_TICKS), plan.delay);
        let ticks = if need >= delay {
            self.falls_after = facts.now + MEMORY;
            need
        } else if facts.now > self.falls_after {
            self.falls_after = facts.now + SECOND;
            delay - ((delay - need) / 4).max(1)
        } else {
            delay
        };
        (ticks != delay).then_some(Decision::Log(Entry::Delay(ticks)))
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{clients, facts};
    use super::*;
    use crate::config::Late;

    #[test]
    fn the_delay_rises_at_once_and_falls_slowly() {
        let (mut facts, mut clients) = (facts(2, |it| it.late = Late::Wait), clients(2));
        let (mut delay, mut plan) = (InputDelay::new(facts.now), facts.roster().clone());
        let delays = [190, 40, 40, 40, 40, 40].map(|need_ms| {
            clients.iter_mut().for_each(|client| client.header.need_ms = need_ms);
            if let Some(Decision::Log(entry)) = delay.adapt(&facts, &clients, &plan) {
                plan.apply(&entry);
            }
            facts.now += 2 * SECOND;
            plan.delay
        });
        assert_eq!(delays, [4, 4, 4, 3, 2, 1]);
    }
}

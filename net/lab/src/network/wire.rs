//! What becomes of one packet on one direction of a link.

use crate::link::LinkSpec;
use crate::random::Random;

/// IP, UDP and QUIC headers, and the tag.
const HEADER_BYTES: u64 = 60;
const MAX_QUEUE_MICROS: u64 = 1_000_000;
const MAX_HOLD_BACK_MICROS: u64 = 200_000;

#[derive(Default)]
pub(super) struct Wire {
    /// When the last packet that is queued will have left.
    busy_until: u64,
    is_in_burst: bool,
}

impl Wire {
    /// When a packet that enters at `time` comes out, unless it is lost.
    pub fn carry(
        &mut self,
        link: &LinkSpec,
        time: u64,
        bytes: usize,
        random: &mut Random,
    ) -> Option<u64> {
        let mut out = time;
        if let Some(rate) = link.bits_per_second {
            if self.busy_until > time + MAX_QUEUE_MICROS {
                return None;
            }
            out = self.busy_until.max(time) + (bytes as u64 + HEADER_BYTES) * 8_000_000 / rate;
            self.busy_until = out;
        }
        if self.loses(link, random) {
            return None;
        }
        let (delay, jitter) = (link.delay.as_micros() as u64, link.jitter.as_micros() as u64);
        out += if jitter == 0 {
            delay
        } else {
            random.within(delay.saturating_sub(jitter)..=delay + jitter)
        };
        if random.chance(link.reorder) {
            out += random.within(0..=MAX_HOLD_BACK_MICROS);
        }
        link.trace.as_ref().map_or(Some(out), |trace| Some(out + trace.delay_at(time)?))
    }

    /// When a packet of no size that enters at `time` comes out, if chance plays no part.
    pub fn usual_arrival(&self, link: &LinkSpec, time: u64) -> u64 {
        let recorded = link.trace.as_ref().and_then(|trace| trace.delay_at(time));
        self.busy_until.max(time) + link.delay.as_micros() as u64 + recorded.unwrap_or(0)
    }

    /// Bursts follow Gilbert's model: a chain of two states, one of which loses everything.
    fn loses(&mut self, link: &LinkSpec, random: &mut Random) -> bool {
        let stays = 1.0 - 1.0 / link.burst.max(1.0);
        self.is_in_burst = random.chance(match self.is_in_burst {
            _ if stays <= link.loss => link.loss,
            true => stays,
            false => link.loss * (1.0 - stays) / (1.0 - link.loss),
        });
        self.is_in_burst
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bursts_keep_the_share_of_losses_and_have_their_length() {
        let link: LinkSpec = "loss=10%,burst=4".parse().unwrap();
        let (mut wire, mut random) = (Wire::default(), Random::new(1, 0));
        let lost: Vec<_> =
            (0..100_000).map(|_| wire.carry(&link, 0, 10, &mut random).is_none()).collect();
        let losses = lost.iter().filter(|lost| **lost).count();
        let bursts = lost.windows(2).filter(|pair| !pair[0] && pair[1]).count();
        assert!(
            (9_500..10_500).contains(&losses) && (2_350..2_650).contains(&bursts),
            "{losses} {bursts}"
        );
    }

    #[test]
    fn a_capped_link_queues_a_second_and_drops_the_rest() {
        let link: LinkSpec = "rate=8".parse().unwrap();
        let (mut wire, mut random) = (Wire::default(), Random::new(1, 0));
        let out: Vec<_> = (0..4).map(|_| wire.carry(&link, 0, 440, &mut random)).collect();
        assert_eq!(out, [Some(500_000), Some(1_000_000), Some(1_500_000), None]);
    }
}

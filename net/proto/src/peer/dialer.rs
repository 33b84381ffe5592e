//! Dials one target until it answers.

use crate::driver::{ConnId, DialTarget};
use crate::time::{MS, Micros, SECOND, Time};
use crate::wire::ActionQueue;

/// A dial gets this long, for the sake of very slow links.
const TIMEOUT: Micros = 20 * SECOND;
/// Dials that fail at once are this far apart.
const INTERVAL: Micros = 400 * MS;

#[derive(Default)]
pub(super) struct Dialer {
    dial: Option<(ConnId, DialTarget)>,
    /// When the last dial began.
    began: Option<Time>,
}

impl Dialer {
    /// Dials `target` if it is time, or gives up without one. Returns when to call again.
    pub fn advance(
        &mut self,
        now: Time,
        target: Option<DialTarget>,
        out: &mut ActionQueue,
    ) -> Time {
        let Some(target) = target else {
            self.cancel(out);
            return Time::NEVER;
        };
        let has_moved = self.dial.as_ref().is_some_and(|(_, dialled)| *dialled != target);
        if has_moved || now >= self.next_dial() {
            self.cancel(out);
            (self.dial, self.began) = (Some((out.dial(target.clone()), target)), Some(now));
        }
        self.next_dial()
    }

    fn next_dial(&self) -> Time {
        self.began.unwrap_or(Time::LONG_AGO) + if self.dial.is_some() { TIMEOUT } else { INTERVAL }
    }

    /// Gives up the dial, and lets the next one go at once.
    pub fn restart(&mut self, out: &mut ActionQueue) {
        self.cancel(out);
        self.began = None;
    }

    pub fn cancel(&mut self, out: &mut ActionQueue) {
        self.dial.take().into_iter().for_each(|(conn, _)| out.close(conn));
    }

    /// Takes a dial that has connected or failed. Returns whether it was this one.
    pub fn take(&mut self, conn: ConnId) -> bool {
        self.dial.take_if(|(dial, _)| *dial == conn).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::super::follower::fixture::{at, remote};
    use super::*;
    use crate::driver::Action;

    #[test]
    fn a_failed_dial_is_repeated_after_a_pause_and_a_new_address_is_dialled_at_once() {
        let (mut dialer, mut out) = (Dialer::default(), ActionQueue::default());
        assert_eq!(dialer.advance(at(0), Some(DialTarget::Origin), &mut out), at(20_000));
        let Some(Action::Dial(conn, _)) = out.actions.pop_front() else { panic!("no dial") };
        assert!(dialer.take(conn));
        assert_eq!(dialer.advance(at(10), Some(DialTarget::Origin), &mut out), at(400));
        dialer.advance(at(400), Some(DialTarget::Origin), &mut out);
        dialer.advance(at(410), Some(DialTarget::Peer(remote(1))), &mut out);
        let actions = out.actions.make_contiguous();
        assert!(matches!(actions, [Action::Dial(..), Action::Close(_), Action::Dial(..)]));
    }
}

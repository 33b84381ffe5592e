//! Whether a fast path works at present, and where it leads.
//!
//! The relay opens it once a challenge to QUIC's address is answered, so nobody can aim it at a third
//! party. The player follows. Each side then keeps to it only while the other does, so if either
//! direction fails, both are soon back on QUIC, which finds the new address if there is one.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use tercio_proto::meeting::Binding;

use super::cipher::Token;
use crate::identity::random_bytes;

/// A fast path has no congestion control, so it takes only datagrams this small and this far apart.
pub(super) const MAX_BYTES: usize = 400;
const MIN_GAP: Duration = Duration::from_millis(15);
/// A little more than the longest time between a connection's datagrams.
const FRESH: Duration = Duration::from_millis(320);
const CHALLENGE_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Way {
    Fast(Binding),
    Quic,
    QuicAndChallenge(Binding, Token),
}

/// How QUIC's connection stands.
#[derive(Clone, Copy)]
pub(super) struct Quic {
    pub binding: Binding,
    /// How many of its bytes are acknowledged, and how many datagrams it has received.
    pub progress: [u64; 2],
}

impl Quic {
    /// Whether something has got through in each direction.
    fn has_worked_since(self, then: Self) -> bool {
        self.progress.into_iter().zip(then.progress).all(|(now, then)| now > then)
    }
}

pub(super) struct Route {
    role: Role,
    /// Where it leads, and until when.
    open: Option<(Binding, Instant)>,
    last_sent: Option<Instant>,
}

enum Role {
    /// With its latest challenge.
    Challenger(Option<(Quic, Token, Instant)>),
    Follower {
        relay: SocketAddr,
    },
}

impl Route {
    pub fn challenger() -> Self {
        Self { role: Role::Challenger(None), open: None, last_sent: None }
    }

    pub fn follower(relay: SocketAddr) -> Self {
        Self { role: Role::Follower { relay }, open: None, last_sent: None }
    }

    /// How to send a datagram of this size.
    pub fn choose(&mut self, now: Instant, bytes: usize, quic: impl FnOnce() -> Quic) -> Way {
        let is_in_burst = self.last_sent.replace(now).is_some_and(|it| now < it + MIN_GAP);
        self.open.take_if(|(_, until)| *until < now);
        match (self.open, &mut self.role) {
            _ if bytes > MAX_BYTES || is_in_burst => Way::Quic,
            (Some((to, _)), _) => Way::Fast(to),
            (None, Role::Challenger(last))
                if last.is_none_or(|(.., at)| at + CHALLENGE_INTERVAL <= now) =>
            {
                let (quic, token) = (quic(), random_bytes());
                // After an outage QUIC backs off for seconds, and the turns that were missed need it.
                // A path that opened before it would keep the player from dialling again.
                if last.is_some_and(|(then, ..)| !quic.has_worked_since(then)) {
                    return Way::Quic;
                }
                *last = Some((quic, token, now));
                Way::QuicAndChallenge(quic.binding, token)
            }
            (None, _) => Way::Quic,
        }
    }

    /// Only a player answers a challenge, and only its relay's.
    pub fn answers(&self, source: Binding) -> bool {
        matches!(self.role, Role::Follower { relay } if relay == source.remote)
    }

    pub fn note_response(&mut self, now: Instant, source: Binding, token: Token) {
        if let Role::Challenger(Some((quic, asked, at))) = self.role
            && (quic.binding.remote, asked) == (source.remote, token)
            && now < at + CHALLENGE_INTERVAL
        {
            // The player follows only after the next datagram has reached it.
            self.open = Some((source, now + 2 * FRESH + (now - at)));
        }
    }

    pub fn note_datagram(&mut self, now: Instant, source: Binding) {
        let expected = match self.role {
            Role::Challenger(_) => self.open.map(|(to, _)| to.remote),
            Role::Follower { relay } => Some(relay),
        };
        if expected == Some(source.remote) {
            self.open = Some((source, now + FRESH));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TURN: Duration = Duration::from_millis(100);

    fn at(port: u16) -> Binding {
        Binding { remote: ([192, 0, 2, 1], port).into(), local: None }
    }

    fn quic(port: u16, progress: u64) -> Quic {
        Quic { binding: at(port), progress: [progress; 2] }
    }

    /// Whether each side's datagram takes the fast path in each of thirty turns. `lets_through` is
    /// given the turn, and whether the packet goes to the player.
    fn play(lets_through: impl Fn(u32, bool) -> bool) -> Vec<[bool; 2]> {
        let (start, mut relay, mut player) =
            (Instant::now(), Route::challenger(), Route::follower(at(1).remote));
        let turn = |number| {
            let now = start + TURN * number;
            let down = relay.choose(now, 140, || quic(2, number.into()));
            match down {
                _ if !lets_through(number, true) => {}
                Way::Fast(_) => player.note_datagram(now, at(1)),
                Way::QuicAndChallenge(_, token) if lets_through(number, false) => {
                    relay.note_response(now, at(2), token)
                }
                _ => {}
            }
            let is_up_fast = player.choose(now, 40, || quic(1, 0)) == Way::Fast(at(1));
            if is_up_fast && lets_through(number, false) {
                relay.note_datagram(now, at(2));
            }
            [down == Way::Fast(at(2)), is_up_fast]
        };
        (0..30).map(turn).collect()
    }

    #[test]
    fn it_opens_within_a_turn_and_outlasts_lost_packets() {
        assert!(play(|turn, _| turn % 10 < 8)[1..].iter().all(|it| *it == [true; 2]));
    }

    #[test]
    fn when_one_direction_fails_both_sides_go_back_to_quic_until_it_works_again() {
        for direction in [true, false] {
            let turns = play(|turn, is_down| is_down != direction || !(5..15).contains(&turn));
            assert!(turns[11..15].iter().all(|it| *it == [false; 2]), "{turns:?}");
            assert_eq!(turns[29], [true; 2]);
            assert!(play(|_, is_down| is_down != direction).iter().all(|it| *it == [false; 2]));
        }
    }

    #[test]
    fn after_an_outage_it_stays_shut_until_quic_works_in_both_directions() {
        let (start, mut relay) = (Instant::now(), Route::challenger());
        let challenges =
            [(0, [5, 5]), (20, [5, 5]), (21, [5, 6]), (22, [6, 6])].map(|(second, progress)| {
                let quic = || Quic { binding: at(2), progress };
                relay.choose(start + Duration::from_secs(second), 140, quic) != Way::Quic
            });
        assert_eq!(challenges, [true, false, false, true]);
    }

    #[test]
    fn only_the_answer_from_the_challenged_address_opens_it() {
        let (now, mut relay) = (Instant::now(), Route::challenger());
        let Way::QuicAndChallenge(_, token) = relay.choose(now, 140, || quic(2, 0)) else {
            panic!()
        };
        assert!(!relay.answers(at(2)));
        relay.note_datagram(now, at(2));
        relay.note_response(now, at(2), token.map(|it| !it));
        relay.note_response(now, at(3), token);
        assert_eq!(relay.choose(now + TURN, 140, || quic(2, 0)), Way::Quic);

        relay.note_response(now + TURN, at(2), token);
        relay.note_datagram(now + TURN, at(3));
        assert_eq!(relay.choose(now + 2 * TURN, 140, || quic(3, 0)), Way::Fast(at(2)));
        assert_eq!(relay.choose(now + 2 * TURN, 140, || quic(2, 0)), Way::Quic, "a burst");
        assert_eq!(relay.choose(now + 3 * TURN, MAX_BYTES + 1, || quic(2, 0)), Way::Quic);
    }
}

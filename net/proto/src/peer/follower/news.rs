//! Tells the game what the host's entries say, as their turns run.
//!
//! Turns that run only to catch up, or that a snapshot skips, are not told one by one. Afterwards
//! the game is told how the match stands, as far as that differs from what it knows.

use tercio_core::{Entry, Turn};

use super::Follower;
use crate::lobby::{MAX_CHAT_BYTES, check_text};
use crate::log::{Presence, Roster};
use crate::peer::Event;
use crate::peer::context::Context;

pub(super) struct News {
    /// The roster as the game has been told it.
    told: Roster,
    /// The turn after the last one that was told.
    next_turn: u64,
    has_gap: bool,
    /// How much game time this spectator is kept behind. It then reads chat in the log.
    delay_ms: u32,
}

impl News {
    pub fn new(roster: Roster) -> Self {
        Self { told: roster, next_turn: 0, has_gap: false, delay_ms: 0 }
    }

    pub fn set_delay(&mut self, delay_ms: u32, context: &mut Context) {
        if std::mem::replace(&mut self.delay_ms, delay_ms) != delay_ms {
            context.emit(Event::KeptBehind(delay_ms));
        }
    }

    fn tell(&mut self, entry: &Entry, is_first_turn: bool, context: &mut Context) {
        let event = Event::of_entry(entry, self.told.statuses.len()).filter(|event| match event {
            &Event::HostChanged { host, majority } => {
                !majority || !(is_first_turn || self.told.host == Some(host))
            }
            Event::Chat { text, .. } => {
                self.delay_ms > 0 && check_text("", text, MAX_CHAT_BYTES).is_ok()
            }
            _ => true,
        });
        event.into_iter().for_each(|event| context.emit(event));
        self.told.apply(entry);
    }
}

impl Follower {
    pub(super) fn announce(&mut self, turn: &Turn, is_past: bool, context: &mut Context) {
        if is_past {
            return;
        }
        let news = &mut self.news;
        news.has_gap |= std::mem::replace(&mut news.next_turn, turn.number() + 1) != turn.number();
        turn.entries().iter().for_each(|entry| news.tell(entry, turn.number() == 0, context));
    }

    /// Once the game has caught up, tells it what it missed.
    pub(super) fn announce_standing(&mut self, context: &mut Context) {
        let (position, head) = (self.playback.turn + self.playback.tick.min(1), &self.log.head);
        let has_caught_up = self.playback.is_loaded() && self.ticks_played() >= self.pacer.tick();
        let news = &mut self.news;
        if !self.has_started || !has_caught_up || (!news.has_gap && news.next_turn == position) {
            return;
        }
        // What the turns that have yet to run will say is left to them.
        let mut expected = news.told.clone();
        for turn in (position..head.turns()).filter_map(|number| self.log.turn(number)) {
            turn.entries().iter().for_each(|entry| expected.apply(entry));
        }
        let missed = entries_between(&expected, &head.roster, head.fork.is_none());
        missed.iter().for_each(|entry| news.tell(entry, false, context));
        (news.next_turn, news.has_gap) = (position, false);
    }
}

/// Entries that would tell somebody who knows `known` of all that is otherwise in `actual`.
fn entries_between(known: &Roster, actual: &Roster, majority: bool) -> Vec<Entry> {
    let mut entries = Vec::new();
    if known.host != actual.host {
        entries.push(Entry::Handover { host: actual.host, majority });
    }
    for ((seat, place), known) in actual.seats().zip(&known.statuses) {
        entries.extend(match place.presence {
            presence if presence == known.presence => None,
            Presence::Left(reason) => Some(Entry::Leave(seat, reason)),
            Presence::Away => Some(Entry::Away(seat)),
            _ => Some(Entry::Back(seat)),
        });
        entries.extend((place.retired && !known.retired).then_some(Entry::Retire(seat)));
    }
    entries.extend((known.speed != actual.speed).then_some(Entry::Speed(actual.speed)));
    let pause = if actual.paused { Entry::Pause(actual.paused_by) } else { Entry::Resume(None) };
    entries.extend((known.paused != actual.paused).then_some(pause));
    entries
}

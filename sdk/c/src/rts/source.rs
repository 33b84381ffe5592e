//! Where a match's turns come from.

use std::collections::BTreeMap;
use std::sync::Arc;

use tercio::net::{Client, SyncMode};
use tercio::replay::Playback;
use tercio::rts::{Bot, Command, Rts, Skirmish, StandardBot};
use tercio::sync::{BotHand, StateSync};
use tercio::{Entry, Header, Occupant, Outcome, Runner, SeatId, StateHash};

use super::events::Heard;
use super::seats_of;
use crate::boundary::handle::Shell;
use crate::boundary::{TERCIO_NO_SEAT, TercioSeatId, seat_from, seat_to};
use crate::config::TercioMatch;
use crate::peer::{Driver, TercioPeer, bot_seat};
use crate::replay::writer::Tape;
use crate::status::{Result, TERCIO_ERROR_STATE, bad_argument, present};

pub(super) enum Source {
    Online(Online),
    Local(Box<Local>),
    Replay(Box<Playback<Rts>>),
}

impl Source {
    pub fn with_state(&self, read: impl FnOnce(&Rts) -> Result) -> Result {
        match self {
            Self::Online(online) => online.with(|client| read(present(client.state())?)),
            Self::Local(local) => read(local.skirmish.game()),
            Self::Replay(playback) => read(playback.state()),
        }
    }

    pub fn own_seat(&self) -> Result<Option<SeatId>> {
        match self {
            Self::Online(online) => online.with(|client| Ok(client.peer().seat())),
            Self::Local(local) => Ok(local.own_seat()),
            Self::Replay(_) => Ok(None),
        }
    }

    pub fn header(&self) -> Result<Header> {
        match self {
            Self::Online(online) => online.with(|client| present(client.peer().header())),
            Self::Local(local) => Ok(local.header.clone()),
            Self::Replay(playback) => Ok(playback.header().clone()),
        }
    }

    /// Where the match is recorded, if it is.
    pub fn replay_path(&self) -> Result<Option<String>> {
        match self {
            Self::Online(online) => online.with(|client| {
                Ok(client.peer().replay_path().map(|path| path.to_string_lossy().into_owned()))
            }),
            Self::Local(local) => Ok(local.replay_path.clone()),
            Self::Replay(_) => Ok(None),
        }
    }

    pub fn outcome(&self) -> Result<Outcome> {
        match self {
            Self::Online(online) => {
                online.with(|client| Ok(present(client.confirmed())?.outcome()))
            }
            Self::Local(local) => Ok(local.skirmish.outcome()),
            Self::Replay(playback) => Ok(playback.runner().outcome()),
        }
    }

    pub fn hash(&mut self) -> Result<StateHash> {
        match self {
            Self::Online(online) => online.with(|client| match client.peer().settings() {
                Some(settings) if settings.sync == SyncMode::State => {
                    present(client.peer().report().final_hash)
                }
                // Hashing updates caches, and a client lends its state only to be read.
                _ => Ok(present(client.confirmed())?.clone().hash()),
            }),
            Self::Local(local) => Ok(local.skirmish.hash()),
            Self::Replay(playback) => Ok(playback.hash()),
        }
    }

    /// How many turns have run, and how many a replay has.
    pub fn turns(&self) -> Result<(u64, u64)> {
        match self {
            Self::Online(online) => {
                online.with(|client| Ok((present(client.runner())?.turns(), 0)))
            }
            Self::Local(local) => Ok((local.skirmish.turns(), 0)),
            Self::Replay(playback) => Ok((playback.position(), playback.length())),
        }
    }

    /// Returns how many ticks ran.
    pub fn update(&mut self, events: &mut Vec<Heard>) -> Result<u32> {
        match self {
            Self::Online(online) => online.update(events),
            Self::Local(local) => local.step(events),
            Self::Replay(playback) => {
                present(playback.step().then_some(()))?;
                events.extend(playback.drain_events().map(Heard::from));
                Ok(playback.header().ticks_per_turn().into())
            }
        }
    }

    pub fn give(&mut self, seat: TercioSeatId, command: &Command) -> Result {
        match self {
            Self::Online(online) => online.with(|client| {
                match bot_seat(client.peer(), seat)? {
                    Some(bot) => client.send_for(bot, command)?,
                    None => client.send(command)?,
                };
                Ok(())
            }),
            Self::Local(local) => local.give(seat, command),
            Self::Replay(_) => Err(TERCIO_ERROR_STATE.because("a replay takes no commands")),
        }
    }
}

pub(super) struct Online {
    pub peer: Arc<Shell<TercioPeer>>,
    bots: BTreeMap<SeatId, StandardBot>,
}

impl Online {
    pub fn on(mut client: Client<Rts>) -> Source {
        client.enable_state_sync(StateSync::new().with_bots(|seat, runner: &Runner<Rts>| {
            let (mut bot, mut plan) = (StandardBot::new(runner.start().seed()), Vec::new());
            move |runner: &Runner<Rts>, hand: &mut BotHand<Rts>| {
                bot.think(&runner.state().view(seat), &mut plan);
                plan.drain(..).for_each(|command| hand.command(command));
            }
        }));
        let peer = Shell::new(TercioPeer::new(Driver::Rts(Box::new(client))));
        Source::Online(Self { peer, bots: BTreeMap::new() })
    }

    fn with<R>(&self, act: impl FnOnce(&mut Client<Rts>) -> Result<R>) -> Result<R> {
        match &mut self.peer.lock()?.driver {
            Driver::Rts(client) => act(client),
            Driver::Caller(_) => unreachable!("the peer was made for the RTS"),
        }
    }

    fn update(&mut self, events: &mut Vec<Heard>) -> Result<u32> {
        let mut bots = std::mem::take(&mut self.bots);
        let ticks = self.with(|client| {
            let mut plans: Vec<_> =
                client.peer().bots().into_iter().map(|it| (it, Vec::new())).collect();
            let ticks = client.update_with(|runner| {
                for (seat, plan) in &mut plans {
                    let bot = bots
                        .entry(*seat)
                        .or_insert_with(|| StandardBot::new(runner.start().seed()));
                    bot.think(&runner.state().view(*seat), plan);
                }
            });
            for (seat, plan) in plans {
                // A bot whose command is turned down, as at the end of a match, thinks again.
                plan.iter().for_each(|command| drop(client.send_for(seat, command)));
            }
            events.extend(client.drain_marked_events().map(Heard::from));
            Ok(ticks)
        });
        self.bots = bots;
        ticks
    }
}

pub(super) struct Local {
    skirmish: Skirmish,
    header: Header,
    tape: Option<Tape>,
    replay_path: Option<String>,
    is_over: bool,
}

impl Local {
    pub fn start(described: &TercioMatch, replay: Option<&str>, overwrites: bool) -> Result<Self> {
        let header = described.header.clone();
        let seated = |skirmish: Skirmish, seat| {
            skirmish.with_bot(seat, StandardBot::new(header.start().seed()))
        };
        let skirmish = Skirmish::new(&header)?.resuming(&described.turns);
        let skirmish = seats_of(&header, Occupant::Bot).fold(skirmish, seated);
        let tape = replay.map(|path| Tape::create(path, overwrites, described)).transpose()?;
        let replay_path = tape.as_ref().map(Tape::path);
        Ok(Self { skirmish, header, tape, replay_path, is_over: false })
    }

    fn own_seat(&self) -> Option<SeatId> {
        seats_of(&self.header, Occupant::Player).next()
    }

    fn give(&mut self, seat: TercioSeatId, command: &Command) -> Result {
        let seat = seat_from(if seat == TERCIO_NO_SEAT { seat_to(self.own_seat()) } else { seat })?;
        if seat.index() >= self.header.start().seats().len() {
            return Err(bad_argument(format_args!("the match has no seat {seat}")));
        } else if self.is_over {
            return Err(TERCIO_ERROR_STATE.because("the match is over"));
        }
        self.skirmish.command(seat, command);
        Ok(())
    }

    fn step(&mut self, events: &mut Vec<Heard>) -> Result<u32> {
        let turn = present(self.skirmish.step())?;
        events.extend(self.skirmish.drain_events().map(Heard::from));
        self.is_over = matches!(turn.entries().last(), Some(Entry::End(_)));
        if let Some(tape) = &self.tape {
            tape.add(turn, Some(self.skirmish.hash()));
        }
        if let Some(tape) = self.tape.take_if(|_| self.is_over) {
            tape.finish(self.skirmish.hash(), self.skirmish.outcome())?;
        }
        Ok(self.header.ticks_per_turn().into())
    }
}

//! The referee: it simulates, and keeps each connection's client up to date.

mod encoder;
mod history;
mod table;
mod throttle;

use std::collections::BTreeMap;
use std::time::Duration;

use tercio_core::{
    Envelope, Outcome, Replicated, Runner, SeatId, SetupError, StateHash, Turn, Viewer, decode,
    encode, encode_checked,
};
use tercio_proto::{BotMove, Claim, ConnId, MatchConfig, Referee, Replication, SUBTICKS, Time};

use self::encoder::Encoder;
use self::table::EntityTable;
use crate::options::{Bot, BotHand, MakeBot, StateSync};
use crate::packet::Feedback;
use crate::rates::GrantedRates;

/// A rewind may exceed what the link and the client's options explain by this much, for frames,
/// safety margins and errors of the clock.
const REWIND_SLACK_MS: u32 = 80;
/// Notices beyond this many between two updates are dropped.
const MAX_UNNAMED: usize = 1 << 16;

pub(crate) struct Server<S: Replicated> {
    make_bot: Option<MakeBot<S>>,
    bots: Vec<(SeatId, Bot<S>, S::Input)>,
    game: Option<(MatchConfig, Runner<S>)>,
    /// The turns that an earlier referee had run.
    resumed_at: Option<u64>,
    registers: BTreeMap<IdScope, EntityTable>,
    connections: BTreeMap<ConnId, Connection<S>>,
    fault: Option<String>,
}

/// Each of these has its own numbering of entities.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum IdScope {
    Player(SeatId),
    Spectator(ConnId),
}

struct Connection<S: Replicated> {
    viewer: Viewer,
    scope: IdScope,
    /// Set once the client's requested rates have arrived.
    encoder: Option<Encoder>,
    notices: Vec<(u64, S::Notice)>,
}

impl<S: Replicated> Server<S> {
    pub fn new(make_bot: Option<MakeBot<S>>) -> Self {
        Self {
            make_bot,
            bots: Vec::new(),
            game: None,
            resumed_at: None,
            registers: BTreeMap::new(),
            connections: BTreeMap::new(),
            fault: None,
        }
    }

    fn encoder(&self, conn: ConnId) -> Option<&Encoder> {
        self.connections.get(&conn)?.encoder.as_ref()
    }

    fn outflow_mut(&mut self, conn: ConnId) -> Option<&mut Encoder> {
        self.connections.get_mut(&conn)?.encoder.as_mut()
    }

    /// The longest rewind that a player's link and options explain, in sixteenths of a tick.
    fn explained_rewind(&self, claim: &Claim<'_>, ticks_per_turn: u16) -> u32 {
        let connection = self.connections.values().find(|it| it.viewer == Viewer::Seat(claim.seat));
        let Some(Encoder { granted, .. }) = connection.and_then(|it| it.encoder.as_ref()) else {
            return 0;
        };
        let waits = granted.subticks(1_000 / granted.send_rate + REWIND_SLACK_MS)
            + (granted.interval + u64::from(ticks_per_turn)) as i64 * SUBTICKS;
        let sixteenths = (granted.delay + waits) * i64::from(Envelope::AGE_PER_TICK) / SUBTICKS;
        claim.round_trip.saturating_add(sixteenths as u32)
    }
}

impl<S: Replicated> Referee for Server<S> {
    fn start(&mut self, config: &MatchConfig) -> Result<(), SetupError> {
        let runner = Runner::new(config.header())?;
        let seats = (0..).map(SeatId).zip(runner.start().seats());
        let bots = seats.filter(|(_, seat)| seat.occupant() == tercio_core::Occupant::Bot);
        let make =
            |(seat, _)| Some((seat, self.make_bot.as_ref()?(seat, &runner), S::Input::default()));
        self.bots = bots.filter_map(make).collect();
        self.game = Some((config.clone(), runner));
        Ok(())
    }

    fn run(&mut self, turn: &Turn) {
        let Some((_, runner)) = &mut self.game else { return };
        runner.begin_turn(turn);
        while runner.run_tick() {
            let events: Vec<_> = runner.drain_events().collect();
            let (state, setup, tick) = (runner.state(), runner.setup(), runner.ticks());
            let has_updates = |it: &&mut Connection<S>| it.encoder.is_some();
            for connection in self.connections.values_mut().filter(has_updates) {
                let room = MAX_UNNAMED - connection.notices.len();
                let notices =
                    events.iter().filter_map(|it| state.notice(setup, connection.viewer, it));
                connection.notices.extend(notices.map(|notice| (tick, notice)).take(room));
            }
        }
    }

    fn hash(&mut self) -> StateHash {
        self.game.as_mut().map(|(_, runner)| runner.hash()).unwrap_or_default()
    }

    fn snapshot(&mut self) -> Option<Vec<u8>> {
        self.game.as_mut().map(|(_, runner)| runner.snapshot())
    }

    fn outcome(&self) -> Outcome {
        self.game.as_ref().map(|(_, runner)| runner.outcome()).unwrap_or_default()
    }

    fn is_over(&self) -> bool {
        self.game.as_ref().is_some_and(|(_, runner)| runner.is_over())
    }

    fn replication(&mut self) -> Option<&mut dyn Replication> {
        Some(self)
    }
}

impl<S: Replicated> Replication for Server<S> {
    fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    fn admit(&mut self, claim: &Claim<'_>) -> Option<(Vec<u8>, u32)> {
        let (config, runner) = self.game.as_ref()?;
        let mut command = decode(claim.bytes).ok()?;
        let per_second = u64::from(runner.start().tick_rate()) * u64::from(Envelope::AGE_PER_TICK);
        let cap = (u64::from(config.settings().max_rewind_ms) * per_second / 1_000) as u32;
        if cap > 0 && claim.age > cap && S::is_compensated(&command) {
            return None;
        }
        let explained = self.explained_rewind(claim, config.header().ticks_per_turn());
        let nobody = EntityTable::new(0);
        S::resolve(
            &mut command,
            self.registers.get(&IdScope::Player(claim.seat)).unwrap_or(&nobody),
        );
        Some((encode(&command), claim.age.min(cap).min(explained)))
    }

    fn play_bots(&mut self) -> Vec<BotMove> {
        let mut moves = Vec::new();
        let Some((_, runner)) = self.game.as_ref().filter(|(_, it)| !it.is_over()) else {
            return moves;
        };
        for (seat, bot, held) in &mut self.bots {
            let mut hand = BotHand { commands: Vec::new(), input: None };
            bot(runner, &mut hand);
            let input = hand.input.filter(|input| input != held);
            let inputs = input.iter().map(|input| (true, encode_checked(input)));
            let commands = hand.commands.iter().map(|command| (false, encode_checked(command)));
            for (is_input, bytes) in inputs.chain(commands) {
                match bytes {
                    Ok(bytes) => moves.push(BotMove { seat: *seat, is_input, bytes }),
                    Err(error) => self.fault = Some(format!("a bot's move is lost: {error}")),
                }
            }
            input.into_iter().for_each(|input| *held = input);
        }
        moves
    }

    fn open(&mut self, conn: ConnId, viewer: Viewer) {
        let scope = match viewer {
            Viewer::Seat(seat) => IdScope::Player(seat),
            _ => IdScope::Spectator(conn),
        };
        self.connections.retain(|_, other| other.scope != scope);
        self.connections
            .insert(conn, Connection { viewer, scope, encoder: None, notices: Vec::new() });
    }

    fn retain(&mut self, is_open: &dyn Fn(ConnId) -> bool) {
        self.connections.retain(|conn, _| is_open(*conn));
        self.registers.retain(|it, _| !matches!(it, IdScope::Spectator(conn) if !is_open(*conn)));
    }

    fn take_feedback(&mut self, now: Time, conn: ConnId, feedback: &[u8]) {
        let Some(((config, _), connection)) =
            self.game.as_ref().zip(self.connections.get_mut(&conn))
        else {
            return;
        };
        let Ok(feedback) = decode::<Feedback>(feedback) else { return };
        match (&mut connection.encoder, feedback.requested) {
            (Some(encoder), _) => encoder.take_feedback(now, &feedback),
            (None, Some(requested)) => {
                let granted = GrantedRates::grant(
                    &requested,
                    config.header(),
                    config.settings(),
                    S::PRECISION,
                );
                connection.encoder = Some(Encoder::new(granted));
            }
            (None, None) => {}
        }
    }

    fn publish(&mut self, now: Time, idle: Option<Duration>) {
        let Some((_, runner)) = self.game.as_ref().filter(|_| self.fault.is_none()) else { return };
        let tick = runner.ticks();
        // A restored relay has forgotten its ids. Its new ones must not be taken for those that
        // commands on their way still use.
        let resumed_at = *self.resumed_at.get_or_insert(runner.turns().saturating_sub(1));
        let generation = (resumed_at % 4_093) as u16;
        for Connection { viewer, scope, encoder, notices } in self.connections.values_mut() {
            let Some(encoder) = encoder else { continue };
            if !encoder.earn(now, tick, idle) {
                continue;
            }
            let table =
                self.registers.entry(*scope).or_insert_with(|| EntityTable::new(generation));
            let mut shown = Vec::new();
            runner.state().show(runner.setup(), *viewer, &mut shown);
            encoder.settle(table);
            table.keeps_history = encoder.granted.order > 0;
            match table.refresh::<S>(tick, shown, notices.drain(..)) {
                Ok(notices) => encoder.update(table, tick, notices),
                Err(fault) => return self.fault = Some(fault),
            }
        }
    }

    fn has_packet(&self, conn: ConnId) -> bool {
        self.encoder(conn).is_some_and(|encoder| !encoder.packets.is_empty())
    }

    fn poll_packet(&mut self, conn: ConnId) -> Option<Vec<u8>> {
        self.outflow_mut(conn)?.packets.pop_front()
    }

    fn charge(&mut self, conn: ConnId, bytes: usize) {
        self.outflow_mut(conn).into_iter().for_each(|encoder| encoder.charge(bytes));
    }

    fn is_delivered(&self, conn: ConnId) -> bool {
        let tick = self.game.as_ref().map(|(_, runner)| runner.ticks());
        self.encoder(conn).is_some_and(|encoder| encoder.tick == tick && encoder.is_delivered())
    }
}

impl<S: Replicated> StateSync<S> {
    /// The server half, for a host without a client.
    #[doc(hidden)]
    pub fn referee(&self) -> Box<dyn Referee> {
        Box::new(Server::new(self.make_bot.clone()))
    }
}

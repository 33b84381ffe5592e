//! A referee and one thin client with nothing between them, for testing what each reads of the
//! other.

use tercio_core::{Entry, Envelope, Replicated, Runner, SeatId, SetupError, Turn, Viewer};
use tercio_proto::{
    Claim, ConnId, MatchConfig, Referee, Replication, SUBTICKS, ThinClock, ThinInput, Time,
};

use crate::client::Scene;
use crate::options::StateSync;
use crate::server::Server;

const CONN: ConnId = ConnId(1);
const SEAT: SeatId = SeatId(0);

/// Both halves of state sync for seat 0, a turn at a time.
pub struct SyncHarness<S: Replicated> {
    config: MatchConfig,
    server: Server<S>,
    scene: Scene<S>,
    replica: Option<Runner<S>>,
    turns: u64,
}

impl<S: Replicated> SyncHarness<S> {
    /// Both halves before turn 0.
    ///
    /// # Errors
    /// When the game refuses the setup.
    pub fn new(config: MatchConfig, sync: &StateSync<S>) -> Result<Self, SetupError> {
        let (mut server, mut scene) =
            (Server::new(None), Scene::new(&config, Some(SEAT), sync.options)?);
        server.start(&config)?;
        server.open(CONN, Viewer::Seat(SEAT));
        scene.take(ThinInput::Stream(1));
        Ok(Self { config, server, scene, replica: None, turns: 0 })
    }

    /// Runs a turn with the client's encoded commands, and draws a frame. `tamper` may change each
    /// packet on its way, and is told whether it goes to the client.
    pub fn turn(&mut self, commands: &[Vec<u8>], mut tamper: impl FnMut(bool, &mut Vec<u8>)) {
        let entries = commands.iter().filter_map(|bytes| {
            let (bytes, _) =
                self.server.admit(&Claim { seat: SEAT, bytes, age: 0, round_trip: 0 })?;
            Some(Entry::Command(Envelope::new(SEAT, 0, bytes)))
        });
        let turn = Turn::new(self.turns, entries.collect());
        self.server.run(&turn);
        self.turns += 1;
        let header = self.config.header();
        let now = Time::from(header.game_time(self.turns));
        self.server.publish(now, None);

        let moment = (self.turns * u64::from(header.ticks_per_turn())) as i64 * SUBTICKS;
        while let Some(mut bytes) = self.server.poll_packet(CONN) {
            tamper(true, &mut bytes);
            self.scene.take(ThinInput::Packet {
                bytes,
                time: now,
                arrived: Some(moment),
                items_run: 0,
            });
        }
        let tick_micros = 1_000_000 / i64::from(header.start().tick_rate());
        let horizon = moment + 3 * SUBTICKS;
        let clock = ThinClock { moment, horizon, tick_micros, is_still: false, is_over: false };
        let frame = self.scene.draw(now, Some(&clock), &mut self.replica, &mut Vec::new());
        if let Some((_, mut feedback)) = frame.feedback {
            tamper(false, &mut feedback);
            self.server.take_feedback(now, CONN, &feedback);
        }
    }

    /// What the client draws, once it has had a whole state.
    pub fn puppet(&self) -> Option<&S> {
        self.replica.as_ref().map(Runner::state)
    }
}

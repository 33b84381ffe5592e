//! The duel under `ggrs`, used as its examples use it.
//!
//! It reads the real clock, and these frames run far faster than that. So it sends almost none of
//! its five quality reports a second, which spares it bytes and CPU. While it stalls, frames take
//! real time, because only a timer sends lost inputs again.

use std::cell::RefCell;
use std::hint::black_box;
use std::rc::Rc;
use std::time::{Duration, Instant};

use ggrs::{
    Config, DesyncDetection, GgrsError, GgrsEvent, GgrsRequest, InputPredictor, InputStatus,
    Message, NonBlockingSocket, P2PSession, PlayerType, SessionBuilder, SessionState,
};
use serde::{Deserialize, Serialize};
use tercio::arena::{Arena, Event, Setup, Stick, Weapon};
use tercio::math::Angle;
use tercio::{Issued, Runner, SeatId, Simulation, StateHash, Tick};

use super::link::Link;
use super::{Cost, DELAY, Duel, FRAME_MICROS, FRAMES, Pad, WINDOW};

const WEAPONS: [Weapon; 3] = [Weapon::Strike, Weapon::Shot, Weapon::Rocket];

/// A pad in five bytes. The lowest bit of `buttons` blocks, and the others name a weapon.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Packed {
    x: i8,
    y: i8,
    buttons: u8,
    aim: u16,
}

impl Packed {
    fn of((stick, command): Pad) -> Self {
        let weapon = WEAPONS.iter().position(|it| command.is_some_and(|c| c.weapon == *it));
        Self {
            x: stick.x,
            y: stick.y,
            buttons: u8::from(stick.block) | weapon.map_or(0, |index| (index as u8 + 1) << 1),
            aim: command.map_or(0, |command| command.aim.to_bits()),
        }
    }

    fn pad(self) -> Pad {
        let weapon = usize::from(self.buttons >> 1).checked_sub(1).map(|index| WEAPONS[index]);
        let stick = Stick { x: self.x, y: self.y, block: self.buttons & 1 == 1 };
        (stick, weapon.map(|weapon| weapon.aimed(Angle::from_bits(self.aim))))
    }
}

struct Game;

impl Config for Game {
    type Input = Packed;
    type InputPredictor = Self;
    type State = Arena;
    type Address = usize;
}

/// The same guess as Tercio's: the stick stays, and nothing is pressed.
impl InputPredictor<Packed> for Game {
    fn predict(previous: Packed) -> Packed {
        Packed { buttons: previous.buttons & 1, aim: 0, ..previous }
    }
}

type SharedLink = Rc<RefCell<Link<Vec<u8>>>>;

/// Encodes as the crate's own UDP socket does.
struct Socket(usize, SharedLink);

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, to: &usize) {
        let bytes = bincode::serialize(message).expect("a message encodes");
        let size = bytes.len();
        self.1.borrow_mut().send(*to, bytes, size);
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let packets = std::iter::from_fn(|| self.1.borrow_mut().receive(self.0));
        packets.map(|it| (1 - self.0, bincode::deserialize(&it).expect("it decodes"))).collect()
    }
}

struct Player {
    index: usize,
    session: P2PSession<Game>,
    setup: Setup,
    state: Arena,
    tick: usize,
    events: Vec<Event>,
    last_hash: StateHash,
}

pub fn play(duel: &Duel) -> Cost {
    let link = Rc::new(RefCell::new(Link::new(duel.weather)));
    let mut players = [0, 1].map(|index| Player::new(duel, index, link.clone()));
    while players.iter().any(|it| it.session.current_state() != SessionState::Running) {
        link.borrow_mut().now += FRAME_MICROS;
        players.iter_mut().for_each(|player| player.session.poll_remote_clients());
    }
    link.borrow_mut().begin_play();
    let mut cost =
        Cost { cpu: Duration::ZERO, bytes: 0, stalled_frames: 0, hash: Default::default() };
    let mut began = Instant::now();
    while players.iter().all(|player| player.tick < FRAMES + 2 * WINDOW) {
        let is_counted = players.iter().all(|player| player.tick < FRAMES);
        link.borrow_mut().now += FRAME_MICROS;
        let stalled: u64 = players.iter_mut().map(|player| u64::from(!player.frame(duel))).sum();
        if is_counted && (stalled > 0 || players.iter().any(|player| player.tick == FRAMES)) {
            (cost.cpu, cost.bytes) = (cost.cpu + began.elapsed(), link.borrow().bytes);
            cost.stalled_frames += stalled;
        }
        if stalled > 0 {
            std::thread::sleep(Duration::from_micros(FRAME_MICROS));
            began = Instant::now();
        }
    }
    assert_eq!(players[0].last_hash, players[1].last_hash);
    Cost { hash: players[0].last_hash, ..cost }
}

impl Player {
    fn new(duel: &Duel, index: usize, link: SharedLink) -> Self {
        let detection = if duel.is_checked {
            DesyncDetection::On { interval: 1 }
        } else {
            DesyncDetection::Off
        };
        let session = SessionBuilder::new()
            .with_input_delay(DELAY)
            .with_max_prediction_window(WINDOW)
            .with_desync_detection_mode(detection)
            .add_player(PlayerType::Local, index)
            .and_then(|builder| builder.add_player(PlayerType::Remote(1 - index), 1 - index))
            .and_then(|builder| builder.start_p2p_session(Socket(index, link)))
            .expect("the session is sound");
        let runner = Runner::<Arena>::new(&duel.header).expect("the setup is sound");
        let (setup, state) = (Setup::clone(runner.setup()), runner.state().clone());
        Self {
            index,
            session,
            setup,
            state,
            tick: 0,
            events: Vec::new(),
            last_hash: Default::default(),
        }
    }

    /// Returns whether the game moved on.
    fn frame(&mut self, duel: &Duel) -> bool {
        let before = self.tick;
        let pad = duel.pads.get(before).map_or(Pad::default(), |pads| pads[self.index]);
        self.session.add_local_input(self.index, Packed::of(pad)).expect("the player is local");
        match self.session.advance_frame() {
            Ok(requests) => requests.into_iter().for_each(|request| self.obey(request, duel)),
            Err(GgrsError::PredictionThreshold) => {}
            Err(error) => panic!("ggrs failed: {error}"),
        }
        assert!(!self.session.events().any(|it| matches!(it, GgrsEvent::Disconnected { .. })));
        black_box(self.events.drain(..).count());
        self.tick > before
    }

    fn obey(&mut self, request: GgrsRequest<Game>, duel: &Duel) {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let hash =
                    (duel.is_checked || self.tick == FRAMES).then(|| self.state.state_hash());
                if self.tick == FRAMES {
                    self.last_hash = hash.unwrap_or_default();
                }
                cell.save(frame, Some(self.state.clone()), hash.map(|hash| hash.short().into()));
            }
            GgrsRequest::LoadGameState { cell, frame } => {
                (self.state, self.tick) = (cell.load().expect("it was saved"), frame as usize);
            }
            GgrsRequest::AdvanceFrame { inputs } => self.step(&inputs),
        }
    }

    /// The seats take turns at going first, as they do in Tercio's turns.
    fn step(&mut self, inputs: &[(Packed, InputStatus)]) {
        let pads = [0, 1].map(|seat| inputs[seat].0.pad());
        let seats = [self.tick % 2, (self.tick + 1) % 2].into_iter();
        let commands: Vec<_> = seats
            .filter_map(|seat| Some(Issued::new(SeatId(seat as u16), pads[seat].1?)))
            .collect();
        let sticks = pads.map(|(stick, _)| stick);
        let tick = Tick::new(self.tick as u64, &self.setup, &mut self.events);
        self.state.step(&mut tick.with_commands(&commands).with_inputs(&sticks));
        self.tick += 1;
    }
}

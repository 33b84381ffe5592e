//! A tug of war with held inputs, and matches of it to record.

use serde::{Deserialize, Serialize};
use tercio_core::{
    Dice, EndReason, Entry, Envelope, Game, Header, Outcome, Runner, SeatId, SeatOutcome,
    SeatResult, SetupError, Simulation, Start, StateHash, Tick, Turn, encode,
};
use tercio_replay::{Footer, Provenance, SigningKey, Status, Verification, Writer, verify};

#[derive(Clone, Serialize, Deserialize)]
pub struct Rope {
    pub length: i64,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Move {
    Heave(u8),
}

/// Each side pulls as hard as it holds, and heaves on command. The knot starts at 0.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tug {
    pub knot: i64,
    pub length: i64,
}

impl Simulation for Tug {
    const GAME: Game = Game::new("tug", 1);
    type Setup = Rope;
    type Command = Move;
    type Input = u8;
    type Event = ();

    fn new(rope: &Rope, _: &Start) -> Result<Self, SetupError> {
        Ok(Self { knot: 0, length: rope.length })
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        self.knot += i64::from(tick.input(SeatId(0))) - i64::from(tick.input(SeatId(1)));
        for issued in tick.commands() {
            let Move::Heave(force) = *issued.command();
            self.knot += i64::from(force) * if issued.seat() == SeatId(0) { 1 } else { -1 };
        }
    }

    fn outcome(&self) -> Outcome {
        if self.knot.abs() < self.length {
            return Outcome::default();
        }
        let result = |won| if won { SeatResult::Won } else { SeatResult::Lost };
        let seats = [
            SeatOutcome::new(0, result(self.knot > 0)),
            SeatOutcome::new(1, result(self.knot < 0)),
        ];
        Outcome::new(seats).ended(EndReason::Victory)
    }
}

/// A match, with the hash after each turn.
#[derive(Clone)]
pub struct Played {
    pub header: Header,
    pub provenance: Provenance,
    pub turns: Vec<(Turn, StateHash)>,
    pub footer: Footer,
}

/// A match of so many turns in which both sides pull, heave and talk.
pub fn tug_match(turns: u64) -> Played {
    let (mut dice, mut sequences) = (Dice::new(5, 0), [0..u64::MAX, 0..u64::MAX]);
    let mut envelope = |seat: u32, bytes| {
        Envelope::new(SeatId(seat as u16), sequences[seat as usize].next().unwrap(), bytes)
            .with_age(40)
    };
    let turn = |number| {
        let (seat, force) = (dice.below(2), dice.below(9) as u8);
        let mut entries = match dice.below(4) {
            0 => vec![Entry::Command(envelope(seat, encode(&Move::Heave(force))))],
            1 => vec![Entry::Input { tick: 1, envelope: envelope(seat, encode(&force)) }],
            _ => Vec::new(),
        };
        entries.extend((number % 50 == 3).then(|| Entry::Chat(SeatId(1), "pull harder".into())));
        entries.extend((number + 1 == turns).then_some(Entry::End(EndReason::TimeLimit)));
        Turn::new(number, entries)
    };
    play::<Tug>(&Rope { length: 1 << 40 }, (0..turns).map(turn))
}

pub fn play<S: Simulation>(setup: &S::Setup, turns: impl IntoIterator<Item = Turn>) -> Played {
    let header = Header::of::<S>(setup, Start::new(7, 20).with_players(2));
    let mut runner = Runner::<S>::new(&header).unwrap();
    let run = |turn: Turn| {
        runner.run_turn(&turn);
        (turn, runner.hash())
    };
    let turns = turns.into_iter().map(run).collect();
    let footer = Footer::new().with_final_hash(runner.hash()).with_outcome(runner.outcome());
    Played { header, provenance: Provenance::default(), turns, footer }
}

impl Played {
    pub fn file(&self) -> Vec<u8> {
        self.write(false, None)
    }

    /// With `as_journal`, every turn is flushed, as during play.
    pub fn write(&self, as_journal: bool, key: Option<&SigningKey>) -> Vec<u8> {
        let mut writer = Writer::new(Vec::new(), &self.header, &self.provenance).unwrap();
        for (turn, hash) in &self.turns {
            writer.turn(turn).unwrap();
            writer.check(turn.number(), *hash).unwrap();
            if as_journal {
                writer.flush().unwrap();
            }
        }
        writer.finish(&self.footer, key).unwrap()
    }
}

pub fn verdict(file: &[u8]) -> Verification {
    verify::<Tug>(file).unwrap()
}

#[track_caller]
pub fn assert_blames(verdict: &Verification, status: Status, words: &str) {
    assert_eq!(verdict.status(), status, "{verdict:?}");
    assert!(verdict.message().unwrap().contains(words), "{verdict:?}");
    assert!(verdict.outcome().is_none() && verdict.final_hash().is_none());
}

/// A file's chunks, read as `docs/replays.md` describes them.
pub fn chunks(file: &[u8]) -> Vec<([u8; 4], Vec<u8>)> {
    let (mut rest, mut chunks) = (&file[8..], Vec::new());
    while !rest.is_empty() {
        let length = u32::from_le_bytes(rest[4..8].try_into().unwrap()) as usize;
        chunks.push((rest[..4].try_into().unwrap(), rest[12..12 + length].to_vec()));
        rest = &rest[16 + length..];
    }
    chunks
}

/// A file of these chunks, with checksums that hold.
pub fn assemble(chunks: &[([u8; 4], Vec<u8>)]) -> Vec<u8> {
    let mut file = b"\x89TRC\r\n\x1a\n".to_vec();
    for (tag, payload) in chunks {
        for part in [&[*tag, (payload.len() as u32).to_le_bytes()].concat(), payload] {
            file.extend(part.iter().chain(&crc32fast::hash(part).to_le_bytes()));
        }
    }
    file
}

//! A player with a modified client. It simulates honestly, and says what it likes.

use tercio_core::{Difference, EndReason, Outcome, Runner, SeatOutcome, SeatResult, StateHash};
use tercio_proto::{Answer, Peer, Step, Time};

use super::game::Churn;

/// A liar about findings tells the truth for this many turns after each repair.
const RESPITE: u64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lie {
    /// Every hash from now on is false, in a second run too.
    Hashes,
    /// Again and again its hashes are false until it is repaired, and it invents what differed.
    Findings,
    /// It reports that it has won.
    Outcome,
    /// It also says that the game is over, from now on.
    EarlyVictory,
    /// It also never admits that the game is over.
    NoDefeat,
}

pub(super) struct Liar {
    runner: Option<Runner<Churn>>,
    /// Tells its false hashes from another liar's.
    salt: u32,
    /// The lie, and the turn from which hashes are false.
    lie: Option<(Lie, u64)>,
    /// Whether the state was just loaded, so that a false hash would only fool its own peer.
    is_fresh: bool,
}

impl Liar {
    pub fn new(salt: u32) -> Self {
        Self { runner: None, salt, lie: None, is_fresh: false }
    }

    pub fn state(&self) -> Option<&Churn> {
        self.runner.as_ref().map(Runner::state)
    }

    pub fn begin(&mut self, lie: Lie) {
        self.lie.get_or_insert((lie, self.runner.as_ref().map_or(0, Runner::turns) + 1));
    }

    fn tells(&self, lies: &[Lie]) -> bool {
        self.lie.is_some_and(|(lie, _)| lies.contains(&lie))
    }

    /// Returns how many ticks it ran.
    pub fn frame(&mut self, peer: &mut Peer, now: Time) -> u32 {
        let mut ticks = 0;
        while let Some(step) = peer.poll_step(now) {
            match (step, &mut self.runner) {
                (Step::Turn { turn, .. }, Some(runner)) => {
                    runner.run_turn(&turn);
                    let is_over = runner.is_over();
                    if self.tells(&[Lie::EarlyVictory])
                        || (is_over && !self.tells(&[Lie::NoDefeat]))
                    {
                        peer.report_over();
                    }
                    (ticks, self.is_fresh) = (ticks + 1, false);
                }
                (Step::Tick, _) => ticks += 1,
                (step, _) => {
                    let answer = self.answer(step, peer);
                    peer.answer(now, answer.unwrap_or_else(|| Answer::Failed("no state".into())));
                }
            }
        }
        ticks
    }

    fn answer(&mut self, step: Step, peer: &mut Peer) -> Option<Answer> {
        if let (Step::Start(_) | Step::Load(_), Some((Lie::Findings, from))) =
            (&step, &mut self.lie)
        {
            *from = (*from).max(self.runner.as_ref().map_or(0, Runner::turns) + RESPITE);
        }
        if let Step::Start(charter) = &step {
            self.runner = Runner::new(charter.header()).ok();
        }
        let false_from = self.lie.filter(|_| self.tells(&[Lie::Hashes, Lie::Findings]));
        let claims_victory = self.tells(&[Lie::Outcome, Lie::EarlyVictory, Lie::NoDefeat]);
        let runner = self.runner.as_mut()?;
        let is_false = !self.is_fresh && false_from.is_some_and(|(_, from)| runner.turns() > from);
        Some(match step {
            Step::Hash if is_false => {
                Answer::Hash(StateHash::of_value(&(runner.hash(), self.salt)))
            }
            Step::Hash => Answer::Hash(runner.hash()),
            Step::Save => Answer::Snapshot(runner.snapshot()),
            Step::Load(snapshot) => {
                runner.restore(&snapshot).ok()?;
                self.is_fresh = true;
                Answer::Done
            }
            Step::Compare(_) => {
                Answer::Differences(vec![Difference::new("\u{1b}[2J", "yours", "mine"); 100])
            }
            Step::Finish if claims_victory => {
                let own = SeatOutcome::new(peer.seat()?.0, SeatResult::Won);
                Answer::Outcome(Outcome::new([own]).ended(EndReason::Victory))
            }
            Step::Finish => Answer::Outcome(runner.outcome()),
            _ => Answer::Done,
        })
    }
}

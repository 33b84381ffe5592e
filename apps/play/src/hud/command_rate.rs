//! How many commands a minute each seat gives, for those who watch.

use tercio::{Session, Simulation};

const MAX_TURNS_IN_A_FRAME: usize = 2_000;

#[derive(Default)]
pub struct CommandRate {
    turns_read: u64,
    /// By seat, the turn of each command.
    commands: Vec<Vec<u64>>,
}

impl CommandRate {
    /// By seat, for the last minute before the turn that is shown. A thin client has no turns to count.
    pub fn count(&mut self, session: &Session<impl Simulation>) -> Vec<usize> {
        let Some(runner) = session.confirmed() else { return Vec::new() };
        let unread = (self.turns_read..runner.turns()).take(MAX_TURNS_IN_A_FRAME);
        for turn in unread.map_while(|number| session.turn(number)) {
            self.commands.resize(runner.start().seats().len(), Vec::new());
            for command in turn.commands() {
                self.commands
                    .get_mut(command.seat().index())
                    .into_iter()
                    .for_each(|it| it.push(turn.number()));
            }
            self.turns_read += 1;
        }
        let minute =
            60 * u64::from(runner.start().tick_rate()) * runner.turns() / runner.ticks().max(1);
        let before = |turns: &[u64], end: u64| turns.partition_point(|turn| *turn < end);
        let recent = |turns: &Vec<u64>| {
            before(turns, runner.turns()) - before(turns, runner.turns().saturating_sub(minute))
        };
        self.commands.iter().map(recent).collect()
    }
}

//! Follows what a custom game's script prints.

use tercio::rts::{LogLine, TICK_RATE};

use crate::output::Output;
use crate::text;

#[derive(Default)]
pub struct ScriptLog {
    /// The number of the next line.
    next: u64,
}

impl ScriptLog {
    /// The lines that are new since the last call, each with its second. The state keeps only the last
    /// ones, so it may start with a line that says how many are lost.
    pub fn take_new<'a>(&mut self, kept: impl Iterator<Item = LogLine<'a>>) -> Vec<(f64, String)> {
        let mut new = Vec::new();
        for LogLine { number, tick, text, .. } in kept {
            let Some(lost) = number.checked_sub(self.next) else { continue };
            let second = f64::from(tick) / f64::from(TICK_RATE);
            new.extend(
                (lost > 0).then(|| (second, format!("({lost} lines came too fast to be kept)"))),
            );
            new.push((second, text.to_owned()));
            self.next = number.saturating_add(1);
        }
        new
    }

    /// Prints the new lines on standard error.
    pub fn note<'a>(&mut self, kept: impl Iterator<Item = LogLine<'a>>, out: &Output) {
        self.take_new(kept).iter().for_each(|(second, text)| out.note(line(*second, text)));
    }
}

pub fn line(second: f64, printed: &str) -> String {
    format!("[{second:.2} s] {}", text::line(printed))
}

//! Everything that the command prints. `println!` is never used: it panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::OnceLock;

use indicatif::{MultiProgress, ProgressBar};
use serde::Serialize;
use serde_json::json;

use crate::failure::{Failure, Status};
use crate::{progress, text};

/// Standard output and standard error, shared by all threads of a command.
pub struct Output {
    json: bool,
    bars: MultiProgress,
    /// The first failed write to standard output. Nothing is written after it.
    broken: OnceLock<io::Error>,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json, bars: MultiProgress::new(), broken: OnceLock::new() }
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    /// Prints one result: `record` as a line of JSON under `--json`, and otherwise the text of `human`,
    /// with control characters escaped.
    pub fn emit(&self, record: &impl Serialize, human: impl FnOnce() -> String) {
        if self.json { self.record(record) } else { self.write(&text::lines(&human())) }
    }

    /// Prints a line of JSON under `--json`, and otherwise nothing.
    pub fn record(&self, record: &impl Serialize) {
        if self.json {
            self.write(&serde_json::to_string(record).expect("our records have string keys"));
        }
    }

    /// Prints a remark on standard error.
    pub fn note(&self, message: impl Display) {
        let message = text::lines(&message.to_string());
        // With standard error gone there is nowhere left to complain.
        let _ = self.bars.suspend(|| writeln!(io::stderr(), "{message}"));
    }

    /// Reports the error that ended a command. Under `--json` it is also the last line.
    pub fn fail(&self, failure: &Failure) {
        self.record_failure(failure);
        self.note(format_args!("error: {}", failure.message()));
    }

    pub fn record_failure(&self, failure: &Failure) {
        self.record(&json!({
            "event": "error",
            "message": failure.message(),
            "exit_status": failure.status() as u8,
        }));
    }

    /// A bar on standard error, drawn only on a terminal and cleared when dropped.
    /// A `total` of `None` gives a spinner.
    pub fn progress(&self, total: Option<u64>, unit: &str) -> ProgressBar {
        self.bars.add(progress::bar(total, unit))
    }

    /// Whether nobody reads standard output any more, as after `| head`. A command whose only
    /// product is its output can stop; a match or a relay goes on.
    pub fn is_closed(&self) -> bool {
        self.broken.get().is_some()
    }

    /// The final exit status. A closed pipe is the reader's choice, but a full disk is a failure.
    pub fn finish(&self, status: Status) -> Status {
        match self.broken.get() {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                self.note(format_args!("error: cannot write the output: {error}"));
                status.max(Status::BadInput)
            }
            _ => status,
        }
    }

    fn write(&self, line: &str) {
        if self.is_closed() {
            return;
        }
        let written = self.bars.suspend(|| {
            let mut stdout = io::stdout().lock();
            writeln!(stdout, "{line}").and_then(|()| stdout.flush())
        });
        if let Err(error) = written {
            self.broken.get_or_init(|| error);
        }
    }
}

//! The relay's log on standard error. A reader that stops reading loses lines, and delays no turn.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;

use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

const MAX_QUEUED_LINES: usize = 4096;

static DROPPED_LINES: AtomicU64 = AtomicU64::new(0);

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Level {
    Off,
    Error,
    Warn,
    Info,
    Debug,
}

enum Job {
    Write(Vec<u8>),
    Flush(SyncSender<()>),
}

/// Writes out what is queued when it is dropped.
pub struct Log(SyncSender<Job>);

struct Queue(SyncSender<Job>);

pub fn start(level: Level, as_json: bool) -> Log {
    let level = match level {
        Level::Off => LevelFilter::OFF,
        Level::Error => LevelFilter::ERROR,
        Level::Warn => LevelFilter::WARN,
        Level::Info => LevelFilter::INFO,
        Level::Debug => LevelFilter::DEBUG,
    };
    let (jobs, queued) = mpsc::sync_channel(MAX_QUEUED_LINES);
    std::thread::spawn(move || {
        for job in queued {
            match job {
                Job::Write(line) => drop(io::stderr().write_all(&line)),
                Job::Flush(done) => drop(done),
            }
            if let lines @ 1.. = DROPPED_LINES.swap(0, Ordering::Relaxed) {
                tracing::warn!(target: "tercio_relay", lines, "the log was read too slowly, and lost lines");
            }
        }
    });
    let theirs = jobs.clone();
    let layer = tracing_subscriber::fmt::layer()
        .with_target(false)
        .with_writer(move || Queue(theirs.clone()));
    let layer = match as_json {
        true => layer.json().flatten_event(true).boxed(),
        false => layer.with_ansi(io::stderr().is_terminal()).boxed(),
    };
    tracing_subscriber::registry()
        .with(Targets::new().with_target("tercio_relay", level))
        .with(layer)
        .init();
    Log(jobs)
}

impl Write for Queue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.0.try_send(Job::Write(line.to_vec())).is_err() {
            DROPPED_LINES.fetch_add(1, Ordering::Relaxed);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        let (done, flushed) = mpsc::sync_channel(1);
        if self.0.try_send(Job::Flush(done)).is_ok() {
            let _ = flushed.recv_timeout(Duration::from_secs(1));
        }
    }
}

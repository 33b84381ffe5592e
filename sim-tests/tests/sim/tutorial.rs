//! The tutorial's program does what its page says.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

struct Terminal {
    child: Child,
    lines: Receiver<String>,
}

impl Terminal {
    /// `scripts/check-install` sets `TUTORIAL` to a build that a new user would have made.
    fn run(folder: &Path, words: &str) -> Self {
        let program = std::env::var_os("TUTORIAL").unwrap_or(env!("CARGO_BIN_EXE_tutorial").into());
        let mut command = Command::new(program);
        command.args(words.split(' ')).current_dir(folder);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, lines }
    }

    /// The rest of the next line that starts so.
    fn expect(&self, start: &str) -> String {
        loop {
            let line = self.lines.recv_timeout(Duration::from_secs(60)).expect(start);
            if let Some(rest) = line.strip_prefix(start) {
                return rest.to_owned();
            }
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn two_processes_play_and_both_replays_verify() {
    let folder = tempfile::tempdir().unwrap();
    let host = Terminal::run(folder.path(), "host");
    let mut guest = Terminal::run(folder.path(), &host.expect("cargo run -- "));
    guest.expect("Press Enter");
    guest.child.stdin.as_mut().unwrap().write_all(&[b'\n'; 20]).unwrap();
    assert_eq!([&host, &guest].map(|player| player.expect("Player ")), ["1 wins.", "1 wins."]);

    let checked = ["verify host.tercio", "verify guest.tercio"]
        .map(|words| Terminal::run(folder.path(), words).expect("ok: "));
    assert_eq!(checked[0], checked[1]);
    assert_ne!(checked[0], "0 turns checked");
}

//! Commands that run beside a test, and are followed by their JSON lines.

use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::openapi::check_exchange;
use crate::support::{Ran, command, tercio};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// A running `tercio`. Dropping it kills it outright.
pub struct Process {
    child: Child,
    lines: Receiver<String>,
    stdout: String,
    stderr: std::fs::File,
    deadline: Instant,
}

impl Process {
    pub fn start(folder: &Path, args: &str) -> Self {
        Self::spawn(folder, command(args.split_whitespace().chain(["--json"])))
    }

    /// Its `TERCIO_HOME` is `home` in the folder.
    pub fn spawn(folder: &Path, mut command: Command) -> Self {
        let stderr = tempfile::tempfile().unwrap();
        command
            .current_dir(folder)
            .env("TERCIO_HOME", folder.join("home"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr.try_clone().unwrap());
        let mut child = command.spawn().unwrap();
        let (stdout, (sender, lines)) =
            (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines, stdout: String::new(), stderr, deadline: Instant::now() + PATIENCE }
    }

    /// The next event of this name.
    #[track_caller]
    pub fn until(&mut self, event: &str) -> Value {
        loop {
            let Some(line) = self.next_line() else {
                panic!("no {event:?} in:\n{}{}", self.stdout, self.stderr())
            };
            let record: Value = serde_json::from_str(&line).unwrap();
            if record["event"] == event {
                return record;
            }
        }
    }

    pub fn until_direct(&mut self) {
        while self.until("route")["route"] != "direct" {}
    }

    pub fn type_line(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    #[track_caller]
    pub fn finish(mut self) -> Ran {
        while self.next_line().is_some() {}
        let status = self.child.wait().unwrap().code();
        Ran { status, stderr: self.stderr(), stdout: std::mem::take(&mut self.stdout) }
    }

    #[track_caller]
    pub fn next_line(&mut self) -> Option<String> {
        match self.lines.recv_timeout(self.deadline.saturating_duration_since(Instant::now())) {
            Ok(line) => {
                self.stdout += &format!("{line}\n");
                Some(line)
            }
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => {
                panic!("it hangs after:\n{}{}", self.stdout.clone(), self.stderr())
            }
        }
    }

    fn stderr(&self) -> String {
        let mut file = &self.stderr;
        file.rewind().unwrap();
        std::io::read_to_string(file).unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A relay or a host.
pub struct Server {
    pub process: Process,
    pub listening: Value,
    pub address: SocketAddr,
    pub fingerprint: String,
    folder: std::path::PathBuf,
}

impl Server {
    pub fn relay(folder: &Path, flags: &str) -> Self {
        Self::start(
            folder,
            &format!("relay --listen 127.0.0.1:0 --data data --http 127.0.0.1:0 {flags}"),
        )
    }

    /// Hosts the match `m`.
    pub fn host(folder: &Path, flags: &str) -> Self {
        Self::start(folder, &format!("host --listen 127.0.0.1:0 --match m {flags}"))
    }

    pub fn start(folder: &Path, args: &str) -> Self {
        Self::of(folder, Process::start(folder, args))
    }

    pub fn of(folder: &Path, mut process: Process) -> Self {
        let listening = process.until("listening");
        assert_eq!(process.stdout.lines().count(), 1, "listening must be the first line");
        let text = |key: &str| listening[key].as_str().unwrap().to_owned();
        let (address, fingerprint) = (text("address").parse().unwrap(), text("fingerprint"));
        Self { process, listening, address, fingerprint, folder: folder.to_owned() }
    }

    pub fn join(&self, flags: &str) -> Process {
        self.join_through(self.address, flags)
    }

    pub fn join_through(&self, address: SocketAddr, flags: &str) -> Process {
        Process::start(
            &self.folder,
            &format!("join {address} --fingerprint {} {flags}", self.fingerprint),
        )
    }

    /// Sends a request such as `GET /matches` with the relay's token.
    pub fn api(&self, request: &str, body: &str) -> (u16, Value) {
        let (status, bytes) = self.http(request, &self.token(), body);
        (status, serde_json::from_slice(&bytes).unwrap())
    }

    pub fn token(&self) -> String {
        std::fs::read_to_string(self.folder.join("data/http.token")).unwrap().trim().to_owned()
    }

    pub fn http(&self, request: &str, token: &str, body: &str) -> (u16, Vec<u8>) {
        let mut stream = TcpStream::connect(self.listening["http"].as_str().unwrap()).unwrap();
        let head = format!(
            "Host: relay\r\nAuthorization: Bearer {token}\r\nContent-Length: {}",
            body.len()
        );
        stream
            .write_all(
                format!("{request} HTTP/1.1\r\n{head}\r\nConnection: close\r\n\r\n{body}")
                    .as_bytes(),
            )
            .unwrap();
        let mut response = Vec::new();
        stream.read_to_end(&mut response).unwrap();
        let body_start = 4 + response.windows(4).position(|four| four == b"\r\n\r\n").unwrap();
        let status = str::from_utf8(&response[9..12]).unwrap().parse().unwrap();
        check_exchange(request, body, status, &response[body_start..]);
        (status, response.split_off(body_start))
    }

    pub fn metric(&self, name: &str) -> f64 {
        let text = String::from_utf8(self.http("GET /metrics", "", "").1).unwrap();
        text.lines()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok())
            .unwrap_or(0.0)
    }
}

/// The invitation in an event, a listing or an answer of the API.
pub fn invite(record: &Value) -> &str {
    record["invite"].as_str().unwrap()
}

/// Asks again and again, for a change that no event announces.
#[track_caller]
pub fn eventually<T>(mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// The summaries of peers that all end well, on one hash, with no command lost.
#[track_caller]
pub fn agree(peers: impl IntoIterator<Item = Process>) -> Vec<Value> {
    let summaries: Vec<_> =
        peers.into_iter().map(|peer| peer.finish().exits(0).summary()).collect();
    for summary in &summaries {
        assert!(summary["final_hash"].is_string(), "{summary}");
        assert_eq!(
            (&summary["final_hash"], &summary["turns"]),
            (&summaries[0]["final_hash"], &summaries[0]["turns"])
        );
        let count = |key: &str| summary[key].as_u64().unwrap();
        assert_eq!(
            count("commands_sent"),
            count("commands_executed") + count("commands_pending"),
            "{summary}"
        );
    }
    summaries
}

/// The line that `verify` prints for a whole and sound replay that ends as a peer's summary does.
#[track_caller]
pub fn verifies(folder: &Path, args: &str, summary: &Value) -> Value {
    let line =
        tercio(folder, &format!("verify --strict --json {args}")).exits(0).records().remove(0);
    assert_eq!((&line["final_hash"], &line["turns"]), (&summary["final_hash"], &summary["turns"]));
    line
}

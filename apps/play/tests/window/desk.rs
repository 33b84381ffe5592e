//! The client on a display of its own, with a real mouse and keyboard.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::rc::Rc;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// Far beyond any real wait. It only turns a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// It is shorter than the time between two lines of the log about frames.
const RETRY: Duration = Duration::from_millis(500);

/// A process whose lines can be awaited, and which ends with the test.
struct Process {
    child: Child,
    lines: Receiver<String>,
    /// The latest line that lists what the forms show.
    screen: Arc<(Mutex<String>, Condvar)>,
}

impl Process {
    fn start(command: &mut Command) -> Self {
        let name = command.get_program().to_owned();
        let spawned = command.stdout(Stdio::piped()).spawn();
        let mut child = spawned.unwrap_or_else(|error| panic!("cannot run {name:?}: {error}"));
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        let screen = Arc::<(Mutex<String>, Condvar)>::default();
        let shared = Arc::clone(&screen);
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| {
                let Some(shown) = line.strip_prefix("screen: ") else { return sender.send(line) };
                *shared.0.lock().unwrap() = shown.into();
                shared.1.notify_all();
                Ok(())
            })
        });
        Self { child, lines, screen }
    }

    /// The rest of the next line that starts with `start`, or `None` once the process has ended.
    fn next_line(&self, start: &str) -> Option<String> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let line = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            assert!(Instant::now() < deadline, "no line that starts with {start:?} came");
            if let Some(rest) = line.ok()?.trim().strip_prefix(start) {
                return Some(rest.trim().to_owned());
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("process {} showed {:?}", self.child.id(), self.screen.0.lock());
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A display with room for two windows of 1280 by 720, side by side.
struct Display {
    name: String,
    _server: Process,
}

impl Display {
    fn new() -> Rc<Self> {
        let flags = "-displayfd 1 -screen 0 2560x720x24 -nolisten tcp -terminate";
        let server =
            Process::start(Command::new("Xvfb").args(flags.split(' ')).stderr(Stdio::null()));
        let name = format!(":{}", server.next_line("").expect("Xvfb did not start"));
        Rc::new(Self { name, _server: server })
    }
}

/// A window at the left of its display, unless it has been moved.
pub struct Desk {
    client: Process,
    display: Rc<Display>,
    left: i32,
    folder: TempDir,
}

impl Desk {
    /// Starts the client in an empty folder.
    pub fn open(arguments: &str) -> Self {
        Self::open_in(TempDir::new().unwrap(), arguments)
    }

    pub fn open_in(folder: TempDir, arguments: &str) -> Self {
        Self::open_on(Display::new(), folder, arguments)
    }

    /// Starts another client with no arguments, on the same display.
    pub fn open_beside(&self, folder: TempDir) -> Self {
        Self::open_on(Rc::clone(&self.display), folder, "")
    }

    fn open_on(display: Rc<Display>, folder: TempDir, arguments: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tercio-play"));
        command
            .args(arguments.split_whitespace())
            .arg("--log")
            .env("DISPLAY", &display.name)
            .env("TERCIO_HOME", folder.path().join("home"))
            .stderr(File::create(folder.path().join("errors")).unwrap())
            .current_dir(&folder);
        Self { client: Process::start(&mut command), display, left: 0, folder }
    }

    /// Makes room for another window.
    pub fn move_right(&mut self) {
        self.left = 1280;
        self.act("search --sync --onlyvisible --name Tercio windowmove --sync 1280 0");
    }

    /// Waits until a form shows a text that starts so. Returns the middle of the last such text.
    pub fn see(&self, text: &str) -> (i32, i32) {
        let place = |shown: &str| {
            let (_, at) = shown.rsplit('\t').find(|it| it.starts_with(text))?.rsplit_once('@')?;
            let (x, y) = at.split_once(',')?;
            x.parse().ok().zip(y.parse().ok())
        };
        let (shown, changed) = &*self.client.screen;
        let waited =
            changed.wait_timeout_while(shown.lock().unwrap(), PATIENCE, |it| place(it).is_none());
        let shown = waited.unwrap().0.clone();
        place(&shown).unwrap_or_else(|| panic!("no {text:?} among {shown:?}: {}", self.errors()))
    }

    /// Clicks on each of these texts in turn, once it shows.
    pub fn click(&self, texts: &[&str]) {
        for text in texts {
            let (x, y) = self.see(text);
            self.act(&format!("mousemove {} {y} click 1", self.left + x));
        }
    }

    /// Opens the menu of a match, and clicks on from there.
    pub fn use_menu(&self, texts: &[&str]) {
        self.act(&format!("mousemove {} 16 click 1", self.left + 33));
        self.click(texts);
    }

    pub fn use_layout(&self, layout: &str) {
        let status =
            Command::new("setxkbmap").args(["-display", &self.display.name, layout]).status();
        assert!(status.expect("cannot run setxkbmap").success());
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Waits for a line of the client's log, and returns the rest of it.
    pub fn expect(&self, start: &str) -> String {
        let line = self.client.next_line(start);
        line.unwrap_or_else(|| panic!("the client ended before {start:?}: {}", self.errors()))
    }

    /// What the client has printed on standard error.
    pub fn errors(&self) -> String {
        fs::read_to_string(self.file("errors")).unwrap()
    }

    /// Runs an xdotool script. The client takes events in order, so none needs a pause.
    pub fn act(&self, script: &str) {
        let status = Command::new("xdotool")
            .args(script.split(' '))
            .env("DISPLAY", &self.display.name)
            .status();
        assert!(status.expect("cannot run xdotool").success());
    }

    /// Runs an xdotool script again and again, until the client logs a line that starts so.
    pub fn repeat_until(&self, script: &str, start: &str) {
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            self.act(script);
            let mut lines = std::iter::from_fn(|| self.client.lines.recv_timeout(RETRY).ok());
            if lines.any(|line| line.starts_with(start)) {
                return;
            }
        }
        panic!("no line that starts with {start:?} came");
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.client.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Kills the client outright, and returns its folder.
    pub fn kill(self) -> TempDir {
        self.folder
    }

    /// Waits for the client to end, and returns its exit status.
    pub fn exit_status(&mut self) -> Option<i32> {
        while self.client.next_line("").is_some() {}
        self.client.child.wait().unwrap().code()
    }
}

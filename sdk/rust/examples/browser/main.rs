//! A tug of war between a browser and a terminal, with one source for both. `docs/browser.md` has the
//! commands that build and serve it.

use serde::{Deserialize, Serialize};
use tercio::net::{Client, Error, Home, Invitation, MatchConfig, Options, Settings};
use tercio::{Game, Header, SetupError, Simulation, Start, Tick};

/// Where the middle of the rope is. Seat 0 pulls it down, and seat 1 up.
#[derive(Clone, Serialize, Deserialize)]
struct Rope(i32);

impl Simulation for Rope {
    const GAME: Game = Game::new("tug", 1);
    type Setup = ();
    type Command = ();
    type Input = ();
    type Event = ();

    fn new((): &(), _: &Start) -> Result<Self, SetupError> {
        Ok(Self(0))
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        self.0 += tick.commands().iter().map(|pull| 2 * i32::from(pull.seat().0) - 1).sum::<i32>();
    }

    fn is_over(&self) -> bool {
        self.0.abs() >= 20
    }
}

/// Whoever comes first creates the match.
fn join(relay: &Invitation) -> Result<Client<Rope>, Error> {
    let header = Header::of::<Rope>(&(), Start::new(1, 20).with_players(2));
    let options = Options::new("tug").creating(MatchConfig::new(header, Settings::default()));
    Client::join_by(relay, options.with_home(Home::from_env()))
}

#[cfg(not(target_arch = "wasm32"))]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use std::time::{Duration, Instant};

    let relay = std::env::args().nth(1).ok_or("give the relay's invitation")?;
    let (mut client, mut pulled) = (join(&relay.parse()?)?, Instant::now());
    while client.peer().ending().is_none() {
        client.update();
        if pulled.elapsed() > Duration::from_millis(237) && client.send(&()).is_ok() {
            pulled = Instant::now();
        }
        client.peer().wait(Duration::from_millis(10));
    }
    let latency = client.peer().report().latency_p50_ms.unwrap_or(0);
    println!("The rope is at {}. A pull took {latency} ms.", client.state().map_or(0, |it| it.0));
    Ok(())
}

#[cfg(target_arch = "wasm32")]
fn main() {
    page::CLIENT.set(tercio::web::relay().and_then(|relay| join(&relay).ok()));
}

/// What `page.js` calls.
#[cfg(target_arch = "wasm32")]
#[allow(unsafe_code, reason = "an export needs an unmangled name")]
mod page {
    use std::cell::RefCell;

    use super::{Client, Rope};

    thread_local!(pub static CLIENT: RefCell<Option<Client<Rope>>> = const { RefCell::new(None) });

    fn with<R: Default>(act: impl FnOnce(&mut Client<Rope>) -> Option<R>) -> R {
        CLIENT.with_borrow_mut(|client| client.as_mut().and_then(act)).unwrap_or_default()
    }

    #[unsafe(no_mangle)]
    extern "C" fn update() -> i32 {
        with(|client| {
            client.update();
            client.state().map(|rope| rope.0)
        })
    }

    #[unsafe(no_mangle)]
    extern "C" fn pull() {
        with(|client| client.send(&()).ok().map(drop));
    }

    #[unsafe(no_mangle)]
    extern "C" fn latency_ms() -> u32 {
        with(|client| client.peer().report().latency_p50_ms.map(|it| it as u32))
    }
}

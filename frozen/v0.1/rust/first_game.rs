// A race to 20 steps between a host and a guest, here in one process.

use serde::{Deserialize, Serialize};
use tercio::net::{Client, MatchConfig, Options, Settings};
use tercio::{
    EndReason, Game, Header, Outcome, SeatOutcome, SeatResult, SetupError, Simulation, Start, Tick,
};

#[derive(Clone, Serialize, Deserialize)]
struct Race(Vec<u32>);

impl Simulation for Race {
    const GAME: Game = Game::new("race", 1);
    type Setup = ();
    type Command = ();
    type Input = u8; // The pace that a player holds.
    type Event = ();

    fn new(_: &(), start: &Start) -> Result<Self, SetupError> {
        Ok(Race(vec![0; start.seats().len()]))
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        for (seat, steps) in (0..).zip(&mut self.0) {
            *steps += u32::from(tick.input(tercio::SeatId(seat)).min(2));
        }
    }

    fn outcome(&self) -> Outcome {
        let result = |steps| if steps >= 20 { SeatResult::Won } else { SeatResult::Undecided };
        let outcome =
            Outcome::new((0..).zip(&self.0).map(|(team, &n)| SeatOutcome::new(team, result(n))));
        if self.0.iter().any(|&n| n >= 20) { outcome.ended(EndReason::Victory) } else { outcome }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let header = Header::of::<Race>(&(), Start::new(7, 20).with_players(2));
    let config = MatchConfig::new(header, Settings::default());
    let host = Client::<Race>::host("127.0.0.1:0", config, Options::new("race"))?;
    let address = host.peer().address().to_string();
    let guest = Client::<Race>::join(&address, host.peer().fingerprint(), Options::new("race"))?;

    let mut players = [(host, 1), (guest, 2)];
    while players.iter().any(|(client, _)| client.peer().ending().is_none()) {
        for (client, pace) in &mut players {
            client.update();
            let _ = client.set_input(pace); // It is turned down until the match starts.
        }
        std::thread::sleep(std::time::Duration::from_millis(16)); // Draw client.state() here.
    }
    for (client, _) in &players {
        assert_eq!(client.state().and_then(|race| race.outcome().winner()), Some(1));
    }
    Ok(())
}

// An engine that keeps its own state and loop, and takes turns as bytes.

use std::time::Duration;

use tercio::net::{Answer, Event, MatchConfig, Options, Peer, Settings, Step};
use tercio::{EndReason, Game, Header, Outcome, Start, StateHash};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let header = Header::new("scroll", Start::new(7, 20).with_players(1), Vec::new());
    let config = MatchConfig::new(header.with_limit_seconds(1), Settings::default());
    let mut peer = Peer::host(Game::new("scroll", 1), "127.0.0.1:0", config, Options::new("mine"))?;

    let mut scroll = Vec::new(); // The whole state: all that anyone has written.
    while peer.ending().is_none() {
        while let Some(step) = peer.poll_step() {
            match step {
                Step::Start(_) => {
                    scroll.clear();
                    peer.answer(Answer::Done);
                }
                Step::Turn { turn, .. } => scroll.extend(turn.commands().flat_map(|it| it.bytes())),
                Step::Hash => peer.answer(Answer::Hash(StateHash::of_bytes(&scroll))),
                Step::Save => peer.answer(Answer::Snapshot(scroll.clone())),
                Step::Load(snapshot) => {
                    scroll = snapshot.to_vec();
                    peer.answer(Answer::Done);
                }
                Step::Compare(_) => peer.answer(Answer::Differences(Vec::new())),
                Step::Finish => {
                    peer.answer(Answer::Outcome(Outcome::default().ended(EndReason::TimeLimit)));
                }
                _ => {}
            }
        }
        while let Some(event) = peer.poll_event() {
            if event == Event::Started {
                peer.submit(b"hello".to_vec())?;
            }
        }
        peer.wait(Duration::from_millis(16));
    }
    assert_eq!(scroll, b"hello");
    Ok(())
}

//! Lines typed on standard input: chat, and commands that start with a slash.

use std::io::{BufRead, Read};
use std::sync::mpsc::{self, Receiver};
use std::sync::{LazyLock, Mutex};

use tercio::net::Request;
use tercio::{Occupant, SeatId};

const MAX_LINE_BYTES: u64 = 4096;

pub const HELP: &str = "Type to chat, or /allies TEXT, /ready, /unready, /name NAME, /team N, /option KEY=VALUE, \
                        /pause, /resume, /drop SEAT, /quit. The match's owner also has /start, /kick SEAT, \
                        /bot SEAT, /open SEAT, /close SEAT and /speed X.";

#[derive(Debug, PartialEq)]
pub enum Line {
    Request(Request),
    Quit,
}

/// The lines that have been typed since the last call. One thread reads them for the whole process,
/// so that a `join` which tries again with another game loses none.
pub fn lines() -> Vec<String> {
    static LINES: LazyLock<Mutex<Receiver<String>>> = LazyLock::new(|| Mutex::new(read_lines()));
    LINES.lock().map(|lines| lines.try_iter().collect()).unwrap_or_default()
}

/// Reads standard input on a thread. The match goes on when the input ends.
fn read_lines() -> Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(16);
    std::thread::spawn(move || {
        let (mut stdin, mut line) = (std::io::stdin().lock(), Vec::new());
        while stdin
            .by_ref()
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut line)
            .is_ok_and(|count| count > 0)
        {
            let text =
                String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned();
            line.clear();
            if !text.is_empty() && sender.send(text).is_err() {
                break;
            }
        }
    });
    lines
}

pub fn parse(line: &str, own_seat: Option<SeatId>) -> Result<Line, String> {
    let Some(command) = line.strip_prefix('/') else {
        return Ok(Line::Request(Request::Chat(line.into())));
    };
    let (word, rest) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
    let (word, rest) = (word.to_lowercase(), rest.trim());
    let own = || own_seat.ok_or("a spectator has no seat");
    let number = || rest.parse().map_err(|_| format!("/{word} takes a number, counted from 0"));
    Ok(Line::Request(match word.as_str() {
        "quit" => return Ok(Line::Quit),
        "allies" => Request::TeamChat(rest.into()),
        "ready" | "unready" => Request::SetReady(word == "ready"),
        "name" => Request::SetName(own()?, rest.into()),
        "team" => Request::SetTeam(own()?, number()?),
        "option" => {
            let option: crate::assignment::Assignment = rest.parse()?;
            Request::SetOption(own()?, option.name, option.value)
        }
        "pause" => Request::Pause,
        "resume" => Request::Resume,
        "drop" => Request::VoteDrop(SeatId(number()?)),
        "start" => Request::Start,
        "kick" => Request::Kick(SeatId(number()?)),
        "bot" => Request::SetOccupant(SeatId(number()?), Occupant::Bot),
        "open" => Request::SetOccupant(SeatId(number()?), Occupant::Player),
        "close" => Request::SetOccupant(SeatId(number()?), Occupant::Empty),
        "speed" => Request::SetSpeed(crate::match_options::speed_permille(rest)?),
        _ => return Err(HELP.into()),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_chat_or_a_command() {
        let request = |line| parse(line, Some(SeatId(1)));
        assert_eq!(request("gl hf"), Ok(Line::Request(Request::Chat("gl hf".into()))));
        assert_eq!(request("/Team  3"), Ok(Line::Request(Request::SetTeam(SeatId(1), 3))));
        assert_eq!(request("/speed 1.5"), Ok(Line::Request(Request::SetSpeed(1500))));
        assert!(request("/kick me").unwrap_err().contains("takes a number"));
        assert!(parse("/name Bo", None).unwrap_err().contains("spectator"));
    }
}

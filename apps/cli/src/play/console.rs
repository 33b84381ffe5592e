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
pub fn lines() -> Vec<Vec<u8>> {
    static LINES: LazyLock<Mutex<Receiver<Vec<u8>>>> = LazyLock::new(|| Mutex::new(read_lines()));
    LINES.lock().map(|lines| lines.try_iter().collect()).unwrap_or_default()
}

/// Reads standard input on a thread. The match goes on when the input ends.
fn read_lines() -> Receiver<Vec<u8>> {
    let (sender, lines) = mpsc::sync_channel(16);
    std::thread::spawn(move || {
        let (mut stdin, mut line) = (std::io::stdin().lock(), Vec::new());
        while stdin
            .by_ref()
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut line)
            .is_ok_and(|count| count > 0)
        {
            if sender.send(std::mem::take(&mut line)).is_err() {
                break;
            }
        }
    });
    lines
}

/// What a typed line asks for, or `None` if it is blank.
pub fn read(line: &[u8], own_seat: Option<SeatId>) -> Result<Option<Line>, String> {
    let text = tercio::decode_text(line)
        .map_err(|_| "that line is not UTF-8 text; set the terminal to UTF-8")?;
    let text = text.trim();
    (!text.is_empty()).then(|| parse(text, own_seat)).transpose()
}

fn parse(line: &str, own_seat: Option<SeatId>) -> Result<Line, String> {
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
    fn a_line_is_sent_as_typed_or_not_at_all() {
        let chat = Line::Request(Request::Chat("café".into()));
        assert_eq!(read("\u{feff}café\r\n".as_bytes(), None), Ok(Some(chat)));
        assert_eq!(read(b" \r\n", None), Ok(None));
        assert!(read(b"caf\xe9\n", None).unwrap_err().contains("not UTF-8"));
    }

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

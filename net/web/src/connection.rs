//! One connection to the page's relay: the proof of the key, and then messages and datagrams.

use std::time::Duration;

use tercio_core::{decode_named, encode_named};
use tercio_proto::handshake::Reply;
use tercio_proto::{Error, MAX_MESSAGE_FROM_HOST};

use crate::identity::{Identity, Trust};
use crate::js;

/// How long a dial lasts.
const DIAL_TIMEOUT: Duration = Duration::from_secs(10);

// The kinds of what passes to and from `tercio.js`. Any other is the connection's end.
const DATAGRAM: u8 = 0;
const STREAM: u8 = 1;
const OPENED: u8 = 2;

pub(crate) enum Event {
    Opened,
    Datagram(Vec<u8>),
    Message(Vec<u8>),
    /// The error is `Unreachable` if another try may help.
    Ended(Error),
}

/// Dropping it delivers its messages, and closes.
pub(crate) struct Connection {
    handle: u32,
    identity: Identity,
    relay: Trust,
    /// Until when it waits for the challenge, while it does.
    deadline: Option<Duration>,
    /// The stream's bytes, and how many of them have been handed out.
    stream: (Vec<u8>, usize),
}

impl Connection {
    pub fn dial(identity: Identity, relay: Trust) -> Self {
        Self {
            handle: js::dial(),
            identity,
            relay,
            deadline: Some(js::now() + DIAL_TIMEOUT),
            stream: Default::default(),
        }
    }

    pub fn send_datagram(&self, bytes: &[u8]) {
        js::transmit(self.handle, DATAGRAM, bytes);
    }

    /// As over QUIC, a message follows its length in four bytes, little-endian.
    pub fn send_message(&self, bytes: &[u8]) {
        js::transmit(self.handle, STREAM, &[&(bytes.len() as u32).to_le_bytes(), bytes].concat());
    }

    pub fn poll(&mut self) -> Option<Event> {
        loop {
            if let Some((length, rest)) = self.stream.0[self.stream.1..].split_first_chunk() {
                let length = u32::from_le_bytes(*length) as usize;
                if length > MAX_MESSAGE_FROM_HOST {
                    return Some(Event::Ended(Error::refused(
                        "the relay sent a message above the limit",
                    )));
                } else if let Some(message) = rest.get(..length).map(<[u8]>::to_vec) {
                    self.stream.1 += 4 + length;
                    return Some(if self.deadline.take().is_some() {
                        self.answer(&message)
                    } else {
                        Event::Message(message)
                    });
                }
            }
            let Some(event) = js::next_event(self.handle) else {
                let silence = || {
                    Error::unreachable(format_args!(
                        "no answer from the relay in {} s",
                        DIAL_TIMEOUT.as_secs()
                    ))
                };
                return self.deadline.filter(|it| js::now() > *it).map(|_| Event::Ended(silence()));
            };
            match event.split_first()? {
                (&OPENED, _) => {
                    self.send_message(&encode_named(&self.identity.0.claim(self.relay.0)))
                }
                (&DATAGRAM, bytes) => return Some(Event::Datagram(bytes.into())),
                (&STREAM, bytes) => {
                    self.stream.0.drain(..std::mem::take(&mut self.stream.1));
                    self.stream.0.extend(bytes);
                }
                _ => {
                    return Some(Event::Ended(Error::unreachable(
                        "the relay closed the connection",
                    )));
                }
            }
        }
    }

    fn answer(&self, first: &[u8]) -> Event {
        match decode_named(first) {
            Ok(Reply::Challenge(challenge)) => {
                self.send_message(&self.identity.0.sign(self.relay.0, &challenge));
                Event::Opened
            }
            Ok(Reply::Refused { message }) => Event::Ended(Error::refused(message)),
            _ => Event::Ended(Error::unfit_reply()),
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        js::hang_up(self.handle);
    }
}

//! Playing over a transport of your own, such as Steam's or WebRTC.
//!
//! The [`Peer`], [`Client`] and [`Host`] here are the state machines inside the ones that use QUIC.
//! They own no socket, thread or clock. Implement [`Transport`], and have each machine
//! [drive](Machine::drive) it once a frame. Names, passwords and tickets are the protocol's business.
//!
//! A transport gives connections with unreliable datagrams of up to [`MAX_DATAGRAM`] bytes and
//! reliable messages in order, and proves the [`PeerId`] of whoever is at the other end.
//!
//! ```
#![doc = include_str!("../../examples/own_transport.rs")]
//! ```

pub use tercio_proto::handshake::Ticket;
pub use tercio_proto::{
    Action, Bookmark, Client, ConnEvent, ConnId, DialTarget, Host, HostOptions, MAX_DATAGRAM,
    MAX_MESSAGE_FROM_HOST, MAX_MESSAGE_TO_HOST, Machine, Peer, PeerAccess, PeerId, PeerOptions,
    Phase, Record, Referee, Remote, SetupCheck, Time, Transport,
};

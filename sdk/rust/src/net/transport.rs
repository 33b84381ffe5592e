//! Playing over a transport of your own, such as Steam's or WebRTC.
//!
//! The [`Peer`] and [`Client`] here are the state machines inside the ones that use QUIC. They own
//! no socket, thread or clock. Drive a peer through [`Machine`]: tell it each [`ConnEvent`] and the
//! time, and carry out each [`Action`].
//!
//! A transport gives connections with unreliable datagrams of up to [`MAX_DATAGRAM`] bytes and
//! reliable messages in order, and proves the [`PeerId`] of whoever is at the other end.
//!
//! ```
#![doc = include_str!("../../examples/own_transport.rs")]
//! ```

pub use tercio_proto::{
    Action, Bookmark, Client, ConnEvent, ConnId, DialTarget, HostOptions, MAX_DATAGRAM,
    MAX_MESSAGE_FROM_HOST, MAX_MESSAGE_TO_HOST, Machine, Peer, PeerAccess, PeerId, PeerOptions,
    Record, Remote, SetupCheck, Time,
};

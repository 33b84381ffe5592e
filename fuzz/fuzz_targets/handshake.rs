//! What a relay reads before a match's protocol: a client's hello, a player's description of a
//! match, and a matchmaker's.
#![no_main]

use tercio_core::{decode_named, encode_named};
use tercio_proto::handshake::{Description, Hello, Reply};
use tercio_proto::{Host, HostOptions, Machine, Time};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(Hello::Join(request)) = Hello::decode(bytes) {
        let _ = request.credentials.validate();
    }
    let _ = decode_named::<Reply>(bytes);
    let ordered = || tercio_relay::match_from_json(bytes).map(Description::from);
    let Some(description) = decode_named(bytes).ok().or_else(ordered) else { return };
    assert_eq!(decode_named::<Description>(&encode_named(&description)).as_ref(), Ok(&description));
    let (config, turns) = (description.config, description.earlier_turns.decode().flatten());
    if let Ok(mut host) = Host::resume(Time::default(), config, turns, HostOptions::new([1; 16])) {
        host.handle_timeout(Time::from_micros(1 << 30));
        host.abort(Time::from_micros(1 << 31));
    }
});

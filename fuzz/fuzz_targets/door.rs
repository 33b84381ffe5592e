//! What a relay reads before a match's protocol: a caller's request, a player's description of a
//! match, and a matchmaker's.
#![no_main]

use tercio_core::{decode_named, encode_named};
use tercio_proto::{Host, HostOptions, Machine, MatchConfig, Time};
use tercio_quic::door::{Reply, Request};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(Request::Join(knock)) = decode_named(bytes) {
        let _ = knock.validate();
    }
    let _ = decode_named::<Reply>(bytes);
    let Some(config) = decode_named(bytes).ok().or_else(|| tercio_relay::match_from_json(bytes))
    else {
        return;
    };
    assert_eq!(decode_named::<MatchConfig>(&encode_named(&config)).as_ref(), Ok(&config));
    if let Ok(mut host) = Host::new(Time::from_micros(0), config, HostOptions::new([1; 16])) {
        host.handle_timeout(Time::from_micros(1 << 30));
        host.abort(Time::from_micros(1 << 31));
    }
});

//! Scenarios, the lab's links and recordings, and keys, hashes and invitations as people type them.
#![no_main]

use tercio_core::StateHash;
use tercio_lab::{CommandTrace, LinkSpec, Trace};
use tercio_proto::Invitation;
use tercio_quic::Fingerprint;
use tercio_replay::PublicKey;
use tercio_rts::{Map, Rules, Scenario};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let _ = (text.parse::<LinkSpec>(), Trace::parse(&text), CommandTrace::parse(&text));
    let _ = (text.parse::<StateHash>(), text.parse::<Fingerprint>(), text.parse::<PublicKey>());
    if let Ok(invitation) = text.parse::<Invitation>() {
        assert_eq!(invitation.to_string().parse(), Ok(invitation));
    }
    if let Ok(scenario) = Scenario::parse("fuzz.toml", bytes) {
        let _ = scenario.stage(Map::open(32, 32), Rules::built_in());
    }
});

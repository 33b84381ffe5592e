//! Rules files, with their decimals, and the stored form in which rules travel.
#![no_main]

use tercio_core::{Fx, decode_named, encode_named};
use tercio_rts::Rules;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(number) = String::from_utf8_lossy(bytes).parse::<Fx>() {
        assert_eq!(number.to_string().parse(), Ok(number));
    }
    if let Some(rules) = Rules::parse("fuzz.toml", bytes).ok().or_else(|| decode_named(bytes).ok())
    {
        decode_named::<Rules>(&encode_named(&rules)).unwrap();
    }
});

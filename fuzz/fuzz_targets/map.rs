//! Moving AI maps, and Tiled maps in XML and JSON.
#![no_main]

use tercio_core::{decode_named, encode_named};
use tercio_rts::Map;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = match bytes.first() {
        Some(b'<') => "fuzz.tmx",
        Some(b'{') => "fuzz.tmj",
        _ => "fuzz.map",
    };
    // A map also travels in a setup, in its stored form.
    let Some(map) = Map::parse(name, bytes).ok().or_else(|| decode_named(bytes).ok()) else {
        return;
    };
    if map.width() * map.height() <= 128 * 128 {
        decode_named::<Map>(&encode_named(&map)).unwrap();
        let _ = (map.warnings(), map.prepared(2, 1));
    }
});

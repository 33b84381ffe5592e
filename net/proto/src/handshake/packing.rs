//! A match's configuration as a welcome carries it. Maps and rules deflate to about a tenth.

use std::sync::OnceLock;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::{Deserialize, Serialize};

use crate::config::{Limits, MatchConfig};

/// A configuration whose setup is raw DEFLATE.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct PackedConfig(MatchConfig);

impl PackedConfig {
    /// A match's setup never changes, so its host deflates it once, into `cache`.
    pub fn new(config: MatchConfig, cache: &OnceLock<Vec<u8>>) -> Self {
        let setup = cache.get_or_init(|| compress_to_vec(config.header.setup(), 1)).clone();
        Self(MatchConfig { header: config.header.with_setup(setup), ..config })
    }

    /// It is `None` if the setup is damaged or above the limit.
    pub fn unpack(self) -> Option<MatchConfig> {
        let (config, limit) = (self.0, Limits::MAX_SETUP_BYTES as usize);
        let setup = decompress_to_vec_with_limit(config.header.setup(), limit).ok()?;
        Some(MatchConfig { header: config.header.with_setup(setup), ..config })
    }
}

#[cfg(test)]
mod tests {
    use tercio_core::{Header, Start};

    use super::*;

    #[test]
    fn a_setup_comes_back_whole_unless_it_is_above_the_limit() {
        for (length, fits) in [(0, true), (32 << 20, true), ((32 << 20) + 1, false)] {
            let header = Header::new("game", Start::new(1, 20).with_players(2), vec![7; length]);
            let packed =
                PackedConfig::new(MatchConfig::new(header, Default::default()), &OnceLock::new());
            assert!(packed.0.header.setup().len() < 10 + length / 50);
            assert!(
                packed.unpack().map(|it| it.header.setup().to_vec())
                    == fits.then(|| vec![7; length])
            );
        }
    }
}

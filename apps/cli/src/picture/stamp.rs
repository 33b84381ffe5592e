//! The comment by which a picture names its match, so that only that match's pictures replace it.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use tercio::replay::Playback;
use tercio::{Simulation, StateHash};

use super::Image;

/// How much of a file is searched. A stamp comes before the pixels, and in a GIF after the palette.
const SEARCHED_BYTES: u64 = 2048;

pub struct Stamp(String);

impl Stamp {
    /// A match that was played without a host has no id, and is known by its turns.
    pub fn of(playback: &Playback<impl Simulation>) -> Self {
        let id = playback.provenance().id();
        let turns = playback.turns().iter().take_while(|_| id.is_none());
        let entries: Vec<_> = turns.map(|recorded| recorded.turn().entries()).collect();
        let hash = StateHash::of_bytes(&tercio::encode(&(playback.header(), id, entries)));
        Self(format!("Tercio match {hash}"))
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// Whether the file at `path` bears this stamp.
    pub fn is_on(&self, path: &Path) -> bool {
        let mut start = Vec::new();
        path.is_file()
            && File::open(path)
                .and_then(|it| it.take(SEARCHED_BYTES).read_to_end(&mut start))
                .is_ok()
            && start.windows(self.0.len()).any(|bytes| bytes == self.as_bytes())
    }

    /// Writes the image as a PNG that bears this stamp.
    pub fn write_png(&self, image: Image, sink: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(sink, image.width(), image.height());
        encoder.set_color(png::ColorType::Rgba);
        encoder.add_text_chunk("Comment".into(), self.0.clone())?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&image.take_demultiplied())?;
        Ok(writer.finish()?)
    }
}

//! An animated GIF in which each frame holds only the pixels that changed.

use std::io::{self, Write};

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Extension, Frame, Repeat};

use super::canvas::mix;
use super::{INK, Image, PAPER, SEAT_COLOURS, Stamp};

const UNCHANGED: u8 = 255;
/// How many colours are quantised from the first frame. The rest of the palette is kept for the
/// players' colours, which cover too few pixels to be chosen.
const LEARNT: usize = 170;
const LAST_FRAME_CENTISECONDS: u16 = 200;

pub struct Animation<'a, W: Write> {
    stamp: &'a Stamp,
    sink: Option<W>,
    encoder: Option<Encoder<W>>,
    palette: Vec<[u8; 3]>,
    /// A cache of the nearest palette entry to each colour, at 6 bits a channel.
    nearest: Vec<u8>,
    shown: Vec<u8>,
    centiseconds: u16,
}

fn palette(first: &Image) -> Vec<[u8; 3]> {
    let mut colours =
        NeuQuant::new(10, LEARNT, first.data()).color_map_rgb().as_chunks().0.to_vec();
    for colour in SEAT_COLOURS {
        colours.extend([
            colour,
            mix(colour, [255; 3], 0.3),
            mix(colour, PAPER, 0.3),
            mix(colour, PAPER, 0.62),
        ]);
    }
    colours.extend((0..8_u8).map(|step| mix(PAPER, INK, f32::from(step) / 7.0)));
    colours.extend([
        [255, 246, 200],
        [120, 240, 110],
        [255, 170, 40],
        [255, 206, 70],
        [96, 74, 60],
    ]);
    colours
}

impl<'a, W: Write> Animation<'a, W> {
    pub fn new(sink: W, stamp: &'a Stamp, frame_seconds: f64) -> Self {
        let (centiseconds, nearest) =
            (((frame_seconds * 100.0).round() as u16).max(2), vec![UNCHANGED; 1 << 18]);
        Animation {
            stamp,
            sink: Some(sink),
            encoder: None,
            palette: Vec::new(),
            nearest,
            shown: Vec::new(),
            centiseconds,
        }
    }

    /// Every image must have the size of the first.
    pub fn add(&mut self, image: &Image, is_last: bool) -> io::Result<()> {
        let (width, height) = (image.width() as u16, image.height() as u16);
        if let Some(sink) = self.sink.take() {
            (self.palette, self.shown) = (palette(image), vec![UNCHANGED; image.pixels().len()]);
            let mut table = self.palette.concat();
            table.resize(3 * 256, 0);
            let encoder = self
                .encoder
                .insert(Encoder::new(sink, width, height, &table).map_err(io::Error::other)?);
            encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
            encoder
                .write_raw_extension(Extension::Comment.into(), &[self.stamp.as_bytes()])
                .map_err(io::Error::other)?;
        }
        let pixels =
            image.data().as_chunks().0.iter().enumerate().map(|(at, &[red, green, blue, _])| {
                let index = self.index_of([red, green, blue]);
                if std::mem::replace(&mut self.shown[at], index) == index {
                    UNCHANGED
                } else {
                    index
                }
            });
        let mut frame =
            Frame::from_indexed_pixels(width, height, pixels.collect::<Vec<_>>(), Some(UNCHANGED));
        frame.dispose = DisposalMethod::Keep;
        frame.delay = if is_last { LAST_FRAME_CENTISECONDS } else { self.centiseconds };
        self.encoder
            .as_mut()
            .map_or(Ok(()), |encoder| encoder.write_frame(&frame).map_err(io::Error::other))
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder
            .map_or(Ok(()), |encoder| encoder.into_inner().map(drop).map_err(io::Error::other))
    }

    fn index_of(&mut self, colour: [u8; 3]) -> u8 {
        let known = &mut self.nearest
            [colour.iter().fold(0, |key, &part| key << 6 | usize::from(part >> 2))];
        if *known == UNCHANGED {
            let distance = |other: &[u8; 3]| {
                (0..3).map(|part| u32::from(colour[part].abs_diff(other[part])).pow(2)).sum::<u32>()
            };
            *known = (0..)
                .zip(&self.palette)
                .min_by_key(|(_, other)| distance(other))
                .map_or(0, |(index, _)| index);
        }
        *known
    }
}

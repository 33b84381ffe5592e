//! Adds up the clips that are playing, on the audio device's thread.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use super::clips::RATE;

const MAX_VOICES: usize = 32;

/// One clip as it plays.
pub struct Voice {
    clip: Arc<[f32]>,
    gains: [f32; 2],
    pitch: f32,
    /// In samples of the clip.
    place: f32,
}

impl Voice {
    pub fn new(clip: Arc<[f32]>, gains: [f32; 2], pitch: f32) -> Self {
        Self { clip, gains, pitch, place: 0.0 }
    }
}

pub struct Mixer {
    incoming: Receiver<Voice>,
    voices: Vec<Voice>,
}

impl Mixer {
    pub fn new() -> (SyncSender<Voice>, Self) {
        let (sender, incoming) = sync_channel(MAX_VOICES);
        (sender, Self { incoming, voices: Vec::new() })
    }

    /// Waits until there is something to play. Returns false once there never will be.
    #[cfg(target_os = "linux")]
    pub fn wait(&mut self) -> bool {
        !self.voices.is_empty() || self.incoming.recv().map(|voice| self.voices.push(voice)).is_ok()
    }

    /// Fills frames of so many channels, at `rate` frames a second. Returns whether any clip played.
    pub fn fill(&mut self, samples: &mut [f32], channels: usize, rate: u32) -> bool {
        self.voices.extend(self.incoming.try_iter());
        self.voices.drain(..self.voices.len().saturating_sub(MAX_VOICES));
        let is_audible = !self.voices.is_empty();
        samples.fill(0.0);
        self.voices.retain_mut(|voice| {
            samples.chunks_mut(channels).all(|frame| {
                let Some(&[here, next]) =
                    voice.clip.get(voice.place as usize..).and_then(<[f32]>::first_chunk)
                else {
                    return false;
                };
                let value = here + (next - here) * voice.place.fract();
                frame
                    .iter_mut()
                    .zip(voice.gains)
                    .for_each(|(sample, gain)| *sample += gain * value);
                voice.place += voice.pitch * RATE as f32 / rate as f32;
                true
            })
        });
        samples.iter_mut().for_each(|sample| *sample = sample.tanh());
        is_audible
    }
}

#[test]
fn many_loud_clips_stay_within_range_and_end() {
    let ((voices, mut mixer), mut samples) = (Mixer::new(), [0.0; 200]);
    (0..20).for_each(|_| voices.send(Voice::new([1.0; 50].into(), [1.0, 0.0], 1.0)).unwrap());
    assert!(mixer.fill(&mut samples, 2, RATE));
    assert_eq!((samples[0], samples[1], samples[100]), (1.0, 0.0, 0.0));
    assert!(!mixer.fill(&mut samples, 2, RATE));
}

//! Sound. Each clip is made by code when it is first needed.

mod clips;
#[cfg_attr(target_os = "linux", path = "alsa.rs")]
#[cfg(not(target_arch = "wasm32"))]
mod device;
#[cfg(not(target_arch = "wasm32"))]
mod mixer;

use std::collections::HashMap;
use std::sync::Arc;

pub use self::clips::Cue;

/// A cue that comes again sooner than this is left out, so that a great battle is no roar.
const GAP_SECONDS: f64 = 0.07;

/// Plays a clip with these gains at the left and the right, and at this pitch.
type Output = Box<dyn Fn(&Arc<[f32]>, [f32; 2], f32)>;

#[cfg(not(target_arch = "wasm32"))]
fn output() -> Output {
    let (voices, mixer) = mixer::Mixer::new();
    std::thread::spawn(|| device::play(mixer));
    // Nothing takes them if there is no audio device.
    Box::new(move |clip, gains, pitch| {
        _ = voices.try_send(mixer::Voice::new(clip.clone(), gains, pitch))
    })
}

/// A browser has a mixer of its own.
#[cfg(target_arch = "wasm32")]
fn output() -> Output {
    Box::new(|clip, [left, right], pitch| {
        crate::platform::play(clip.as_ptr(), clip.len(), clips::RATE, left, right, pitch)
    })
}

pub struct Sound {
    play: Output,
    /// Each clip, and when it was last played.
    clips: HashMap<Cue, (Arc<[f32]>, f64)>,
    gain: f32,
    now: f64,
}

impl Sound {
    pub fn new() -> Self {
        Self { play: output(), clips: HashMap::new(), gain: 0.0, now: 0.0 }
    }

    /// `volume` is in percent.
    pub fn begin_frame(&mut self, now: f64, volume: u32) {
        (self.now, self.gain) = (now, (volume as f32 / 100.0).powi(2));
    }

    pub fn play(&mut self, cue: Cue) {
        self.start(cue, [1.0; 2], 1.0);
    }

    /// Plays a cue from a place, which is from -1 to 1 across and down the window. It fades beyond that.
    pub fn play_from(&mut self, cue: Cue, place: macroquad::math::Vec2) {
        // Blows that all had one pitch would sound like a machine.
        let pitch = 0.92 + 0.16 * (self.now * 997.0).fract() as f32;
        gains_from(place).into_iter().for_each(|gains| self.start(cue, gains, pitch));
    }

    fn start(&mut self, cue: Cue, gains: [f32; 2], pitch: f32) {
        let (clip, played_at) = self.clips.entry(cue).or_insert_with(|| (cue.clip(), f64::MIN));
        if self.gain > 0.0 && self.now >= *played_at + GAP_SECONDS {
            *played_at = self.now;
            (self.play)(clip, gains.map(|it| it * self.gain), pitch);
        }
    }
}

/// How loud a place is at the left and at the right, if it is heard at all.
fn gains_from(place: macroquad::math::Vec2) -> Option<[f32; 2]> {
    let loudness = (2.0 - place.abs().max_element()).min(1.0);
    let pan = 0.8 * place.x.clamp(-1.0, 1.0);
    (loudness > 0.0).then(|| [1.0 - pan, 1.0 + pan].map(|side| loudness * (side / 2.0).sqrt()))
}

#[test]
fn a_place_is_louder_on_its_own_side_and_silent_far_off() {
    let at = |x, y| gains_from(macroquad::math::vec2(x, y));
    let ([left, right], [near, _], [far, _]) =
        (at(-0.9, 0.0).unwrap(), at(0.0, 0.5).unwrap(), at(0.0, 1.5).unwrap());
    assert!(left > 2.0 * right && near > far);
    assert_eq!(at(0.0, 2.1), None);
}

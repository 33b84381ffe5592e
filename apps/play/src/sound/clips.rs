//! What each sound is made of.

use std::f32::consts::TAU;
use std::sync::Arc;

use self::Wave::*;

/// Samples a second.
pub const RATE: u32 = 44_100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cue {
    Select,
    Order,
    Charge,
    Refusal,
    Clash,
    Thud,
    Bow,
    Boom,
    Death,
    Collapse,
    Spell,
    Heal,
    Coins,
    Timber,
    Hammer,
    Finished,
    Recruit,
    Level,
    Alarm,
    Ping,
    Chat,
    Countdown,
    Victory,
    Defeat,
}

#[derive(Clone, Copy)]
enum Wave {
    Sine,
    /// A brass tone, which holds until its end.
    Horn,
    /// Overtones that are no multiples of the pitch.
    Metal,
    /// Its pitch is where a low-pass filter cuts.
    Noise,
}

/// A wave, its pitch in hertz at first and at last, its start and length in seconds, and its gain.
type Layer = (Wave, [f32; 2], f32, f32, f32);

impl Cue {
    #[rustfmt::skip]
    fn layers(self) -> Vec<Layer> {
        let tune = |wave, gain, beat: f32, notes: &[(f32, f32)]| {
            let note = |start: &mut f32, &(hz, beats): &(f32, f32)| {
                Some((wave, [hz; 2], std::mem::replace(start, *start + beats * beat), beats * beat, gain))
            };
            notes.iter().scan(0.0, note).collect()
        };
        match self {
            Self::Select => vec![(Sine, [520., 660.], 0., 0.07, 0.22), (Noise, [3000., 900.], 0., 0.03, 0.12)],
            Self::Order => vec![(Sine, [190., 110.], 0., 0.09, 0.45), (Noise, [2400., 700.], 0., 0.06, 0.25)],
            Self::Charge => tune(Horn, 0.2, 0.06, &[(294., 1.), (392., 2.)]),
            Self::Refusal => tune(Horn, 0.2, 0.08, &[(147., 1.), (123., 2.)]),
            Self::Clash => vec![(Metal, [1150., 1100.], 0., 0.22, 0.2), (Noise, [9000., 2500.], 0., 0.06, 0.3)],
            Self::Thud => vec![(Sine, [150., 70.], 0., 0.1, 0.35), (Noise, [1500., 300.], 0., 0.07, 0.3)],
            Self::Bow => vec![(Sine, [330., 190.], 0., 0.07, 0.2), (Noise, [1500., 7000.], 0.02, 0.16, 0.16)],
            Self::Boom => vec![(Sine, [110., 36.], 0., 0.5, 0.65), (Noise, [2600., 120.], 0., 0.6, 0.9)],
            Self::Death => vec![(Horn, [190., 85.], 0., 0.22, 0.12), (Noise, [900., 150.], 0.16, 0.18, 0.55)],
            Self::Collapse => vec![(Noise, [900., 70.], 0., 1.3, 1.3), (Noise, [3500., 400.], 0.2, 0.5, 0.4), (Sine, [70., 32.], 0., 0.9, 0.5)],
            Self::Spell => vec![(Sine, [420., 1500.], 0., 0.35, 0.2), (Metal, [900., 1400.], 0.06, 0.4, 0.08)],
            Self::Heal => tune(Sine, 0.12, 0.09, &[(784., 1.), (988., 1.), (1175., 3.)]),
            Self::Coins => tune(Metal, 0.04, 0.05, &[(2100., 1.), (2640., 3.)]),
            Self::Timber => vec![(Noise, [3000., 500.], 0., 0.15, 0.3), (Noise, [600., 100.], 0.14, 0.4, 0.7)],
            Self::Hammer => tune(Metal, 0.2, 0.11, &[(310., 1.), (290., 1.), (310., 1.)]),
            Self::Finished => tune(Metal, 0.2, 0.14, &[(523., 1.), (784., 5.)]),
            Self::Recruit => tune(Horn, 0.13, 0.08, &[(392., 1.), (523., 2.)]),
            Self::Level => tune(Horn, 0.18, 0.08, &[(523., 1.), (659., 1.), (784., 1.), (1047., 4.)]),
            Self::Alarm => tune(Horn, 0.35, 0.15, &[(220., 1.), (330., 2.), (220., 1.), (330., 4.)]),
            Self::Ping => tune(Sine, 0.3, 0.16, &[(1320., 1.), (1320., 2.)]),
            Self::Chat => tune(Sine, 0.15, 0.05, &[(880., 1.), (1109., 2.)]),
            Self::Countdown => tune(Sine, 0.35, 0.18, &[(660., 1.)]),
            Self::Victory => tune(Horn, 0.3, 0.14, &[(392., 1.), (523., 1.), (659., 1.), (784., 2.), (659., 1.), (784., 6.)]),
            Self::Defeat => tune(Horn, 0.28, 0.25, &[(330., 2.), (294., 1.), (262., 1.), (220., 5.)]),
        }
    }

    pub fn clip(self) -> Arc<[f32]> {
        let samples = |seconds: f32| (seconds * RATE as f32) as usize;
        let mut clip = Vec::new();
        for (wave, [first, last], start, seconds, gain) in self.layers() {
            clip.resize(clip.len().max(samples(start) + samples(seconds)), 0.0);
            let (mut phase, mut filtered, mut random) = (0.0_f32, 0.0, 1_u32);
            for (index, sample) in
                clip[samples(start)..].iter_mut().take(samples(seconds)).enumerate()
            {
                let (age, share) =
                    (index as f32 / RATE as f32, index as f32 / samples(seconds) as f32);
                let step = TAU * first * (last / first).powf(share) / RATE as f32;
                phase += step;
                let overtones = |all: &[(f32, f32)]| {
                    all.iter().map(|(times, gain)| gain * (times * phase).sin()).sum::<f32>()
                };
                let (value, envelope) = match wave {
                    Sine => (phase.sin(), (1.0 - share).powi(2)),
                    Horn => (
                        overtones(&[(1., 0.6), (2., 0.4), (3., 0.3), (4., 0.15), (5., 0.08)]),
                        (age / 0.02).min(1.0) * (1.0 - share.powi(4)),
                    ),
                    Metal => {
                        (overtones(&[(1., 0.6), (2.76, 0.4), (5.4, 0.2)]), (1.0 - share).powi(4))
                    }
                    Noise => {
                        random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                        filtered +=
                            (random as i32 as f32 / i32::MAX as f32 - filtered) * step.min(1.0);
                        (filtered, (1.0 - share).powi(2))
                    }
                };
                *sample += gain * value * envelope * (age / 0.002).min(1.0);
            }
        }
        clip.into()
    }
}

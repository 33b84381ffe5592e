//! The audio device on Windows and macOS.

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use super::mixer::Mixer;

/// Plays until the program ends, or returns at once if there is no device.
pub fn play(mut mixer: Mixer) -> Option<()> {
    let device = cpal::default_host().default_output_device()?;
    let config = device.default_output_config().ok()?.config();
    let (channels, rate) = (config.channels.into(), config.sample_rate);
    let fill = move |samples: &mut [f32], _: &cpal::OutputCallbackInfo| {
        _ = mixer.fill(samples, channels, rate)
    };
    let stream = device.build_output_stream(config, fill, drop, None).ok()?;
    stream.play().ok()?;
    loop {
        std::thread::park();
    }
}

//! The audio device on Linux. ALSA is loaded when the program runs, so building needs no headers.

#![allow(unsafe_code, reason = "it is a binding to a C library")]

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};

use libloading::Library;

use super::clips::RATE;
use super::mixer::Mixer;

const STREAM_PLAYBACK: c_int = 0;
const FORMAT_FLOAT: c_int = if cfg!(target_endian = "little") { 14 } else { 15 };
const ACCESS_RW_INTERLEAVED: c_int = 3;
const LATENCY_MICROS: c_uint = 50_000;
const FRAMES: usize = 512;
/// So much silence follows the last clip, because the device starts only once its buffer is full.
const TRAILING_WRITES: u32 = 16;

type Pcm = *mut c_void;
type Handler =
    extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);

/// ALSA would print a page of errors on a machine with no sound card.
extern "C" fn ignore(
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: *mut c_void,
) {
}

/// Plays until the window closes, or returns at once if there is no device.
pub fn play(mut mixer: Mixer) -> Option<()> {
    // SAFETY: Each function has the signature that alsa/pcm.h or alsa/error.h gives it, and the library
    // outlives them all. The handle is used only after it was opened, on this thread, and each write
    // names as many frames as the buffer holds.
    unsafe {
        let library = std::mem::ManuallyDrop::new(Library::new("libasound.so.2").ok()?);
        let silence = library
            .get::<unsafe extern "C" fn(Handler) -> *mut c_void>("snd_lib_error_set_local")
            .ok()?;
        let open = library
            .get::<unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int>(
                "snd_pcm_open",
            )
            .ok()?;
        let set = library
            .get::<unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int>(
                "snd_pcm_set_params",
            )
            .ok()?;
        let write = library
            .get::<unsafe extern "C" fn(Pcm, *const f32, c_ulong) -> c_long>("snd_pcm_writei")
            .ok()?;
        let recover = library
            .get::<unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int>("snd_pcm_recover")
            .ok()?;
        silence(ignore);
        let mut pcm: Pcm = std::ptr::null_mut();
        let mut works = open(&raw mut pcm, c"default".as_ptr(), STREAM_PLAYBACK, 0) >= 0
            && set(pcm, FORMAT_FLOAT, ACCESS_RW_INTERLEAVED, 2, RATE, 1, LATENCY_MICROS) >= 0;
        let (mut samples, mut silent_writes) = ([0.0; 2 * FRAMES], TRAILING_WRITES);
        while works && (silent_writes < TRAILING_WRITES || mixer.wait()) {
            silent_writes = if mixer.fill(&mut samples, 2, RATE) { 0 } else { silent_writes + 1 };
            // After each pause the device has run dry, and must be made ready again.
            let written = write(pcm, samples.as_ptr(), FRAMES as c_ulong);
            works = written >= 0
                || recover(pcm, written as c_int, 1) >= 0
                    && write(pcm, samples.as_ptr(), FRAMES as c_ulong) >= 0;
        }
        Some(())
    }
}

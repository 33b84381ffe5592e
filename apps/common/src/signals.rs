//! Termination signals: the first asks for a clean end, and the second ends the process.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

#[derive(Clone)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// On Windows, Ctrl-Break counts too. It is the one signal that another process can send there.
    pub fn on(signals: &[c_int]) -> Self {
        #[cfg(windows)]
        let signals = &[signals, &[signal_hook::consts::SIGBREAK]].concat();
        let asked = Arc::<AtomicBool>::default();
        for &signal in signals {
            // If this fails, the signal keeps its usual effect.
            let _ = flag::register_conditional_default(signal, asked.clone())
                .and_then(|_| flag::register(signal, asked.clone()));
        }
        Self(asked)
    }

    /// Ctrl-C, SIGTERM and SIGHUP, for a player. Only Ctrl-C ever ends the process outright, because
    /// `timeout` and a closing terminal send their signal twice.
    pub fn on_termination() -> Self {
        let interrupt = Self::on(&[SIGINT]);
        let _ = flag::register(SIGTERM, interrupt.0.clone());
        #[cfg(unix)]
        if !is_ignored(libc::SIGHUP) {
            let _ = flag::register(libc::SIGHUP, interrupt.0.clone());
        }
        interrupt
    }

    pub fn is_asked(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Whether this process was started with the signal ignored, as `nohup` does with SIGHUP.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe call reads a signal's action")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills that one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

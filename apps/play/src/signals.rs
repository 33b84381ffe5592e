//! Ctrl-C, SIGTERM and SIGHUP, which close the window as Quit does.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// A flag that any of them sets. A second Ctrl-C ends the process outright. A signal that cannot be
/// caught keeps its usual effect.
pub fn termination() -> Arc<AtomicBool> {
    let asked = Arc::<AtomicBool>::default();
    let _ = flag::register_conditional_default(SIGINT, asked.clone());
    let _ = [SIGINT, SIGTERM].map(|signal| flag::register(signal, asked.clone()));
    #[cfg(unix)]
    if !is_ignored(libc::SIGHUP) {
        let _ = flag::register(libc::SIGHUP, asked.clone());
    }
    asked
}

/// Whether this process was started with the signal ignored, as `nohup` does with SIGHUP.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe call reads a signal's action")]
fn is_ignored(signal: std::ffi::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills that one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

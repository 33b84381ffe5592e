//! Ctrl-C and its kin: the first asks for a clean end, and the second ends the process.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

#[derive(Clone)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn on(signals: &[c_int]) -> Self {
        let asked = Arc::<AtomicBool>::default();
        for &signal in signals {
            // If this fails, the signal keeps its usual effect.
            let _ = flag::register_conditional_default(signal, asked.clone())
                .and_then(|_| flag::register(signal, asked.clone()));
        }
        Self(asked)
    }

    pub fn is_asked(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

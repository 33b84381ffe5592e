//! The native half of the package `tercio`. `python/tercio/_native.pyi` describes it.

mod arrays;
mod error;
mod rl;
mod session;
mod verify;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        error::{NetworkError, StateError},
        rl::Batch,
        session::NativeSession,
        verify::verify,
    };
}

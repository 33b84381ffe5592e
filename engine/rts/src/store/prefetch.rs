//! Asks the processor for memory before it is needed.

/// How many rows ahead a loop asks for memory.
pub(crate) const LEAD: usize = 4;

/// Starts to load a value into the cache. A large army's rows are far from it, and a phase that
/// visits one row in eight otherwise spends most of its time waiting for them.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let first = std::ptr::from_ref(value).cast::<i8>();
        // SAFETY: every x86-64 processor has SSE, and a prefetch accesses no memory.
        let line = |address| unsafe { _mm_prefetch::<_MM_HINT_T0>(address) };
        line(first);
        if size_of::<T>() > 16 {
            line(first.wrapping_add(size_of::<T>() - 1));
        }
    }
}

//! Opaque handles. A caller's `T *` is really an `Arc` of the [`HandleCell`] that holds the `T`.

use std::sync::{Arc, Mutex, MutexGuard};

use super::{Out, check};
use crate::status::{Result, TERCIO_ERROR_PANIC, bad_argument, guard};

pub(crate) trait Handle: Send + Sized + 'static {
    /// Identifies the handle's type at run time, because some languages pass all handles as one
    /// type.
    const TAG: [u8; 8];
    /// What the header calls an argument of this type.
    const NAME: &str;
}

#[repr(C)]
pub(crate) struct HandleCell<T> {
    tag: [u8; 8],
    value: Mutex<T>,
}

impl<T: Handle> HandleCell<T> {
    pub fn new(value: T) -> Arc<Self> {
        Arc::new(Self { tag: T::TAG, value: Mutex::new(value) })
    }

    pub fn lock(&self) -> Result<MutexGuard<'_, T>> {
        let poisoned = "an earlier call panicked, so the handle can only be freed";
        self.value.lock().map_err(|_| TERCIO_ERROR_PANIC.because(poisoned))
    }
}

unsafe fn shell<T: Handle>(handle: *const T) -> Result<*const HandleCell<T>> {
    let shell = handle.cast::<HandleCell<T>>();
    check(shell, T::NAME)?;
    // SAFETY: it is a live handle of some type, and all start with a tag.
    if unsafe { shell.cast::<[u8; 8]>().read() } == T::TAG {
        Ok(shell)
    } else {
        Err(bad_argument(format_args!("`{}` is a handle of another type", T::NAME)))
    }
}

pub(crate) unsafe fn lock<'a, T: Handle>(handle: *const T) -> Result<MutexGuard<'a, T>> {
    // SAFETY: the tag shows its type, and the caller's reference keeps it alive.
    unsafe { &*shell(handle)? }.lock()
}

pub(crate) unsafe fn free<T: Handle>(handle: *mut T) {
    if !handle.is_null() {
        // SAFETY: the tag shows its type, and the caller gives up its reference.
        guard(|| shell(handle).map(|shell| drop(unsafe { Arc::from_raw(shell) })));
    }
}

/// An out-parameter for a new handle. It is left null unless the call succeeds.
pub(crate) struct OutHandle<T>(Out<*mut T>);

impl<T: Handle> OutHandle<T> {
    pub unsafe fn new(out: *mut *mut T) -> Result<Self> {
        let out = Out::new(out, "out")?;
        out.put(std::ptr::null_mut()).map(|()| Self(out))
    }

    pub fn put(self, value: T) -> Result {
        self.share(HandleCell::new(value))
    }

    pub fn share(self, shell: Arc<HandleCell<T>>) -> Result {
        self.0.put(Arc::into_raw(shell).cast_mut().cast())
    }
}

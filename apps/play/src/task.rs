//! Work that may take longer than a frame.

/// A result that is on its way. If the task is dropped, so is its result.
pub struct Task<T>(Box<dyn FnMut() -> Option<T>>);

impl<T: Send + 'static> Task<T> {
    /// A browser has no threads, so there it is done at once.
    pub fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Self {
        if crate::platform::IS_BROWSER {
            return Self::done(work());
        }
        let mut thread = Some(std::thread::spawn(work));
        Self::polling(move || {
            let result = thread.take_if(|it| it.is_finished())?.join();
            Some(result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    pub fn done(value: T) -> Self {
        let mut value = Some(value);
        Self::polling(move || value.take())
    }

    pub fn polling(poll: impl FnMut() -> Option<T> + 'static) -> Self {
        Self(Box::new(poll))
    }

    /// The result, once.
    pub fn poll(&mut self) -> Option<T> {
        self.0()
    }
}

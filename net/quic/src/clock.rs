//! The clock that a machine is told the time by.

use std::time::Duration;

use tercio_proto::Time;
use tokio::time::Instant;

/// The protocol's time, counted from when this value was made.
#[derive(Clone, Copy, Debug)]
pub struct Clock(std::time::Instant);

impl Default for Clock {
    fn default() -> Self {
        Self(std::time::Instant::now())
    }
}

impl Clock {
    /// The present.
    pub fn now(&self) -> Time {
        self.0.elapsed().into()
    }

    /// How long until `time`, or an hour if that is sooner.
    pub fn until(&self, time: Option<Time>) -> Duration {
        self.instant(time).saturating_duration_since(Instant::now())
    }

    pub(crate) fn instant(&self, time: Option<Time>) -> Instant {
        let latest = Duration::from(self.now()) + Duration::from_secs(3600);
        (self.0 + time.map_or(latest, Duration::from).min(latest)).into()
    }
}

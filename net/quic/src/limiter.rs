//! Counting clients, in total and by where they call from.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard};

/// One household has one IPv4 address, but a whole /64 of IPv6.
pub fn source_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

/// Counts the holders of its permits, in total and by source.
#[derive(Clone, Default)]
pub struct ConnectionLimiter(Arc<Mutex<Counts>>);

#[derive(Default)]
struct Counts {
    total: usize,
    by_source: HashMap<IpAddr, usize>,
}

pub enum Full {
    InTotal(usize),
    ForAddress(usize),
}

impl ConnectionLimiter {
    fn lock(&self) -> MutexGuard<'_, Counts> {
        crate::lock(&self.0)
    }

    pub(crate) fn total(&self) -> usize {
        self.lock().total
    }

    /// A place for a client from this source.
    ///
    /// # Errors
    /// When one of the two limits is reached.
    pub fn enter(
        &self,
        source: IpAddr,
        in_total: usize,
        per_source: usize,
    ) -> Result<Permit, Full> {
        let mut counts = self.lock();
        if counts.total >= in_total {
            return Err(Full::InTotal(in_total));
        }
        if counts.by_source.get(&source).copied().unwrap_or(0) >= per_source {
            return Err(Full::ForAddress(per_source));
        }
        counts.total += 1;
        *counts.by_source.entry(source).or_default() += 1;
        Ok(Permit { limiter: self.clone(), source })
    }
}

/// A place within the limits, given back when dropped.
pub struct Permit {
    limiter: ConnectionLimiter,
    source: IpAddr,
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut counts = self.limiter.lock();
        counts.total -= 1;
        if let Some(others @ 1..) = counts.by_source.remove(&self.source).map(|count| count - 1) {
            counts.by_source.insert(self.source, others);
        }
    }
}

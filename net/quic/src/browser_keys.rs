//! The certificates that a relay shows to WebTransport.
//!
//! The page tells a browser their hashes, so they need no authority. A browser accepts such a
//! certificate only if it is of P-256 and valid for under 14 days, so they are replaced in turn.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rustls::pki_types::PrivateKeyDer;
use rustls::sign::CertifiedKey;
use sha2::{Digest, Sha256};

const DAY: u64 = 24 * 3_600;
/// How long one is shown. It is valid for three days before and after, for browsers whose clocks are wrong.
const PERIOD: u64 = 7 * DAY;
const MARGIN: u64 = 3 * DAY;

/// By the number of their period, the present certificate and the next.
#[derive(Debug, Default)]
pub struct BrowserKeys(Mutex<BTreeMap<u64, Arc<CertifiedKey>>>);

impl BrowserKeys {
    /// The SHA-256 of each, at this time in seconds since 1970.
    pub fn hashes(&self, now: u64) -> [[u8; 32]; 2] {
        self.at(now).map(|key| Sha256::digest(&key.cert[0]).into())
    }

    pub(crate) fn at(&self, now: u64) -> [Arc<CertifiedKey>; 2] {
        let (mut keys, periods) = (crate::lock(&self.0), [now / PERIOD, now / PERIOD + 1]);
        keys.retain(|period, _| periods.contains(period));
        periods
            .map(|period| keys.entry(period).or_insert_with(|| generate(period * PERIOD)).clone())
    }
}

fn generate(from: u64) -> Arc<CertifiedKey> {
    let time = |seconds| rcgen::date_time_ymd(1970, 1, 1) + Duration::from_secs(seconds);
    // Chromium needs a name in it, though it compares none.
    let mut params =
        rcgen::CertificateParams::new(["tercio.invalid".into()]).expect("the name is ASCII");
    (params.not_before, params.not_after) =
        (time(from.saturating_sub(MARGIN)), time(from + PERIOD + MARGIN));
    let pair = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)
        .expect("the system gives random bytes");
    let chain = vec![params.self_signed(&pair).expect("ring signs with P-256").der().clone()];
    let key = CertifiedKey::from_der(
        chain,
        PrivateKeyDer::Pkcs8(pair.serialize_der().into()),
        &crate::identity::provider(),
    );
    Arc::new(key.expect("a key that we made is sound"))
}

#[test]
fn a_certificate_is_published_for_a_period_before_it_is_shown() {
    let keys = BrowserKeys::default();
    let [first, later, next] =
        [9 * PERIOD, 10 * PERIOD - 1, 10 * PERIOD].map(|now| keys.hashes(now));
    assert!(first == later && next[0] == first[1] && !first.contains(&next[1]));
}

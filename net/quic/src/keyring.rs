//! The keys that a relay can prove, so that a new certificate turns no pinning player away.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;

use tercio_proto::KeyPin;

use crate::error::{Error, Result};
use crate::identity::{Fingerprint, Identity, hex, read_or_create_secret, read_text};

/// The name that a pinning client asks for ends so. No real host has such a name.
const KEY_DOMAIN: &str = ".key.invalid";

/// The TLS server name by which a client asks for this key.
pub(crate) fn server_name(key: KeyPin) -> String {
    format!("{}{KEY_DOMAIN}", hex(&key.0))
}

/// A relay's own key, its certificate, and every certificate that it had before. A client that pins
/// one of their keys is shown that one, and any other client the present one.
#[derive(Debug)]
pub struct Keyring {
    archive: PathBuf,
    keys: Mutex<Keys>,
}

#[derive(Debug)]
struct Keys {
    present: Identity,
    all: HashMap<KeyPin, Identity>,
}

impl Keyring {
    /// Shows `own`, and knows the certificates that were kept in the folder `archive`.
    ///
    /// # Errors
    /// When that folder, or a file in it, cannot be read.
    pub fn open(own: Identity, archive: PathBuf) -> Result<Self> {
        let mut all = HashMap::from([(own.fingerprint().into(), own.clone())]);
        for entry in fs::read_dir(&archive).map_err(|cause| Error::file(&archive, cause))? {
            let path = entry.map_err(|cause| Error::file(&archive, cause))?.path();
            if path.extension().is_some_and(|extension| extension == "pem") {
                let earlier = Identity::load_any_certificate(&path, &path)?;
                all.insert(earlier.fingerprint().into(), earlier);
            }
        }
        Ok(Self { archive, keys: Mutex::new(Keys { present: own, all }) })
    }

    /// Shows this certificate from now on, and keeps a copy in the archive. It waits for the disk.
    ///
    /// # Errors
    /// As [`Identity::load_certificate`], or when no copy can be kept. Nothing changes then.
    pub fn present(&self, chain: &Path, key: &Path) -> Result<Fingerprint> {
        let identity = Identity::load_certificate(chain, key)?;
        let (fingerprint, pem) = (identity.fingerprint(), [read_text(chain)?, read_text(key)?]);
        let copy = self.archive.join(format!("{fingerprint}.pem"));
        read_or_create_secret(&copy, || pem.concat())?;
        if !Identity::load_any_certificate(&copy, &copy)
            .is_ok_and(|it| it.fingerprint() == fingerprint)
        {
            let _ = fs::remove_file(&copy);
            return Err(Error::file(chain, "it or its key changed while it was read; try again"));
        }
        let mut keys = self.lock();
        keys.all.insert(fingerprint.into(), identity.clone());
        keys.present = identity;
        Ok(fingerprint)
    }

    /// What it shows at present.
    pub fn identity(&self) -> Identity {
        self.lock().present.clone()
    }

    /// Whether it has, or once had, this key.
    pub(crate) fn has(&self, key: KeyPin) -> bool {
        self.lock().all.contains_key(&key)
    }

    /// What serves HTTPS with the present certificate.
    pub fn https(self: Arc<Self>) -> Arc<rustls::ServerConfig> {
        Arc::new(crate::tls::server_builder().with_no_client_auth().with_cert_resolver(self))
    }

    fn lock(&self) -> MutexGuard<'_, Keys> {
        crate::lock(&self.keys)
    }
}

impl ResolvesServerCert for Keyring {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let digits = hello.server_name().and_then(|name| name.strip_suffix(KEY_DOMAIN));
        // Release 0.1 names the other half of the key in a second label.
        let wanted =
            digits.and_then(|digits| u128::from_str_radix(digits.split('.').next()?, 16).ok());
        let keys = self.lock();
        let pinned = wanted.and_then(|wanted| keys.all.get(&KeyPin(wanted.to_be_bytes())));
        Some(pinned.unwrap_or(&keys.present).key.clone())
    }
}

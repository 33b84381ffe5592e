//! Keys, and their files.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use ring::rand::SecureRandom;
use rustls::RootCertStore;
use rustls::client::verify_server_cert_signed_by_trust_anchor;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, UnixTime};
use rustls::sign::CertifiedKey;
pub use tercio_proto::Fingerprint;

use crate::error::{Error, Result};

/// The largest key or certificate file.
const MAX_PEM_BYTES: u64 = 1 << 20;

pub(crate) fn fingerprint_of(certificate: &CertificateDer<'_>) -> Option<Fingerprint> {
    let parsed = rustls::server::ParsedCertificate::try_from(certificate).ok()?;
    Some(Fingerprint::of_key(&parsed.subject_public_key_info()))
}

/// The key by which others know a player, a host or a relay. A seat belongs to the identity that
/// took it, so a player who keeps theirs in a file gets the seat back after a restart.
#[derive(Clone)]
pub struct Identity {
    pub(crate) key: Arc<CertifiedKey>,
    fingerprint: Fingerprint,
    /// The key as it is stored, unless it came with a certificate.
    pem: Option<Arc<str>>,
}

impl Identity {
    /// A new Ed25519 key that lasts as long as this value and its clones.
    pub fn generate() -> Self {
        Self::self_signed(&new_key_pem()).expect("a key that we made is sound")
    }

    /// The key in a PEM file, which is first created, readable by its owner alone, if it is absent.
    ///
    /// # Errors
    /// When the file cannot be read or written, or holds no key. It is never overwritten.
    pub fn load_or_create(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_or(path.as_ref(), new_key_pem)
    }

    /// As [`load_or_create`](Self::load_or_create), but an absent file gets this key.
    #[doc(hidden)]
    pub fn load_or_store(&self, path: &Path) -> Result<Self> {
        Self::load_or(path, || self.pem.as_deref().map_or_else(new_key_pem, str::to_owned))
    }

    fn load_or(path: &Path, create: impl FnOnce() -> String) -> Result<Self> {
        let pem = read_or_create_secret(path, create)?;
        Self::self_signed(&pem).map_err(|cause| Error::file(path, cause))
    }

    /// A certificate chain from an authority, and its key, from two PEM files.
    ///
    /// # Errors
    /// When a file cannot be read, the key is not the certificate's, or the certificate has
    /// expired or is not valid yet.
    pub fn load_certificate(chain: impl AsRef<Path>, key: impl AsRef<Path>) -> Result<Self> {
        let identity = Self::load_any_certificate(chain.as_ref(), key.as_ref())?;
        check_dates(&identity.key.cert[0]).map_err(|cause| Error::file(chain.as_ref(), cause))?;
        Ok(identity)
    }

    /// As [`load_certificate`](Self::load_certificate), whatever its dates.
    pub(crate) fn load_any_certificate(chain: &Path, key: &Path) -> Result<Self> {
        let certificates = read_certificates(chain)?;
        let secret =
            parse_key(read_text(key)?.as_bytes()).map_err(|cause| Error::file(key, cause))?;
        Self::new(certificates, secret).map_err(|cause| Error::file(key, cause))
    }

    /// What others pin to be sure that they reach this identity.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// The certificate only carries the key, so it can be made anew on each start.
    fn self_signed(pem: &str) -> std::result::Result<Self, String> {
        let secret = parse_key(pem.as_bytes())?;
        let certificate = rcgen::KeyPair::try_from(&secret)
            .and_then(|pair| rcgen::CertificateParams::default().self_signed(&pair))
            .map_err(|error| format!("the key is of a kind that cannot be used: {error}"))?;
        Ok(Self { pem: Some(pem.into()), ..Self::new(vec![certificate.der().clone()], secret)? })
    }

    fn new(
        chain: Vec<CertificateDer<'static>>,
        secret: PrivateKeyDer<'static>,
    ) -> std::result::Result<Self, String> {
        let fingerprint = chain.first().and_then(fingerprint_of);
        let fingerprint = fingerprint.ok_or("the certificate for this key is malformed")?;
        let key = CertifiedKey::from_der(chain, secret, &provider())
            .map_err(|error| format!("the key does not fit the certificate: {error}"))?;
        Ok(Self { key: Arc::new(key), fingerprint, pem: None })
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Identity").field(&self.fingerprint).finish()
    }
}

/// A verifier checks the dates before it looks for an authority, so it needs none for this.
fn check_dates(certificate: &CertificateDer<'_>) -> std::result::Result<(), String> {
    use rustls::CertificateError::{ExpiredContext, NotValidYetContext};
    let verified = rustls::server::ParsedCertificate::try_from(certificate).and_then(|parsed| {
        let (roots, algorithms) =
            (RootCertStore::empty(), provider().signature_verification_algorithms);
        verify_server_cert_signed_by_trust_anchor(
            &parsed,
            &roots,
            &[],
            UnixTime::now(),
            algorithms.all,
        )
    });
    let between = |from: UnixTime, to: UnixTime| match to.as_secs().abs_diff(from.as_secs()) / 60 {
        minutes @ ..2_880 => format!("{minutes} minutes"),
        minutes => format!("{} days", minutes / 1_440),
    };
    match verified {
        Err(rustls::Error::InvalidCertificate(ExpiredContext { time, not_after })) => {
            Err(format!("the certificate expired {} ago; renew it", between(not_after, time)))
        }
        Err(rustls::Error::InvalidCertificate(NotValidYetContext { time, not_before })) => {
            Err(format!(
                "the certificate is not valid yet, for another {}; check this machine's clock",
                between(time, not_before)
            ))
        }
        _ => Ok(()),
    }
}

/// The cryptography of all TLS.
#[allow(deprecated, reason = "ring has no post-quantum keys, but builds with a C compiler alone")]
pub fn provider() -> Arc<CryptoProvider> {
    static RING: LazyLock<Arc<CryptoProvider>> =
        LazyLock::new(|| Arc::new(rustls::crypto::ring::default_provider()));
    RING.clone()
}

/// Bytes from the system's secure generator.
pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    ring::rand::SystemRandom::new().fill(&mut bytes).expect("the system gives random bytes");
    bytes
}

/// Bytes as hexadecimal digits.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The text of a file that only its owner may read, written first from `create` if it is absent.
///
/// # Errors
/// When the file cannot be read or written.
pub fn read_or_create_secret(path: &Path, create: impl FnOnce() -> String) -> Result<String> {
    if !path.exists() {
        write_secret(path, create().as_bytes())
            .map_err(|error| Error::file(path, format_args!("cannot create it: {error}")))?;
    }
    read_text(path)
}

/// Links a finished file into place, so that neither a crash nor a rival process leaves half a key.
fn write_secret(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = path.with_added_extension(format!("{:08x}", u32::from_le_bytes(random_bytes())));
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(&draft)?;
    let placed = file.write_all(bytes).and_then(|()| file.sync_all()).and_then(|()| {
        // Some file systems have no links.
        fs::hard_link(&draft, path)
            .or_else(|_| if path.exists() { Ok(()) } else { fs::rename(&draft, path) })
    });
    let _ = fs::remove_file(&draft);
    placed.and_then(|()| tercio_replay::sync_entry(path))
}

pub(crate) fn read_certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let pem = read_text(path)?;
    match CertificateDer::pem_slice_iter(pem.as_bytes()).collect::<std::result::Result<Vec<_>, _>>()
    {
        Ok(certificates) if !certificates.is_empty() => Ok(certificates),
        _ => Err(Error::file(path, "it holds no certificate in PEM form (BEGIN CERTIFICATE)")),
    }
}

/// The text of a key, a certificate or a token, without blank lines or the spaces that pasting
/// leaves around a line.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_PEM_BYTES).read_to_end(&mut bytes))
        .map_err(|error| Error::file(path, format_args!("cannot read it: {error}")))?;
    let text = tercio_core::decode_text(&bytes).map_err(|error| Error::file(path, error))?;
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    Ok(lines.flat_map(|line| [line, "\n"]).collect())
}

fn parse_key(pem: &[u8]) -> std::result::Result<PrivateKeyDer<'static>, String> {
    PrivateKeyDer::from_pem_slice(pem)
        .map_err(|_| "it holds no unencrypted key in PEM form (BEGIN PRIVATE KEY)".to_owned())
}

fn new_key_pem() -> String {
    let pair = rcgen::KeyPair::generate_for(&rcgen::PKCS_ED25519);
    pair.expect("the system gives random bytes").serialize_pem()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_identity_file_is_created_once_and_kept_private() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("me.key");
        let first = Identity::load_or_create(&path).unwrap().fingerprint();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777, 0o600);

        let saved_on_windows =
            format!("\u{feff}{}", fs::read_to_string(&path).unwrap().replace('\n', " \r\n"));
        fs::write(&path, saved_on_windows).unwrap();
        assert_eq!(Identity::load_or_create(&path).unwrap().fingerprint(), first);
        assert_ne!(Identity::generate().fingerprint(), first);
    }

    #[test]
    fn another_file_is_not_taken_for_a_key_or_overwritten() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(file.path(), "my notes").unwrap();
        let error = Identity::load_or_create(file.path()).unwrap_err();
        assert!(error.to_string().contains("no unencrypted key"), "{error}");
        assert_eq!(fs::read_to_string(file.path()).unwrap(), "my notes");
    }
}

//! TLS in both directions. Each side proves that it holds its key, and nothing skips that.

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;

use quinn::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{CertificateError, DigitallySignedStruct, RootCertStore, SignatureScheme};

use tercio_proto::{Invitation, KeyPin};

use crate::browser_keys::BrowserKeys;
use crate::error::{Error, Result};
use crate::identity::{Fingerprint, Identity, fingerprint_of, provider, read_certificates};

/// Names the framing. The protocol's version is in the hello, where a refusal can say what to update.
const ALPN: &[u8] = b"tercio/1";

/// What WebTransport asks for.
const BROWSER_ALPN: &[u8] = b"h3";

/// How a player knows that it reached the right host.
#[derive(Clone, Debug)]
pub struct Trust(Check);

#[derive(Clone, Debug)]
enum Check {
    Pinned(Pinned),
    Authorities(Arc<RootCertStore>),
}

impl Trust {
    /// Accepts only the key with this fingerprint.
    pub fn fingerprint(fingerprint: Fingerprint) -> Self {
        Self(Check::Pinned(Pinned::Whole(fingerprint)))
    }

    /// Accepts a certificate for the host's name from one of the authorities in a PEM file.
    ///
    /// # Errors
    /// When the file cannot be read or holds no usable certificate.
    pub fn authority(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::of_roots(read_certificates(path)?)
            .ok_or_else(|| Error::file(path, "none of its certificates can serve as an authority"))
    }

    /// Accepts a certificate for the host's name from an authority that this system trusts.
    ///
    /// # Errors
    /// When the system has none.
    pub fn system() -> Result<Self> {
        Self::of_roots(rustls_native_certs::load_native_certs().certs)
            .ok_or_else(|| Error::input("this system trusts no certificate authority"))
    }

    fn of_roots(certificates: Vec<CertificateDer<'static>>) -> Option<Self> {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(certificates);
        (!roots.is_empty()).then(|| Self(Check::Authorities(Arc::new(roots))))
    }

    /// The name to ask a host for: its own, or that of the pinned key, since it may have several.
    pub(crate) fn server_name(&self, host: &str) -> String {
        match &self.0 {
            Check::Pinned(wanted) => crate::keyring::server_name(wanted.pin()),
            Check::Authorities(_) => host.to_owned(),
        }
    }

    /// The key that it pins, if it pins one.
    pub(crate) fn pin(&self) -> Option<KeyPin> {
        if let Check::Pinned(wanted) = &self.0 { Some(wanted.pin()) } else { None }
    }

    /// What to tell a player whose host failed the check.
    pub(crate) fn complaint(&self, detail: &str) -> String {
        match &self.0 {
            Check::Pinned(Pinned::Whole(wanted)) => {
                format!("its key does not have the fingerprint {wanted}")
            }
            Check::Pinned(Pinned::Invited(_)) => {
                "its key is not the one in the invitation; ask for a new invitation".into()
            }
            Check::Authorities(_) => format!("its certificate is not trusted ({detail})"),
        }
    }
}

impl From<Fingerprint> for Trust {
    fn from(fingerprint: Fingerprint) -> Self {
        Self::fingerprint(fingerprint)
    }
}

/// Accepts only the key that the invitation names for its [address](Invitation::address).
impl From<&Invitation> for Trust {
    fn from(invitation: &Invitation) -> Self {
        Self(Check::Pinned(Pinned::Invited(invitation.key())))
    }
}

pub(crate) fn client(identity: &Identity, trust: &Trust) -> QuicClientConfig {
    let builder = rustls::ClientConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&rustls::version::TLS13])
        .expect("ring has TLS 1.3");
    let builder = match &trust.0 {
        Check::Pinned(key) => builder.dangerous().with_custom_certificate_verifier(Arc::new(*key)),
        Check::Authorities(roots) => builder.with_root_certificates(roots.clone()),
    };
    let mut config =
        builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(identity.key.clone())));
    config.alpn_protocols = vec![ALPN.to_vec()];
    config.resumption = rustls::client::Resumption::disabled();
    config.try_into().expect("ring has QUIC's initial cipher")
}

pub(crate) fn server_builder() -> rustls::ConfigBuilder<rustls::ServerConfig, rustls::WantsVerifier>
{
    rustls::ServerConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&rustls::version::TLS13])
        .expect("ring has TLS 1.3")
}

pub(crate) fn server(keys: ServerKeys) -> QuicServerConfig {
    let alpn = [ALPN]
        .into_iter()
        .chain(keys.for_browsers.as_ref().map(|_| BROWSER_ALPN))
        .map(Vec::from)
        .collect();
    let mut config = server_builder()
        .with_client_cert_verifier(Arc::new(AnyProvenKey))
        .with_cert_resolver(Arc::new(keys));
    (config.alpn_protocols, config.send_tls13_tickets) = (alpn, 0);
    config.try_into().expect("ring has QUIC's initial cipher")
}

/// What an endpoint shows to each kind of client.
#[derive(Debug)]
pub(crate) struct ServerKeys {
    pub own: Arc<dyn ResolvesServerCert>,
    pub for_browsers: Option<Arc<BrowserKeys>>,
}

thread_local! {
    /// Whether the hello that rustls is answering on this thread is a browser's, which must not be asked
    /// for a certificate. rustls shows the hello only to the resolver, and then asks the verifier within
    /// the same call. A client who is wrongly not asked has proved no key, and so is refused.
    static IS_BROWSERS_HELLO: Cell<bool> = const { Cell::new(false) };
}

impl ResolvesServerCert for ServerKeys {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let is_native = hello.alpn().into_iter().flatten().any(|it| it == ALPN);
        let for_browsers = self.for_browsers.as_ref().filter(|_| !is_native);
        IS_BROWSERS_HELLO.set(for_browsers.is_some());
        match for_browsers {
            Some(keys) => keys.at(tercio_replay::unix_seconds()).first().cloned(),
            None => self.own.resolve(hello),
        }
    }
}

pub(crate) fn is_browser(connection: &quinn::Connection) -> bool {
    let data = connection
        .handshake_data()
        .and_then(|it| it.downcast::<quinn::crypto::rustls::HandshakeData>().ok());
    data.is_some_and(|it| it.protocol.as_deref() == Some(BROWSER_ALPN))
}

/// The key that the other side proved in the handshake.
pub(crate) fn proven_key(connection: &quinn::Connection) -> Option<Fingerprint> {
    let chain = connection.peer_identity()?.downcast::<Vec<CertificateDer<'static>>>().ok()?;
    fingerprint_of(chain.first()?)
}

type Checked<T> = std::result::Result<T, rustls::Error>;

/// The methods, alike in both verifier traits, that check the handshake's signature.
macro_rules! signature_checks {
    () => {
        fn verify_tls12_signature(
            &self,
            _: &[u8],
            _: &CertificateDer<'_>,
            _: &DigitallySignedStruct,
        ) -> Checked<HandshakeSignatureValid> {
            Err(rustls::PeerIncompatible::Tls13RequiredForQuic.into())
        }

        fn verify_tls13_signature(
            &self,
            message: &[u8],
            certificate: &CertificateDer<'_>,
            signature: &DigitallySignedStruct,
        ) -> Checked<HandshakeSignatureValid> {
            let algorithms = provider().signature_verification_algorithms;
            rustls::crypto::verify_tls13_signature(message, certificate, signature, &algorithms)
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            provider().signature_verification_algorithms.supported_schemes()
        }
    };
}

#[derive(Clone, Copy, Debug)]
enum Pinned {
    Whole(Fingerprint),
    Invited(KeyPin),
}

impl Pinned {
    fn pin(self) -> KeyPin {
        match self {
            Self::Whole(fingerprint) => fingerprint.into(),
            Self::Invited(pin) => pin,
        }
    }

    fn fits(self, key: Fingerprint) -> bool {
        match self {
            Self::Whole(wanted) => wanted == key,
            Self::Invited(pin) => pin.fits(key.into()),
        }
    }
}

impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Checked<ServerCertVerified> {
        if fingerprint_of(certificate).is_some_and(|key| self.fits(key)) {
            Ok(ServerCertVerified::assertion())
        } else {
            Err(CertificateError::ApplicationVerificationFailure.into())
        }
    }

    signature_checks!();
}

/// A client is whichever key it proves. What that key may do is the match's decision.
#[derive(Debug)]
struct AnyProvenKey;

impl ClientCertVerifier for AnyProvenKey {
    fn offer_client_auth(&self) -> bool {
        !IS_BROWSERS_HELLO.get()
    }

    fn client_auth_mandatory(&self) -> bool {
        true
    }

    fn root_hint_subjects(&self) -> &[rustls::DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: UnixTime,
    ) -> Checked<ClientCertVerified> {
        fingerprint_of(certificate).ok_or(CertificateError::BadEncoding)?;
        Ok(ClientCertVerified::assertion())
    }

    signature_checks!();
}

//! Nothing skips verification.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use tercio_quic::{AcceptLimits, Destination, Endpoint, ErrorKind, Identity, Trust};

use crate::{call, host, pinned};

#[tokio::test]
async fn each_side_learns_the_key_that_the_other_proved() {
    let (endpoint, mut admitted) =
        host("127.0.0.1:0", Identity::generate(), AcceptLimits::default());
    let (channel, own_key, _) = call(&pinned(&endpoint)).await.unwrap();
    assert_eq!(channel.key(), endpoint.identity().fingerprint());
    assert_eq!(admitted.recv().await.unwrap().key(), own_key);
}

#[tokio::test]
async fn a_host_with_another_key_is_not_believed() {
    let (endpoint, admitted) = host("127.0.0.1:0", Identity::generate(), AcceptLimits::default());
    let wanted = Identity::generate().fingerprint();
    let error = call(&Destination::at(endpoint.address(), wanted.into())).await.err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Untrusted);
    assert!(error.to_string().contains(&wanted.to_string()), "{error}");
    assert!(admitted.is_empty());
}

/// Writes `NAME.pem` for an authority, and a certificate for `localhost` from it, with its key.
pub fn issue(folder: &Path, name: &str) -> Identity {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let authority = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let leaf =
        CertificateParams::new(["localhost".into()]).unwrap().signed_by(&key, &authority).unwrap();
    let [root, chain, secret] =
        ["pem", "crt", "key"].map(|ending| folder.join(name).with_extension(ending));
    for (path, text) in
        [(&root, authority.pem()), (&chain, leaf.pem()), (&secret, key.serialize_pem())]
    {
        fs::write(path, text).unwrap();
    }
    Identity::load_certificate(chain, secret).unwrap()
}

#[tokio::test]
async fn a_certificate_holds_only_for_its_authority_and_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let (endpoint, _admitted) =
        host("127.0.0.1:0", issue(folder.path(), "ours"), AcceptLimits::default());
    issue(folder.path(), "theirs");
    let outcome = async |name: &str, authority: &str| {
        let trust = Trust::authority(folder.path().join(authority)).unwrap();
        let target =
            Destination::resolve(&format!("{name}:{}", endpoint.address().port()), trust).unwrap();
        call(&target).await.map(|_| ()).map_err(|error| error.kind())
    };
    assert_eq!(outcome("localhost", "ours.pem").await, Ok(()));
    assert_eq!(outcome("localhost", "theirs.pem").await, Err(ErrorKind::Untrusted));
    assert_eq!(outcome("127.0.0.1", "ours.pem").await, Err(ErrorKind::Untrusted));
    assert!(call(&pinned(&endpoint)).await.is_ok());

    let mixed = Identity::load_certificate(
        folder.path().join("ours.crt"),
        folder.path().join("theirs.key"),
    );
    assert!(mixed.unwrap_err().to_string().contains("does not fit"));
}

#[tokio::test]
async fn ipv6_works_where_the_system_has_it() {
    if std::net::UdpSocket::bind("[::1]:0").is_ok() {
        let (endpoint, mut admitted) =
            host("[::1]:0", Identity::generate(), AcceptLimits::default());
        let target = Destination::resolve(
            &endpoint.address().to_string(),
            endpoint.identity().fingerprint().into(),
        );
        let _caller = call(&target.unwrap()).await.unwrap();
        assert!(admitted.recv().await.unwrap().address().is_ipv6());
    }
}

#[tokio::test(start_paused = true)]
async fn silence_ends_in_a_message_and_not_a_hang() {
    let deaf = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let target =
        Destination::at(deaf.local_addr().unwrap(), Identity::generate().fingerprint().into());
    let endpoint = Endpoint::toward(&target, Identity::generate()).unwrap();
    let error = endpoint.dial(&target, Duration::from_secs(10)).await.err().unwrap();
    assert!(
        error.kind() == ErrorKind::Unreachable && error.to_string().contains("no answer"),
        "{error}"
    );
}

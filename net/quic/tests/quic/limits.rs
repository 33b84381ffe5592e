//! What the acceptor turns away, and how it says so.

use tercio_proto::handshake::Reply;
use tercio_quic::{AcceptLimits, Endpoint, Identity};

use crate::{PATIENCE, call, host, pinned};

#[tokio::test]
async fn a_caller_over_a_limit_is_told_which_and_gets_in_once_there_is_room() {
    let limited = [
        (AcceptLimits { connections: 1, ..AcceptLimits::default() }, "the host is full"),
        (AcceptLimits { connections_per_address: 1, ..AcceptLimits::default() }, "your address"),
    ];
    for (limits, words) in limited {
        let (endpoint, mut admitted) = host("127.0.0.1:0", Identity::generate(), limits);
        let (_first, _, excuse) = call(&pinned(&endpoint)).await.unwrap();
        assert_eq!(excuse, None);
        assert!(call(&pinned(&endpoint)).await.unwrap().2.unwrap().contains(words));
        drop(admitted.recv().await);
        assert_eq!(call(&pinned(&endpoint)).await.unwrap().2, None);
    }
}

#[tokio::test]
async fn a_rush_above_the_handshake_limit_is_let_in_by_turns() {
    let (endpoint, _admitted) = host(
        "127.0.0.1:0",
        Identity::generate(),
        AcceptLimits { handshakes: 8, ..AcceptLimits::default() },
    );
    let mut clients = tokio::task::JoinSet::new();
    for target in std::iter::repeat_n(pinned(&endpoint), 8) {
        clients.spawn(async move { call(&target).await.unwrap() });
    }
    assert!(clients.join_all().await.iter().all(|(_, _, excuse)| excuse.is_none()));
}

#[tokio::test]
async fn an_oversized_or_unknown_request_is_refused_with_its_cause() {
    let (endpoint, admitted) = host("127.0.0.1:0", Identity::generate(), AcceptLimits::default());
    let target = pinned(&endpoint);
    for (request, words) in
        [("x".repeat(5000), "above the limit of 4096"), ("dance".into(), "not understood")]
    {
        let client = Endpoint::toward(&target, Identity::generate()).unwrap();
        let mut channel = client.dial(&target, PATIENCE).await.unwrap();
        channel.send(&request).await.unwrap();
        assert!(
            matches!(channel.receive(4096).await.unwrap(), Reply::Refused { message: why } if why.contains(words))
        );
    }
    assert!(admitted.is_empty());
}

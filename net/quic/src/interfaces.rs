//! This machine's own addresses.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};

use if_addrs::{IfAddr, Interface};

use crate::error::{Error, Result};

/// An address that is reserved for documentation, so only the default route leads to it.
const FAR_AWAY: (Ipv4Addr, u16) = (Ipv4Addr::new(192, 0, 2, 1), 9);

/// The interfaces at which a socket that is bound to this address can be reached.
fn interfaces_of(bound: SocketAddr) -> Vec<Interface> {
    let mut all = if_addrs::get_if_addrs().unwrap_or_default();
    all.retain(|it| {
        let is_covered = bound.ip().is_unspecified() && (bound.is_ipv6() || it.ip().is_ipv4());
        it.ip() == bound.ip() || (is_covered && !it.is_loopback())
    });
    all
}

/// The addresses of a socket, with the likeliest first: IPv4 by the default route, and then IPv6.
pub(crate) fn addresses_of(bound: SocketAddr) -> Vec<SocketAddr> {
    if !bound.ip().is_unspecified() {
        return vec![bound];
    }
    // Connecting a UDP socket only looks the route up, and sends nothing.
    let routed = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))
        .and_then(|socket| socket.connect(FAR_AWAY).and_then(|()| socket.local_addr()));
    let usual = routed.ok().map(|it| it.ip());
    let mut ips: Vec<_> = interfaces_of(bound).iter().map(Interface::ip).collect();
    ips.sort_by_key(|ip| (Some(*ip) != usual, usual.is_some() == ip.is_ipv4()));
    ips.into_iter().map(|ip| (ip, bound.port()).into()).collect()
}

/// For each IPv4 network that a socket is on, its own address there and the broadcast address.
pub(crate) fn networks_of(bound: SocketAddr) -> Vec<(SocketAddr, Ipv4Addr)> {
    let network = |interface: Interface| match interface.addr {
        IfAddr::V4(it) if it.prefixlen < 31 => {
            Some(((it.ip, bound.port()).into(), it.ip | !it.netmask))
        }
        _ => None,
    };
    interfaces_of(bound).into_iter().filter_map(network).collect()
}

/// What others dial to reach a socket, as `HOST:PORT`. That is `public`, which may leave out the
/// port, or else the socket's own likeliest address.
///
/// # Errors
/// When `public` is neither a host nor a host with a port.
pub fn public_address(bound: SocketAddr, public: Option<&str>) -> Result<String> {
    let Some(text) = public.map(str::trim) else {
        let loopback = (Ipv4Addr::LOCALHOST, bound.port()).into();
        return Ok(addresses_of(bound).first().unwrap_or(&loopback).to_string());
    };
    let ip = text.trim_matches(['[', ']']).parse::<IpAddr>();
    let address = text.parse().or(ip.map(|ip| SocketAddr::new(ip, bound.port())));
    let (name, port) =
        text.split_once(':').map_or((text, Ok(bound.port())), |(name, port)| (name, port.parse()));
    let is_name = (1..=253).contains(&name.len())
        && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"-._".contains(&it));
    match (address, port) {
        (Ok(address), _) if address.port() != 0 && !address.ip().is_unspecified() => {
            Ok(address.to_string())
        }
        (Err(_), Ok(port @ 1..)) if is_name => Ok(format!("{name}:{port}")),
        _ => Err(Error::input(format_args!(
            "{text:?} is no public address; write it as HOST or HOST:PORT"
        ))),
    }
}

#[test]
fn a_public_address_may_leave_out_its_port() {
    let public = |text| public_address("127.0.0.1:7450".parse().unwrap(), text).map_err(drop);
    let given = [
        None,
        Some(" example.org "),
        Some("example.org:1"),
        Some("2001:db8::1"),
        Some("[2001:db8::1]:2"),
    ];
    let expected = [
        "127.0.0.1:7450",
        "example.org:7450",
        "example.org:1",
        "[2001:db8::1]:7450",
        "[2001:db8::1]:2",
    ];
    assert_eq!(given.map(public), expected.map(|it| Ok(it.to_owned())));
    for wrong in ["", "0.0.0.0", "example.org:0", "example.org:x", "http://example.org", "a b"] {
        assert_eq!(public(Some(wrong)), Err(()), "{wrong}");
    }
}

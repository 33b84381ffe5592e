//! QUIC's settings for small and steady traffic.

use std::sync::Arc;
use std::time::Duration;

use quinn::TransportConfig;
use tercio_proto::CongestionWindow;

use crate::congestion;

/// What one connection may have unread, and unacknowledged.
const WINDOW_BYTES: u32 = 256 << 10;

/// Every packet carries a connection id, so short ones save 80 bytes a second each way.
pub(crate) fn endpoint_config() -> quinn::EndpointConfig {
    let mut config = quinn::EndpointConfig::default();
    config.cid_generator(|| Box::new(quinn_proto::RandomConnectionIdGenerator::new(4)));
    // A meeting's packets are told from QUIC's by that bit.
    config.grease_quic_bit(false);
    config
}

pub(crate) fn transport(incoming_streams: u8) -> TransportConfig {
    let mut config = TransportConfig::default();
    config
        .max_concurrent_bidi_streams(incoming_streams.into())
        .max_concurrent_uni_streams(0_u8.into())
        .stream_receive_window(WINDOW_BYTES.into())
        .receive_window(WINDOW_BYTES.into())
        .send_window(WINDOW_BYTES.into())
        .initial_rtt(Duration::from_millis(100))
        .keep_alive_interval(Some(Duration::from_secs(5)))
        .mtu_discovery_config(None)
        .datagram_receive_buffer_size(Some(32 << 10))
        .datagram_send_buffer_size(CongestionWindow::DATAGRAM_QUEUE)
        .congestion_controller_factory(Arc::new(congestion::Factory));
    config
}

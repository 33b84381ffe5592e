mod relay_Config_ {
    use super::super::*;
    fn fields(it: relay::Config) { let _: String = it.listen; let _: PathBuf = it.data; let _: Option<String> = it.http; let _: Option<PathBuf> = it.http_token_file; let _: Option<PathBuf> = it.certificate; let _: Option<PathBuf> = it.certificate_key; let _: bool = it.players_create_matches; let _: u32 = it.drain_seconds; let _: relay::RelayLimits = it.limits; let _: net::Limits = it.match_limits; }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<relay::Config>() }
}
mod relay_Relay_ {
    use super::super::*;
    fn builder(config: relay::Config) -> relay::RelayBuilder { <relay::Relay>::builder(config) }
    fn address(it: &relay::Relay) -> SocketAddr { <relay::Relay>::address(it) }
    fn http_address(it: &relay::Relay) -> Option<SocketAddr> { <relay::Relay>::http_address(it) }
    fn fingerprint(it: &relay::Relay) -> net::Fingerprint { <relay::Relay>::fingerprint(it) }
    fn signing_key(it: &relay::Relay) -> replay::PublicKey { <relay::Relay>::signing_key(it) }
    fn drain(it: &relay::Relay) { <relay::Relay>::drain(it) }
    fn is_running(it: &relay::Relay) -> bool { <relay::Relay>::is_running(it) }
    fn wait(it: relay::Relay) { <relay::Relay>::wait(it) }
    fn traits() { fn is<X: Send + Sync>() {} is::<relay::Relay>() }
}
mod relay_RelayBuilder_ {
    use super::super::*;
    fn with_referee<S>(it: relay::RelayBuilder) -> relay::RelayBuilder where S: Simulation { <relay::RelayBuilder>::with_referee::<S>(it) }
    fn with_state_sync<S>(it: relay::RelayBuilder, sync: sync::StateSync<S>) -> relay::RelayBuilder where S: sync::Replicated { <relay::RelayBuilder>::with_state_sync::<S>(it, sync) }
    fn with_game<S, D>(it: relay::RelayBuilder, tick_rate: u16, make_setup: impl Fn(D, &Start) -> Result<S::Setup, String> + Send + Sync + 'static) -> relay::RelayBuilder where S: Simulation, D: DeserializeOwned { <relay::RelayBuilder>::with_game::<S, D>(it, tick_rate, make_setup) }
    fn start(it: relay::RelayBuilder) -> Result<relay::Relay, net::Error> { <relay::RelayBuilder>::start(it) }
    fn traits() { fn is<X: Send + Sync>() {} is::<relay::RelayBuilder>() }
}
mod relay_RelayLimits_ {
    use super::super::*;
    fn fields(it: relay::RelayLimits) { let _: u32 = it.connections; let _: u32 = it.connections_per_address; let _: u32 = it.handshakes; let _: u32 = it.matches; let _: u32 = it.lobbies; let _: u32 = it.lobby_seconds; let _: u64 = it.disk_bytes; }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<relay::RelayLimits>() }
}

mod net_Answer_ {
    use super::super::*;
    fn variants(it: net::Answer) { match it {
        net::Answer::Done => {}
        net::Answer::Hash(a) => { let _: (StateHash,) = (a,); }
        net::Answer::Snapshot(a) => { let _: (Vec<u8>,) = (a,); }
        net::Answer::Differences(a) => { let _: (Vec<check::Difference>,) = (a,); }
        net::Answer::Outcome(a) => { let _: (Outcome,) = (a,); }
        net::Answer::Failed(a) => { let _: (String,) = (a,); }
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Eq + Send + Sync>() {} is::<net::Answer>() }
}
mod net_Charter_ {
    use super::super::*;
    fn id(it: &net::Charter) -> [u8; 16] { <net::Charter>::id(it) }
    fn header<'s>(it: &'s net::Charter) -> &'s Header { <net::Charter>::header(it) }
    fn settings<'s>(it: &'s net::Charter) -> &'s net::Settings { <net::Charter>::settings(it) }
    fn identities<'s>(it: &'s net::Charter) -> &'s [Option<net::transport::PeerId>] { <net::Charter>::identities(it) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<net::Charter>() }
}
mod net_Client_ {
    use super::super::*;
    fn host<S: Simulation>(listen: &str, config: net::MatchConfig, options: net::Options) -> Result<net::Client<S>, net::Error> { <net::Client<S>>::host(listen, config, options) }
    fn join<S: Simulation>(address: &str, trust: impl Into<net::Trust>, options: net::Options) -> Result<net::Client<S>, net::Error> { <net::Client<S>>::join(address, trust, options) }
    fn enable_state_sync<S: Simulation>(it: &mut net::Client<S>, sync: sync::StateSync<S>) where S: sync::Replicated { <net::Client<S>>::enable_state_sync(it, sync) }
    fn update<S: Simulation>(it: &mut net::Client<S>) -> u32 { <net::Client<S>>::update(it) }
    fn update_with<S: Simulation>(it: &mut net::Client<S>, observe: impl FnMut(&Runner<S>)) -> u32 { <net::Client<S>>::update_with(it, observe) }
    fn state<'s, S: Simulation>(it: &'s net::Client<S>) -> Option<&'s S> { <net::Client<S>>::state(it) }
    fn runner<'s, S: Simulation>(it: &'s net::Client<S>) -> Option<&'s Runner<S>> { <net::Client<S>>::runner(it) }
    fn confirmed<'s, S: Simulation>(it: &'s net::Client<S>) -> Option<&'s Runner<S>> { <net::Client<S>>::confirmed(it) }
    fn correction<'s, S: Simulation>(it: &'s net::Client<S>) -> Option<rollback::Correction<'s, S>> { <net::Client<S>>::correction(it) }
    fn drain_events<S: Simulation>(it: &mut net::Client<S>) -> impl Iterator<Item = S::Event> { <net::Client<S>>::drain_events(it) }
    fn drain_marked_events<S: Simulation>(it: &mut net::Client<S>) -> impl Iterator<Item = rollback::MarkedEvent<S::Event>> { <net::Client<S>>::drain_marked_events(it) }
    fn send<S: Simulation>(it: &mut net::Client<S>, command: &S::Command) -> Result<net::CommandId, net::SubmitError> { <net::Client<S>>::send(it, command) }
    fn send_for<S: Simulation>(it: &mut net::Client<S>, seat: SeatId, command: &S::Command) -> Result<net::CommandId, net::SubmitError> { <net::Client<S>>::send_for(it, seat, command) }
    fn set_input<S: Simulation>(it: &mut net::Client<S>, input: &S::Input) -> Result<(), net::SubmitError> { <net::Client<S>>::set_input(it, input) }
    fn set_input_for<S: Simulation>(it: &mut net::Client<S>, seat: SeatId, input: &S::Input) -> Result<(), net::SubmitError> { <net::Client<S>>::set_input_for(it, seat, input) }
    fn inject_desync<S: Simulation>(it: &mut net::Client<S>, turn: u64, change: impl FnOnce(&mut S) + Send + 'static) { <net::Client<S>>::inject_desync(it, turn, change) }
    fn decode_states<S: Simulation>(it: &net::Client<S>, states: &net::DesyncStates) -> Option<(S, S)> { <net::Client<S>>::decode_states(it, states) }
    fn peer<'s, S: Simulation>(it: &'s net::Client<S>) -> &'s net::Peer { <net::Client<S>>::peer(it) }
    fn peer_mut<'s, S: Simulation>(it: &'s mut net::Client<S>) -> &'s mut net::Peer { <net::Client<S>>::peer_mut(it) }
    fn traits() { fn is<X: Send>() {} is::<net::Client<arena::Arena>>() }
}
mod net_CommandId_ {
    use super::super::*;
    fn fields(it: net::CommandId) { let _: u64 = it.0; }
    fn literal(it: net::CommandId) -> net::CommandId { net::CommandId { 0: it.0 } }
    fn traits() { fn is<X: Clone + Debug + Hash + Ord + PartialEq + PartialOrd + Serialize + Copy + Eq + Send + Sync>() {} is::<net::CommandId>() }
}
mod net_ConfigError_ {
    use super::super::*;
    fn traits() { fn is<X: Clone + Debug + Display + std::error::Error + PartialEq + Eq + Send + Sync>() {} is::<net::ConfigError>() }
}
mod net_Confirmation_ {
    use super::super::*;
    fn variants(it: net::Confirmation) { match it {
        net::Confirmation::Refereed => {}
        net::Confirmation::Agreed => {}
        net::Confirmation::Disputed => {}
        net::Confirmation::Unconfirmed => {}
        _ => {}
    } }
    fn is_confirmed(it: net::Confirmation) -> bool { <net::Confirmation>::is_confirmed(it) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + Display + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<net::Confirmation>() }
}
mod net_DesyncReport_ {
    use super::super::*;
    fn turn(it: &net::DesyncReport) -> u64 { <net::DesyncReport>::turn(it) }
    fn player(it: &net::DesyncReport) -> Option<SeatId> { <net::DesyncReport>::player(it) }
    fn is_decided(it: &net::DesyncReport) -> bool { <net::DesyncReport>::is_decided(it) }
    fn fields<'s>(it: &'s net::DesyncReport) -> &'s [check::Difference] { <net::DesyncReport>::fields(it) }
    fn states<'s>(it: &'s net::DesyncReport) -> Option<&'s net::DesyncStates> { <net::DesyncReport>::states(it) }
    fn traits() { fn is<X: Clone + Debug + Display + PartialEq + Eq + Send + Sync>() {} is::<net::DesyncReport>() }
}
mod net_DesyncStates_ {
    use super::super::*;
    fn turns(it: &net::DesyncStates) -> u64 { <net::DesyncStates>::turns(it) }
    fn actual<'s>(it: &'s net::DesyncStates) -> &'s [u8] { <net::DesyncStates>::actual(it) }
    fn expected<'s>(it: &'s net::DesyncStates) -> &'s [u8] { <net::DesyncStates>::expected(it) }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Eq + Send + Sync>() {} is::<net::DesyncStates>() }
}
mod net_Ending_ {
    use super::super::*;
    fn variants(it: net::Ending) { match it {
        net::Ending::Finished(a) => { let _: (net::Verdict,) = (a,); }
        net::Ending::Quit => {}
        net::Ending::Failed(a) => { let _: (net::Failure,) = (a,); }
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Eq + Send + Sync>() {} is::<net::Ending>() }
}
mod net_Error_ {
    use super::super::*;
    fn kind(it: &net::Error) -> net::ErrorKind { <net::Error>::kind(it) }
    fn traits() { fn is<X: Clone + Debug + Display + std::error::Error + PartialEq + Eq + Send + Sync>() {} is::<net::Error>() }
}
mod net_ErrorKind_ {
    use super::super::*;
    fn variants(it: net::ErrorKind) { match it {
        net::ErrorKind::Input => {}
        net::ErrorKind::Untrusted => {}
        net::ErrorKind::Refused => {}
        net::ErrorKind::Unreachable => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Copy + Eq + Send + Sync>() {} is::<net::ErrorKind>() }
}
mod net_Event_ {
    use super::super::*;
    fn variants(it: net::Event) { match it {
        net::Event::Joined { seat, .. } => { let _: (Option<SeatId>,) = (seat,); }
        net::Event::Lobby(a) => { let _: (net::Lobby,) = (a,); }
        net::Event::Started => {}
        net::Event::Chat { from, team_only, text, .. } => { let _: (Option<SeatId>, bool, String,) = (from, team_only, text,); }
        net::Event::Paused(a) => { let _: (SeatId,) = (a,); }
        net::Event::Resumed(a) => { let _: (Option<SeatId>,) = (a,); }
        net::Event::Speed(a) => { let _: (u32,) = (a,); }
        net::Event::Lagging(a) => { let _: (Vec<SeatId>,) = (a,); }
        net::Event::Away(a) => { let _: (SeatId,) = (a,); }
        net::Event::Left(a, b) => { let _: (SeatId, LeaveReason,) = (a, b,); }
        net::Event::Returned(a) => { let _: (SeatId,) = (a,); }
        net::Event::HostChanged { host, majority, .. } => { let _: (SeatId, bool,) = (host, majority,); }
        net::Event::LinkLost => {}
        net::Event::Reconnected => {}
        net::Event::Expired(a) => { let _: (net::CommandId,) = (a,); }
        net::Event::Desync(a) => { let _: (net::DesyncReport,) = (a,); }
        net::Event::Repaired => {}
        net::Event::Denied(a) => { let _: (String,) = (a,); }
        net::Event::Ended(a) => { let _: (net::Ending,) = (a,); }
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Eq + Send + Sync>() {} is::<net::Event>() }
}
mod net_Failure_ {
    use super::super::*;
    fn variants(it: net::Failure) { match it {
        net::Failure::Refused(a) => { let _: (String,) = (a,); }
        net::Failure::Unreachable => {}
        net::Failure::LostContact => {}
        net::Failure::Forked => {}
        net::Failure::Protocol(a) => { let _: (String,) = (a,); }
        net::Failure::Game(a) => { let _: (String,) = (a,); }
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + Display + std::error::Error + PartialEq + Eq + Send + Sync>() {} is::<net::Failure>() }
}
mod net_Fingerprint_ {
    use super::super::*;
    const fn from_bytes(bytes: [u8; 32]) -> net::Fingerprint { <net::Fingerprint>::from_bytes(bytes) }
    const fn as_bytes<'s>(it: &'s net::Fingerprint) -> &'s [u8; 32] { <net::Fingerprint>::as_bytes(it) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + Display + FromStr + Hash + Ord + PartialEq + PartialOrd + Serialize + Copy + Eq + Send + Sync>() {} is::<net::Fingerprint>() }
    fn traits2() { fn is<X: From<net::Fingerprint>>() {} is::<net::transport::PeerId>() }
    fn traits3() { fn is<X: From<net::Fingerprint>>() {} is::<net::Trust>() }
}
mod net_Identity_ {
    use super::super::*;
    fn generate() -> net::Identity { <net::Identity>::generate() }
    fn load_or_create(path: impl AsRef<Path>) -> Result<net::Identity, net::Error> { <net::Identity>::load_or_create(path) }
    fn load_certificate(chain: impl AsRef<Path>, key: impl AsRef<Path>) -> Result<net::Identity, net::Error> { <net::Identity>::load_certificate(chain, key) }
    fn fingerprint(it: &net::Identity) -> net::Fingerprint { <net::Identity>::fingerprint(it) }
    fn traits() { fn is<X: Clone + Debug + Send + Sync>() {} is::<net::Identity>() }
}
mod net_Late_ {
    use super::super::*;
    fn variants(it: net::Late) { match it {
        net::Late::Merge => {}
        net::Late::Wait => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<net::Late>() }
}
mod net_Limits_ {
    use super::super::*;
    fn fields(it: net::Limits) { let _: u32 = it.seats; let _: u32 = it.spectators; let _: u32 = it.setup_bytes; let _: u32 = it.snapshot_bytes; let _: u32 = it.log_bytes; let _: u32 = it.command_bytes; let _: u32 = it.commands_per_second; let _: u32 = it.command_bytes_per_second; let _: u32 = it.turns_per_second; }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<net::Limits>() }
}
mod net_Listing_ {
    use super::super::*;
    fn fields(it: net::Listing) { let _: String = it.name; let _: String = it.game; let _: u32 = it.revision; let _: String = it.phase; let _: u32 = it.seats; let _: u32 = it.players; let _: u32 = it.spectators; let _: u64 = it.turns; let _: bool = it.locked; }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<net::Listing>() }
}
mod net_Lobby_ {
    use super::super::*;
    fn seats<'s>(it: &'s net::Lobby) -> &'s [net::LobbySeat] { <net::Lobby>::seats(it) }
    fn owner(it: &net::Lobby) -> Option<SeatId> { <net::Lobby>::owner(it) }
    fn is_closed(it: &net::Lobby) -> bool { <net::Lobby>::is_closed(it) }
    fn is_resumed(it: &net::Lobby) -> bool { <net::Lobby>::is_resumed(it) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<net::Lobby>() }
}
mod net_LobbySeat_ {
    use super::super::*;
    fn seat<'s>(it: &'s net::LobbySeat) -> &'s Seat { <net::LobbySeat>::seat(it) }
    fn identity(it: &net::LobbySeat) -> Option<net::transport::PeerId> { <net::LobbySeat>::identity(it) }
    fn is_open(it: &net::LobbySeat) -> bool { <net::LobbySeat>::is_open(it) }
    fn is_ready(it: &net::LobbySeat) -> bool { <net::LobbySeat>::is_ready(it) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<net::LobbySeat>() }
}
mod net_MatchConfig_ {
    use super::super::*;
    fn new(header: Header, settings: net::Settings) -> net::MatchConfig { <net::MatchConfig>::new(header, settings) }
    fn with_seed(it: net::MatchConfig, seed: u64) -> net::MatchConfig { <net::MatchConfig>::with_seed(it, seed) }
    fn header<'s>(it: &'s net::MatchConfig) -> &'s Header { <net::MatchConfig>::header(it) }
    fn settings<'s>(it: &'s net::MatchConfig) -> &'s net::Settings { <net::MatchConfig>::settings(it) }
    fn validate(it: &net::MatchConfig, limits: &net::Limits) -> Result<(), net::ConfigError> { <net::MatchConfig>::validate(it, limits) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<net::MatchConfig>() }
}
mod net_Options_ {
    use super::super::*;
    fn new(match_name: impl Into<String>) -> net::Options { <net::Options>::new(match_name) }
    fn with_player_name(it: net::Options, name: impl Into<String>) -> net::Options { <net::Options>::with_player_name(it, name) }
    fn with_identity(it: net::Options, identity: net::Identity) -> net::Options { <net::Options>::with_identity(it, identity) }
    fn with_password(it: net::Options, password: impl Into<String>) -> net::Options { <net::Options>::with_password(it, password) }
    fn with_ticket(it: net::Options, ticket: impl Into<String>) -> net::Options { <net::Options>::with_ticket(it, ticket) }
    fn with_replay(it: net::Options, path: impl Into<PathBuf>) -> net::Options { <net::Options>::with_replay(it, path) }
    fn with_auto_ready(it: net::Options, auto_ready: bool) -> net::Options { <net::Options>::with_auto_ready(it, auto_ready) }
    fn spectating(it: net::Options) -> net::Options { <net::Options>::spectating(it) }
    fn creating(it: net::Options, config: net::MatchConfig) -> net::Options { <net::Options>::creating(it, config) }
    fn resuming(it: net::Options, turns: impl IntoIterator<Item = Turn>) -> net::Options { <net::Options>::resuming(it, turns) }
    fn traits() { fn is<X: Clone + Send + Sync>() {} is::<net::Options>() }
}
mod net_Peer_ {
    use super::super::*;
    fn host(game: Game, listen: &str, config: net::MatchConfig, options: net::Options) -> Result<net::Peer, net::Error> { <net::Peer>::host(game, listen, config, options) }
    fn join(game: Game, address: &str, trust: impl Into<net::Trust>, options: net::Options) -> Result<net::Peer, net::Error> { <net::Peer>::join(game, address, trust, options) }
    fn address(it: &net::Peer) -> SocketAddr { <net::Peer>::address(it) }
    fn fingerprint(it: &net::Peer) -> net::Fingerprint { <net::Peer>::fingerprint(it) }
    fn poll_step(it: &mut net::Peer) -> Option<net::Step> { <net::Peer>::poll_step(it) }
    fn answer(it: &mut net::Peer, answer: net::Answer) { <net::Peer>::answer(it, answer) }
    fn forecast(it: &mut net::Peer, forecast: &mut rollback::Forecast) { <net::Peer>::forecast(it, forecast) }
    fn report_rollback(it: &mut net::Peer, ticks: u64) { <net::Peer>::report_rollback(it, ticks) }
    fn report_over(it: &mut net::Peer) { <net::Peer>::report_over(it) }
    fn report_defeated(it: &mut net::Peer) { <net::Peer>::report_defeated(it) }
    fn poll_event(it: &mut net::Peer) -> Option<net::Event> { <net::Peer>::poll_event(it) }
    fn submit(it: &mut net::Peer, command: Vec<u8>) -> Result<net::CommandId, net::SubmitError> { <net::Peer>::submit(it, command) }
    fn submit_for(it: &mut net::Peer, seat: SeatId, command: Vec<u8>) -> Result<net::CommandId, net::SubmitError> { <net::Peer>::submit_for(it, seat, command) }
    fn set_input(it: &mut net::Peer, input: Vec<u8>) -> Result<(), net::SubmitError> { <net::Peer>::set_input(it, input) }
    fn set_input_for(it: &mut net::Peer, seat: SeatId, input: Vec<u8>) -> Result<(), net::SubmitError> { <net::Peer>::set_input_for(it, seat, input) }
    fn request(it: &mut net::Peer, request: net::Request) { <net::Peer>::request(it, request) }
    fn quit(it: &mut net::Peer) { <net::Peer>::quit(it) }
    fn seat(it: &net::Peer) -> Option<SeatId> { <net::Peer>::seat(it) }
    fn lobby(it: &net::Peer) -> Option<net::Lobby> { <net::Peer>::lobby(it) }
    fn settings(it: &net::Peer) -> Option<net::Settings> { <net::Peer>::settings(it) }
    fn bots(it: &net::Peer) -> Vec<SeatId> { <net::Peer>::bots(it) }
    fn hosting_player(it: &net::Peer) -> Option<SeatId> { <net::Peer>::hosting_player(it) }
    fn is_paused(it: &net::Peer) -> bool { <net::Peer>::is_paused(it) }
    fn tick_progress(it: &net::Peer) -> f32 { <net::Peer>::tick_progress(it) }
    fn header(it: &net::Peer) -> Option<Header> { <net::Peer>::header(it) }
    fn is_current(it: &net::Peer) -> bool { <net::Peer>::is_current(it) }
    fn ending(it: &net::Peer) -> Option<net::Ending> { <net::Peer>::ending(it) }
    fn report(it: &net::Peer) -> net::Report { <net::Peer>::report(it) }
    fn take_latency(it: &mut net::Peer) -> Option<Duration> { <net::Peer>::take_latency(it) }
    fn delay_ticks(it: &net::Peer) -> u32 { <net::Peer>::delay_ticks(it) }
    fn recording_trouble(it: &net::Peer) -> Option<String> { <net::Peer>::recording_trouble(it) }
    fn wait(it: &net::Peer, limit: Duration) { <net::Peer>::wait(it, limit) }
    fn close(it: &mut net::Peer) -> std::io::Result<()> { <net::Peer>::close(it) }
    fn traits() { fn is<X: Send + Sync>() {} is::<net::Peer>() }
}
mod net_Recording_ {
    use super::super::*;
    fn new(recorder: replay::Recorder, name: impl Into<String>) -> net::Recording { <net::Recording>::new(recorder, name) }
    fn with_creator(it: net::Recording, creator: replay::Creator) -> net::Recording { <net::Recording>::with_creator(it, creator) }
    fn signed_by(it: net::Recording, key: replay::SigningKey) -> net::Recording { <net::Recording>::signed_by(it, key) }
    fn add(it: &net::Recording, record: net::transport::Record) { <net::Recording>::add(it, record) }
    fn trouble(it: &net::Recording) -> Option<String> { <net::Recording>::trouble(it) }
    fn close(it: net::Recording) -> Result<(), std::io::Error> { <net::Recording>::close(it) }
    fn traits() { fn is<X: Send + Sync>() {} is::<net::Recording>() }
}

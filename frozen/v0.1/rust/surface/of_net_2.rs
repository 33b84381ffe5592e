mod net_Report_ {
    use super::super::*;
    fn fields(it: net::Report) { let _: Option<SeatId> = it.player; let _: u64 = it.turns; let _: Option<StateHash> = it.final_hash; let _: u64 = it.commands_sent; let _: u64 = it.commands_executed; let _: u64 = it.commands_pending; let _: u64 = it.commands_expired; let _: u64 = it.commands_merged; let _: u64 = it.inputs_merged; let _: Option<u64> = it.latency_p50_ms; let _: Option<u64> = it.latency_p99_ms; let _: u64 = it.stall_ms; let _: u64 = it.bytes_up; let _: u64 = it.bytes_down; let _: u64 = it.reconnects; let _: u64 = it.desyncs; let _: u64 = it.repairs; let _: u64 = it.rollbacks; let _: u64 = it.rollback_ticks; let _: u64 = it.predicted_ticks; }
    fn traits() { fn is<X: Clone + Debug + Default + PartialEq + Send + Sync>() {} is::<net::Report>() }
}
mod net_Request_ {
    use super::super::*;
    fn variants(it: net::Request) { match it {
        net::Request::SetName(a, b) => { let _: (SeatId, String,) = (a, b,); }
        net::Request::SetTeam(a, b) => { let _: (SeatId, u16,) = (a, b,); }
        net::Request::SetOption(a, b, c) => { let _: (SeatId, String, String,) = (a, b, c,); }
        net::Request::SetReady(a) => { let _: (bool,) = (a,); }
        net::Request::SetOccupant(a, b) => { let _: (SeatId, Occupant,) = (a, b,); }
        net::Request::SetSetup(a) => { let _: (Vec<u8>,) = (a,); }
        net::Request::Kick(a) => { let _: (SeatId,) = (a,); }
        net::Request::Start => {}
        net::Request::Chat(a) => { let _: (String,) = (a,); }
        net::Request::TeamChat(a) => { let _: (String,) = (a,); }
        net::Request::Pause => {}
        net::Request::Resume => {}
        net::Request::SetSpeed(a) => { let _: (u32,) = (a,); }
        net::Request::VoteDrop(a) => { let _: (SeatId,) = (a,); }
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<net::Request>() }
}
mod net_Settings_ {
    use super::super::*;
    fn fields(it: net::Settings) { let _: net::Topology = it.topology; let _: net::Late = it.late; let _: net::SyncMode = it.sync; let _: u32 = it.window_ticks; let _: u32 = it.speed_permille; let _: Option<u32> = it.delay_ticks; let _: Option<u32> = it.max_age_ms; let _: u32 = it.hash_interval; let _: bool = it.snapshots; let _: bool = it.host_referees; let _: bool = it.auto_start; let _: u32 = it.broadcast_delay_ms; let _: u32 = it.pauses; let _: u32 = it.max_pause_ms; let _: u32 = it.load_timeout_ms; let _: u32 = it.away_timeout_ms; let _: u32 = it.drop_timeout_ms; let _: u32 = it.host_timeout_ms; let _: u32 = it.alone_timeout_ms; let _: u32 = it.give_up_ms; let _: u32 = it.max_repairs; let _: u32 = it.max_command_bytes; let _: u32 = it.commands_per_second; let _: u32 = it.command_bytes_per_second; let _: u32 = it.min_update_rate; let _: u32 = it.max_update_rate; let _: u32 = it.min_send_rate; let _: u32 = it.max_send_rate; let _: u32 = it.min_byte_rate; let _: u32 = it.max_byte_rate; let _: u32 = it.max_rewind_ms; let _: bool = it.spectators_see_all; }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<net::Settings>() }
}
mod net_Step_ {
    use super::super::*;
    fn variants(it: net::Step) { match it {
        net::Step::Start(a) => { let _: (Arc<net::Charter>,) = (a,); }
        net::Step::Turn { turn, is_past, .. } => { let _: (Turn, bool,) = (turn, is_past,); }
        net::Step::Tick => {}
        net::Step::Hash => {}
        net::Step::Save => {}
        net::Step::Load(a) => { let _: (Arc<[u8]>,) = (a,); }
        net::Step::Compare(a) => { let _: (net::DesyncStates,) = (a,); }
        net::Step::Finish => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Eq + Send + Sync>() {} is::<net::Step>() }
}
mod net_SubmitError_ {
    use super::super::*;
    fn variants(it: net::SubmitError) { match it {
        net::SubmitError::NotPlaying => {}
        net::SubmitError::TooLong { bytes, limit, .. } => { let _: (usize, usize,) = (bytes, limit,); }
        net::SubmitError::Busy => {}
        net::SubmitError::NotOwnBot => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + Display + std::error::Error + PartialEq + Eq + Send + Sync>() {} is::<net::SubmitError>() }
}
mod net_SyncMode_ {
    use super::super::*;
    fn variants(it: net::SyncMode) { match it {
        net::SyncMode::Lockstep => {}
        net::SyncMode::Rollback => {}
        net::SyncMode::State => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<net::SyncMode>() }
}
mod net_Topology_ {
    use super::super::*;
    fn variants(it: net::Topology) { match it {
        net::Topology::Relay => {}
        net::Topology::Mesh => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<net::Topology>() }
}
mod net_Trust_ {
    use super::super::*;
    fn fingerprint(fingerprint: net::Fingerprint) -> net::Trust { <net::Trust>::fingerprint(fingerprint) }
    fn authority(path: impl AsRef<Path>) -> Result<net::Trust, net::Error> { <net::Trust>::authority(path) }
    fn system() -> Result<net::Trust, net::Error> { <net::Trust>::system() }
    fn traits() { fn is<X: Clone + Debug + From<net::Fingerprint> + Send + Sync>() {} is::<net::Trust>() }
}
mod net_Verdict_ {
    use super::super::*;
    fn confirmation(it: &net::Verdict) -> net::Confirmation { <net::Verdict>::confirmation(it) }
    fn turns(it: &net::Verdict) -> u64 { <net::Verdict>::turns(it) }
    fn outcome<'s>(it: &'s net::Verdict) -> &'s Outcome { <net::Verdict>::outcome(it) }
    fn final_hash(it: &net::Verdict) -> Option<StateHash> { <net::Verdict>::final_hash(it) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<net::Verdict>() }
    fn traits2() { fn is<X: From<&'static net::Verdict>>() {} is::<replay::Footer>() }
}
mod net_list_matches_ {
    use super::super::*;
    fn list_matches(address: &str, trust: impl Into<net::Trust>) -> Result<Vec<net::Listing>, net::Error> { net::list_matches(address, trust) }
}
mod net_transport_Action_ {
    use super::super::*;
    fn variants(it: net::transport::Action) { match it {
        net::transport::Action::Datagram(a, b) => { let _: (net::transport::ConnId, Vec<u8>,) = (a, b,); }
        net::transport::Action::Message(a, b) => { let _: (net::transport::ConnId, Vec<u8>,) = (a, b,); }
        net::transport::Action::Dial(a, b) => { let _: (net::transport::ConnId, net::transport::DialTarget,) = (a, b,); }
        net::transport::Action::Close(a) => { let _: (net::transport::ConnId,) = (a,); }
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Eq + Send + Sync>() {} is::<net::transport::Action>() }
}
mod net_transport_Client_ {
    use super::super::*;
    fn new<S>() -> net::transport::Client<S> where S: Simulation { <net::transport::Client<S>>::new() }
    fn enable_state_sync<S>(it: &mut net::transport::Client<S>, sync: sync::StateSync<S>) where S: Simulation, S: sync::Replicated { <net::transport::Client<S>>::enable_state_sync(it, sync) }
    fn update<S>(it: &mut net::transport::Client<S>, peer: &mut impl net::transport::PeerAccess) -> u32 where S: Simulation { <net::transport::Client<S>>::update(it, peer) }
    fn update_with<S>(it: &mut net::transport::Client<S>, peer: &mut impl net::transport::PeerAccess, after_turn: impl FnMut(&net::transport::Client<S>)) -> u32 where S: Simulation { <net::transport::Client<S>>::update_with(it, peer, after_turn) }
    fn state<'s, S>(it: &'s net::transport::Client<S>) -> Option<&'s S> where S: Simulation { <net::transport::Client<S>>::state(it) }
    fn runner<'s, S>(it: &'s net::transport::Client<S>) -> Option<&'s Runner<S>> where S: Simulation { <net::transport::Client<S>>::runner(it) }
    fn confirmed<'s, S>(it: &'s net::transport::Client<S>) -> Option<&'s Runner<S>> where S: Simulation { <net::transport::Client<S>>::confirmed(it) }
    fn correction<'s, S>(it: &'s net::transport::Client<S>) -> Option<rollback::Correction<'s, S>> where S: Simulation { <net::transport::Client<S>>::correction(it) }
    fn seat<S>(it: &net::transport::Client<S>) -> Option<SeatId> where S: Simulation { <net::transport::Client<S>>::seat(it) }
    fn drain_events<S>(it: &mut net::transport::Client<S>) -> impl Iterator<Item = S::Event> where S: Simulation { <net::transport::Client<S>>::drain_events(it) }
    fn drain_marked_events<S>(it: &mut net::transport::Client<S>) -> impl Iterator<Item = rollback::MarkedEvent<S::Event>> where S: Simulation { <net::transport::Client<S>>::drain_marked_events(it) }
    fn decode_states<S>(it: &net::transport::Client<S>, states: &net::DesyncStates) -> Option<(S, S)> where S: Simulation { <net::transport::Client<S>>::decode_states(it, states) }
    fn send<S>(it: &net::transport::Client<S>, peer: &mut impl net::transport::PeerAccess, command: &S::Command) -> Result<net::CommandId, net::SubmitError> where S: Simulation { <net::transport::Client<S>>::send(it, peer, command) }
    fn send_for<S>(it: &net::transport::Client<S>, peer: &mut impl net::transport::PeerAccess, bot: SeatId, command: &S::Command) -> Result<net::CommandId, net::SubmitError> where S: Simulation { <net::transport::Client<S>>::send_for(it, peer, bot, command) }
    fn set_input<S>(it: &net::transport::Client<S>, peer: &mut impl net::transport::PeerAccess, input: &S::Input) -> Result<(), net::SubmitError> where S: Simulation { <net::transport::Client<S>>::set_input(it, peer, input) }
    fn set_input_for<S>(it: &net::transport::Client<S>, peer: &mut impl net::transport::PeerAccess, bot: SeatId, input: &S::Input) -> Result<(), net::SubmitError> where S: Simulation { <net::transport::Client<S>>::set_input_for(it, peer, bot, input) }
    fn inject_desync<S>(it: &mut net::transport::Client<S>, turn: u64, change: impl FnOnce(&mut S) + Send + 'static) where S: Simulation { <net::transport::Client<S>>::inject_desync(it, turn, change) }
    fn traits() { fn is<X: Default + Send>() {} is::<net::transport::Client<arena::Arena>>() }
}
mod net_transport_ConnEvent_ {
    use super::super::*;
    fn variants<'a>(it: net::transport::ConnEvent<'a>) { match it {
        net::transport::ConnEvent::Accepted(a) => { let _: (net::transport::Remote,) = (a,); }
        net::transport::ConnEvent::Connected => {}
        net::transport::ConnEvent::Datagram(a) => { let _: (&'a [u8],) = (a,); }
        net::transport::ConnEvent::Message(a) => { let _: (&'a [u8],) = (a,); }
        net::transport::ConnEvent::Moved(a) => { let _: (&'a str,) = (a,); }
        net::transport::ConnEvent::Closed => {}
        net::transport::ConnEvent::Refused(a) => { let _: (&'a str,) = (a,); }
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Eq + Send + Sync>() {} is::<net::transport::ConnEvent<'static>>() }
}
mod net_transport_ConnId_ {
    use super::super::*;
    fn fields(it: net::transport::ConnId) { let _: u64 = it.0; }
    fn literal(it: net::transport::ConnId) -> net::transport::ConnId { net::transport::ConnId { 0: it.0 } }
    fn traits() { fn is<X: Clone + Debug + Hash + Ord + PartialEq + PartialOrd + Copy + Eq + Send + Sync>() {} is::<net::transport::ConnId>() }
}
mod net_transport_DialTarget_ {
    use super::super::*;
    fn variants(it: net::transport::DialTarget) { match it {
        net::transport::DialTarget::Origin => {}
        net::transport::DialTarget::Peer(a) => { let _: (net::transport::Remote,) = (a,); }
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Eq + Send + Sync>() {} is::<net::transport::DialTarget>() }
}
mod net_transport_HostOptions_ {
    use super::super::*;
    fn new(match_id: [u8; 16]) -> net::transport::HostOptions { <net::transport::HostOptions>::new(match_id) }
    fn with_limits(it: net::transport::HostOptions, limits: net::Limits) -> net::transport::HostOptions { <net::transport::HostOptions>::with_limits(it, limits) }
    fn traits() { fn is<X: Clone + Send + Sync>() {} is::<net::transport::HostOptions>() }
}
mod net_transport_MAX_DATAGRAM_ {
    use super::super::*;
    const IT: usize = net::transport::MAX_DATAGRAM;
}
mod net_transport_MAX_MESSAGE_FROM_HOST_ {
    use super::super::*;
    const IT: usize = net::transport::MAX_MESSAGE_FROM_HOST;
}
mod net_transport_MAX_MESSAGE_TO_HOST_ {
    use super::super::*;
    const IT: usize = net::transport::MAX_MESSAGE_TO_HOST;
}
mod net_transport_Machine_ {
    use super::super::*;
    #[derive(Clone, Serialize, Deserialize)] struct Least;
    impl net::transport::Machine for Least {
        fn handle(&mut self, now: net::transport::Time, conn: net::transport::ConnId, event: net::transport::ConnEvent<'_>) { loop {} }
        fn handle_timeout(&mut self, now: net::transport::Time) { loop {} }
        fn poll_timeout(&self) -> Option<net::transport::Time> { loop {} }
        fn poll_action(&mut self) -> Option<net::transport::Action> { loop {} }
        fn poll_record(&mut self) -> Option<net::transport::Record> { loop {} }
        fn is_finished(&self) -> bool { loop {} }
    }
}
mod net_transport_Peer_ {
    use super::super::*;
    fn join(now: net::transport::Time, options: net::transport::PeerOptions) -> net::transport::Peer { <net::transport::Peer>::join(now, options) }
    fn host(now: net::transport::Time, options: net::transport::PeerOptions, config: net::MatchConfig, host: net::transport::HostOptions) -> Result<net::transport::Peer, net::ConfigError> { <net::transport::Peer>::host(now, options, config, host) }
    fn resume(now: net::transport::Time, options: net::transport::PeerOptions, config: net::MatchConfig, turns: impl IntoIterator<Item = Turn>, host: net::transport::HostOptions) -> Result<net::transport::Peer, net::ConfigError> { <net::transport::Peer>::resume(now, options, config, turns, host) }
    fn poll_step(it: &mut net::transport::Peer, now: net::transport::Time) -> Option<net::Step> { <net::transport::Peer>::poll_step(it, now) }
    fn answer(it: &mut net::transport::Peer, now: net::transport::Time, answer: net::Answer) { <net::transport::Peer>::answer(it, now, answer) }
    fn next_step_at(it: &net::transport::Peer, now: net::transport::Time) -> Option<net::transport::Time> { <net::transport::Peer>::next_step_at(it, now) }
    fn forecast(it: &mut net::transport::Peer, now: net::transport::Time, forecast: &mut rollback::Forecast) { <net::transport::Peer>::forecast(it, now, forecast) }
    fn report_rollback(it: &mut net::transport::Peer, ticks: u64) { <net::transport::Peer>::report_rollback(it, ticks) }
    fn report_over(it: &mut net::transport::Peer) { <net::transport::Peer>::report_over(it) }
    fn report_defeated(it: &mut net::transport::Peer) { <net::transport::Peer>::report_defeated(it) }
    fn submit(it: &mut net::transport::Peer, now: net::transport::Time, command: Vec<u8>) -> Result<net::CommandId, net::SubmitError> { <net::transport::Peer>::submit(it, now, command) }
    fn submit_for(it: &mut net::transport::Peer, now: net::transport::Time, bot: SeatId, command: Vec<u8>) -> Result<net::CommandId, net::SubmitError> { <net::transport::Peer>::submit_for(it, now, bot, command) }
    fn set_input(it: &mut net::transport::Peer, now: net::transport::Time, input: Vec<u8>) -> Result<(), net::SubmitError> { <net::transport::Peer>::set_input(it, now, input) }
    fn set_input_for(it: &mut net::transport::Peer, now: net::transport::Time, bot: SeatId, input: Vec<u8>) -> Result<(), net::SubmitError> { <net::transport::Peer>::set_input_for(it, now, bot, input) }
    fn request(it: &mut net::transport::Peer, now: net::transport::Time, request: net::Request) { <net::transport::Peer>::request(it, now, request) }
    fn quit(it: &mut net::transport::Peer, now: net::transport::Time) { <net::transport::Peer>::quit(it, now) }
    fn poll_event(it: &mut net::transport::Peer) -> Option<net::Event> { <net::transport::Peer>::poll_event(it) }
    fn seat(it: &net::transport::Peer) -> Option<SeatId> { <net::transport::Peer>::seat(it) }
    fn header<'s>(it: &'s net::transport::Peer) -> Option<&'s Header> { <net::transport::Peer>::header(it) }
    fn settings<'s>(it: &'s net::transport::Peer) -> Option<&'s net::Settings> { <net::transport::Peer>::settings(it) }
    fn lobby<'s>(it: &'s net::transport::Peer) -> Option<&'s net::Lobby> { <net::transport::Peer>::lobby(it) }
    fn bots(it: &net::transport::Peer) -> Vec<SeatId> { <net::transport::Peer>::bots(it) }
    fn hosting_player(it: &net::transport::Peer) -> Option<SeatId> { <net::transport::Peer>::hosting_player(it) }
    fn is_current(it: &net::transport::Peer) -> bool { <net::transport::Peer>::is_current(it) }
    fn is_paused(it: &net::transport::Peer) -> bool { <net::transport::Peer>::is_paused(it) }
    fn delay_ticks(it: &net::transport::Peer) -> u32 { <net::transport::Peer>::delay_ticks(it) }
    fn tick_progress_permille(it: &net::transport::Peer, now: net::transport::Time) -> u32 { <net::transport::Peer>::tick_progress_permille(it, now) }
    fn ending<'s>(it: &'s net::transport::Peer) -> Option<&'s net::Ending> { <net::transport::Peer>::ending(it) }
    fn take_latency(it: &mut net::transport::Peer) -> Option<Duration> { <net::transport::Peer>::take_latency(it) }
    fn report(it: &net::transport::Peer) -> net::Report { <net::transport::Peer>::report(it) }
    fn traits() { fn is<X: net::transport::Machine + Send>() {} is::<net::transport::Peer>() }
}
mod net_transport_PeerAccess_ {
    use super::super::*;
    #[derive(Clone, Serialize, Deserialize)] struct Least;
    impl net::transport::PeerAccess for Least {
        fn with<R>(&mut self, action: impl FnOnce(&mut net::transport::Peer, net::transport::Time) -> R) -> R { loop {} }
    }
}
mod net_transport_PeerId_ {
    use super::super::*;
    fn fields(it: net::transport::PeerId) { let _: [u8; 32] = it.0; }
    fn literal(it: net::transport::PeerId) -> net::transport::PeerId { net::transport::PeerId { 0: it.0 } }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + Display + From<net::Fingerprint> + Hash + Ord + PartialEq + PartialOrd + Serialize + Copy + Eq + Send + Sync>() {} is::<net::transport::PeerId>() }
}
mod net_transport_PeerOptions_ {
    use super::super::*;
    fn new(game: Game, identity: net::transport::PeerId, session: u64) -> net::transport::PeerOptions { <net::transport::PeerOptions>::new(game, identity, session) }
    fn with_player_name(it: net::transport::PeerOptions, name: impl Into<String>) -> net::transport::PeerOptions { <net::transport::PeerOptions>::with_player_name(it, name) }
    fn with_spectating(it: net::transport::PeerOptions, spectating: bool) -> net::transport::PeerOptions { <net::transport::PeerOptions>::with_spectating(it, spectating) }
    fn with_auto_ready(it: net::transport::PeerOptions, auto_ready: bool) -> net::transport::PeerOptions { <net::transport::PeerOptions>::with_auto_ready(it, auto_ready) }
    fn traits() { fn is<X: Clone + Debug + Send + Sync>() {} is::<net::transport::PeerOptions>() }
}
mod net_transport_Record_ {
    use super::super::*;
    fn variants(it: net::transport::Record) { match it {
        net::transport::Record::Started(a) => { let _: (Arc<net::Charter>,) = (a,); }
        net::transport::Record::Turn(a) => { let _: (Turn,) = (a,); }
        net::transport::Record::Hash { turn, short, full, .. } => { let _: (u64, u32, Option<StateHash>,) = (turn, short, full,); }
        net::transport::Record::Ended(a) => { let _: (net::Verdict,) = (a,); }
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Eq + Send + Sync>() {} is::<net::transport::Record>() }
}
mod net_transport_Remote_ {
    use super::super::*;
    fn new(identity: net::transport::PeerId, address: impl Into<String>) -> net::transport::Remote { <net::transport::Remote>::new(identity, address) }
    fn with_seat(it: net::transport::Remote, seat: Option<SeatId>) -> net::transport::Remote { <net::transport::Remote>::with_seat(it, seat) }
    fn identity(it: &net::transport::Remote) -> net::transport::PeerId { <net::transport::Remote>::identity(it) }
    fn address<'s>(it: &'s net::transport::Remote) -> &'s str { <net::transport::Remote>::address(it) }
    fn seat(it: &net::transport::Remote) -> Option<SeatId> { <net::transport::Remote>::seat(it) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<net::transport::Remote>() }
}
mod net_transport_Time_ {
    use super::super::*;
    const fn from_micros(micros: u64) -> net::transport::Time { <net::transport::Time>::from_micros(micros) }
    const fn as_micros(it: net::transport::Time) -> u64 { <net::transport::Time>::as_micros(it) }
    fn traits() { fn is<X: Clone + Debug + Default + From<Duration> + Hash + Ord + PartialEq + PartialOrd + Copy + Eq + Send + Sync>() {} is::<net::transport::Time>() }
}

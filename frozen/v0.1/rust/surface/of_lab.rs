mod lab_CommandTrace_ {
    use super::super::*;
    fn parse(text: &str) -> Result<lab::CommandTrace, lab::ParseError> { <lab::CommandTrace>::parse(text) }
    fn players(it: &lab::CommandTrace) -> u16 { <lab::CommandTrace>::players(it) }
    fn duration(it: &lab::CommandTrace) -> Duration { <lab::CommandTrace>::duration(it) }
    fn commands<'s>(it: &'s lab::CommandTrace, seat: SeatId) -> &'s [(Duration, usize)] { <lab::CommandTrace>::commands(it, seat) }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Eq + Send + Sync>() {} is::<lab::CommandTrace>() }
}
mod lab_Direction_ {
    use super::super::*;
    fn variants(it: lab::Direction) { match it {
        lab::Direction::Both => {}
        lab::Direction::Outward => {}
        lab::Direction::Inward => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Copy + Eq + Send + Sync>() {} is::<lab::Direction>() }
}
mod lab_Fault_ {
    use super::super::*;
    fn variants(it: lab::Fault) { match it {
        lab::Fault::Partition(a, b, c) => { let _: (Vec<lab::NodeId>, lab::Direction, Duration,) = (a, b, c,); }
        lab::Fault::Cut(a, b, c, d) => { let _: (lab::NodeId, lab::NodeId, lab::Direction, Duration,) = (a, b, c, d,); }
        lab::Fault::Crash(a, b) => { let _: (lab::NodeId, Option<Duration>,) = (a, b,); }
        lab::Fault::RelayCrash { downtime, lost_turns, .. } => { let _: (Duration, usize,) = (downtime, lost_turns,); }
        lab::Fault::Freeze(a, b) => { let _: (lab::NodeId, Duration,) = (a, b,); }
        lab::Fault::Hang(a, b) => { let _: (lab::NodeId, Duration,) = (a, b,); }
        lab::Fault::FrameInterval(a, b) => { let _: (lab::NodeId, Duration,) = (a, b,); }
        lab::Fault::TickCost(a, b) => { let _: (lab::NodeId, Duration,) = (a, b,); }
        lab::Fault::Move(a) => { let _: (lab::NodeId,) = (a,); }
        lab::Fault::Link(a, b) => { let _: (lab::NodeId, lab::LinkSpec,) = (a, b,); }
        lab::Fault::Garble(a, b) => { let _: (lab::NodeId, f64,) = (a, b,); }
        lab::Fault::Quit(a) => { let _: (lab::NodeId,) = (a,); }
        _ => {}
    } }
    fn outage(node: lab::NodeId, time: Duration) -> lab::Fault { <lab::Fault>::outage(node, time) }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Send + Sync>() {} is::<lab::Fault>() }
}
mod lab_GameLoop_ {
    use super::super::*;
    #[derive(Clone, Serialize, Deserialize)] struct Least;
    impl lab::GameLoop for Least {
        fn game(&self) -> Game { loop {} }
        fn frame(&mut self, peer: &mut net::transport::Peer, now: net::transport::Time) -> u32 { loop {} }
    }
    #[derive(Clone, Serialize, Deserialize)] struct Most;
    impl lab::GameLoop for Most {
        fn game(&self) -> Game { loop {} }
        fn frame(&mut self, peer: &mut net::transport::Peer, now: net::transport::Time) -> u32 { loop {} }
        fn wake_at(&self) -> Option<net::transport::Time> { loop {} }
        fn referee(&self) -> Option<lab::RelayReferee> { loop {} }
    }
}
mod lab_Hand_ {
    use super::super::*;
    fn seat<S>(it: &lab::Hand<S>) -> SeatId where S: Simulation { <lab::Hand<S>>::seat(it) }
    fn command<S>(it: &mut lab::Hand<S>, command: S::Command) where S: Simulation { <lab::Hand<S>>::command(it, command) }
    fn input<S>(it: &mut lab::Hand<S>, input: S::Input) where S: Simulation { <lab::Hand<S>>::input(it, input) }
    fn traits() { fn is<X: Send + Sync>() {} is::<lab::Hand<arena::Arena>>() }
}
mod lab_Hosting_ {
    use super::super::*;
    fn variants(it: lab::Hosting) { match it {
        lab::Hosting::Relay => {}
        lab::Hosting::RefereedRelay => {}
        lab::Hosting::Player => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + Default + PartialEq + Copy + Eq + Send + Sync>() {} is::<lab::Hosting>() }
}
mod lab_Lab_ {
    use super::super::*;
    fn run_to_end<G>(it: &mut lab::Lab<G>, limit: Duration) -> Result<(), lab::Violation> where G: lab::GameLoop { <lab::Lab<G>>::run_to_end(it, limit) }
    fn audit<G>(it: &lab::Lab<G>) -> Result<(), lab::Violation> where G: lab::GameLoop { <lab::Lab<G>>::audit(it) }
    fn inject<G>(it: &mut lab::Lab<G>, fault: lab::Fault) where G: lab::GameLoop { <lab::Lab<G>>::inject(it, fault) }
    fn new<G>(config: net::MatchConfig, hosting: lab::Hosting, make_game: impl FnMut(lab::NodeId) -> G + 'static) -> Result<lab::Lab<G>, net::ConfigError> where G: lab::GameLoop { <lab::Lab<G>>::new(config, hosting, make_game) }
    fn resume<G>(config: net::MatchConfig, earlier_turns: Vec<Turn>, hosting: lab::Hosting, make_game: impl FnMut(lab::NodeId) -> G + 'static) -> Result<lab::Lab<G>, net::ConfigError> where G: lab::GameLoop { <lab::Lab<G>>::resume(config, earlier_turns, hosting, make_game) }
    fn add<G>(it: &mut lab::Lab<G>, spec: lab::NodeSpec) -> lab::NodeId where G: lab::GameLoop { <lab::Lab<G>>::add(it, spec) }
    fn relay<G>(it: &lab::Lab<G>) -> Option<lab::NodeId> where G: lab::GameLoop { <lab::Lab<G>>::relay(it) }
    fn peers<G>(it: &lab::Lab<G>) -> impl Iterator<Item = lab::NodeId> where G: lab::GameLoop { <lab::Lab<G>>::peers(it) }
    fn plan<G>(it: &mut lab::Lab<G>, at: Duration, fault: lab::Fault) where G: lab::GameLoop { <lab::Lab<G>>::plan(it, at, fault) }
    fn keep_timeline<G>(it: &mut lab::Lab<G>) where G: lab::GameLoop { <lab::Lab<G>>::keep_timeline(it) }
    fn now<G>(it: &lab::Lab<G>) -> Duration where G: lab::GameLoop { <lab::Lab<G>>::now(it) }
    fn run_for<G>(it: &mut lab::Lab<G>, time: Duration) where G: lab::GameLoop { <lab::Lab<G>>::run_for(it, time) }
    fn run_until<G>(it: &mut lab::Lab<G>, limit: Duration, is_done: impl FnMut(&lab::Lab<G>) -> bool) -> bool where G: lab::GameLoop { <lab::Lab<G>>::run_until(it, limit, is_done) }
    fn is_over<G>(it: &lab::Lab<G>) -> bool where G: lab::GameLoop { <lab::Lab<G>>::is_over(it) }
    fn peer<'s, G>(it: &'s lab::Lab<G>, node: lab::NodeId) -> Option<&'s net::transport::Peer> where G: lab::GameLoop { <lab::Lab<G>>::peer(it, node) }
    fn game<'s, G>(it: &'s lab::Lab<G>, node: lab::NodeId) -> Option<&'s G> where G: lab::GameLoop { <lab::Lab<G>>::game(it, node) }
    fn act<G, R>(it: &mut lab::Lab<G>, node: lab::NodeId, action: impl FnOnce(&mut net::transport::Peer, &mut G, net::transport::Time) -> R) -> Option<R> where G: lab::GameLoop { <lab::Lab<G>>::act::<R>(it, node, action) }
    fn events<'s, G>(it: &'s lab::Lab<G>, node: lab::NodeId) -> &'s [(Duration, net::Event)] where G: lab::GameLoop { <lab::Lab<G>>::events(it, node) }
    fn records<'s, G>(it: &'s lab::Lab<G>, node: lab::NodeId) -> &'s [net::transport::Record] where G: lab::GameLoop { <lab::Lab<G>>::records(it, node) }
    fn turns<'s, G>(it: &'s lab::Lab<G>, node: lab::NodeId) -> impl Iterator<Item = &'s Turn> where G: lab::GameLoop { <lab::Lab<G>>::turns(it, node) }
    fn plot<G>(it: &lab::Lab<G>) -> String where G: lab::GameLoop { <lab::Lab<G>>::plot(it) }
}
mod lab_LinkSpec_ {
    use super::super::*;
    fn with_delay(it: lab::LinkSpec, delay: Duration) -> lab::LinkSpec { <lab::LinkSpec>::with_delay(it, delay) }
    fn with_jitter(it: lab::LinkSpec, jitter: Duration) -> lab::LinkSpec { <lab::LinkSpec>::with_jitter(it, jitter) }
    fn with_loss(it: lab::LinkSpec, share: f64) -> lab::LinkSpec { <lab::LinkSpec>::with_loss(it, share) }
    fn with_burst(it: lab::LinkSpec, packets: f64) -> lab::LinkSpec { <lab::LinkSpec>::with_burst(it, packets) }
    fn with_duplication(it: lab::LinkSpec, share: f64) -> lab::LinkSpec { <lab::LinkSpec>::with_duplication(it, share) }
    fn with_reordering(it: lab::LinkSpec, share: f64) -> lab::LinkSpec { <lab::LinkSpec>::with_reordering(it, share) }
    fn with_bits_per_second(it: lab::LinkSpec, rate: u64) -> lab::LinkSpec { <lab::LinkSpec>::with_bits_per_second(it, rate) }
    fn with_trace(it: lab::LinkSpec, trace: lab::Trace) -> lab::LinkSpec { <lab::LinkSpec>::with_trace(it, trace) }
    fn parse_with(text: &str, open: impl FnMut(&str) -> Result<lab::Trace, String>) -> Result<lab::LinkSpec, lab::ParseError> { <lab::LinkSpec>::parse_with(text, open) }
    fn traits() { fn is<X: Clone + Debug + Default + FromStr + PartialEq + Send + Sync>() {} is::<lab::LinkSpec>() }
}
mod lab_NodeId_ {
    use super::super::*;
    fn index(it: lab::NodeId) -> usize { <lab::NodeId>::index(it) }
    fn traits() { fn is<X: Clone + Debug + Hash + Ord + PartialEq + PartialOrd + Copy + Eq + Send + Sync>() {} is::<lab::NodeId>() }
}
mod lab_NodeSpec_ {
    use super::super::*;
    fn player(link: lab::LinkSpec) -> lab::NodeSpec { <lab::NodeSpec>::player(link) }
    fn spectator(link: lab::LinkSpec) -> lab::NodeSpec { <lab::NodeSpec>::spectator(link) }
    fn starting_after(it: lab::NodeSpec, time: Duration) -> lab::NodeSpec { <lab::NodeSpec>::starting_after(it, time) }
    fn with_auto_ready(it: lab::NodeSpec, auto_ready: bool) -> lab::NodeSpec { <lab::NodeSpec>::with_auto_ready(it, auto_ready) }
    fn with_clock(it: lab::NodeSpec, start: Duration, drift_ppm: i32) -> lab::NodeSpec { <lab::NodeSpec>::with_clock(it, start, drift_ppm) }
    fn traits() { fn is<X: Clone + Debug + Send + Sync>() {} is::<lab::NodeSpec>() }
}
mod lab_ParseError_ {
    use super::super::*;
    fn traits() { fn is<X: Clone + Debug + Display + std::error::Error + PartialEq + Eq + Send + Sync>() {} is::<lab::ParseError>() }
}
mod lab_RelayReferee_ {
    use super::super::*;
    fn of<S>(client: &net::transport::Client<S>) -> Option<lab::RelayReferee> where S: Simulation { <lab::RelayReferee>::of::<S>(client) }
    fn traits() { fn is<X: Send>() {} is::<lab::RelayReferee>() }
}
mod lab_Trace_ {
    use super::super::*;
    fn parse(text: &str) -> Result<lab::Trace, lab::ParseError> { <lab::Trace>::parse(text) }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Eq + Send + Sync>() {} is::<lab::Trace>() }
}
mod lab_Traffic_ {
    use super::super::*;
    const GAME: Game = <lab::Traffic>::GAME;
    fn new(trace: lab::CommandTrace) -> lab::Traffic { <lab::Traffic>::new(trace) }
    fn header(start: Start) -> Header { <lab::Traffic>::header(start) }
    fn traits() { fn is<X: lab::GameLoop + Send + Sync>() {} is::<lab::Traffic>() }
}
mod lab_Typed_ {
    use super::super::*;
    fn new<S>(seed: u64, brain: impl FnMut(&Runner<S>, &mut lab::Hand<S>) + 'static) -> lab::Typed<S> where S: Simulation { <lab::Typed<S>>::new(seed, brain) }
    fn with_state_sync<S>(it: lab::Typed<S>, sync: sync::StateSync<S>) -> lab::Typed<S> where S: Simulation, S: sync::Replicated { <lab::Typed<S>>::with_state_sync(it, sync) }
    fn client<'s, S>(it: &'s lab::Typed<S>) -> &'s net::transport::Client<S> where S: Simulation { <lab::Typed<S>>::client(it) }
    fn client_mut<'s, S>(it: &'s mut lab::Typed<S>) -> &'s mut net::transport::Client<S> where S: Simulation { <lab::Typed<S>>::client_mut(it) }
    fn traits() { fn is<X: lab::GameLoop>() {} is::<lab::Typed<arena::Arena>>() }
}
mod lab_Violation_ {
    use super::super::*;
    fn traits() { fn is<X: Clone + Debug + Display + std::error::Error + PartialEq + Eq + Send + Sync>() {} is::<lab::Violation>() }
}

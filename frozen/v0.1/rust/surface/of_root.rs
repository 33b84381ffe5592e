mod DecodeError_ {
    use super::super::*;
    fn traits() { fn is<X: Clone + Debug + Display + std::error::Error + PartialEq + Eq + Send + Sync>() {} is::<DecodeError>() }
}
mod EndReason_ {
    use super::super::*;
    fn variants(it: EndReason) { match it {
        EndReason::Victory => {}
        EndReason::Draw => {}
        EndReason::TimeLimit => {}
        EndReason::Abandoned => {}
        EndReason::Desync => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + Display + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<EndReason>() }
}
mod Entry_ {
    use super::super::*;
    fn variants(it: Entry) { match it {
        Entry::Command(a) => { let _: (Envelope,) = (a,); }
        Entry::Input { tick, envelope, .. } => { let _: (u16, Envelope,) = (tick, envelope,); }
        Entry::Expired { sender, sequence, .. } => { let _: (SeatId, u64,) = (sender, sequence,); }
        Entry::Join(a) => { let _: (SeatId,) = (a,); }
        Entry::Leave(a, b) => { let _: (SeatId, LeaveReason,) = (a, b,); }
        Entry::Away(a) => { let _: (SeatId,) = (a,); }
        Entry::Back(a) => { let _: (SeatId,) = (a,); }
        Entry::Retire(a) => { let _: (SeatId,) = (a,); }
        Entry::Session(a, b) => { let _: (SeatId, u64,) = (a, b,); }
        Entry::Pause(a) => { let _: (SeatId,) = (a,); }
        Entry::Resume(a) => { let _: (Option<SeatId>,) = (a,); }
        Entry::Speed(a) => { let _: (u32,) = (a,); }
        Entry::Delay(a) => { let _: (u32,) = (a,); }
        Entry::Chat(a, b) => { let _: (SeatId, String,) = (a, b,); }
        Entry::Handover { host, majority, .. } => { let _: (Option<SeatId>, bool,) = (host, majority,); }
        Entry::End(a) => { let _: (EndReason,) = (a,); }
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<Entry>() }
}
mod Envelope_ {
    use super::super::*;
    const AGE_PER_TICK: u32 = <Envelope>::AGE_PER_TICK;
    fn new(seat: SeatId, sequence: u64, bytes: Vec<u8>) -> Envelope { <Envelope>::new(seat, sequence, bytes) }
    fn with_sender(it: Envelope, sender: SeatId) -> Envelope { <Envelope>::with_sender(it, sender) }
    fn with_age(it: Envelope, age: u32) -> Envelope { <Envelope>::with_age(it, age) }
    fn seat(it: &Envelope) -> SeatId { <Envelope>::seat(it) }
    fn sender(it: &Envelope) -> SeatId { <Envelope>::sender(it) }
    fn sequence(it: &Envelope) -> u64 { <Envelope>::sequence(it) }
    fn age(it: &Envelope) -> u32 { <Envelope>::age(it) }
    fn bytes<'s>(it: &'s Envelope) -> &'s [u8] { <Envelope>::bytes(it) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<Envelope>() }
}
mod Game_ {
    use super::super::*;
    const fn new(name: &'static str, revision: u32) -> Game { <Game>::new(name, revision) }
    const fn playing_since(it: Game, oldest_revision: u32) -> Game { <Game>::playing_since(it, oldest_revision) }
    const fn name(it: &Game) -> &'static str { <Game>::name(it) }
    const fn revision(it: &Game) -> u32 { <Game>::revision(it) }
    const fn oldest_revision(it: &Game) -> u32 { <Game>::oldest_revision(it) }
    fn plays(it: &Game, name: &str, revision: u32) -> bool { <Game>::plays(it, name, revision) }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Copy + Eq + Send + Sync>() {} is::<Game>() }
}
mod Header_ {
    use super::super::*;
    const MAX_SEATS: usize = <Header>::MAX_SEATS;
    fn new(game: impl Into<String>, start: Start, setup: Vec<u8>) -> Header { <Header>::new(game, start, setup) }
    fn of<S>(setup: &S::Setup, start: Start) -> Header where S: Simulation { <Header>::of::<S>(setup, start) }
    fn with_ticks_per_turn(it: Header, ticks: u16) -> Header { <Header>::with_ticks_per_turn(it, ticks) }
    fn with_turn_ms(it: Header, ms: u32) -> Header { <Header>::with_turn_ms(it, ms) }
    fn with_tick_limit(it: Header, ticks: Option<u64>) -> Header { <Header>::with_tick_limit(it, ticks) }
    fn with_limit_seconds(it: Header, seconds: u64) -> Header { <Header>::with_limit_seconds(it, seconds) }
    fn with_start(it: Header, start: Start) -> Header { <Header>::with_start(it, start) }
    fn with_setup(it: Header, setup: Vec<u8>) -> Header { <Header>::with_setup(it, setup) }
    fn game<'s>(it: &'s Header) -> &'s str { <Header>::game(it) }
    fn start<'s>(it: &'s Header) -> &'s Start { <Header>::start(it) }
    fn setup<'s>(it: &'s Header) -> &'s [u8] { <Header>::setup(it) }
    fn ticks_per_turn(it: &Header) -> u16 { <Header>::ticks_per_turn(it) }
    fn tick_limit(it: &Header) -> Option<u64> { <Header>::tick_limit(it) }
    fn turn_limit(it: &Header) -> Option<u64> { <Header>::turn_limit(it) }
    fn game_time(it: &Header, turns: u64) -> Duration { <Header>::game_time(it, turns) }
    fn validate(it: &Header) -> Result<(), SetupError> { <Header>::validate(it) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<Header>() }
}
mod Issued_ {
    use super::super::*;
    fn new<C>(seat: SeatId, command: C) -> Issued<C> { <Issued<C>>::new(seat, command) }
    fn with_sequence<C>(it: Issued<C>, sequence: u64) -> Issued<C> { <Issued<C>>::with_sequence(it, sequence) }
    fn with_seen_tick<C>(it: Issued<C>, seen_tick: u64) -> Issued<C> { <Issued<C>>::with_seen_tick(it, seen_tick) }
    fn with_seen_moment<C>(it: Issued<C>, seen_moment: u64) -> Issued<C> { <Issued<C>>::with_seen_moment(it, seen_moment) }
    fn seat<C>(it: &Issued<C>) -> SeatId { <Issued<C>>::seat(it) }
    fn sequence<C>(it: &Issued<C>) -> u64 { <Issued<C>>::sequence(it) }
    fn seen_tick<C>(it: &Issued<C>) -> u64 { <Issued<C>>::seen_tick(it) }
    fn seen_moment<C>(it: &Issued<C>) -> u64 { <Issued<C>>::seen_moment(it) }
    fn command<'s, C>(it: &'s Issued<C>) -> &'s C { <Issued<C>>::command(it) }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Eq + Send + Sync>() {} is::<Issued<u8>>() }
}
mod LeaveReason_ {
    use super::super::*;
    fn variants(it: LeaveReason) { match it {
        LeaveReason::Quit => {}
        LeaveReason::TimedOut => {}
        LeaveReason::VotedOut => {}
        LeaveReason::NeverLoaded => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<LeaveReason>() }
}
mod Occupant_ {
    use super::super::*;
    fn variants(it: Occupant) { match it {
        Occupant::Empty => {}
        Occupant::Player => {}
        Occupant::Bot => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<Occupant>() }
}
mod Offline_ {
    use super::super::*;
    fn new<S>(header: &Header) -> Result<Offline<S>, SetupError> where S: Simulation { <Offline<S>>::new(header) }
    fn resuming<S>(it: Offline<S>, turns: &[Turn]) -> Offline<S> where S: Simulation { <Offline<S>>::resuming(it, turns) }
    fn command<S>(it: &mut Offline<S>, seat: SeatId, command: &S::Command) where S: Simulation { <Offline<S>>::command(it, seat, command) }
    fn set_input<S>(it: &mut Offline<S>, seat: SeatId, input: &S::Input) where S: Simulation { <Offline<S>>::set_input(it, seat, input) }
    fn step<S>(it: &mut Offline<S>) -> Option<Turn> where S: Simulation { <Offline<S>>::step(it) }
    fn is_playing<S>(it: &Offline<S>) -> bool where S: Simulation { <Offline<S>>::is_playing(it) }
    fn runner<'s, S>(it: &'s Offline<S>) -> &'s Runner<S> where S: Simulation { <Offline<S>>::runner(it) }
    fn drain_events<S>(it: &mut Offline<S>) -> impl Iterator<Item = S::Event> where S: Simulation { <Offline<S>>::drain_events(it) }
    fn hash<S>(it: &mut Offline<S>) -> StateHash where S: Simulation { <Offline<S>>::hash(it) }
    fn commands_given<S>(it: &Offline<S>, seat: SeatId) -> u64 where S: Simulation { <Offline<S>>::commands_given(it, seat) }
    fn traits() { fn is<X: Debug + Send + Sync>() {} is::<Offline<arena::Arena>>() }
}
mod Outcome_ {
    use super::super::*;
    fn new(seats: impl IntoIterator<Item = SeatOutcome>) -> Outcome { <Outcome>::new(seats) }
    fn ended(it: Outcome, reason: EndReason) -> Outcome { <Outcome>::ended(it, reason) }
    fn end(it: &Outcome) -> Option<EndReason> { <Outcome>::end(it) }
    fn seats<'s>(it: &'s Outcome) -> &'s [SeatOutcome] { <Outcome>::seats(it) }
    fn winner(it: &Outcome) -> Option<u16> { <Outcome>::winner(it) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<Outcome>() }
}
mod ParseHashError_ {
    use super::super::*;
    fn traits() { fn is<X: Clone + Debug + Display + std::error::Error + PartialEq + Eq + Send + Sync>() {} is::<ParseHashError>() }
}
mod Runner_ {
    use super::super::*;
    fn snapshot<S>(it: &Runner<S>) -> Vec<u8> where S: Simulation { <Runner<S>>::snapshot(it) }
    fn restore<S>(it: &mut Runner<S>, snapshot: &[u8]) -> Result<(), SetupError> where S: Simulation { <Runner<S>>::restore(it, snapshot) }
    fn new<S>(header: &Header) -> Result<Runner<S>, SetupError> where S: Simulation { <Runner<S>>::new(header) }
    fn run_turn<S>(it: &mut Runner<S>, turn: &Turn) where S: Simulation { <Runner<S>>::run_turn(it, turn) }
    fn begin_turn<S>(it: &mut Runner<S>, turn: &Turn) where S: Simulation { <Runner<S>>::begin_turn(it, turn) }
    fn run_tick<S>(it: &mut Runner<S>) -> bool where S: Simulation { <Runner<S>>::run_tick(it) }
    fn drain_events<S>(it: &mut Runner<S>) -> impl Iterator<Item = S::Event> where S: Simulation { <Runner<S>>::drain_events(it) }
    fn inputs<'s, S>(it: &'s Runner<S>) -> &'s [S::Input] where S: Simulation { <Runner<S>>::inputs(it) }
    fn state<'s, S>(it: &'s Runner<S>) -> &'s S where S: Simulation { <Runner<S>>::state(it) }
    fn setup<'s, S>(it: &'s Runner<S>) -> &'s Arc<S::Setup> where S: Simulation { <Runner<S>>::setup(it) }
    fn start<'s, S>(it: &'s Runner<S>) -> &'s Start where S: Simulation { <Runner<S>>::start(it) }
    fn turns<S>(it: &Runner<S>) -> u64 where S: Simulation { <Runner<S>>::turns(it) }
    fn ticks<S>(it: &Runner<S>) -> u64 where S: Simulation { <Runner<S>>::ticks(it) }
    fn hash<S>(it: &mut Runner<S>) -> StateHash where S: Simulation { <Runner<S>>::hash(it) }
    fn is_over<S>(it: &Runner<S>) -> bool where S: Simulation { <Runner<S>>::is_over(it) }
    fn outcome<S>(it: &Runner<S>) -> Outcome where S: Simulation { <Runner<S>>::outcome(it) }
    fn traits() { fn is<X: Clone + Send + Sync>() {} is::<Runner<arena::Arena>>() }
}
mod Seat_ {
    use super::super::*;
    fn new(name: impl Into<String>, team: u16) -> Seat { <Seat>::new(name, team) }
    fn with_name(it: Seat, name: impl Into<String>) -> Seat { <Seat>::with_name(it, name) }
    fn with_team(it: Seat, team: u16) -> Seat { <Seat>::with_team(it, team) }
    fn with_occupant(it: Seat, occupant: Occupant) -> Seat { <Seat>::with_occupant(it, occupant) }
    fn with_option(it: Seat, key: impl Into<String>, value: impl Into<String>) -> Seat { <Seat>::with_option(it, key, value) }
    fn name<'s>(it: &'s Seat) -> &'s str { <Seat>::name(it) }
    fn team(it: &Seat) -> u16 { <Seat>::team(it) }
    fn occupant(it: &Seat) -> Occupant { <Seat>::occupant(it) }
    fn option<'s>(it: &'s Seat, key: &str) -> Option<&'s str> { <Seat>::option(it, key) }
    fn options<'s>(it: &'s Seat) -> impl Iterator<Item = (&'s str, &'s str)> { <Seat>::options(it) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<Seat>() }
}
mod SeatChange_ {
    use super::super::*;
    fn variants(it: SeatChange) { match it {
        SeatChange::Joined(a) => { let _: (SeatId,) = (a,); }
        SeatChange::Left(a) => { let _: (SeatId,) = (a,); }
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Copy + Eq + Send + Sync>() {} is::<SeatChange>() }
}
mod SeatId_ {
    use super::super::*;
    fn fields(it: SeatId) { let _: u16 = it.0; }
    fn literal(it: SeatId) -> SeatId { SeatId { 0: it.0 } }
    const fn index(it: SeatId) -> usize { <SeatId>::index(it) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + Display + Hash + Ord + PartialEq + PartialOrd + Serialize + Copy + Eq + Send + Sync>() {} is::<SeatId>() }
    fn traits2() { fn is<X: From<SeatId>>() {} is::<rts::Owner>() }
}
mod SeatOutcome_ {
    use super::super::*;
    fn new(team: u16, result: SeatResult) -> SeatOutcome { <SeatOutcome>::new(team, result) }
    fn with_rank(it: SeatOutcome, rank: u16) -> SeatOutcome { <SeatOutcome>::with_rank(it, rank) }
    fn with_left_turn(it: SeatOutcome, turn: u64) -> SeatOutcome { <SeatOutcome>::with_left_turn(it, turn) }
    fn with_statistic(it: SeatOutcome, name: impl Into<String>, value: i64) -> SeatOutcome { <SeatOutcome>::with_statistic(it, name, value) }
    fn team(it: &SeatOutcome) -> u16 { <SeatOutcome>::team(it) }
    fn result(it: &SeatOutcome) -> SeatResult { <SeatOutcome>::result(it) }
    fn rank(it: &SeatOutcome) -> Option<u16> { <SeatOutcome>::rank(it) }
    fn left_turn(it: &SeatOutcome) -> Option<u64> { <SeatOutcome>::left_turn(it) }
    fn statistics<'s>(it: &'s SeatOutcome) -> &'s BTreeMap<String, i64> { <SeatOutcome>::statistics(it) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<SeatOutcome>() }
}
mod SeatResult_ {
    use super::super::*;
    fn variants(it: SeatResult) { match it {
        SeatResult::Undecided => {}
        SeatResult::Won => {}
        SeatResult::Lost => {}
        SeatResult::Drew => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<SeatResult>() }
}
mod SetupError_ {
    use super::super::*;
    fn new(message: impl Into<String>) -> SetupError { <SetupError>::new(message) }
    fn unsupported(message: impl Into<String>) -> SetupError { <SetupError>::unsupported(message) }
    fn is_unsupported(it: &SetupError) -> bool { <SetupError>::is_unsupported(it) }
    fn traits() { fn is<X: Clone + Debug + Display + std::error::Error + PartialEq + Eq + Send + Sync>() {} is::<SetupError>() }
}
mod Simulation_ {
    use super::super::*;
    #[derive(Clone, Serialize, Deserialize)] struct Least;
    impl Simulation for Least {
        type Setup = ();
        type Command = ();
        type Input = ();
        type Event = ();
        const GAME: Game = Game::new("it", 1);
        fn new(setup: &Self::Setup, start: &Start) -> Result<Self, SetupError> { loop {} }
        fn step(&mut self, tick: &mut Tick<'_, Self>) { loop {} }
    }
    #[derive(Clone, Serialize, Deserialize)] struct Most;
    impl Simulation for Most {
        type Setup = ();
        type Command = ();
        type Input = ();
        type Event = ();
        const GAME: Game = Game::new("it", 1);
        fn new(setup: &Self::Setup, start: &Start) -> Result<Self, SetupError> { loop {} }
        fn step(&mut self, tick: &mut Tick<'_, Self>) { loop {} }
        fn guess_input(&self, seat: SeatId, previous: &Self::Input) -> Self::Input { loop {} }
        fn outcome(&self) -> Outcome { loop {} }
        fn is_over(&self) -> bool { loop {} }
        fn state_hash(&mut self) -> StateHash { loop {} }
        fn restore(&mut self, setup: &Self::Setup) -> Result<(), SetupError> { loop {} }
    }
}
mod Start_ {
    use super::super::*;
    fn new(seed: u64, tick_rate: u16) -> Start { <Start>::new(seed, tick_rate) }
    fn with_seed(it: Start, seed: u64) -> Start { <Start>::with_seed(it, seed) }
    fn with_revision(it: Start, revision: u32) -> Start { <Start>::with_revision(it, revision) }
    fn with_seats(it: Start, seats: impl IntoIterator<Item = Seat>) -> Start { <Start>::with_seats(it, seats) }
    fn with_players(it: Start, count: u16) -> Start { <Start>::with_players(it, count) }
    fn seed(it: &Start) -> u64 { <Start>::seed(it) }
    fn tick_rate(it: &Start) -> u16 { <Start>::tick_rate(it) }
    fn revision(it: &Start) -> u32 { <Start>::revision(it) }
    fn seats<'s>(it: &'s Start) -> &'s [Seat] { <Start>::seats(it) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<Start>() }
}
mod StateHash_ {
    use super::super::*;
    const fn from_bytes(bytes: [u8; 32]) -> StateHash { <StateHash>::from_bytes(bytes) }
    fn of_bytes(bytes: &[u8]) -> StateHash { <StateHash>::of_bytes(bytes) }
    fn of_value<T>(value: &T) -> StateHash where T: Serialize + ?Sized { <StateHash>::of_value::<T>(value) }
    const fn as_bytes<'s>(it: &'s StateHash) -> &'s [u8; 32] { <StateHash>::as_bytes(it) }
    const fn short(it: &StateHash) -> u32 { <StateHash>::short(it) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + Display + FromStr + Hash + Ord + PartialEq + PartialOrd + Serialize + Copy + Eq + Send + Sync>() {} is::<StateHash>() }
    fn traits2() { fn is<X: From<StateHash>>() {} is::<replay::Check>() }
}
mod StateHasher_ {
    use super::super::*;
    fn new() -> StateHasher { <StateHasher>::new() }
    fn bytes<'s>(it: &'s mut StateHasher, name: &str, bytes: &[u8]) -> &'s mut StateHasher { <StateHasher>::bytes(it, name, bytes) }
    fn value<'s, T>(it: &'s mut StateHasher, name: &str, value: &T) -> &'s mut StateHasher where T: Serialize + ?Sized { <StateHasher>::value::<T>(it, name, value) }
    fn finish(it: &StateHasher) -> StateHash { <StateHasher>::finish(it) }
    fn traits() { fn is<X: Clone + Debug + Default + Send + Sync>() {} is::<StateHasher>() }
}
mod Tick_ {
    use super::super::*;
    fn new<'a, S>(number: u64, setup: &'a S::Setup, events: &'a mut Vec<S::Event>) -> Tick<'a, S> where S: Simulation, S: 'a { <Tick<'a, S>>::new(number, setup, events) }
    fn with_commands<'a, S>(it: Tick<'a, S>, commands: &'a [Issued<S::Command>]) -> Tick<'a, S> where S: Simulation, S: 'a { <Tick<'a, S>>::with_commands(it, commands) }
    fn with_inputs<'a, S>(it: Tick<'a, S>, inputs: &'a [S::Input]) -> Tick<'a, S> where S: Simulation, S: 'a { <Tick<'a, S>>::with_inputs(it, inputs) }
    fn with_seat_changes<'a, S>(it: Tick<'a, S>, seat_changes: &'a [SeatChange]) -> Tick<'a, S> where S: Simulation, S: 'a { <Tick<'a, S>>::with_seat_changes(it, seat_changes) }
    fn number<'a, S>(it: &Tick<'a, S>) -> u64 where S: Simulation, S: 'a { <Tick<'a, S>>::number(it) }
    fn setup<'a, S>(it: &Tick<'a, S>) -> &'a S::Setup where S: Simulation, S: 'a { <Tick<'a, S>>::setup(it) }
    fn commands<'a, S>(it: &Tick<'a, S>) -> &'a [Issued<S::Command>] where S: Simulation, S: 'a { <Tick<'a, S>>::commands(it) }
    fn input<'a, S>(it: &Tick<'a, S>, seat: SeatId) -> S::Input where S: Simulation, S: 'a { <Tick<'a, S>>::input(it, seat) }
    fn seat_changes<'a, S>(it: &Tick<'a, S>) -> &'a [SeatChange] where S: Simulation, S: 'a { <Tick<'a, S>>::seat_changes(it) }
    fn emit<'a, S>(it: &mut Tick<'a, S>, event: S::Event) where S: Simulation, S: 'a { <Tick<'a, S>>::emit(it, event) }
    fn emit_all<'a, S>(it: &mut Tick<'a, S>, events: impl IntoIterator<Item = S::Event>) where S: Simulation, S: 'a { <Tick<'a, S>>::emit_all(it, events) }
    fn traits() { fn is<X: Send + Sync>() {} is::<Tick<'static, arena::Arena>>() }
}
mod Turn_ {
    use super::super::*;
    fn new(number: u64, entries: Vec<Entry>) -> Turn { <Turn>::new(number, entries) }
    fn with_epoch(it: Turn, epoch: u64) -> Turn { <Turn>::with_epoch(it, epoch) }
    fn number(it: &Turn) -> u64 { <Turn>::number(it) }
    fn epoch(it: &Turn) -> u64 { <Turn>::epoch(it) }
    fn entries<'s>(it: &'s Turn) -> &'s [Entry] { <Turn>::entries(it) }
    fn commands<'s>(it: &'s Turn) -> impl Iterator<Item = &'s Envelope> { <Turn>::commands(it) }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Eq + Send + Sync>() {} is::<Turn>() }
}
mod decode_ {
    use super::super::*;
    fn decode<'a, T>(bytes: &'a [u8]) -> Result<T, DecodeError> where T: Deserialize<'a> { decode::<T>(bytes) }
}
mod decode_named_ {
    use super::super::*;
    fn decode_named<T>(bytes: &[u8]) -> Result<T, DecodeError> where T: DeserializeOwned { decode_named::<T>(bytes) }
}
mod encode_ {
    use super::super::*;
    fn encode<T>(value: &T) -> Vec<u8> where T: Serialize + ?Sized { encode::<T>(value) }
}
mod encode_named_ {
    use super::super::*;
    fn encode_named<T>(value: &T) -> Vec<u8> where T: Serialize + ?Sized { encode_named::<T>(value) }
}

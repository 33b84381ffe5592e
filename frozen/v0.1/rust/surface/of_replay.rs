mod replay_Check_ {
    use super::super::*;
    fn short(short: u32) -> replay::Check { <replay::Check>::short(short) }
    fn passes(it: &replay::Check, hash: StateHash) -> bool { <replay::Check>::passes(it, hash) }
    fn traits() { fn is<X: Clone + Debug + Display + From<StateHash> + PartialEq + Copy + Eq + Send + Sync>() {} is::<replay::Check>() }
}
mod replay_Creator_ {
    use super::super::*;
    fn variants(it: replay::Creator) { match it {
        replay::Creator::Player => {}
        replay::Creator::Matchmaker => {}
        replay::Creator::Resume => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<replay::Creator>() }
}
mod replay_Disagreement_ {
    use super::super::*;
    fn variants(it: replay::Disagreement) { match it {
        replay::Disagreement::Setup => {}
        replay::Disagreement::Log => {}
        replay::Disagreement::Hash { first_holds, second_holds, .. } => { let _: (bool, bool,) = (first_holds, second_holds,); }
        replay::Disagreement::Length => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Copy + Eq + Send + Sync>() {} is::<replay::Disagreement>() }
}
mod replay_Footer_ {
    use super::super::*;
    fn new() -> replay::Footer { <replay::Footer>::new() }
    fn with_final_hash(it: replay::Footer, hash: impl Into<Option<StateHash>>) -> replay::Footer { <replay::Footer>::with_final_hash(it, hash) }
    fn with_outcome(it: replay::Footer, outcome: impl Into<Option<Outcome>>) -> replay::Footer { <replay::Footer>::with_outcome(it, outcome) }
    fn with_confirmation(it: replay::Footer, confirmation: impl Display) -> replay::Footer { <replay::Footer>::with_confirmation(it, confirmation) }
    fn with_ended_at(it: replay::Footer, unix_seconds: u64) -> replay::Footer { <replay::Footer>::with_ended_at(it, unix_seconds) }
    fn final_hash(it: &replay::Footer) -> Option<StateHash> { <replay::Footer>::final_hash(it) }
    fn outcome<'s>(it: &'s replay::Footer) -> Option<&'s Outcome> { <replay::Footer>::outcome(it) }
    fn confirmation<'s>(it: &'s replay::Footer) -> Option<&'s str> { <replay::Footer>::confirmation(it) }
    fn ended_at(it: &replay::Footer) -> Option<u64> { <replay::Footer>::ended_at(it) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + From<&'static net::Verdict> + PartialEq + Serialize + Eq + Send + Sync>() {} is::<replay::Footer>() }
}
mod replay_ParseKeyError_ {
    use super::super::*;
    fn traits() { fn is<X: Clone + Debug + Display + std::error::Error + PartialEq + Eq + Send + Sync>() {} is::<replay::ParseKeyError>() }
}
mod replay_Parting_ {
    use super::super::*;
    fn fields(it: replay::Parting) { let _: u64 = it.turn; let _: replay::Disagreement = it.cause; let _: Option<u64> = it.state_turn; let _: check::Diff = it.fields; }
    fn traits() { fn is<X: Clone + Debug + Send + Sync>() {} is::<replay::Parting>() }
}
mod replay_Playback_ {
    use super::super::*;
    fn compare<S>(it: &mut replay::Playback<S>, other: &mut replay::Playback<S>) -> Option<replay::Parting> where S: Simulation { <replay::Playback<S>>::compare(it, other) }
    fn open<S>(source: impl Read) -> Result<replay::Playback<S>, replay::ReadError> where S: Simulation { <replay::Playback<S>>::open(source) }
    fn open_lazily<S>(source: impl Read) -> Result<replay::Playback<S>, replay::ReadError> where S: Simulation { <replay::Playback<S>>::open_lazily(source) }
    fn seek<S>(it: &mut replay::Playback<S>, position: u64) where S: Simulation { <replay::Playback<S>>::seek(it, position) }
    fn step_towards<S>(it: &mut replay::Playback<S>, position: u64) -> bool where S: Simulation { <replay::Playback<S>>::step_towards(it, position) }
    fn step<S>(it: &mut replay::Playback<S>) -> bool where S: Simulation { <replay::Playback<S>>::step(it) }
    fn step_tick<S>(it: &mut replay::Playback<S>) -> bool where S: Simulation { <replay::Playback<S>>::step_tick(it) }
    fn position<S>(it: &replay::Playback<S>) -> u64 where S: Simulation { <replay::Playback<S>>::position(it) }
    fn length<S>(it: &replay::Playback<S>) -> u64 where S: Simulation { <replay::Playback<S>>::length(it) }
    fn state<'s, S>(it: &'s replay::Playback<S>) -> &'s S where S: Simulation { <replay::Playback<S>>::state(it) }
    fn runner<'s, S>(it: &'s replay::Playback<S>) -> &'s Runner<S> where S: Simulation { <replay::Playback<S>>::runner(it) }
    fn drain_events<S>(it: &mut replay::Playback<S>) -> impl Iterator<Item = S::Event> where S: Simulation { <replay::Playback<S>>::drain_events(it) }
    fn hash<S>(it: &mut replay::Playback<S>) -> StateHash where S: Simulation { <replay::Playback<S>>::hash(it) }
    fn is_faithful<S>(it: &mut replay::Playback<S>) -> bool where S: Simulation { <replay::Playback<S>>::is_faithful(it) }
    fn turns<'s, S>(it: &'s replay::Playback<S>) -> &'s [replay::RecordedTurn] where S: Simulation { <replay::Playback<S>>::turns(it) }
    fn commands<S>(it: &replay::Playback<S>) -> impl Iterator<Item = (u64, SeatId, Option<S::Command>)> where S: Simulation { <replay::Playback<S>>::commands(it) }
    fn header<'s, S>(it: &'s replay::Playback<S>) -> &'s Header where S: Simulation { <replay::Playback<S>>::header(it) }
    fn provenance<'s, S>(it: &'s replay::Playback<S>) -> &'s replay::Provenance where S: Simulation { <replay::Playback<S>>::provenance(it) }
    fn footer<'s, S>(it: &'s replay::Playback<S>) -> Option<&'s replay::Footer> where S: Simulation { <replay::Playback<S>>::footer(it) }
    fn fault<'s, S>(it: &'s replay::Playback<S>) -> Option<&'s replay::ReadError> where S: Simulation { <replay::Playback<S>>::fault(it) }
    fn traits() { fn is<X: Send + Sync>() {} is::<replay::Playback<arena::Arena>>() }
}
mod replay_Provenance_ {
    use super::super::*;
    fn new(created_by: replay::Creator) -> replay::Provenance { <replay::Provenance>::new(created_by) }
    fn with_match(it: replay::Provenance, id: impl Into<String>, name: impl Into<String>) -> replay::Provenance { <replay::Provenance>::with_match(it, id, name) }
    fn with_started_at(it: replay::Provenance, unix_seconds: u64) -> replay::Provenance { <replay::Provenance>::with_started_at(it, unix_seconds) }
    fn with_seats(it: replay::Provenance, seats: impl IntoIterator<Item = replay::SeatHolder>) -> replay::Provenance { <replay::Provenance>::with_seats(it, seats) }
    fn id<'s>(it: &'s replay::Provenance) -> Option<&'s str> { <replay::Provenance>::id(it) }
    fn name<'s>(it: &'s replay::Provenance) -> Option<&'s str> { <replay::Provenance>::name(it) }
    fn started_at(it: &replay::Provenance) -> Option<u64> { <replay::Provenance>::started_at(it) }
    fn created_by(it: &replay::Provenance) -> replay::Creator { <replay::Provenance>::created_by(it) }
    fn seats<'s>(it: &'s replay::Provenance) -> &'s [replay::SeatHolder] { <replay::Provenance>::seats(it) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<replay::Provenance>() }
}
mod replay_PublicKey_ {
    use super::super::*;
    fn traits() { fn is<X: Clone + Debug + Display + FromStr + Hash + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<replay::PublicKey>() }
}
mod replay_ReadError_ {
    use super::super::*;
    fn variants(it: replay::ReadError) { match it {
        replay::ReadError::Cut => {}
        replay::ReadError::Damaged(a) => { let _: (String,) = (a,); }
        replay::ReadError::Unsupported(a) => { let _: (String,) = (a,); }
        replay::ReadError::Io(a) => { let _: (std::io::Error,) = (a,); }
        _ => {}
    } }
    fn traits() { fn is<X: Debug + Display + std::error::Error + From<std::io::Error> + Send + Sync>() {} is::<replay::ReadError>() }
}
mod replay_Reader_ {
    use super::super::*;
    fn new<R>(source: R) -> Result<replay::Reader<R>, replay::ReadError> where R: Read { <replay::Reader<R>>::new(source) }
    fn header<'s, R>(it: &'s replay::Reader<R>) -> &'s Header where R: Read { <replay::Reader<R>>::header(it) }
    fn provenance<'s, R>(it: &'s replay::Reader<R>) -> &'s replay::Provenance where R: Read { <replay::Reader<R>>::provenance(it) }
    fn next_turn<R>(it: &mut replay::Reader<R>) -> Result<Option<replay::RecordedTurn>, replay::ReadError> where R: Read { <replay::Reader<R>>::next_turn(it) }
    fn footer<'s, R>(it: &'s replay::Reader<R>) -> Option<&'s replay::Footer> where R: Read { <replay::Reader<R>>::footer(it) }
    fn signed_by<R>(it: &replay::Reader<R>) -> Option<replay::PublicKey> where R: Read { <replay::Reader<R>>::signed_by(it) }
    fn traits() { fn is<X: Send + Sync>() {} is::<replay::Reader<std::fs::File>>() }
}
mod replay_RecordedTurn_ {
    use super::super::*;
    fn turn<'s>(it: &'s replay::RecordedTurn) -> &'s Turn { <replay::RecordedTurn>::turn(it) }
    fn into_turn(it: replay::RecordedTurn) -> Turn { <replay::RecordedTurn>::into_turn(it) }
    fn check(it: &replay::RecordedTurn) -> Option<replay::Check> { <replay::RecordedTurn>::check(it) }
    fn passes(it: &replay::RecordedTurn, hash: StateHash) -> bool { <replay::RecordedTurn>::passes(it, hash) }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Eq + Send + Sync>() {} is::<replay::RecordedTurn>() }
}
mod replay_Recorder_ {
    use super::super::*;
    fn create(path: impl AsRef<Path>) -> Result<replay::Recorder, std::io::Error> { <replay::Recorder>::create(path) }
    fn streaming(sink: impl Write + Send + 'static) -> Result<replay::Recorder, std::io::Error> { <replay::Recorder>::streaming(sink) }
    fn with_write_interval(it: replay::Recorder, interval: Duration) -> replay::Recorder { <replay::Recorder>::with_write_interval(it, interval) }
    fn start(it: &replay::Recorder, header: Header, provenance: replay::Provenance) { <replay::Recorder>::start(it, header, provenance) }
    fn turn(it: &replay::Recorder, turn: Turn) { <replay::Recorder>::turn(it, turn) }
    fn check(it: &replay::Recorder, turn: u64, check: impl Into<replay::Check>) { <replay::Recorder>::check(it, turn, check) }
    fn finish(it: &replay::Recorder, footer: replay::Footer, key: Option<replay::SigningKey>) { <replay::Recorder>::finish(it, footer, key) }
    fn trouble(it: &replay::Recorder) -> Option<String> { <replay::Recorder>::trouble(it) }
    fn close(it: replay::Recorder) -> Result<(), std::io::Error> { <replay::Recorder>::close(it) }
    fn traits() { fn is<X: Send + Sync>() {} is::<replay::Recorder>() }
}
mod replay_SavedGame_ {
    use super::super::*;
    fn read(source: impl Read) -> Result<replay::SavedGame, replay::ReadError> { <replay::SavedGame>::read(source) }
    fn read_until(source: impl Read, turns: u64) -> Result<replay::SavedGame, replay::ReadError> { <replay::SavedGame>::read_until(source, turns) }
    fn header<'s>(it: &'s replay::SavedGame) -> &'s Header { <replay::SavedGame>::header(it) }
    fn turns<'s>(it: &'s replay::SavedGame) -> &'s [Turn] { <replay::SavedGame>::turns(it) }
    fn into_parts(it: replay::SavedGame) -> (Header, Vec<Turn>) { <replay::SavedGame>::into_parts(it) }
    fn traits() { fn is<X: Clone + Debug + Send + Sync>() {} is::<replay::SavedGame>() }
}
mod replay_SeatHolder_ {
    use super::super::*;
    fn new(key: Option<String>, account: Option<String>) -> replay::SeatHolder { <replay::SeatHolder>::new(key, account) }
    fn key<'s>(it: &'s replay::SeatHolder) -> Option<&'s str> { <replay::SeatHolder>::key(it) }
    fn account<'s>(it: &'s replay::SeatHolder) -> Option<&'s str> { <replay::SeatHolder>::account(it) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<replay::SeatHolder>() }
}
mod replay_SigningKey_ {
    use super::super::*;
    fn from_seed(seed: &[u8; 32]) -> replay::SigningKey { <replay::SigningKey>::from_seed(seed) }
    fn public_key(it: &replay::SigningKey) -> replay::PublicKey { <replay::SigningKey>::public_key(it) }
    fn traits() { fn is<X: Clone + Debug + Send + Sync>() {} is::<replay::SigningKey>() }
}
mod replay_Status_ {
    use super::super::*;
    fn variants(it: replay::Status) { match it {
        replay::Status::Ok => {}
        replay::Status::Cut => {}
        replay::Status::Mismatch => {}
        replay::Status::Unsupported => {}
        replay::Status::Damaged => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + Display + Hash + Ord + PartialEq + PartialOrd + Serialize + Copy + Eq + Send + Sync>() {} is::<replay::Status>() }
}
mod replay_Verification_ {
    use super::super::*;
    fn status(it: &replay::Verification) -> replay::Status { <replay::Verification>::status(it) }
    fn message<'s>(it: &'s replay::Verification) -> Option<&'s str> { <replay::Verification>::message(it) }
    fn turns(it: &replay::Verification) -> u64 { <replay::Verification>::turns(it) }
    fn checked_turns(it: &replay::Verification) -> u64 { <replay::Verification>::checked_turns(it) }
    fn game_time(it: &replay::Verification) -> Duration { <replay::Verification>::game_time(it) }
    fn first_bad_turn(it: &replay::Verification) -> Option<u64> { <replay::Verification>::first_bad_turn(it) }
    fn final_hash(it: &replay::Verification) -> Option<StateHash> { <replay::Verification>::final_hash(it) }
    fn outcome<'s>(it: &'s replay::Verification) -> Option<&'s Outcome> { <replay::Verification>::outcome(it) }
    fn header<'s>(it: &'s replay::Verification) -> Option<&'s Header> { <replay::Verification>::header(it) }
    fn provenance<'s>(it: &'s replay::Verification) -> Option<&'s replay::Provenance> { <replay::Verification>::provenance(it) }
    fn footer<'s>(it: &'s replay::Verification) -> Option<&'s replay::Footer> { <replay::Verification>::footer(it) }
    fn signed_by(it: &replay::Verification) -> Option<replay::PublicKey> { <replay::Verification>::signed_by(it) }
    fn log_digest(it: &replay::Verification) -> Option<StateHash> { <replay::Verification>::log_digest(it) }
    fn setup_hash(it: &replay::Verification) -> Option<StateHash> { <replay::Verification>::setup_hash(it) }
    fn traits() { fn is<X: Clone + Debug + Default + Send + Sync>() {} is::<replay::Verification>() }
}
mod replay_Verifier_ {
    use super::super::*;
    fn new() -> replay::Verifier { <replay::Verifier>::new() }
    fn with_signer(it: replay::Verifier, key: impl Into<Option<replay::PublicKey>>) -> replay::Verifier { <replay::Verifier>::with_signer(it, key) }
    fn with_time_budget(it: replay::Verifier, budget: impl Into<Option<Duration>>) -> replay::Verifier { <replay::Verifier>::with_time_budget(it, budget) }
    fn verify<S>(it: &replay::Verifier, source: impl Read) -> Result<replay::Verification, std::io::Error> where S: Simulation { <replay::Verifier>::verify::<S>(it, source) }
    fn traits() { fn is<X: Clone + Debug + Default + Send + Sync>() {} is::<replay::Verifier>() }
}
mod replay_Writer_ {
    use super::super::*;
    fn new<W>(sink: W, header: &Header, provenance: &replay::Provenance) -> Result<replay::Writer<W>, std::io::Error> where W: Write { <replay::Writer<W>>::new(sink, header, provenance) }
    fn turn<W>(it: &mut replay::Writer<W>, turn: &Turn) -> Result<(), std::io::Error> where W: Write { <replay::Writer<W>>::turn(it, turn) }
    fn check<W>(it: &mut replay::Writer<W>, turn: u64, check: impl Into<replay::Check>) -> Result<(), std::io::Error> where W: Write { <replay::Writer<W>>::check(it, turn, check) }
    fn add<W>(it: &mut replay::Writer<W>, record: &net::transport::Record) -> Result<(), std::io::Error> where W: Write { <replay::Writer<W>>::add(it, record) }
    fn flush<W>(it: &mut replay::Writer<W>) -> Result<(), std::io::Error> where W: Write { <replay::Writer<W>>::flush(it) }
    fn finish<W>(it: replay::Writer<W>, footer: &replay::Footer, key: Option<&replay::SigningKey>) -> Result<W, std::io::Error> where W: Write { <replay::Writer<W>>::finish(it, footer, key) }
    fn traits() { fn is<X: Send + Sync>() {} is::<replay::Writer<Vec<u8>>>() }
}
mod replay_add_snapshots_ {
    use super::super::*;
    fn add_snapshots<S>(source: impl Read, sink: impl Write, every_turns: u64) -> Result<(), std::io::Error> where S: Simulation { replay::add_snapshots::<S>(source, sink, every_turns) }
}
mod replay_remove_chat_ {
    use super::super::*;
    fn remove_chat(source: impl Read, sink: impl Write) -> Result<(), std::io::Error> { replay::remove_chat(source, sink) }
}
mod replay_verify_ {
    use super::super::*;
    fn verify<S>(source: impl Read) -> Result<replay::Verification, std::io::Error> where S: Simulation { replay::verify::<S>(source) }
}

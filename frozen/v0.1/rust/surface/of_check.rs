mod check_DeterminismCheck_ {
    use super::super::*;
    fn new<S>(setup: S::Setup, start: &Start) -> Result<check::DeterminismCheck<S>, check::Divergence> where S: Simulation { <check::DeterminismCheck<S>>::new(setup, start) }
    fn with_copy_interval<S>(it: check::DeterminismCheck<S>, ticks: u64) -> check::DeterminismCheck<S> where S: Simulation { <check::DeterminismCheck<S>>::with_copy_interval(it, ticks) }
    fn command<'s, S>(it: &'s mut check::DeterminismCheck<S>, seat: SeatId, command: S::Command) -> &'s mut check::DeterminismCheck<S> where S: Simulation { <check::DeterminismCheck<S>>::command(it, seat, command) }
    fn input<'s, S>(it: &'s mut check::DeterminismCheck<S>, seat: SeatId, input: S::Input) -> &'s mut check::DeterminismCheck<S> where S: Simulation { <check::DeterminismCheck<S>>::input(it, seat, input) }
    fn seat_change<'s, S>(it: &'s mut check::DeterminismCheck<S>, change: SeatChange) -> &'s mut check::DeterminismCheck<S> where S: Simulation { <check::DeterminismCheck<S>>::seat_change(it, change) }
    fn run<S>(it: &mut check::DeterminismCheck<S>, ticks: u64) -> Result<(), check::Divergence> where S: Simulation { <check::DeterminismCheck<S>>::run(it, ticks) }
    fn state<'s, S>(it: &'s check::DeterminismCheck<S>) -> &'s S where S: Simulation { <check::DeterminismCheck<S>>::state(it) }
    fn events<'s, S>(it: &'s check::DeterminismCheck<S>) -> &'s [S::Event] where S: Simulation { <check::DeterminismCheck<S>>::events(it) }
    fn ticks<S>(it: &check::DeterminismCheck<S>) -> u64 where S: Simulation { <check::DeterminismCheck<S>>::ticks(it) }
    fn traits() { fn is<X: Send + Sync>() {} is::<check::DeterminismCheck<arena::Arena>>() }
}
mod check_Diff_ {
    use super::super::*;
    fn differences<'s>(it: &'s check::Diff) -> &'s [check::Difference] { <check::Diff>::differences(it) }
    fn total(it: &check::Diff) -> u64 { <check::Diff>::total(it) }
    fn is_empty(it: &check::Diff) -> bool { <check::Diff>::is_empty(it) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + Display + PartialEq + Serialize + Eq + Send + Sync>() {} is::<check::Diff>() }
}
mod check_Difference_ {
    use super::super::*;
    fn new(path: &str, actual: &str, expected: &str) -> check::Difference { <check::Difference>::new(path, actual, expected) }
    fn path<'s>(it: &'s check::Difference) -> &'s str { <check::Difference>::path(it) }
    fn actual<'s>(it: &'s check::Difference) -> &'s str { <check::Difference>::actual(it) }
    fn expected<'s>(it: &'s check::Difference) -> &'s str { <check::Difference>::expected(it) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + Display + PartialEq + Serialize + Eq + Send + Sync>() {} is::<check::Difference>() }
}
mod check_Divergence_ {
    use super::super::*;
    fn ticks(it: &check::Divergence) -> u64 { <check::Divergence>::ticks(it) }
    fn diff<'s>(it: &'s check::Divergence) -> &'s check::Diff { <check::Divergence>::diff(it) }
    fn traits() { fn is<X: Clone + Debug + Display + std::error::Error + PartialEq + Eq + Send + Sync>() {} is::<check::Divergence>() }
}
mod check_diff_ {
    use super::super::*;
    fn diff<T>(actual: &T, expected: &T) -> check::Diff where T: Serialize + ?Sized { check::diff::<T>(actual, expected) }
}
mod check_diff_dumps_ {
    use super::super::*;
    fn diff_dumps(actual: &str, expected: &str) -> check::Diff { check::diff_dumps(actual, expected) }
}
mod check_dump_ {
    use super::super::*;
    fn dump<T>(value: &T) -> String where T: Serialize + ?Sized { check::dump::<T>(value) }
}
